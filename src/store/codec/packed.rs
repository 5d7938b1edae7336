//! All of a finished game's records, in about a quarter of their usual bytes.
//!
//! A format version and a [`Head`] in postcard's encoding are followed by the bits of each move: its
//! cell, how long it took, and how far its clock is from what could be expected. All arithmetic wraps,
//! so times that go backwards only take more bits.

use super::{Stored, bits, read_versioned, restore, store};
use crate::referee::{Fact, PlayerId, Record, Time};
use crate::store::StoreError;
use serde::{Deserialize, Serialize};

const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct Head {
    began: u64,
    others: Vec<Other>,
    moves: u32,
    coding: Coding,
}

/// A record that is no move.
#[derive(Serialize, Deserialize)]
struct Other {
    moves_before: u32,
    /// Since the last of these.
    after_ms: u64,
    fact: Stored,
}

/// What suits this game's moves.
#[derive(Serialize, Deserialize)]
struct Coding {
    /// A cell is its first number times this, plus its second.
    stride: u32,
    cell_width: u32,
    took_order: u32,
    surprise_order: u32,
    ticking: bool,
}

struct Move {
    cell: (u16, u16),
    took_ms: u64,
    left_ms: u64,
}

/// Expects each move's clock from the move two before it, which as a rule was the same player's.
struct Clocks {
    /// Whether thinking uses time up. If not, a clock is expected to stay as it was.
    ticking: bool,
    /// What was left, and what the move gained: the increment and any refund. The mover's is first.
    sides: [Option<(u64, u64)>; 2],
}

impl Clocks {
    fn new(ticking: bool) -> Self {
        Self { ticking, sides: [None; 2] }
    }

    fn expected(&self, took_ms: u64) -> u64 {
        match self.sides[0] {
            Some((left, gain)) if self.ticking => left.wrapping_sub(took_ms).wrapping_add(gain),
            Some((left, _)) => left,
            None => 0,
        }
    }

    fn moved(&mut self, took_ms: u64, left_ms: u64) {
        let gain = |(before, _)| left_ms.wrapping_sub(before).wrapping_add(took_ms);
        self.sides = [self.sides[1], Some((left_ms, self.sides[0].map_or(0, gain)))];
    }
}

/// `None` unless the bytes read back as exactly these records, whose names must be empty.
pub fn pack(records: &[Record]) -> Option<Vec<u8>> {
    let began = records.first()?.at.0;
    let (mut others, mut moves) = (Vec::new(), Vec::with_capacity(records.len()));
    let (mut last_other, mut last_move) = (began, began);
    for record in records {
        let since = |last: &mut u64| record.at.0.wrapping_sub(std::mem::replace(last, record.at.0));
        if let Fact::Moved { at, left_ms } = record.fact {
            let cell = (at.0.try_into().ok()?, at.1.try_into().ok()?);
            moves.push(Move { cell, took_ms: since(&mut last_move), left_ms });
        } else {
            let (moves_before, after_ms) = (moves.len() as u32, since(&mut last_other));
            others.push(Other { moves_before, after_ms, fact: store(record) });
        }
    }
    let stride = moves.iter().map(|it| u32::from(it.cell.1) + 1).max().unwrap_or(1);
    let cell = |it: &Move| u64::from(it.cell.0) * u64::from(stride) + u64::from(it.cell.1);
    let [standing, ticking] = [false, true].map(|ticking| {
        let surprises = surprises(&moves, ticking);
        (usual_width(surprises.iter().copied()), ticking, surprises)
    });
    let (surprise_order, ticking, surprises) = standing.min(ticking);
    let cell_width = bits::width_of(moves.iter().map(cell).max().unwrap_or(0));
    let took_order = usual_width(moves.iter().map(|it| it.took_ms));

    let coding = Coding { stride, cell_width, took_order, surprise_order, ticking };
    let head = Head { began, others, moves: moves.len() as u32, coding };
    let mut out = bits::Writer::after(postcard::to_stdvec(&(VERSION, head)).ok()?);
    for (it, surprise) in moves.iter().zip(surprises) {
        out.fixed(cell(it), cell_width);
        out.golomb(it.took_ms, took_order);
        out.golomb(surprise, surprise_order);
    }
    let bytes = out.finish();
    (unpack(&bytes, |_| Ok(String::new())).ok()? == records).then_some(bytes)
}

/// How far each clock is from what was expected, with the sign in the lowest bit.
fn surprises(moves: &[Move], ticking: bool) -> Vec<u64> {
    let mut clocks = Clocks::new(ticking);
    let surprise = |it: &Move| {
        let off = it.left_ms.wrapping_sub(clocks.expected(it.took_ms)).cast_signed();
        clocks.moved(it.took_ms, it.left_ms);
        (off << 1 ^ off >> 63).cast_unsigned()
    };
    moves.iter().map(surprise).collect()
}

/// The median, which is about the best order for a Golomb code.
fn usual_width(numbers: impl Iterator<Item = u64>) -> u32 {
    let mut widths: Vec<_> = numbers.map(bits::width_of).collect();
    let middle = widths.len() / 2;
    if widths.is_empty() { 0 } else { *widths.select_nth_unstable(middle).1 }
}

pub fn unpack(
    bytes: &[u8],
    name_of: impl Fn(PlayerId) -> Result<String, StoreError>,
) -> Result<Vec<Record>, StoreError> {
    let (Head { began, others, moves, coding }, rest) = read_versioned(VERSION, bytes)?;
    let mut records = Vec::with_capacity(others.len() + rest.len().min(moves as usize));
    let mut others = restore_others(began, others, name_of).peekable();
    let (mut bits, mut clocks) = (bits::Reader::new(rest), Clocks::new(coding.ticking));
    let mut at = began;
    for number in 0..moves {
        while let Some((_, other)) = others.next_if(|&(before, _)| before <= number) {
            records.push(other?);
        }
        let read = read_move(&mut bits, &coding, &mut clocks);
        let Move { cell, took_ms, left_ms } = read.ok_or(StoreError::Damaged("record"))?;
        at = at.wrapping_add(took_ms);
        let fact = Fact::Moved { at: (cell.0.into(), cell.1.into()), left_ms };
        records.push(Record { at: Time(at), fact });
    }
    for (_, other) in others {
        records.push(other?);
    }
    Ok(records)
}

/// Only counts the moves.
pub fn unpack_without_moves(
    bytes: &[u8],
    name_of: impl Fn(PlayerId) -> Result<String, StoreError>,
) -> Result<(Vec<Record>, usize), StoreError> {
    let (Head { began, others, moves, .. }, _) = read_versioned(VERSION, bytes)?;
    let records = restore_others(began, others, name_of).map(|(_, other)| other);
    Ok((records.collect::<Result<_, _>>()?, moves as usize))
}

/// Each with the number of moves before it.
fn restore_others(
    mut at: u64,
    others: Vec<Other>,
    name_of: impl Fn(PlayerId) -> Result<String, StoreError>,
) -> impl Iterator<Item = (u32, Result<Record, StoreError>)> {
    others.into_iter().map(move |Other { moves_before, after_ms, fact }| {
        at = at.wrapping_add(after_ms);
        (moves_before, restore(fact, &name_of).map(|fact| Record { at: Time(at), fact }))
    })
}

fn read_move(bits: &mut bits::Reader, coding: &Coding, clocks: &mut Clocks) -> Option<Move> {
    let (cell, stride) = (bits.fixed(coding.cell_width)?, u64::from(coding.stride));
    let cell = (cell.checked_div(stride)?.try_into().ok()?, (cell % stride).try_into().ok()?);
    let (took_ms, surprise) =
        (bits.golomb(coding.took_order)?, bits.golomb(coding.surprise_order)?);
    let off = surprise >> 1 ^ (surprise & 1).wrapping_neg();
    let left_ms = clocks.expected(took_ms).wrapping_add(off);
    clocks.moved(took_ms, left_ms);
    Some(Move { cell, took_ms, left_ms })
}
