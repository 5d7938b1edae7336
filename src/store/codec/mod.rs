//! A record as bytes: a format version, the time, and a [`Stored`], in postcard's encoding. Records
//! need nothing between them.
//!
//! These types are apart from the referee's and the wire's so that those can change freely. Here,
//! position is meaning: add variants and table entries at the end, and change nothing else.
//! An older version then reads what was added as [`StoreError::Newer`].

mod bits;
mod packed;
mod ratings;

pub use packed::{pack, unpack_without_moves};
pub use ratings::{CHANGES_IN_A_RUN, NumberedStep, pack_steps, unpack_steps};

use super::StoreError;
use crate::computer::Level;
use crate::engine::SwapChoice;
use crate::protocol::{Clock, Outcome, Proposal, Reason};
use crate::referee::{BySeat, Fact, Origin, Person, PlayerId, Record, Seat, Setup, Time};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::mem::take;

const VERSION: u8 = 1;

const ORIGINS: [Origin; 2] = [Origin::Invitation, Origin::Lobby];
const PROPOSALS: [Proposal; 4] =
    [Proposal::Undo, Proposal::Draw, Proposal::Rematch, Proposal::Challenge];
const CHOICES: [SwapChoice; 3] = [SwapChoice::X, SwapChoice::O, SwapChoice::Two];
const OUTCOMES: [Outcome; 4] = [Outcome::X, Outcome::O, Outcome::Draw, Outcome::Aborted];
const REASONS: [Reason; 10] = [
    Reason::Line,
    Reason::NoMoves,
    Reason::NoLineLeft,
    Reason::Count,
    Reason::Resignation,
    Reason::Timeout,
    Reason::Agreement,
    Reason::Abandoned,
    Reason::Declined,
    Reason::Operator,
];

#[derive(Serialize, Deserialize)]
enum Stored {
    Opened(Opening),
    Seated { seat: usize, player: [u8; 16], bot: bool },
    Moved { at: (usize, usize), left_ms: u64 },
    Offered { what: usize, by: usize },
    Declined { what: usize, by: usize },
    Undone { plies: usize },
    Ended { result: usize, reason: usize, time_ms: Option<[u64; 2]> },
    Rematched { next: String },
    OpenedWithTerms(Opening, Vec<Term>),
    Reserved { seat: usize, player: [u8; 16] },
    Alerted { time_is_short: bool },
    SetOut { position: String },
    Chose { choice: usize, left_ms: u64 },
}

#[derive(Serialize, Deserialize)]
struct Opening {
    variant: String,
    clock: Option<(u64, u64)>,
    paired: bool,
    rated: bool,
    unlisted: bool,
    computer: Option<u8>,
}

/// What an [`Opening`] has no field for. A game that needs no term is written as `Opened`, which
/// every version reads.
#[derive(Serialize, Deserialize)]
enum Term {
    /// Takes the place of `paired`, which can tell only the first two origins apart.
    Origin(usize),
    /// Takes the place of `clock`.
    PerMove(u64),
    /// Takes the place of `paired` too.
    Tournament(String),
}

/// Consecutive records of one game, encoded.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub first: u32,
    pub count: u32,
    pub bytes: Vec<u8>,
}

impl Run {
    pub fn new(first: u32, records: &[Record]) -> Self {
        let mut run = Self { first, ..Self::default() };
        run.push(records);
        run
    }

    pub fn push(&mut self, records: &[Record]) {
        for record in records {
            let stored = (VERSION, record.at.0, store(record));
            let bytes = postcard::to_extend(&stored, take(&mut self.bytes));
            self.bytes = bytes.expect("records are plain data");
            self.count += 1;
        }
    }

    /// Adds records that are encoded already.
    pub fn extend(&mut self, count: u32, bytes: &[u8]) {
        self.count += count;
        self.bytes.extend_from_slice(bytes);
    }

    pub fn end(&self) -> u32 {
        self.first + self.count
    }
}

fn store(record: &Record) -> Stored {
    match record.fact {
        Fact::Opened(setup @ Setup { variant, clock, origin, rated, unlisted, computer }) => {
            let per_move = clock.and_then(|clock| clock.per_move_ms).map(Term::PerMove);
            let clock = clock.map(|clock| (clock.initial_ms, clock.increment_ms));
            let (variant, computer) = (variant.to_string(), computer.map(Level::get));
            let paired = origin != Origin::Invitation;
            let opening = Opening { variant, clock, paired, rated, unlisted, computer };
            let terms =
                [per_move, setup.tournament().map(|code| Term::Tournament(code.to_string()))];
            let terms: Vec<_> = terms.into_iter().flatten().collect();
            if terms.is_empty() {
                Stored::Opened(opening)
            } else {
                Stored::OpenedWithTerms(opening, terms)
            }
        }
        Fact::Seated { seat, ref person } => {
            Stored::Seated { seat: index(&Seat::BOTH, seat), player: person.id.0, bot: person.bot }
        }
        Fact::Moved { at, left_ms } => Stored::Moved { at, left_ms },
        Fact::Offered { what, by } => {
            Stored::Offered { what: index(&PROPOSALS, what), by: index(&Seat::BOTH, by) }
        }
        Fact::Declined { what, by } => {
            Stored::Declined { what: index(&PROPOSALS, what), by: index(&Seat::BOTH, by) }
        }
        Fact::Chose { choice, left_ms } => {
            Stored::Chose { choice: index(&CHOICES, choice), left_ms }
        }
        Fact::Undone { plies } => Stored::Undone { plies },
        Fact::Ended { result, reason, time_ms } => Stored::Ended {
            result: index(&OUTCOMES, result),
            reason: index(&REASONS, reason),
            time_ms: time_ms.map(|time| time.0),
        },
        Fact::Rematched { next } => Stored::Rematched { next: next.to_string() },
        Fact::Reserved { seat, ref person } => {
            Stored::Reserved { seat: index(&Seat::BOTH, seat), player: person.id.0 }
        }
        Fact::Alerted { time_is_short } => Stored::Alerted { time_is_short },
        Fact::SetOut(ref start) => Stored::SetOut { position: start.to_string() },
    }
}

/// Names are kept once for each player, not in records, so `name_of` supplies them.
pub fn decode(
    mut bytes: &[u8],
    name_of: impl Fn(PlayerId) -> Result<String, StoreError>,
) -> Result<Vec<Record>, StoreError> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let ((at, stored), rest) = read_versioned(VERSION, bytes)?;
        records.push(Record { at: Time(at), fact: restore(stored, &name_of)? });
        bytes = rest;
    }
    Ok(records)
}

/// Any packed records and the runs that follow them, which together should be `length`.
pub fn decode_game(
    packed: Option<&[u8]>,
    runs: &[Vec<u8>],
    length: u32,
    name_of: impl Fn(PlayerId) -> Result<String, StoreError>,
) -> Result<Vec<Record>, StoreError> {
    let mut records = packed.map_or(Ok(Vec::new()), |bytes| packed::unpack(bytes, &name_of))?;
    for run in runs {
        records.extend(decode(run, &name_of)?);
    }
    if records.len() == length as usize { Ok(records) } else { Err(StoreError::Damaged("game")) }
}

/// What follows a format's version, and the bytes after that.
fn read_versioned<T: DeserializeOwned>(known: u8, bytes: &[u8]) -> Result<(T, &[u8]), StoreError> {
    match bytes.split_first() {
        Some((&version, rest)) if version == known => match postcard::take_from_bytes(rest) {
            Ok(read) => Ok(read),
            // Serde's own error is for a variant that an enum does not have.
            Err(postcard::Error::SerdeDeCustom) => Err(StoreError::Newer),
            Err(_) => Err(StoreError::Damaged("record")),
        },
        Some((&version, _)) if version > known => Err(StoreError::Newer),
        _ => Err(StoreError::Damaged("record")),
    }
}

fn restore(
    stored: Stored,
    name_of: impl Fn(PlayerId) -> Result<String, StoreError>,
) -> Result<Fact, StoreError> {
    let person = |player, bot| {
        let id = PlayerId(player);
        name_of(id).map(|name| Person { id, name, bot })
    };
    Ok(match stored {
        Stored::Opened(opening) => Fact::Opened(restore_setup(opening, &[])?),
        Stored::OpenedWithTerms(opening, terms) => Fact::Opened(restore_setup(opening, &terms)?),
        Stored::Seated { seat, player, bot } => {
            Fact::Seated { seat: entry(&Seat::BOTH, seat)?, person: person(player, bot)? }
        }
        Stored::Reserved { seat, player } => {
            Fact::Reserved { seat: entry(&Seat::BOTH, seat)?, person: person(player, false)? }
        }
        Stored::Alerted { time_is_short } => Fact::Alerted { time_is_short },
        Stored::SetOut { position } => Fact::SetOut(position.parse().or(Err(StoreError::Newer))?),
        Stored::Moved { at, left_ms } => Fact::Moved { at, left_ms },
        Stored::Offered { what, by } => {
            Fact::Offered { what: entry(&PROPOSALS, what)?, by: entry(&Seat::BOTH, by)? }
        }
        Stored::Declined { what, by } => {
            Fact::Declined { what: entry(&PROPOSALS, what)?, by: entry(&Seat::BOTH, by)? }
        }
        Stored::Chose { choice, left_ms } => {
            Fact::Chose { choice: entry(&CHOICES, choice)?, left_ms }
        }
        Stored::Undone { plies } => Fact::Undone { plies },
        Stored::Ended { result, reason, time_ms } => Fact::Ended {
            result: entry(&OUTCOMES, result)?,
            reason: entry(&REASONS, reason)?,
            time_ms: time_ms.map(BySeat),
        },
        Stored::Rematched { next } => {
            Fact::Rematched { next: next.parse().or(Err(StoreError::Damaged("record")))? }
        }
    })
}

fn restore_setup(opening: Opening, terms: &[Term]) -> Result<Setup, StoreError> {
    let Opening { variant, clock, paired, rated, unlisted, computer } = opening;
    let mut setup = Setup {
        variant: variant.parse().or(Err(StoreError::Newer))?,
        clock: clock.map(|(initial_ms, increment_ms)| Clock {
            initial_ms,
            increment_ms,
            per_move_ms: None,
        }),
        origin: ORIGINS[usize::from(paired)],
        rated,
        unlisted,
        computer: computer.map(Level::new).transpose().or(Err(StoreError::Newer))?,
    };
    for term in terms {
        match *term {
            Term::Origin(origin) => setup.origin = entry(&ORIGINS, origin)?,
            Term::Tournament(ref code) => {
                setup.origin =
                    Origin::Tournament(code.parse().or(Err(StoreError::Damaged("record")))?)
            }
            Term::PerMove(ms) => {
                setup.clock = Some(Clock::per_move(ms).or(Err(StoreError::Newer))?)
            }
        }
    }
    Ok(setup)
}

fn index<T: PartialEq>(table: &[T], value: T) -> usize {
    table.iter().position(|entry| *entry == value).expect("the referee records only known values")
}

fn entry<T: Copy>(table: &[T], index: usize) -> Result<T, StoreError> {
    table.get(index).copied().ok_or(StoreError::Newer)
}

#[cfg(test)]
mod packed_tests;
#[cfg(test)]
mod tests;
