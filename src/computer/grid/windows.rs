//! Every stretch of K cells on a grid. A game is won by filling one.

use crate::engine::At;

/// A cell, as `row * cols + col`.
pub type Cell = usize;

/// Across, down, and the two diagonals.
pub const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// K cells in a line.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    first: u16,
    stride: u8,
    k: u8,
    direction: u8,
}

impl Window {
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let (first, stride) = (usize::from(self.first), usize::from(self.stride));
        (0..usize::from(self.k)).map(move |step| first + step * stride)
    }

    /// An index into [`DIRECTIONS`].
    pub fn direction(self) -> usize {
        self.direction.into()
    }
}

/// The windows of one grid, and which of them each cell touches.
pub struct Windows {
    pub rows: usize,
    pub cols: usize,
    pub k: usize,
    pub all: Vec<Window>,
    /// For each cell, the windows that hold it.
    pub through: Vec<Vec<u16>>,
    /// For each cell, the windows that it would stretch into an overline. Empty unless `:exact`.
    pub beside: Vec<Vec<u16>>,
}

impl Windows {
    /// The longest side for which the tables stay small and quick to build.
    pub const MAX_SIDE: usize = 32;

    pub fn new(rows: usize, cols: usize, k: usize, exact: bool) -> Self {
        debug_assert!(rows.max(cols).max(k) <= Self::MAX_SIDE);
        let mut all = Vec::new();
        let mut through: Vec<_> = (0..rows * cols).map(|_| Vec::with_capacity(4 * k)).collect();
        let mut beside = vec![Vec::new(); rows * cols];
        for first in 0..rows * cols {
            for (direction, (down, right)) in (0..).zip(DIRECTIONS) {
                let along = |steps: isize| {
                    let row = (first / cols).wrapping_add_signed(down * steps);
                    let col = (first % cols).wrapping_add_signed(right * steps);
                    (row < rows && col < cols).then(|| row * cols + col)
                };
                if along(k as isize - 1).is_none() {
                    continue;
                }
                let stride = (down * cols as isize + right) as u8;
                let window = Window { first: first as u16, stride, k: k as u8, direction };
                let id = all.len() as u16;
                all.push(window);
                window.cells().for_each(|cell| through[cell].push(id));
                if exact {
                    let ends = [along(-1), along(k as isize)];
                    ends.into_iter().flatten().for_each(|cell| beside[cell].push(id));
                }
            }
        }
        Self { rows, cols, k, all, through, beside }
    }

    pub fn cell_count(&self) -> usize {
        self.rows * self.cols
    }

    pub fn cell(&self, (row, col): At) -> Cell {
        row * self.cols + col
    }

    pub fn at(&self, cell: Cell) -> At {
        (cell / self.cols, cell % self.cols)
    }

    /// How many king's steps lie between two cells.
    pub fn distance(&self, one: Cell, other: Cell) -> usize {
        let (down, across) = self.gaps(one, other);
        down.max(across)
    }

    /// Whether two cells are on one line, and near enough to share a window.
    pub fn are_in_line(&self, one: Cell, other: Cell) -> bool {
        let (down, across) = self.gaps(one, other);
        (down == 0 || across == 0 || down == across) && down.max(across) < self.k
    }

    fn gaps(&self, one: Cell, other: Cell) -> (usize, usize) {
        let (one, other) = (self.at(one), self.at(other));
        (one.0.abs_diff(other.0), one.1.abs_diff(other.1))
    }
}

/// A set of windows, by index. It lists them in one order however it was built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WindowSet {
    words: Vec<u64>,
    len: usize,
}

impl WindowSet {
    pub fn new(windows: &Windows) -> Self {
        Self { words: vec![0; windows.all.len().div_ceil(64)], len: 0 }
    }

    /// Adds a window that is absent, or removes one that is present.
    pub fn toggle(&mut self, id: usize) {
        let (word, bit) = (&mut self.words[id / 64], 1 << (id % 64));
        *word ^= bit;
        self.len = if *word & bit == 0 { self.len - 1 } else { self.len + 1 };
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut index, mut rest) = (0, self.words.first().copied().unwrap_or(0));
        (0..self.len).map(move |_| {
            while rest == 0 {
                index += 1;
                rest = self.words[index];
            }
            let id = index * 64 + rest.trailing_zeros() as usize;
            rest &= rest - 1;
            id
        })
    }
}
