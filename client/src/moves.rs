//! A position written as the squares that led to it.

use ninefold::engine::{Engine, IllegalMove, NotationError, Variant};
use ninefold::protocol::printable;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number}, \"{text}\": {cause}")]
pub struct BadMove {
    number: usize,
    text: String,
    cause: Cause,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("that is not a square, such as b2")]
    NotASquare,
    #[error(transparent)]
    Illegal(IllegalMove),
}

/// Plays squares, set apart by spaces or commas, from the start of a game.
pub fn replay(variant: Variant, squares: &str) -> Result<Engine, BadMove> {
    play_on(Engine::new(variant), squares)
}

pub fn play_on(mut engine: Engine, squares: &str) -> Result<Engine, BadMove> {
    let variant = engine.variant();
    let squares = squares.split(|c: char| c == ',' || c.is_whitespace());
    for (text, number) in squares.filter(|text| !text.is_empty()).zip(1..) {
        let played = match variant.parse_move(text) {
            Ok((major, minor)) => engine.play(major, minor).map_err(Cause::Illegal),
            Err(NotationError::OffTheBoard) => Err(Cause::Illegal(IllegalMove::OutOfRange)),
            Err(_) => Err(Cause::NotASquare),
        };
        played.map_err(|cause| BadMove { number, text: excerpt(text), cause })?;
    }
    Ok(engine)
}

/// Enough of someone's text to quote in a message.
pub fn excerpt(text: &str) -> String {
    printable(text).chars().take(40).collect()
}
