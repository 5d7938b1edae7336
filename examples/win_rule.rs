//! A win rule written outside the crate: four marks that form a 2×2 block.
//!
//! `cargo run --example win_rule`

use ninefold::engine::{At, Board, Game, Mark, WinChecker};
use std::error::Error;

struct Block;

impl WinChecker for Block {
    fn wins(&mut self, board: &Board, at: At, mark: Mark) -> bool {
        !self.line(board, at, mark).is_empty()
    }

    fn line(&self, board: &Board, (row, col): At, mark: Mark) -> Vec<At> {
        // A new block must hold the new mark, so there are at most four to try.
        for top in row.saturating_sub(1)..=row {
            for left in col.saturating_sub(1)..=col {
                let block = [(top, left), (top, left + 1), (top + 1, left), (top + 1, left + 1)];
                if block.iter().all(|&(row, col)| board.get(row, col) == Some(mark)) {
                    return block.to_vec();
                }
            }
        }
        Vec::new()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::with_checker(4, 4, Block)?;
    for (row, col) in [(1, 1), (0, 0), (1, 2), (0, 1), (2, 1), (0, 2), (2, 2)] {
        let mark = game.turn();
        println!("{mark} plays ({row}, {col}): {}", game.play(row, col)?);
    }
    println!("the block is {:?}", game.winning_line());
    Ok(())
}
