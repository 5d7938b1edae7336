//! What counts as a win.

mod counters;
mod runs;

use super::{At, Board, Mark};
use counters::Counters;
use runs::Runs;

/// A win rule. A game tells it of every mark placed and removed, so it may keep running totals.
///
/// Give one to [`Game::with_checker`](super::Game::with_checker) or
/// [`UltimateGame::with_checker`](super::UltimateGame::with_checker).
pub trait WinChecker {
    /// Whether `mark`, just placed at `at` and already on `board`, wins.
    fn wins(&mut self, board: &Board, at: At, mark: Mark) -> bool;

    /// Reverses the latest call of [`wins`](Self::wins). The mark is still on `board`.
    fn undo(&mut self, _board: &Board, _at: At, _mark: Mark) {}

    /// Whether anyone can still win. Once not, the board is drawn.
    fn can_be_won(&self) -> bool {
        true
    }

    /// The cells to highlight for the win that `mark` made at `at`.
    fn line(&self, _board: &Board, _at: At, _mark: Mark) -> Vec<At> {
        Vec::new()
    }
}

/// The built-in rule: K in a row, across, down or diagonally. Games make their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InARow {
    runs: Runs,
    /// Only where a win takes a whole line of a square board.
    counters: Option<Counters>,
    /// With `:early`, how many possible lines do not yet hold both marks.
    open_lines: Option<usize>,
}

impl InARow {
    pub(super) fn new(rows: usize, cols: usize, k: usize, exact: bool, early: bool) -> Self {
        let runs = Runs { k, exact };
        let counters = (rows == k && cols == k).then(|| Counters::new(k));
        Self { runs, counters, open_lines: early.then(|| runs.possible_lines(rows, cols)) }
    }

    /// How many lines hold both marks only because of `mark` at `at`.
    fn lines_spoiled(&self, board: &Board, at: At, mark: Mark) -> usize {
        match &self.counters {
            Some(counters) => counters.lines_spoiled(at, mark),
            None => self.runs.lines_spoiled(board, at, mark),
        }
    }
}

impl WinChecker for InARow {
    #[inline]
    fn wins(&mut self, board: &Board, at: At, mark: Mark) -> bool {
        let won = match &mut self.counters {
            Some(counters) => counters.add(at, mark, 1),
            None => self.runs.winning_run(board, at, mark).is_some(),
        };
        if let Some(open) = self.open_lines {
            self.open_lines = Some(open - self.lines_spoiled(board, at, mark));
        }
        won
    }

    #[inline]
    fn undo(&mut self, board: &Board, at: At, mark: Mark) {
        if let Some(open) = self.open_lines {
            self.open_lines = Some(open + self.lines_spoiled(board, at, mark));
        }
        if let Some(counters) = &mut self.counters {
            counters.add(at, mark, -1);
        }
    }

    #[inline]
    fn can_be_won(&self) -> bool {
        self.open_lines != Some(0)
    }

    fn line(&self, board: &Board, at: At, mark: Mark) -> Vec<At> {
        self.runs.winning_run(board, at, mark).map_or_else(Vec::new, |run| run.cells(board, at))
    }
}

/// The mark that fills a whole row, column or diagonal of a square grid.
///
/// A grid that is empty or not square has no winner. Where both marks have a line, which no game
/// reaches, the answer is X.
pub fn winner<Row: AsRef<[Option<Mark>]>>(grid: &[Row]) -> Option<Mark> {
    let n = grid.len();
    if grid.iter().any(|row| row.as_ref().len() != n) {
        return None;
    }
    Mark::BOTH.into_iter().find(|&mark| {
        let mut counters = Counters::new(n);
        (0..n)
            .flat_map(|row| (0..n).map(move |col| (row, col)))
            .filter(|&(row, col)| grid[row].as_ref()[col] == Some(mark))
            .any(|at| counters.add(at, mark, 1))
    })
}
