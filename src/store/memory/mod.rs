//! A back end that forgets everything when the server stops.

mod capped;
mod chat;
mod devices;
mod orders;
mod players;
mod tournaments;
mod wishes;

use super::absence::KEPT_SPANS;
use super::codec::{self, Run};
use super::players::MOST_AWAITING;
use super::rules::{self, Games};
use super::{
    Answer, Append, Backend, Conflict, Cursor, Deed, GameId, KeptLine, Measure, NewGame, Order,
    Orders, Outline, Page, Past, PastEntry, Place, Ranked, Reader, Report, Role, Span, Step,
    StoreError, StoredDevices, StoredGame, StoredPlayer, StoredSeek, StoredTournament,
    Subscription, Summary, Write, Written, seated,
};
use crate::engine::{ByMark, Variant};
use crate::protocol::{Phase, RoomCode, TournamentCode};
use crate::referee::{Change, Conclusion, PlayerId, Time};
use capped::Capped;
use chat::Chat;
use devices::Devices;
use futures::FutureExt;
use orders::Docket;
use parking_lot::Mutex;
use players::Players;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::convert::Infallible;
use tournaments::Tournaments;
use wishes::Wishes;

/// The oldest finished games make way beyond this many, so that memory stays bounded.
const FINISHED_GAMES: usize = 50_000;

pub struct Memory(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    games: HashMap<GameId, Game>,
    codes: HashMap<RoomCode, GameId>,
    players: Players,
    wishes: Wishes,
    chat: Chat,
    devices: Devices,
    docket: Docket,
    tournaments: Tournaments,
    push_key: Option<Vec<u8>>,
    /// The end of each span, by its start.
    uptime: Capped<Time, Time, KEPT_SPANS>,
    due: BTreeSet<(Time, GameId)>,
    /// The finished games that await a player's answer, by the time of the offer.
    awaiting: BTreeSet<(PlayerId, Time, GameId)>,
    finished: VecDeque<GameId>,
    keep_finished: usize,
    last_id: i64,
}

struct Game {
    code: RoomCode,
    summary: Summary,
    /// When a rematch was last offered, or 0.
    offered: Time,
    records: Run,
    conclusion: Option<Box<(Conclusion, ByMark<Option<Change>>)>>,
    review: Option<String>,
}

impl Default for Memory {
    fn default() -> Self {
        Self::keeping(FINISHED_GAMES)
    }
}

impl Memory {
    fn keeping(keep_finished: usize) -> Self {
        Self(Mutex::new(Tables { keep_finished, ..Tables::default() }))
    }

    fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tables) -> Result<T, StoreError>,
    ) -> Answer<T> {
        std::future::ready(work(&mut self.0.lock())).boxed()
    }
}

impl Backend for Memory {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        self.with(|tables| Ok(writes.into_iter().map(|write| tables.write(write)).collect()))
    }

    fn commit_at_once(&self, write: Write) -> Result<Written, Write> {
        Ok(self.0.lock().write(write))
    }

    fn reader(&self) -> &dyn Reader {
        self
    }

    fn close(&self) -> Answer<()> {
        self.with(|_| Ok(()))
    }
}

impl Reader for Memory {
    fn game(&self, code: RoomCode) -> Answer<Option<StoredGame>> {
        self.with(|tables| tables.codes.get(&code).map(|&id| tables.read(id)).transpose())
    }

    fn player(&self, id: PlayerId) -> Answer<Option<StoredPlayer>> {
        self.with(|tables| {
            let (device, id) = (id, tables.players.resolve(id));
            Ok(tables.players.by_id.get(&id).map(|player| {
                let own = (id, Time(0), GameId(0))..=(id, Time(u64::MAX), GameId(i64::MAX));
                let awaiting = tables.awaiting.range(own).rev().take(MOST_AWAITING);
                let awaiting = awaiting.map(|(.., game)| game);
                let games = player.unfinished.iter().chain(awaiting).map(|key| &tables.games[key]);
                let games = games.map(|game| (game.code, game.summary)).collect();
                let mut ratings = Vec::from_iter(player.ratings.clone());
                ratings.sort_by_key(|(variant, _)| variant.to_string());
                let (name, hidden) = (player.name.clone(), tables.wishes.is_hidden(id));
                let (aborts, sanctions) = (player.aborts, player.sanctions);
                let token = tables.devices.state(id, device);
                StoredPlayer { id, name, games, ratings, hidden, aborts, sanctions, token }
            }))
        })
    }

    fn due(&self, by: Time) -> Answer<Vec<RoomCode>> {
        self.with(|tables| {
            let due = tables.due.iter().take_while(|&&(due, _)| due <= by);
            Ok(due.map(|(_, id)| tables.games[id].code).collect())
        })
    }

    fn history(&self, page: Page) -> Answer<Vec<(Place, RoomCode)>> {
        self.with(|tables| Ok(tables.players.history(page)))
    }

    fn past(&self, page: Page) -> Answer<Option<Past>> {
        let entries = self.with(|tables| {
            let entry = |(place, code): (Place, RoomCode)| {
                let outline =
                    |it: StoredGame| Outline::new(it.records, 0, it.summary.players, it.changes);
                PastEntry { place, code, game: tables.read(place.game).ok().and_then(outline) }
            };
            let page = Page { player: tables.players.resolve(page.player), ..page };
            Ok(tables.players.history(page).into_iter().map(entry).collect())
        });
        let player = self.player(page.player);
        async move {
            let entries = entries.await?;
            Ok(player.await?.and_then(Past::of).map(|past| Past { entries, ..past }))
        }
        .boxed()
    }

    fn steps(&self, player: PlayerId, variant: Variant, limit: u32) -> Answer<Vec<Step>> {
        self.with(|tables| {
            let steps = tables.players.by_id.get(&player).into_iter().flat_map(|p| &p.steps);
            let steps = steps.rev().filter(|&&(of, _)| of == variant).map(|&(_, step)| step);
            Ok(steps.take(limit as usize).collect())
        })
    }

    fn leaders(&self, variant: Variant, bots: bool, now: Time, limit: u32) -> Answer<Vec<Ranked>> {
        self.with(|tables| Ok(tables.players.leaders(variant, bots, now, limit)))
    }

    fn review(&self, code: RoomCode) -> Answer<Option<String>> {
        self.with(|tables| {
            Ok(tables.codes.get(&code).and_then(|id| tables.games[id].review.clone()))
        })
    }

    fn chat(&self, code: RoomCode) -> Answer<Vec<KeptLine>> {
        self.with(|tables| {
            let lines = tables.codes.get(&code).into_iter().flat_map(|&id| tables.chat.of(id));
            let mut lines: Vec<_> = lines.cloned().collect();
            lines.sort_by_key(|line| line.number);
            Ok(lines)
        })
    }

    fn blocked(&self, player: PlayerId) -> Answer<Vec<(PlayerId, String)>> {
        self.with(|tables| {
            Ok(tables.wishes.blocked(player).map(|id| tables.players.with_name(id)).collect())
        })
    }

    fn seeks(&self) -> Answer<Vec<StoredSeek>> {
        self.with(|tables| Ok(tables.wishes.seeks(&tables.players)))
    }

    fn subscriptions(&self, player: PlayerId) -> Answer<Vec<Subscription>> {
        self.with(|tables| Ok(tables.wishes.subscriptions(player)))
    }

    fn push_key(&self) -> Answer<Option<Vec<u8>>> {
        self.with(|tables| Ok(tables.push_key.clone()))
    }

    fn uptime(&self) -> Answer<Vec<Span>> {
        self.with(|tables| {
            Ok(tables.uptime.range(..).map(|(&from, &to)| Span { from, to }).collect())
        })
    }

    fn named(&self, name: &str, tag: &str, limit: u32) -> Answer<Vec<(PlayerId, String)>> {
        self.with(|tables| Ok(tables.players.named(name, tag, limit)))
    }

    fn tournament(&self, code: TournamentCode) -> Answer<Option<StoredTournament>> {
        self.with(|tables| Ok(tables.tournaments.read(&tables.players, code)))
    }

    fn tournaments_due(&self, by: Time) -> Answer<Vec<TournamentCode>> {
        self.with(|tables| Ok(tables.tournaments.due(by)))
    }

    fn open_tournaments(&self, limit: u32) -> Answer<Vec<String>> {
        self.with(|tables| Ok(tables.tournaments.open(limit)))
    }

    fn tournaments_of(
        &self,
        player: PlayerId,
        with_unlisted: bool,
        limit: u32,
    ) -> Answer<Vec<(String, Role)>> {
        self.with(|tables| Ok(tables.tournaments.of(player, with_unlisted, limit)))
    }

    fn devices(&self, player: PlayerId) -> Answer<StoredDevices> {
        self.with(|tables| Ok(tables.devices.list(&tables.players, player)))
    }

    fn chatted_in(&self, player: PlayerId) -> Answer<Vec<RoomCode>> {
        self.with(|tables| {
            Ok(tables.chat.games_of(player).iter().map(|id| tables.games[id].code).collect())
        })
    }

    fn players_after(&self, id: Option<PlayerId>, limit: u32) -> Answer<Vec<(PlayerId, String)>> {
        self.with(|tables| Ok(tables.players.after(id, limit)))
    }

    fn orders(&self, which: Orders) -> Answer<Vec<(u64, Order)>> {
        self.with(|tables| Ok(tables.docket.orders(which)))
    }

    fn reports(&self) -> Answer<Vec<(u64, Report)>> {
        self.with(|tables| Ok(tables.docket.reports(&tables.players)))
    }
}

impl Tables {
    fn write(&mut self, write: Write) -> Written {
        let Ok(written) = rules::apply(self, &write);
        let (end, Self { players, wishes, devices, docket, .. }) = (written?, &mut *self);
        rules::ended_seeks(&write).for_each(|player| wishes.unseek(players, player));
        match write {
            Write::Rename(id, _)
                if players.by_id.get(&id).is_some_and(|it| it.sanctions.name_locked) =>
            {
                return Err(Conflict);
            }
            Write::Rename(id, name) => players.rename(id, name),
            Write::Transfer(transfer) => players.issue(&transfer),
            Write::Redeem(it) => return players.redeem(&it, devices.recovered_by(&it.hash)),
            Write::Review(code, json) => {
                if let Some(game) = self.codes.get(&code).and_then(|id| self.games.get_mut(id)) {
                    game.review.get_or_insert(json);
                }
            }
            Write::Block(pair) => return wishes.block(players, &pair),
            Write::Unblock(who, whom) => wishes.unblock(players, who, whom),
            Write::Hide(person, hidden) => wishes.hide(players, &person, hidden),
            Write::Seek(seek) => wishes.seek(players, *seek),
            Write::Subscribe(new) => wishes.subscribe(players, *new),
            Write::Unsubscribe(player, endpoint) => wishes.unsubscribe(players, player, endpoint),
            Write::PushKey(secret) => _ = self.push_key.get_or_insert(secret),
            Write::Uptime(Span { from, to }) => {
                let known = self.uptime.get(&from).copied();
                self.uptime.insert(from, known.map_or(to, |known| known.max(to)));
            }
            Write::Tournament(append) => {
                return self.tournaments.append(&mut self.players, *append);
            }
            Write::Visit(visit) => devices.visit(players, *visit),
            Write::Recovery(recovery) => devices.set_recovery(players, *recovery),
            Write::Report(report) => docket.report(players, *report),
            Write::Order(order) => self.give(*order),
            Write::Purge(player) => self.purge(player),
            Write::Finish(number) => docket.finish(number),
            Write::Create(_) | Write::Append(_) | Write::Delete(_) | Write::Probe => {}
            Write::Chat(..) | Write::Unseek(_) => {}
        }
        Ok(end)
    }

    fn give(&mut self, mut order: Order) {
        let Self { players, wishes, devices, docket, .. } = self;
        match &mut order.deed {
            &mut Deed::Player(id, ref mut measure) => {
                let before = docket.sanction(players, id, measure);
                match measure {
                    Measure::Rename { name } if !before.erased => {
                        players.rename(id, std::mem::take(name));
                    }
                    &mut Measure::SignOut { device } => {
                        players.end_transfer(id);
                        wishes.unsubscribe_device(players, id, Some(device));
                        devices.sign_out(players, id, device);
                    }
                    Measure::Erase => self.purge(id),
                    _ => {}
                }
            }
            Deed::Dismiss(number) => docket.dismiss(players, *number),
            Deed::Abort(_) | Deed::Announce(_) | Deed::Backup(_) | Deed::Restore(_) => {}
        }
        self.docket.add(order);
    }

    fn purge(&mut self, id: PlayerId) {
        self.players.erase(id);
        self.wishes.erase(&mut self.players, id);
        self.devices.erase(&mut self.players, id);
        self.docket.erase(&mut self.players, id);
        self.chat.erase(id);
        for (end, changes) in self.games.values_mut().filter_map(|it| it.conclusion.as_deref_mut())
        {
            *changes =
                ByMark::from_fn(|mark| changes[mark].filter(|_| end.players[mark] != Some(id)));
        }
    }

    fn unindex(&mut self, id: GameId, old: Summary, offered: Time) {
        if let Some(due) = old.due {
            self.due.remove(&(due, id));
        }
        if let Some(player) = old.awaits {
            self.awaiting.remove(&(player, offered, id));
        }
    }

    /// Follows a change of a game's summary, once the `old` one is out of the indexes.
    fn index(&mut self, id: GameId, old: Option<Summary>) -> Result<(), Infallible> {
        let Game { summary: new, offered, .. } = self.games[&id];
        self.due.extend(new.due.map(|due| (due, id)));
        let awaited = new.awaits.filter(|_| new.phase == Phase::Over);
        self.awaiting.extend(awaited.map(|player| (player, offered, id)));
        if new.phase == Phase::Over && old.is_none_or(|old| old.phase != Phase::Over) {
            self.players.finish(id, new.players);
            self.finished.push_back(id);
            if self.finished.len() > self.keep_finished
                && let Some(oldest) = self.finished.pop_front()
            {
                self.delete(oldest)?;
            }
        }
        Ok(())
    }

    fn read(&self, id: GameId) -> Result<StoredGame, StoreError> {
        let game = &self.games[&id];
        let name_of = |player| {
            let player = self.players.by_id.get(&player).ok_or(StoreError::Damaged("player"))?;
            Ok(player.name.clone())
        };
        Ok(StoredGame {
            records: codec::decode(&game.records.bytes, name_of)?,
            summary: game.summary,
            end: Cursor { game: id, seq: game.records.count },
            changes: game.conclusion.as_ref().and_then(|end| rules::shown_changes(end.1)),
            has_chat: self.chat.of(id).next().is_some(),
        })
    }
}

impl Games for Tables {
    type Error = Infallible;

    fn length(&self, game: GameId) -> Result<Option<u32>, Infallible> {
        Ok(self.games.get(&game).map(|game| game.records.count))
    }

    fn is_taken(&self, code: RoomCode) -> Result<bool, Infallible> {
        Ok(self.codes.contains_key(&code))
    }

    fn create(&mut self, new: &NewGame, _unowned: bool) -> Result<GameId, Infallible> {
        let &NewGame { code, summary, .. } = new;
        self.last_id += 1;
        let (id, records) = (GameId(self.last_id), Run::new(0, &new.records));
        self.codes.insert(code, id);
        let game =
            Game { code, summary, offered: Time(0), records, conclusion: None, review: None };
        self.games.insert(id, game);
        seated(&new.records).for_each(|person| self.players.seat(person, id));
        self.index(id, None).map(|()| id)
    }

    fn append(&mut self, change: &Append) -> Result<(), Infallible> {
        let Append { at: Cursor { game: id, .. }, records, summary, conclusion, .. } = change;
        let Some(game) = self.games.get_mut(id) else { return Ok(()) };
        game.records.push(records);
        seated(records).for_each(|person| self.players.seat(person, *id));
        for &(player, conduct, at) in &change.conduct {
            if let Some(player) = self.players.by_id.get_mut(&player) {
                player.aborts = player.aborts.after(conduct, at);
            }
        }
        if let Some(conclusion) = conclusion {
            let changes = self.players.conclude(*id, game.code, conclusion);
            let changes = ByMark::from_fn(|mark| changes.map(|changes| changes[mark]));
            game.conclusion = Some(Box::new((**conclusion, changes)));
        }
        let Some(new) = *summary else { return Ok(()) };
        let (old, offered) = (game.summary, game.offered);
        (game.summary, game.offered) = (new, rules::rematch_offered(records).unwrap_or(offered));
        self.unindex(*id, old, offered);
        self.index(*id, Some(old))
    }

    fn delete(&mut self, id: GameId) -> Result<(), Infallible> {
        let Some(game) = self.games.remove(&id) else { return Ok(()) };
        self.codes.remove(&game.code);
        self.unindex(id, game.summary, game.offered);
        self.chat.forget(id);
        let conclusion = game.conclusion.as_ref().map(|end| &end.0);
        self.players.forget_game(id, game.code, game.summary.players, conclusion);
        Ok(())
    }

    fn keep_line(&mut self, game: GameId, line: &KeptLine) -> Result<(), Infallible> {
        self.chat.add(game, line);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
