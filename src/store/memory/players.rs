//! The players, of whom memory keeps only those with a game or a fresh transfer code.

use crate::engine::{ByMark, Mark, Variant};
use crate::protocol::RoomCode;
use crate::referee::{Change, Conclusion, Person, PlayerId, Rating, Time};
use crate::store::players::{CodeHash, audiences};
use crate::store::{
    Conflict, GameId, Page, Place, Ranked, Redemption, Step, Transfer, Written, columns,
};
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

/// Beyond this many second tokens, the oldest become players of their own again.
const ALIASES: usize = 50_000;

#[derive(Default)]
pub struct Players {
    pub by_id: HashMap<PlayerId, Player>,
    aliases: HashMap<PlayerId, PlayerId>,
    oldest_aliases: VecDeque<PlayerId>,
    transfers: HashMap<CodeHash, (PlayerId, Time)>,
}

#[derive(Default)]
pub struct Player {
    pub name: String,
    /// The games, codes and aliases that name this player.
    holds: usize,
    pub unfinished: BTreeSet<GameId>,
    history: HashMap<Option<PlayerId>, BTreeMap<Place, RoomCode>>,
    pub ratings: BTreeMap<Variant, Rating>,
    /// Oldest first.
    pub steps: VecDeque<(Variant, Step)>,
}

impl Players {
    pub fn resolve(&self, id: PlayerId) -> PlayerId {
        self.aliases.get(&id).copied().unwrap_or(id)
    }

    pub fn seat(&mut self, person: &Person, game: GameId) {
        self.hold(person.id, &person.name).unfinished.insert(game);
    }

    pub fn conclude(
        &mut self,
        game: GameId,
        room: RoomCode,
        conclusion: &Conclusion,
    ) -> Option<ByMark<Change>> {
        for (player, viewer) in audiences(conclusion) {
            let history = self.by_id.get_mut(&player)?.history.entry(viewer).or_default();
            history.insert(place(game, conclusion), room);
        }
        let (players, variant) = (conclusion.rated_players()?, conclusion.variant);
        let rating = |mark| self.by_id.get(&players[mark])?.ratings.get(&variant).copied();
        let before = ByMark::from_fn(|mark| rating(mark).unwrap_or_default());
        let after = conclusion.rate(before);
        for mark in Mark::BOTH {
            let player = self.by_id.get_mut(&players[mark])?;
            player.ratings.insert(variant, after[mark]);
            let step = Step { room, ended: conclusion.at, estimate: after[mark].estimate };
            player.steps.push_back((variant, step));
        }
        Some(ByMark::from_fn(|mark| Change {
            before: before[mark].estimate,
            after: after[mark].estimate,
        }))
    }

    pub fn forget_game(
        &mut self,
        id: PlayerId,
        game: GameId,
        room: RoomCode,
        end: Option<&Conclusion>,
    ) {
        let Some(player) = self.by_id.get_mut(&id) else { return };
        player.unfinished.remove(&game);
        if let Some(conclusion) = end {
            for (_, viewer) in audiences(conclusion) {
                let games = player.history.entry(viewer).or_default();
                games.remove(&place(game, conclusion));
                if games.is_empty() {
                    player.history.remove(&viewer);
                }
            }
            // Games make way in the order in which they ended.
            if player.steps.front().is_some_and(|(_, step)| step.room == room) {
                player.steps.pop_front();
            }
        }
        self.release(id);
    }

    pub fn history(&self, page: Page) -> Vec<(Place, RoomCode)> {
        let Some(player) = self.by_id.get(&page.player) else { return Vec::new() };
        let viewers = [None].into_iter().chain(page.viewer.map(Some));
        let mut games: Vec<_> = viewers
            .filter_map(|viewer| player.history.get(&viewer))
            .flat_map(|games| games.range(..page.before).rev().take(page.limit as usize))
            .map(|(&place, &room)| (place, room))
            .collect();
        games.sort_by(|a, b| b.cmp(a));
        games.truncate(page.limit as usize);
        games
    }

    pub fn leaders(&self, variant: Variant, bots: bool, limit: u32) -> Vec<Ranked> {
        let mut leaders: Vec<_> = (self.by_id.iter())
            .filter_map(|(&id, player)| Some((id, player, *player.ratings.get(&variant)?)))
            .filter(|(_, _, rating)| rating.bot == bots && !rating.estimate.is_provisional())
            .map(|(id, player, rating)| Ranked { id, name: player.name.clone(), rating })
            .collect();
        let points = |leader: &Ranked| leader.rating.estimate.points;
        leaders.sort_by(|a, b| points(b).total_cmp(&points(a)).then(a.id.0.cmp(&b.id.0)));
        leaders.truncate(limit as usize);
        leaders
    }

    pub fn issue(&mut self, transfer: &Transfer) {
        self.hold(transfer.player, &transfer.name);
        let spent = |_: &CodeHash, &mut (player, expires): &mut (PlayerId, Time)| {
            player == transfer.player || expires <= transfer.now
        };
        let spent: Vec<_> = self.transfers.extract_if(spent).collect();
        spent.into_iter().for_each(|(_, (player, _))| self.release(player));
        self.transfers.insert(transfer.hash, (transfer.player, transfer.expires));
    }

    pub fn redeem(&mut self, &Redemption { hash, alias, now }: &Redemption) -> Written {
        let &(player, _) = self.transfers.get(&hash).filter(|code| code.1 > now).ok_or(Conflict)?;
        self.transfers.remove(&hash);
        self.aliases.insert(alias, player);
        self.oldest_aliases.push_back(alias);
        if self.aliases.len() > ALIASES
            && let Some(oldest) = self.oldest_aliases.pop_front()
            && let Some(player) = self.aliases.remove(&oldest)
        {
            self.release(player);
        }
        Ok(None)
    }

    fn hold(&mut self, id: PlayerId, name: &str) -> &mut Player {
        let newcomer = || Player { name: name.to_owned(), ..Player::default() };
        let player = self.by_id.entry(id).or_insert_with(newcomer);
        player.holds += 1;
        player
    }

    fn release(&mut self, id: PlayerId) {
        let Some(player) = self.by_id.get_mut(&id) else { return };
        player.holds -= 1;
        if player.holds == 0 {
            self.by_id.remove(&id);
        }
    }
}

fn place(game: GameId, conclusion: &Conclusion) -> Place {
    Place { ended_ms: columns::millis(conclusion.at), game }
}
