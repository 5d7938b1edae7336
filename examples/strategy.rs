//! A strategy written outside the crate, against one that takes the first legal move.
//!
//! `cargo run --example strategy -- 6x7k4` (the default is `ultimate`)

use ninefold::engine::{At, Engine, Mark, MoveStrategy, Player, Status, Variant};
use std::error::Error;

/// Wins at once if it can, and otherwise avoids losing on the next move.
struct Careful;

impl MoveStrategy for Careful {
    fn choose(&mut self, game: &Engine) -> Option<At> {
        let mut game = game.clone();
        if let Some(at) = winning_move(&mut game) {
            return Some(at);
        }
        let moves = game.legal_moves();
        let mut is_safe = |at| after(&mut game, at, |game| winning_move(game).is_none());
        moves.iter().copied().find(|&at| is_safe(at)).or(moves.first().copied())
    }
}

fn winning_move(game: &mut Engine) -> Option<At> {
    let won = Status::Won(game.turn());
    game.legal_moves().into_iter().find(|&at| after(game, at, |game| game.status() == won))
}

/// Asks a question of the position after a legal move, and takes the move back.
fn after(game: &mut Engine, (major, minor): At, ask: impl FnOnce(&mut Engine) -> bool) -> bool {
    game.play(major, minor).expect("the move is from legal_moves");
    let answer = ask(game);
    game.undo();
    answer
}

fn main() -> Result<(), Box<dyn Error>> {
    let variant: Variant = std::env::args().nth(1).as_deref().unwrap_or("ultimate").parse()?;
    let mut x = Player::new(Mark::X, |game: &Engine| game.legal_moves().first().copied());
    let mut o = Player::new(Mark::O, Careful);

    let mut game = Engine::new(variant);
    let status = game.play_out(&mut x, &mut o)?;

    let squares: Vec<String> = game.moves().iter().filter_map(|&at| variant.square(at)).collect();
    println!("{}\n{status}", squares.join(" "));
    Ok(())
}
