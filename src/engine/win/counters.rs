//! Whole lines of a square board, in constant time.

use crate::engine::{At, Mark};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Line {
    /// +1 for each X and −1 for each O, so ±n is a whole line.
    sum: i32,
    marks: i32,
}

/// A counter for each row, each column and both diagonals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Counters {
    n: usize,
    lines: Box<[Line]>,
}

impl Counters {
    pub fn new(n: usize) -> Self {
        Self { n, lines: vec![Line::default(); 2 * n + 2].into() }
    }

    /// Counts a mark in (`count` 1) or out (−1), and tells whether a line through it is whole.
    #[inline]
    pub fn add(&mut self, at: At, mark: Mark, count: i32) -> bool {
        let mut whole = false;
        for index in lines_through(self.n, at) {
            let line = &mut self.lines[index];
            line.sum += sign(mark) * count;
            line.marks += count;
            whole |= line.sum.unsigned_abs() as usize == self.n;
        }
        whole
    }

    /// How many lines through `at` hold the other mark, and no `mark` but that one.
    pub fn lines_spoiled(&self, at: At, mark: Mark) -> usize {
        let own = |line: Line| (line.marks + sign(mark) * line.sum) / 2;
        lines_through(self.n, at)
            .map(|index| self.lines[index])
            .filter(|&line| own(line) == 1 && line.marks > 1)
            .count()
    }
}

#[inline]
fn lines_through(n: usize, (row, col): At) -> impl Iterator<Item = usize> {
    let falling = (row == col).then_some(2 * n);
    let rising = (row + col + 1 == n).then_some(2 * n + 1);
    [Some(row), Some(n + col), falling, rising].into_iter().flatten()
}

#[inline]
fn sign(mark: Mark) -> i32 {
    match mark {
        Mark::X => 1,
        Mark::O => -1,
    }
}
