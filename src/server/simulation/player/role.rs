//! How a player comes by games.

use super::game::Game;
use crate::protocol::{Phase, RoomCode, Tournament, TournamentCode};
use crate::referee::PlayerId;
use crate::server::simulation::journal::Journal;
use rand::prelude::*;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub const ENTRANTS: usize = 4;

pub struct Role {
    part: Part,
    /// What the player has asked for, and has yet to get.
    wish: Option<Value>,
    /// Whether this socket's request for it was granted.
    is_granted: bool,
    entered: BTreeSet<RoomCode>,
    /// The one that this socket follows, as it was last seen.
    tournament: Option<Tournament>,
    /// How many tournaments the player has seen to their end.
    tournaments_done: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// A `forgetful` one seeks again after a lost connection, without a look at their games.
    Seeker {
        forgetful: bool,
    },
    Host {
        guest: PlayerId,
    },
    Guest,
    Entrant {
        organises: bool,
    },
    Spectator,
}

/// So short that a few seconds which are charged unfairly bring a flag down.
fn tight_clock() -> Value {
    json!({"initial_ms": 4_000, "increment_ms": 500})
}

impl Role {
    /// Everyone in a run. `ids` must have one for each.
    pub fn cast(ids: &[PlayerId]) -> Vec<(&'static str, Self)> {
        let mut parts = vec![("guest", Part::Guest), ("host", Part::Host { guest: ids[0] })];
        parts.extend(
            [false, true, false, true].map(|forgetful| ("seeker", Part::Seeker { forgetful })),
        );
        parts.extend(
            (0..ENTRANTS).map(|number| ("entrant", Part::Entrant { organises: number == 0 })),
        );
        parts.push(("watcher", Part::Spectator));
        let role = |part| {
            let (wish, is_granted, entered, tournament, tournaments_done) = Default::default();
            Self { part, wish, is_granted, entered, tournament, tournaments_done }
        };
        parts.into_iter().map(|(name, part)| (name, role(part))).collect()
    }

    pub fn is_spectator(&self) -> bool {
        self.part == Part::Spectator
    }

    pub fn ignores_welcome(&self) -> bool {
        self.part == Part::Seeker { forgetful: true } && self.wish.is_some()
    }

    /// Both friends come to the same answer.
    pub fn plays_again_after(&self, room: RoomCode) -> bool {
        matches!(self.part, Part::Host { .. } | Part::Guest) && room.as_str() < "J"
    }

    pub fn has_entered(&self, room: RoomCode) -> bool {
        self.entered.contains(&room)
    }

    pub fn entered(&mut self, room: RoomCode) {
        if self.entered.insert(room) && !matches!(self.part, Part::Entrant { .. }) {
            self.wish = None;
        }
    }

    pub fn granted(&mut self) {
        self.is_granted = true;
    }

    pub fn seek_cancelled(&mut self) {
        self.is_granted = false;
    }

    pub fn disconnected(&mut self, me: PlayerId, had_asked: bool, journal: &mut Journal) {
        (self.is_granted, self.tournament) = (false, None);
        // A seek has no key, so one that is still on its way from the old socket is a seek of its own.
        if had_asked && matches!(self.part, Part::Seeker { .. }) {
            *journal.seeks.entry(me).or_default() += 1;
        }
    }

    pub fn hear_of_tournament(&mut self, seen: Tournament) {
        self.tournament = Some(seen);
    }

    pub fn waits_for(&self, journal: &Journal) -> Option<String> {
        match self.part {
            // The last of an odd number finds nobody.
            Part::Seeker { .. } | Part::Spectator => None,
            _ if self.current(journal).is_some() => Some("the tournament's end".into()),
            _ => self.wish.as_ref().map(Value::to_string),
        }
    }

    pub fn request(
        &mut self,
        me: PlayerId,
        games: &BTreeMap<RoomCode, Game>,
        rng: &mut StdRng,
        journal: &mut Journal,
    ) -> Option<Value> {
        if let Part::Entrant { organises } = self.part {
            return self.enter_tournaments(organises, rng, journal);
        }
        games.is_empty().then_some(())?;
        if self.wish.is_none() && !journal.is_closing {
            (self.wish, self.is_granted) = (self.new_wish(me, rng, journal), false);
        }
        self.wish.clone().filter(|_| !self.is_granted)
    }

    fn new_wish(&self, me: PlayerId, rng: &mut StdRng, journal: &mut Journal) -> Option<Value> {
        match self.part {
            Part::Seeker { .. } => {
                *journal.seeks.entry(me).or_default() += 1;
                Some(json!({"type": "seek", "clock": tight_clock(), "rated": true}))
            }
            Part::Host { guest } => {
                *journal.challenges.entry(me).or_default() += 1;
                let [quick, slow] = [3_000, 86_400_000].map(|ms| json!({"per_move_ms": ms}));
                let clock = [tight_clock(), quick, slow, Value::Null].choose(rng)?.clone();
                let (key, opponent) = (rng.next_u64().to_string(), guest.to_string());
                Some(
                    json!({"type": "create", "key": key, "opponent": opponent, "rated": !clock.is_null(), "clock": clock}),
                )
            }
            Part::Spectator => {
                let open = journal.games.iter().filter(|(_, game)| game.ending.is_none());
                let unseen = open.map(|(&room, _)| room).filter(|&room| !self.has_entered(room));
                Some(json!({"type": "watch", "room": unseen.choose(rng)?}))
            }
            Part::Guest | Part::Entrant { .. } => None,
        }
    }

    fn current(&self, journal: &Journal) -> Option<TournamentCode> {
        let is_entrant = matches!(self.part, Part::Entrant { .. });
        journal.tournaments.get(self.tournaments_done).filter(|_| is_entrant).map(|it| it.0)
    }

    fn enter_tournaments(
        &mut self,
        organises: bool,
        rng: &mut StdRng,
        journal: &Journal,
    ) -> Option<Value> {
        let Some(code) = self.current(journal) else {
            if organises && self.wish.is_none() && !journal.is_closing {
                let format = ["swiss", "round_robin", "arena"].choose(rng);
                self.wish = Some(json!({
                    "type": "organise", "name": "cup", "format": format, "key": rng.next_u64().to_string(),
                    "clock": tight_clock(), "rated": true, "rounds": 2, "duration_ms": 15_000, "break_ms": 500,
                }));
            }
            return self.wish.clone();
        };
        self.wish = None;
        let ask = |kind: &str| Some(json!({"type": kind, "tournament": code, "round": 1}));
        let Some(seen) = self.tournament.as_ref().filter(|it| it.card.tournament == code) else {
            return ask("follow");
        };
        let may_start = seen.card.players == ENTRANTS && seen.progress.starts_in_ms.is_none();
        match seen.card.status {
            Phase::Over => {
                self.tournaments_done += 1;
                ask("unfollow")
            }
            _ if seen.you.is_none() => ask("enter"),
            Phase::Waiting if organises && may_start => ask("start"),
            _ => None,
        }
    }
}
