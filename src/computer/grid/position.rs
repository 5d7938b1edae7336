//! A grid that knows, after every move and undo, how near each side is to filling each window.

use super::windows::{Cell, WindowSet, Windows};
use crate::engine::{ByMark, Mark};

/// What an open window is worth to its owner, by how many marks it lacks.
const WORTH: [i32; 6] = [0, 90, 50, 18, 4, 1];
/// How much an open window draws play to its cells, by how many marks it lacks.
const PULL: [i32; 6] = [0, 200, 70, 28, 7, 1];

/// One side's stake in one window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Stake {
    marks: u8,
    /// Opposing marks inside and, with `:exact`, own marks just beyond the ends.
    spoilers: u8,
}

/// What one side's open windows add up to.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Prospects {
    k: usize,
    stakes: Vec<Stake>,
    open: usize,
    worth: i32,
    pull: Vec<i32>,
    lacking_one: WindowSet,
    lacking_two: WindowSet,
}

impl Prospects {
    fn new(windows: &Windows) -> Self {
        let mut prospects = Self {
            k: windows.k,
            stakes: vec![Stake { marks: 0, spoilers: 1 }; windows.all.len()],
            open: 0,
            worth: 0,
            pull: vec![0; windows.cell_count()],
            lacking_one: WindowSet::new(windows),
            lacking_two: WindowSet::new(windows),
        };
        // Opening each window in turn gives the totals of an empty grid.
        (0..windows.all.len()).for_each(|id| prospects.change(windows, id, 0, -1));
        prospects
    }

    fn lacking(&self, id: usize) -> Option<usize> {
        let stake = self.stakes[id];
        (stake.spoilers == 0).then(|| self.k - usize::from(stake.marks))
    }

    #[inline]
    fn change(&mut self, windows: &Windows, id: usize, marks: i8, spoilers: i8) {
        let before = self.lacking(id);
        let stake = &mut self.stakes[id];
        stake.marks = stake.marks.wrapping_add_signed(marks);
        stake.spoilers = stake.spoilers.wrapping_add_signed(spoilers);
        let after = self.lacking(id);
        if before != after {
            let pull = after.map_or(0, |lacking| self.count(id, lacking, 1))
                + before.map_or(0, |lacking| self.count(id, lacking, -1));
            windows.all[id].cells().for_each(|cell| self.pull[cell] += pull);
        }
    }

    /// Adds an open window to the totals or takes it out, and returns the change in its pull.
    #[inline]
    fn count(&mut self, id: usize, lacking: usize, sign: i32) -> i32 {
        match lacking {
            1 => self.lacking_one.toggle(id),
            2 => self.lacking_two.toggle(id),
            _ => {}
        }
        // Adding the marks makes progress count on lines far longer than the tables.
        let (marks, rank) = ((self.k - lacking) as i32, lacking.min(WORTH.len() - 1));
        self.open = self.open.wrapping_add_signed(sign as isize);
        self.worth += if marks == 0 { 0 } else { sign * (WORTH[rank] + marks) };
        sign * (PULL[rank] + marks)
    }
}

/// The cells in which one side would win at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wins {
    None,
    One(Cell),
    /// Too many to block. This is one of them.
    Several(Cell),
}

impl Wins {
    pub fn any(self) -> Option<Cell> {
        match self {
            Wins::None => None,
            Wins::One(cell) | Wins::Several(cell) => Some(cell),
        }
    }
}

/// A move that threatens to win at once. The name is gomoku's, whatever K is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Four {
    pub cell: Cell,
    /// Where the win would follow.
    pub block: Cell,
}

/// Splits the result of [`Position::fours`] by move.
pub fn by_move(fours: &[Four]) -> impl Iterator<Item = &[Four]> {
    fours.chunk_by(|one, other| one.cell == other.cell)
}

/// A move among `fours` that threatens two wins, of which only one can be blocked.
pub fn fork(fours: &[Four]) -> Option<Cell> {
    by_move(fours).find(|threats| threats.len() > 1).map(|threats| threats[0].cell)
}

/// The search's own copy of a game. It plays any empty cell, and does not notice the end.
pub struct Position<'a> {
    pub windows: &'a Windows,
    cells: Vec<Option<Mark>>,
    sides: ByMark<Prospects>,
    turn: Mark,
    vacant: usize,
    hash: u64,
}

impl<'a> Position<'a> {
    pub fn new(windows: &'a Windows, marks: impl Fn(Cell) -> Option<Mark>, turn: Mark) -> Self {
        let vacant = windows.cell_count();
        let side = Prospects::new(windows);
        let sides = ByMark { x: side.clone(), o: side };
        // Not 0, which is the key of an empty slot in the table.
        let hash = u64::MAX;
        let mut position = Self { windows, cells: vec![None; vacant], sides, turn, vacant, hash };
        for cell in 0..vacant {
            if let Some(mark) = marks(cell) {
                position.change(cell, mark, 1);
            }
        }
        position
    }

    pub fn play(&mut self, cell: Cell) {
        self.change(cell, self.turn, 1);
        self.turn = self.turn.other();
    }

    pub fn undo(&mut self, cell: Cell) {
        self.turn = self.turn.other();
        self.change(cell, self.turn, -1);
    }

    fn change(&mut self, cell: Cell, mark: Mark, sign: i8) {
        self.cells[cell] = (sign > 0).then_some(mark);
        self.vacant = self.vacant.wrapping_add_signed((-sign).into());
        self.hash ^= scramble((2 * cell + mark as usize) as u64);
        let (windows, ByMark { x, o }) = (self.windows, &mut self.sides);
        let (own, other) = if mark == Mark::X { (x, o) } else { (o, x) };
        for &id in &windows.through[cell] {
            own.change(windows, id.into(), sign, 0);
            other.change(windows, id.into(), 0, sign);
        }
        for &id in &windows.beside[cell] {
            own.change(windows, id.into(), 0, sign);
        }
    }

    pub fn turn(&self) -> Mark {
        self.turn
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn vacant(&self) -> usize {
        self.vacant
    }

    pub fn vacancies(&self) -> impl Iterator<Item = Cell> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell].is_none())
    }

    /// How many marks `mark` lacks in a window, if it can still win there.
    pub fn lacking(&self, mark: Mark, window: usize) -> Option<usize> {
        self.sides[mark].lacking(window)
    }

    /// Whether nobody can win any more. That covers a full grid, and `:early`.
    pub fn is_dead(&self) -> bool {
        self.sides.x.open + self.sides.o.open == 0
    }

    pub fn wins(&self, mark: Mark) -> Wins {
        let mut cells = self.sides[mark].lacking_one.iter().filter_map(|id| self.gaps(id).next());
        match cells.next() {
            None => Wins::None,
            Some(first) if cells.all(|cell| cell == first) => Wins::One(first),
            Some(first) => Wins::Several(first),
        }
    }

    /// Every four that `mark` could make, in order and without repeats.
    pub fn fours(&self, mark: Mark) -> Vec<Four> {
        let mut fours = Vec::new();
        for id in self.sides[mark].lacking_two.iter() {
            let mut gaps = self.gaps(id);
            if let (Some(cell), Some(block)) = (gaps.next(), gaps.next()) {
                fours.extend([Four { cell, block }, Four { cell: block, block: cell }]);
            }
        }
        fours.sort_unstable();
        fours.dedup();
        fours
    }

    fn gaps(&self, window: usize) -> impl Iterator<Item = Cell> {
        self.windows.all[window].cells().filter(|&cell| self.cells[cell].is_none())
    }

    /// How promising a move looks: what it builds, and a little less for what it spoils.
    pub fn promise(&self, cell: Cell) -> i32 {
        5 * self.sides[self.turn].pull[cell] + 4 * self.sides[self.turn.other()].pull[cell]
    }

    /// How much better the mover stands. Its windows count for more, as it uses them first.
    pub fn advantage(&self) -> i32 {
        self.sides[self.turn].worth * 3 / 2 - self.sides[self.turn.other()].worth
    }
}

/// Spreads a number over 64 bits, as SplitMix64 does.
pub fn scramble(number: u64) -> u64 {
    let mut bits = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
