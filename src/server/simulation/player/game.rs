//! One game as a player knows it.

use super::role::Role;
use crate::engine::{Engine, Mark, Variant};
use crate::protocol::{Moved, Offer, Phase, Proposal, Room, RoomCode};
use crate::referee::PlayerId;
use crate::server::simulation::journal::{Ending, Journal, Ms};
use rand::prelude::*;
use serde_json::{Value, json};
use std::ops::Range;

/// No more than the clocks' increment, so that nobody's time runs short by their own doing.
const THINK_MS: Range<Ms> = 20..500;

/// Games are short, since most can go wrong as they begin and end.
const PLIES: Range<usize> = 4..24;

pub struct Game {
    pub is_inside: bool,
    pub rests_until: Ms,
    pub offers: Vec<Offer>,
    pub next: Option<RoomCode>,
    /// `Unknown` until its first `room`.
    status: Phase,
    you: Option<Mark>,
    engine: Engine,
    /// From which ply the player brings it to an end, and how.
    last_ply: usize,
    exit: Exit,
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Resign,
    OfferDraw,
    /// So that flags are seen to fall when they should.
    LetTimeRunOut,
}

impl Game {
    pub fn new(rng: &mut StdRng) -> Self {
        let exits = [(Exit::Resign, 6), (Exit::OfferDraw, 3), (Exit::LetTimeRunOut, 1)];
        Self {
            is_inside: false,
            rests_until: 0,
            offers: Vec::new(),
            next: None,
            status: Phase::Unknown,
            you: None,
            engine: Engine::new(Variant::default()),
            last_ply: rng.random_range(PLIES),
            exit: exits.choose_weighted(rng, |&(_, weight)| weight).unwrap().0,
        }
    }

    pub fn is_open(&self) -> bool {
        self.status != Phase::Over
    }

    pub fn has_entered(&self) -> bool {
        self.status != Phase::Unknown
    }

    pub fn show(&mut self, me: PlayerId, room: &Room, rng: &mut StdRng, journal: &mut Journal) {
        let (plies, before) = (room.moves.len(), (self.status, self.plies()));
        if plies < before.1 || before.0 == Phase::Over && room.status != Phase::Over {
            journal
                .violate(format!("lost: {} went back from {before:?} to ply {plies}", room.room));
        }
        let ending = |(result, reason)| Ending { plies, result, reason, ratings: room.ratings };
        journal.see(room.room, &room.moves, room.result.zip(room.reason).map(ending));
        room.next.into_iter().for_each(|next| journal.see_rematch(room.room, next));
        journal.games.entry(room.room).or_default().reached_by.extend(room.you.map(|_| me));
        self.engine = Engine::new(room.variant);
        self.engine.replay(&room.moves, &[]).unwrap();
        (self.is_inside, self.status, self.you) = (true, room.status, room.you);
        (self.offers, self.next) = (room.offers.clone(), room.next);
        if room.clock.is_none_or(|clock| clock.is_slow()) && self.exit == Exit::LetTimeRunOut {
            self.exit = Exit::Resign;
        }
        if before != (room.status, plies) {
            self.think(room.room, rng, journal);
        }
    }

    pub fn moved(&mut self, moved: &Moved, rng: &mut StdRng, journal: &mut Journal) {
        if moved.rev != self.plies() as u64 + 1 || self.engine.play(moved.at.0, moved.at.1).is_err()
        {
            return journal.violate(format!("order: {} has a move out of its place", moved.room));
        }
        journal.see(moved.room, self.engine.moves(), None);
        moved.offers.iter().for_each(|offers| self.offers.clone_from(offers));
        self.think(moved.room, rng, journal);
    }

    pub fn end(&mut self, room: RoomCode, ending: Ending, journal: &mut Journal) {
        journal.see(room, self.engine.moves(), Some(ending));
        (self.status, self.offers) = (Phase::Over, Vec::new());
    }

    /// The player's own clock may be charged for it.
    pub fn rest(&mut self, room: RoomCode, ms: Ms, journal: &mut Journal) {
        self.rests_until = journal.now + ms;
        if self.is_own_turn() {
            *journal.games.entry(room).or_default().thought_ms.entry(self.plies()).or_default() +=
                ms;
        }
    }

    pub fn request(
        &mut self,
        room: RoomCode,
        role: &Role,
        rng: &mut StdRng,
        journal: &mut Journal,
    ) -> Option<Value> {
        (journal.now >= self.rests_until).then_some(())?;
        let (rev, you) = (self.plies(), self.you);
        let ask = |kind: &str| Some(json!({"type": kind, "room": room, "rev": rev}));
        let propose =
            |what: Proposal| Some(json!({"type": "offer", "room": room, "rev": rev, "what": what}));
        let offered =
            |what, own| self.offers.iter().any(|it| it.what == what && (Some(it.by) == you) == own);
        if !self.is_inside {
            return ask(if role.is_spectator() { "watch" } else { "join" });
        }
        if self.status == Phase::Over {
            return match self.next {
                _ if !role.plays_again_after(room) => ask("leave"),
                Some(next) if role.has_entered(next) => ask("leave"),
                None if !offered(Proposal::Rematch, true) => propose(Proposal::Rematch),
                _ => None,
            };
        }
        self.is_own_turn().then_some(())?;
        match self.exit {
            _ if offered(Proposal::Draw, false) => propose(Proposal::Draw),
            Exit::Resign if rev >= self.last_ply => ask("resign"),
            Exit::OfferDraw if rev >= self.last_ply && !offered(Proposal::Draw, true) => {
                propose(Proposal::Draw)
            }
            Exit::LetTimeRunOut if rev >= self.last_ply => {
                journal.games.entry(room).or_default().slept_at = Some(rev);
                None
            }
            _ => Some(
                json!({"type": "move", "room": room, "rev": rev, "at": self.engine.legal().choose(rng)?}),
            ),
        }
    }

    fn think(&mut self, room: RoomCode, rng: &mut StdRng, journal: &mut Journal) {
        let ms = if self.is_own_turn() { rng.random_range(THINK_MS) } else { 0 };
        self.rest(room, ms, journal);
    }

    fn plies(&self) -> usize {
        self.engine.moves().len()
    }

    fn is_own_turn(&self) -> bool {
        self.status == Phase::Playing && self.you == Some(self.engine.turn())
    }
}
