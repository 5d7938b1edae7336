//! Which moves to try, and in what order.

use super::position::{Position, by_move};
use super::windows::Cell;
use std::cmp::Reverse;

/// Every move that does not lose by force to a threat already on the board.
pub struct Moves {
    ranked: Vec<(Reverse<i32>, u16)>,
    /// How many at the front are in order. Most nodes never need the rest sorted.
    sorted: usize,
    /// When the opponent threatens a fork: how many moves, at the front, stop it.
    pub blocks: Option<usize>,
}

impl Moves {
    const BATCH: usize = 16;

    /// The answers to a threatened fork, such as an open three's: the moves that stop it, then the
    /// mover's own fours. `None` if there is no such threat. Neither side may have a win in one.
    pub fn against_fork(position: &Position) -> Option<Self> {
        let threats = position.fours(position.turn().other());
        let mut forks = by_move(&threats).filter(|fours| fours.len() > 1);
        let first = forks.next()?;
        let mut blocks = vec![first[0].cell];
        if let [one, other] = first {
            blocks.extend([one.block, other.block]);
        }
        for fork in forks {
            let stops =
                |cell| matches!(fork, [one, other] if [one.block, other.block].contains(&cell));
            blocks.retain(|&cell| cell == fork[0].cell || stops(cell));
        }
        if blocks.is_empty() {
            // Nothing stops them all, but there must be a move to play.
            blocks.push(first[0].cell);
        }
        let own = position.fours(position.turn());
        let counters = by_move(&own).map(|fours| fours[0].cell);
        let counters = counters.filter(|cell| !blocks.contains(cell));
        let mut ranked = rank(position, blocks.iter().copied().chain(counters));
        ranked[..blocks.len()].sort_unstable();
        Some(Self { ranked, sorted: blocks.len(), blocks: Some(blocks.len()) })
    }

    pub fn all(position: &Position) -> Self {
        Self { ranked: rank(position, position.vacancies()), sorted: 0, blocks: None }
    }

    /// Puts `cell` first, if it is among the moves.
    pub fn prefer(&mut self, cell: Cell) {
        if let Some(index) = self.ranked.iter().position(|ranked| usize::from(ranked.1) == cell) {
            self.ranked[..=index].rotate_right(1);
            self.sorted += usize::from(index >= self.sorted);
        }
    }

    /// The move at `index`, best first. Ask for them in order.
    pub fn get(&mut self, index: usize) -> Option<Cell> {
        if index == self.sorted {
            let rest = &mut self.ranked[index..];
            let batch = if index < Self::BATCH { Self::BATCH.min(rest.len()) } else { rest.len() };
            if batch < rest.len() {
                rest.select_nth_unstable(batch);
            }
            rest[..batch].sort_unstable();
            self.sorted += batch;
        }
        self.ranked.get(index).map(|ranked| ranked.1.into())
    }

    pub fn into_vec(mut self) -> Vec<Cell> {
        (0..).map_while(|index| self.get(index)).collect()
    }
}

fn rank(position: &Position, cells: impl Iterator<Item = Cell>) -> Vec<(Reverse<i32>, u16)> {
    let mut ranked = Vec::with_capacity(cells.size_hint().1.unwrap_or(0));
    ranked.extend(cells.map(|cell| (Reverse(position.promise(cell)), cell as u16)));
    ranked
}
