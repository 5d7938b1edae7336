//! A player, who does what the real clients do. They ask again after a refusal and connect again after
//! silence, but never poll, since that would hide what the server has failed to tell them.

mod connection;
mod game;
mod role;

pub use connection::live;
pub use role::Role;

use super::journal::{Ending, Journal, Ms};
use crate::protocol::{ErrorCode, Event, Phase, Refusal, RoomCode};
use crate::referee::PlayerId;
use game::Game;
use rand::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// After a refusal.
const RETRY_MS: Ms = 250;

/// A player as a state machine: events and the time go in, and requests come out.
pub struct Player {
    name: String,
    id: PlayerId,
    token: String,
    rng: StdRng,
    role: Role,
    games: BTreeMap<RoomCode, Game>,
    /// What each unanswered request is about: a game, or else the role.
    asked: BTreeMap<i64, Option<RoomCode>>,
    last_id: i64,
    role_rests_until: Ms,
}

impl Player {
    pub fn new(name: String, (token, id): (String, PlayerId), role: Role, seed: u64) -> Self {
        let (rng, (games, asked)) = (StdRng::seed_from_u64(seed), Default::default());
        Self { name, id, token, rng, role, games, asked, last_id: 0, role_rests_until: 0 }
    }

    fn hello(&self) -> Value {
        json!({"type": "hello", "token": self.token, "name": self.name, "features": ["per_move"]})
    }

    fn disconnected(&mut self, journal: &mut Journal) {
        let had_asked = std::mem::take(&mut self.asked).into_values().any(|about| about.is_none());
        self.role.disconnected(self.id, had_asked, journal);
        self.games.values_mut().for_each(|game| game.is_inside = false);
    }

    /// The next request, if one is due.
    fn request(&mut self, journal: &mut Journal) -> Option<Value> {
        let is_free = |about| self.asked.values().all(|&asked| asked != about);
        // Anything but play waits for every answer, since the server would read no move behind it.
        let may_go_aside = self.asked.is_empty();
        let is_play =
            |it: &Value| it["what"] == "draw" || it["type"] == "move" || it["type"] == "resign";
        let mut games = self.games.iter_mut().filter(|(room, _)| is_free(Some(**room)));
        let of_game = games.find_map(|(&room, game)| {
            let request = game.request(room, &self.role, &mut self.rng, journal)?;
            (may_go_aside || is_play(&request)).then_some((Some(room), request))
        });
        let (about, mut request) = of_game.or_else(|| {
            (may_go_aside && journal.now >= self.role_rests_until).then_some(())?;
            Some((None, self.role.request(self.id, &self.games, &mut self.rng, journal)?))
        })?;
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.asked.insert(self.last_id, about);
        Some(request)
    }

    /// When a request may become due without any event.
    fn next_wish(&self, now: Ms) -> Option<Ms> {
        let rests = self.games.values().map(|game| game.rests_until);
        rests.chain([self.role_rests_until]).filter(|&until| until > now).min()
    }

    fn note_waits(&self, journal: &mut Journal) {
        let game = self.games.iter().find(|(_, game)| game.is_open());
        let waits =
            game.map(|(room, _)| format!("the end of {room}")).or(self.role.waits_for(journal));
        match waits.or(self.asked.keys().next().map(|id| format!("the answer to {id}"))) {
            Some(what) => journal.waits.insert(self.name.clone(), what),
            None => journal.waits.remove(&self.name),
        };
    }

    fn hear(&mut self, event: Event, journal: &mut Journal) {
        match event {
            Event::Welcome(welcome) if !self.role.ignores_welcome() => {
                welcome.rooms.iter().for_each(|own| self.learn_of(own.room, own.status));
            }
            Event::Game(own) if !self.role.ignores_welcome() => self.learn_of(own.room, own.status),
            Event::Room(room) => {
                let is_new = !self.games.contains_key(&room.room);
                let game = self.games.entry(room.room).or_insert_with(|| Game::new(&mut self.rng));
                if is_new || !game.has_entered() {
                    self.role.entered(room.room);
                }
                game.show(self.id, &room, &mut self.rng, journal);
            }
            Event::Moved(moved) => match self.games.get_mut(&moved.room) {
                Some(game) => game.moved(&moved, &mut self.rng, journal),
                None => journal.violate(format!("order: a move came before {}", moved.room)),
            },
            Event::Ended(it) => {
                let (result, reason, ratings) = (it.result, it.reason, it.ratings);
                let ending = Ending { plies: it.rev as usize, result, reason, ratings };
                self.games.entry(it.room).and_modify(|game| game.end(it.room, ending, journal));
            }
            Event::Offered { room, offer } => {
                _ = self.games.entry(room).and_modify(|it| it.offers.push(offer))
            }
            Event::Rematch { room, next } => {
                journal.see_rematch(room, next);
                self.games.entry(room).and_modify(|game| game.next = Some(next));
            }
            Event::Left { room } => _ = self.games.remove(&room),
            Event::Tournament(tournament) => {
                journal.see_tournament(&tournament);
                self.role.hear_of_tournament(*tournament);
            }
            Event::Cancelled { .. } => self.role.seek_cancelled(),
            Event::Ok { id, .. } if self.asked.remove(&id) == Some(None) => self.role.granted(),
            Event::Error(refusal) => self.refused(refusal, journal),
            _ => {}
        }
    }

    fn learn_of(&mut self, room: RoomCode, status: Phase) {
        if status != Phase::Over {
            self.games.entry(room).or_insert_with(|| Game::new(&mut self.rng));
        }
    }

    fn refused(&mut self, refusal: Refusal, journal: &mut Journal) {
        use ErrorCode::*;
        if !matches!(
            refusal.code,
            Unavailable | Stale | GameOver | TooMany | NoSuchPlayer | NotAllowed | NoOffer
        ) && !self.role.is_spectator()
        {
            journal.violate(format!("refused: {} got {refusal:?}", self.name));
        }
        match refusal.id.and_then(|id| self.asked.remove(&id)) {
            Some(Some(room)) => {
                _ = self.games.entry(room).and_modify(|it| it.rest(room, RETRY_MS, journal))
            }
            Some(None) => self.role_rests_until = journal.now + RETRY_MS,
            // The pairing could not be stored.
            None if refusal.room.is_none() => self.role.seek_cancelled(),
            None => {}
        }
        // It says where the player has been paired.
        if let Some(room) = refusal.room.filter(|_| refusal.code == TooMany || refusal.id.is_none())
        {
            self.learn_of(room, Phase::Playing);
        }
    }
}
