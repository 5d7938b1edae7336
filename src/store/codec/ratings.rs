//! A run of one player's rating changes in one variant, as bytes: a format version and a list of
//! [`Stored`], in postcard's encoding.

use super::read_versioned;
use crate::referee::{Change, Estimate, Time};
use crate::store::{Step, StoreError};
use serde::{Deserialize, Serialize};

const VERSION: u8 = 1;

/// A change belongs to the run that is its number divided by this. The SQL repeats it.
pub const CHANGES_IN_A_RUN: u32 = 16;

/// What one game did to a rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberedStep {
    /// Among the player's rated games of the variant, from 1.
    pub number: u32,
    pub before: Estimate,
    pub step: Step,
}

/// The number and the time count from the last one's, and `before` has only what differs from its `after`.
#[derive(Serialize, Deserialize)]
struct Stored {
    number: u32,
    ended_ms: u64,
    room: [u8; 8],
    is_listed: bool,
    before: [Option<f64>; 2],
    after: [f64; 2],
}

impl NumberedStep {
    pub fn change(&self) -> Change {
        Change { before: self.before, after: self.step.estimate }
    }
}

pub fn pack_steps(steps: &[NumberedStep]) -> Vec<u8> {
    let mut last = (0, 0, [0.0_f64; 2]);
    let store = |&NumberedStep { number, before, step }: &NumberedStep| {
        let [before, after] = [before, step.estimate].map(|it| [it.points, it.deviation]);
        let (last_number, last_ms, known) =
            std::mem::replace(&mut last, (number, step.ended.0, after));
        Stored {
            number: number.wrapping_sub(last_number),
            ended_ms: step.ended.0.wrapping_sub(last_ms),
            room: step.room.as_str().as_bytes().try_into().expect("a code has 8 characters"),
            is_listed: step.is_listed,
            before: [0, 1].map(|n| Some(before[n]).filter(|it| it.to_bits() != known[n].to_bits())),
            after,
        }
    };
    let stored: Vec<_> = steps.iter().map(store).collect();
    postcard::to_stdvec(&(VERSION, stored)).expect("changes are plain data")
}

pub fn unpack_steps(bytes: &[u8]) -> Result<Vec<NumberedStep>, StoreError> {
    let (stored, _): (Vec<Stored>, _) = read_versioned(VERSION, bytes)?;
    let (mut number, mut ended_ms, mut known) = (0_u32, 0_u64, [0.0; 2]);
    let estimate = |[points, deviation]: [f64; 2]| Estimate { points, deviation };
    let restore = |it: Stored| {
        let room = str::from_utf8(&it.room).ok().and_then(|code| code.parse().ok());
        let room = room.ok_or(StoreError::Damaged("record"))?;
        let before = estimate([0, 1].map(|n| it.before[n].unwrap_or(known[n])));
        (number, ended_ms) = (number.wrapping_add(it.number), ended_ms.wrapping_add(it.ended_ms));
        known = it.after;
        let (is_listed, ended) = (it.is_listed, Time(ended_ms));
        let step = Step { room, is_listed, ended, estimate: estimate(it.after) };
        Ok(NumberedStep { number, before, step })
    };
    stored.into_iter().map(restore).collect()
}
