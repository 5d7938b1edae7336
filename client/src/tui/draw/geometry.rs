//! Where a board's cells and frames lie, at each size that it can be drawn in.

use crate::tui::command::Square;
use ninefold::engine::{Shape, Variant};
use ratatui::layout::{Rect, Size};

/// A cell's width and height, then the steps from cell to cell; largest first. A step longer than
/// the cell leaves room for a rule. In the last, neighbours share the blank between them.
const SCALES: [[u16; 4]; 8] = [
    [19, 8, 20, 9],
    [13, 5, 14, 6],
    [11, 4, 12, 5],
    [9, 3, 10, 4],
    [7, 2, 8, 3],
    [3, 1, 4, 2],
    [3, 1, 3, 1],
    [3, 1, 2, 1],
];

#[derive(Clone, Copy)]
pub struct Geometry {
    pub across: Axis,
    pub down: Axis,
}

/// Framed blocks of cells, in one direction. A grid is one block.
#[derive(Clone, Copy)]
pub struct Axis {
    blocks: u16,
    cells_per_block: u16,
    cell_size: u16,
    step: u16,
}

impl Axis {
    pub fn length(self) -> u16 {
        self.blocks * self.block_step() + 1
    }

    pub fn cells(self) -> std::ops::Range<usize> {
        0..usize::from(self.blocks * self.cells_per_block)
    }

    pub fn middle_of(self, cell: usize) -> u16 {
        self.start_of(cell) + (self.cell_size - 1) / 2
    }

    /// How far to scroll for `cell` to be near the middle of a view this long.
    pub fn scroll_for(self, cell: usize, view: u16) -> u16 {
        self.middle_of(cell).saturating_sub(view / 2).min(self.length().saturating_sub(view))
    }

    /// Whether there is a rule this far inside a block's frame.
    pub fn has_rule_at(self, offset: u16) -> bool {
        self.step > self.cell_size && offset % self.step == self.cell_size
    }

    fn start_of(self, cell: usize) -> u16 {
        let (block, within) =
            (cell as u16 / self.cells_per_block, cell as u16 % self.cells_per_block);
        block * self.block_step() + 1 + within * self.step
    }

    /// Neighbours share a frame.
    fn block_step(self) -> u16 {
        (self.cells_per_block - 1) * self.step + self.cell_size + 1
    }
}

impl Geometry {
    /// The largest that fits, or else the smallest.
    pub fn within(variant: Variant, room: Size) -> Self {
        let (rows, cols) = variant.grid_size();
        let blocks = match variant.shape() {
            Shape::Ultimate { n, .. } => n as u16,
            _ => 1,
        };
        let axis = |cells: usize, cell_size, step| Axis {
            blocks,
            cells_per_block: cells as u16 / blocks,
            cell_size,
            step,
        };
        let choices = SCALES.map(|[width, height, step_x, step_y]| Self {
            across: axis(cols, width, step_x),
            down: axis(rows, height, step_y),
        });
        let fits = |choice: &Self| {
            choice.across.length() <= room.width && choice.down.length() <= room.height
        };
        choices.into_iter().find(fits).unwrap_or(choices[SCALES.len() - 1])
    }

    pub fn area(self) -> Rect {
        Rect::new(0, 0, self.across.length(), self.down.length())
    }

    pub fn is_ruled(self) -> bool {
        self.down.step > self.down.cell_size
    }

    pub fn cell(self, (row, col): Square) -> Rect {
        let Self { across, down } = self;
        Rect::new(across.start_of(col), down.start_of(row), across.cell_size, down.cell_size)
    }

    /// A small board, or the whole of a grid, with its frame.
    pub fn block(self, index: usize) -> Rect {
        let (row, col) = (index as u16 / self.across.blocks, index as u16 % self.across.blocks);
        let (width, height) = (self.across.block_step(), self.down.block_step());
        Rect::new(col * width, row * height, width + 1, height + 1)
    }
}
