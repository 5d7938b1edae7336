use super::variant::check_sides;
use super::{IllegalMove, Mark, VariantError};

/// A move: `(row, col)` on a grid, `(board, cell)` in an ultimate game.
pub type At = (usize, usize);

/// A rectangle of cells. It knows nothing of turns or winning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    rows: usize,
    cols: usize,
    filled: usize,
    cells: Box<[Option<Mark>]>,
}

impl Board {
    /// An empty board. Fails unless both sides are from 1 to 4,096.
    pub fn new(rows: usize, cols: usize) -> Result<Self, VariantError> {
        check_sides(rows, cols)?;
        Ok(Self::empty(rows, cols))
    }

    pub(super) fn empty(rows: usize, cols: usize) -> Self {
        Self { rows, cols, filled: 0, cells: vec![None; rows * cols].into() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The mark in a cell: `None` if the cell is empty or off the board.
    #[inline]
    pub fn get(&self, row: usize, col: usize) -> Option<Mark> {
        self.index(row, col).and_then(|index| self.cells[index])
    }

    /// Whether every cell holds a mark.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.filled == self.cells.len()
    }

    /// Puts `mark` in a cell. Fails if the cell is off the board or taken.
    #[inline]
    pub fn place(&mut self, row: usize, col: usize, mark: Mark) -> Result<(), IllegalMove> {
        let index = self.vacancy(row, col)?;
        self.cells[index] = Some(mark);
        self.filled += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn clear(&mut self, row: usize, col: usize) {
        if self.index(row, col).and_then(|index| self.cells[index].take()).is_some() {
            self.filled -= 1;
        }
    }

    #[inline]
    pub(super) fn vacancy(&self, row: usize, col: usize) -> Result<usize, IllegalMove> {
        let index = self.index(row, col).ok_or(IllegalMove::OutOfRange)?;
        if self.cells[index].is_some() { Err(IllegalMove::CellTaken) } else { Ok(index) }
    }

    /// The empty cells, each as `row * cols + col`.
    pub(super) fn vacancies(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().enumerate().filter(|(_, cell)| cell.is_none()).map(|(index, _)| index)
    }

    /// The cells beyond `from` in one direction, up to the edge.
    #[inline]
    pub(super) fn ray(&self, from: At, (down, right): (isize, isize)) -> impl Iterator<Item = At> {
        let step = move |&(row, col): &At| {
            let next = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            self.index(next.0, next.1).map(|_| next)
        };
        std::iter::successors(step(&from), step)
    }

    #[inline]
    fn index(&self, row: usize, col: usize) -> Option<usize> {
        (row < self.rows && col < self.cols).then(|| row * self.cols + col)
    }
}
