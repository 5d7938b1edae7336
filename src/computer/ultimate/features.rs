//! A position as the net's inputs. `tools/trainer/games.py` must agree.

use super::position::Position;
use super::tables::{self, Set};

pub const PER_BOARD: usize = 42;
pub const FEATURES: usize = 9 * PER_BOARD;

// The first bit of each group. "Mine" is the side that the position is judged for.
const MY_CELLS: u32 = 0;
const THEIR_CELLS: u32 = 9;
const MY_WINNING_CELLS: u32 = 18;
const THEIR_WINNING_CELLS: u32 = 27;
const WON_BY_ME: u32 = 36;
const WON_BY_THEM: u32 = 37;
const DRAWN: u32 = 38;
const WINS_MY_GAME: u32 = 39;
const WINS_THEIR_GAME: u32 = 40;
const REQUIRED: u32 = 41;

/// One board's features as `side` sees them, but for its being the required one.
#[inline(always)]
pub fn of_board(position: &Position, side: usize, board: usize) -> u64 {
    let (me, them) = (side & 1, !side & 1);
    let bit = |boards: Set| u64::from(boards >> board & 1);
    if bit(position.open) == 0 {
        let (mine, theirs) = (bit(position.won[me]), bit(position.won[them]));
        return mine << WON_BY_ME | theirs << WON_BY_THEM | (1 - mine - theirs) << DRAWN;
    }
    let (mine, theirs) = (position.cells[me][board], position.cells[them][board]);
    u64::from(mine) << MY_CELLS
        | u64::from(theirs) << THEIR_CELLS
        | u64::from(tables::completers(mine) & !theirs) << MY_WINNING_CELLS
        | u64::from(tables::completers(theirs) & !mine) << THEIR_WINNING_CELLS
        | bit(tables::completers(position.won[me])) << WINS_MY_GAME
        | bit(tables::completers(position.won[them])) << WINS_THEIR_GAME
}

pub fn required(board: usize) -> usize {
    board * PER_BOARD + REQUIRED as usize
}
