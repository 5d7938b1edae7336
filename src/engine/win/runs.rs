//! K in a row, by walking the four lines through one cell: O(K), whatever the board's size.

use crate::engine::{At, Board, Mark};

type Direction = (isize, isize);

const DIRECTIONS: [Direction; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Runs {
    pub k: usize,
    /// Whether a run longer than `k` fails to win.
    pub exact: bool,
}

/// Equal marks on both sides of one cell.
pub(super) struct Run {
    direction: Direction,
    behind: usize,
    ahead: usize,
}

impl Runs {
    #[inline]
    pub fn winning_run(self, board: &Board, at: At, mark: Mark) -> Option<Run> {
        // K cells on one side already settle both rules.
        let reach = |direction| {
            let cells = board.ray(at, direction).take(self.k);
            cells.take_while(|&(row, col)| board.get(row, col) == Some(mark)).count()
        };
        DIRECTIONS.into_iter().find_map(|direction| {
            let (behind, ahead) = (reach(reverse(direction)), reach(direction));
            let length = behind + 1 + ahead;
            let wins = if self.exact { length == self.k } else { length >= self.k };
            wins.then_some(Run { direction, behind, ahead })
        })
    }

    /// How many stretches of K cells fit on the board.
    pub fn possible_lines(self, rows: usize, cols: usize) -> usize {
        let starts = |side: usize| (side + 1).saturating_sub(self.k);
        rows * starts(cols) + cols * starts(rows) + 2 * starts(rows) * starts(cols)
    }

    /// How many stretches of K cells through `at` hold the other mark, and no `mark` but that one.
    pub fn lines_spoiled(self, board: &Board, at: At, mark: Mark) -> usize {
        let stretches = |direction, fits: &dyn Fn(Option<Mark>) -> bool| {
            let reach = |direction| {
                let cells = board.ray(at, direction).take(self.k - 1);
                cells.take_while(|&(row, col)| fits(board.get(row, col))).count()
            };
            (reach(reverse(direction)) + reach(direction) + 2).saturating_sub(self.k)
        };
        let spoiled = |direction| {
            stretches(direction, &|cell| cell != Some(mark))
                - stretches(direction, &|cell| cell.is_none())
        };
        DIRECTIONS.into_iter().map(spoiled).sum()
    }
}

impl Run {
    /// The run's cells in reading order.
    pub fn cells(&self, board: &Board, at: At) -> Vec<At> {
        let mut cells: Vec<At> = board.ray(at, reverse(self.direction)).take(self.behind).collect();
        cells.reverse();
        cells.push(at);
        cells.extend(board.ray(at, self.direction).take(self.ahead));
        cells
    }
}

fn reverse((down, right): Direction) -> Direction {
    (-down, -right)
}
