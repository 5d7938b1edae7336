//! What the players saw and did in one run, for the checker.

use crate::engine::{At, ByMark};
use crate::protocol::{Outcome, RatingChange, Reason, RoomCode, Tournament, TournamentCode};
use crate::referee::PlayerId;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Since the run began.
pub type Ms = u64;

#[derive(Default)]
pub struct Journal {
    pub now: Ms,
    /// Nobody begins anything new.
    pub is_closing: bool,
    pub is_verbose: bool,
    /// Of all that was noted, with its times.
    pub digest: DefaultHasher,
    pub violations: Vec<String>,
    pub games: BTreeMap<RoomCode, SeenGame>,
    /// In the order of their making, each as it was last seen.
    pub tournaments: Vec<(TournamentCode, Option<Tournament>)>,
    /// How many paired games and challenges each player has asked for.
    pub seeks: BTreeMap<PlayerId, usize>,
    pub challenges: BTreeMap<PlayerId, usize>,
    /// What each player still waits for.
    pub waits: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct SeenGame {
    pub moves: Vec<At>,
    pub ending: Option<Ending>,
    pub next: Option<RoomCode>,
    /// The players who have been in its room.
    pub reached_by: BTreeSet<PlayerId>,
    /// By ply, how long its player chose to wait.
    pub thought_ms: BTreeMap<usize, Ms>,
    /// The ply at which a player chose to let their time run out.
    pub slept_at: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub plies: usize,
    pub result: Outcome,
    pub reason: Reason,
    pub ratings: Option<ByMark<RatingChange>>,
}

impl Journal {
    pub fn note(&mut self, who: &str, what: &(impl Display + Hash + ?Sized)) {
        (self.now, who, what).hash(&mut self.digest);
        if self.is_verbose {
            println!("{:>7} {who:<9} {what}", self.now);
        }
    }

    pub fn violate(&mut self, what: String) {
        self.note("VIOLATION", &what);
        self.violations.push(what);
    }

    pub fn digest(&self) -> u64 {
        self.digest.finish()
    }

    /// Everything that anyone sees must agree with one version of the game.
    pub fn see(&mut self, room: RoomCode, moves: &[At], ending: Option<Ending>) {
        let known = self.games.entry(room).or_default();
        let forks = known.moves.iter().zip(moves).any(|(one, other)| one != other);
        known.moves.extend(moves.get(known.moves.len()..).unwrap_or_default());
        let ends_twice = ending.is_some_and(|new| *known.ending.get_or_insert(new.clone()) != new);
        let goes_on = known.ending.as_ref().is_some_and(|it| it.plies < known.moves.len());
        if forks || ends_twice || goes_on {
            self.violate(format!("fork: {room} was seen in two versions"));
        }
    }

    pub fn see_rematch(&mut self, room: RoomCode, next: RoomCode) {
        if *self.games.entry(room).or_default().next.get_or_insert(next) != next {
            self.violate(format!("doubled: {room} has two rematches"));
        }
    }

    pub fn see_tournament(&mut self, seen: &Tournament) {
        let code = seen.card.tournament;
        if self.tournaments.iter().all(|it| it.0 != code) {
            self.tournaments.push((code, None));
        }
        let (_, known) = self.tournaments.iter_mut().find(|it| it.0 == code).unwrap();
        if known.as_ref().is_none_or(|known| known.progress.rev < seen.progress.rev) {
            *known = Some(seen.clone());
        }
    }
}
