//! One match as a pure state machine: seats, clocks, offers and the result.
//!
//! A match is its [`Record`]s. Every change is decided first and then made by applying a record, so
//! replaying the stored ones gives the same match. The driver's loop is:
//!
//! 1. [`Referee::expire`], then [`Referee::sit`] or [`Referee::handle`];
//! 2. store what [`Referee::take_records`] gives, even after a refusal;
//! 3. [`Referee::told`], then broadcast [`Referee::announce`] of each record;
//! 4. start a search for any [`Referee::owed_move`], whose result is a command like any other;
//! 5. sleep until the next command or [`Referee::deadline`].

mod alert;
mod apply;
mod challenge;
mod clocks;
mod commands;
mod computer;
mod conduct;
mod downtime;
mod offers;
mod rating;
mod record;
mod refused;
mod seat;
mod setup;
#[cfg(test)]
mod tests;
mod verdict;
mod view;
mod waits;

pub use alert::{Alert, Cause};
pub use commands::Command;
pub use computer::OwedMove;
pub use conduct::Conduct;
pub use downtime::UptimeLog;
pub use rating::{Change, Conclusion, Estimate, Rating, Stakes};
pub use record::{Fact, Person, PlayerId, Record, Time};
pub use refused::Refused;
pub use seat::{BySeat, Seat};
pub use setup::{Origin, Setup};
pub use verdict::Verdict;
pub use waits::Wait;

use crate::engine::{ByMark, Engine, Position};
use crate::protocol::{Outcome, Phase, Reason, RoomCode};
use clocks::Clocks;
use offers::Offers;

/// The waits and counts that an operator may set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    pub first_move_ms: u64,
    /// How long an opponent must be offline before a claim.
    pub claim_offline_ms: u64,
    /// How long an opponent must not move, in an untimed game, before a claim.
    pub claim_idle_ms: u64,
    /// How long clocks stand after downtime.
    pub grace_ms: u64,
    /// How long a neglected game lasts, and how long an empty aborted one is kept.
    pub expiry_ms: u64,
    pub undos: u64,
}

impl Policy {
    pub const DEFAULT: Self = Self {
        first_move_ms: 30_000,
        claim_offline_ms: 60_000,
        claim_idle_ms: 600_000,
        grace_ms: 15_000,
        expiry_ms: 30 * 24 * 3_600_000,
        undos: 200,
    };
}

/// Whether the server can take moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// It has been able to since this time. Nothing before counts against a player.
    UpSince(Time),
    /// It cannot, so no clock runs and no wait ends.
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Finish {
    result: Outcome,
    reason: Reason,
    at: Time,
}

/// One match.
#[derive(Clone, Debug)]
pub struct Referee {
    code: RoomCode,
    setup: Setup,
    policy: Policy,
    seats: BySeat<Option<Person>>,
    /// Whom the free seat is kept for.
    invited: Option<Box<Person>>,
    engine: Engine,
    rev: u64,
    undos: u64,
    /// Ever: an undo does not reverse it.
    has_moved: BySeat<bool>,
    clocks: Option<Clocks>,
    offers: Offers,
    turn_began: Time,
    /// When the turn before it did, which is when the mover last moved.
    last_turn_began: Time,
    finish: Option<Finish>,
    next: Option<RoomCode>,
    rematch_offered: Time,
    /// Set once the present alert has gone out: true if it was that time is short.
    alerted: Option<bool>,

    // The rest is not stored.
    service: Service,
    uptime: UptimeLog,
    /// How much of the present turn the server has wasted.
    excused_ms: u64,
    stakes: Option<Box<Stakes>>,
    /// Whose fault it is, if the match is aborted.
    quitter: Option<Seat>,
    offline_since: BySeat<Option<Time>>,
    /// The most that each seat's next move could be refunded.
    allowance_ms: BySeat<u64>,
    untold_turn: bool,
    move_changed_offers: bool,
    records: Vec<Record>,
}

/// Stored records that no match could have produced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("record {index} of the game cannot follow those before it")]
pub struct BadHistory {
    pub index: usize,
}

impl Referee {
    /// A new match, which starts once both `seats` are filled, or one against the computer.
    pub fn open(
        code: RoomCode,
        setup: Setup,
        seats: BySeat<Option<Person>>,
        policy: Policy,
        now: Time,
    ) -> Self {
        Self::open_from(None, code, setup, seats, policy, now)
    }

    /// `start` must be of the setup's variant, and not be over.
    pub fn open_from(
        start: Option<Position>,
        code: RoomCode,
        mut setup: Setup,
        mut seats: BySeat<Option<Person>>,
        policy: Policy,
        now: Time,
    ) -> Self {
        setup.rated &= setup.computer.is_none() && start.is_none();
        let mut referee = Self::blank(code, setup, policy, Service::UpSince(now), now);
        referee.records.push(Record { at: now, fact: Fact::Opened(setup) });
        start.into_iter().for_each(|start| referee.record(now, Fact::SetOut(start)));
        for seat in Seat::BOTH {
            if let Some(person) = seats[seat].take() {
                referee.record(now, Fact::Seated { seat, person });
            }
        }
        referee
    }

    /// The match that `records` describe, with nobody online.
    pub fn replay(
        code: RoomCode,
        records: &[Record],
        policy: Policy,
        service: Service,
        now: Time,
    ) -> Result<Self, BadHistory> {
        let Some(&Record { at, fact: Fact::Opened(setup) }) = records.first() else {
            return Err(BadHistory { index: 0 });
        };
        let mut referee = Self::blank(code, setup, policy, service, at);
        for (index, record) in records.iter().enumerate().skip(1) {
            referee.apply(record).ok_or(BadHistory { index })?;
        }
        // A turn from the future means that the machine's clock was set back. How long it has
        // lasted is unknown, so it starts again, with the grace if the server has only just started.
        if referee.turn_began > now {
            referee.turn_began = match service {
                Service::UpSince(since) if now < since + policy.grace_ms => {
                    Time(since.0.saturating_sub(1))
                }
                _ => now,
            };
        }
        referee.last_turn_began = referee.last_turn_began.min(referee.turn_began);
        referee.offline_since = BySeat::from_fn(|_| Some(now));
        referee.untold_turn = false;
        Ok(referee)
    }

    fn blank(code: RoomCode, setup: Setup, policy: Policy, service: Service, now: Time) -> Self {
        Self {
            code,
            setup,
            policy,
            seats: BySeat::default(),
            invited: None,
            engine: Engine::new(setup.variant),
            rev: 0,
            undos: 0,
            has_moved: BySeat::default(),
            clocks: setup.clock.map(Clocks::new),
            offers: Offers::default(),
            turn_began: now,
            last_turn_began: now,
            finish: None,
            next: None,
            rematch_offered: now,
            alerted: None,
            service,
            uptime: UptimeLog::default(),
            excused_ms: 0,
            stakes: None,
            quitter: None,
            offline_since: BySeat::from_fn(|_| Some(now)),
            allowance_ms: BySeat::default(),
            untold_turn: false,
            move_changed_offers: false,
            records: Vec::new(),
        }
    }

    /// The rematch that was agreed, with seats swapped.
    pub fn open_rematch(&self, now: Time) -> Option<Self> {
        let seats = BySeat::from_fn(|seat| self.seats[seat.other()].clone());
        Some(Self::open_from(
            self.engine.start().cloned(),
            self.next?,
            self.setup,
            seats,
            self.policy,
            now,
        ))
    }

    /// What has been decided since the last call. It must be stored before anyone is told.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// The records are stored. A new turn counts from here, so nobody pays for a slow disk.
    pub fn told(&mut self, now: Time) {
        if std::mem::take(&mut self.untold_turn) {
            (self.turn_began, self.excused_ms) = (self.turn_began.max(now), 0);
        }
    }

    /// Notes that the server has stopped, or started again, to take moves.
    pub fn set_service(&mut self, service: Service) {
        if std::mem::replace(&mut self.service, service) != service {
            self.excused_ms = 0;
        }
    }

    /// Notes that the server has just spent `ms` unable to read or answer. Every wait of a live game in
    /// play is that much longer.
    pub fn excuse(&mut self, ms: u64) {
        if self.phase() == Phase::Playing && !self.setup.is_slow() {
            self.excused_ms += ms;
            self.offline_since.0.iter_mut().flatten().for_each(|since| *since = *since + ms);
        }
    }

    pub fn excused_ms(&self) -> u64 {
        self.excused_ms
    }

    pub fn rematch(&self) -> Option<RoomCode> {
        self.next
    }

    /// Whose turn it is, in a game in play.
    pub fn player_to_move(&self) -> Option<PlayerId> {
        self.person(self.mover()).map(|person| person.id).filter(|_| self.phase() == Phase::Playing)
    }

    /// See [`Referee::needs_uptime`]. Without it, all the time before the service is free.
    pub fn set_uptime(&mut self, uptime: UptimeLog) {
        self.uptime = uptime;
    }

    /// Notes the slowest round trip among a seat's sockets, or `None` if it has none. Tells whether
    /// its player came or went.
    pub fn set_presence(&mut self, seat: Seat, round_trip_ms: Option<u64>, now: Time) -> bool {
        if self.is_computer(seat) {
            return false;
        }
        self.allowance_ms[seat] = round_trip_ms.map_or(0, clocks::allowance);
        let changed = round_trip_ms.is_some() != self.is_online(seat);
        if changed {
            self.offline_since[seat] = round_trip_ms.is_none().then_some(now);
        }
        changed
    }

    pub fn code(&self) -> RoomCode {
        self.code
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    pub fn person(&self, seat: Seat) -> Option<&Person> {
        self.seats[seat].as_ref()
    }

    /// `None` for the computer's seat, and for a free one that is kept for nobody.
    pub fn player_ids(&self) -> ByMark<Option<PlayerId>> {
        self.by_mark(|seat| self.participant(seat).map(|person| person.id))
    }

    pub fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.person(seat).is_some_and(|p| p.id == player))
    }

    pub fn has_moved(&self, seat: Seat) -> bool {
        self.has_moved[seat]
    }

    pub fn turn_began(&self) -> Time {
        self.turn_began
    }

    pub fn result(&self) -> Option<Outcome> {
        self.finish.map(|finish| finish.result)
    }

    pub fn phase(&self) -> Phase {
        match (self.finish, self.free_seat()) {
            (Some(_), _) => Phase::Over,
            (None, None) => Phase::Playing,
            (None, Some(_)) => Phase::Waiting,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    fn free_seat(&self) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.seats[seat].is_none() && !self.is_computer(seat))
    }

    fn both_have_moved(&self) -> bool {
        self.has_moved == BySeat([true; 2])
    }

    fn is_abortable(&self) -> bool {
        !self.both_have_moved() && !self.setup.terms().binding
    }

    pub fn is_online(&self, seat: Seat) -> bool {
        self.offline_since[seat].is_none() || self.is_computer(seat)
    }

    fn record(&mut self, at: Time, fact: Fact) {
        let record = Record { at, fact };
        self.apply(&record).expect("a fact is checked before it is recorded");
        self.records.push(record);
    }
}
