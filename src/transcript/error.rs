use super::VERSION;
use crate::engine::{IllegalMove, Mark, Shape, Variant, VariantError};

/// Why text is no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
#[non_exhaustive]
pub struct TranscriptError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: Problem,
}

/// What is wrong with a line. Any text in it is short, and safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// There is neither a field nor a move.
    #[error("there is no game here")]
    Empty,
    /// The form is a later one.
    #[error("this version of Ninefold reads format {VERSION}, not \"{0}\"")]
    Version(String),
    /// No field has this name.
    #[error(
        "\"{0}\" is no field: they are Ninefold, Variant, X, O, Result and Reason, and a comment \
         starts with #"
    )]
    UnknownField(String),
    /// This field came before.
    #[error("\"{0}\" is given twice, and a file holds one game")]
    Repeated(String),
    /// The variant's name is wrong.
    #[error(transparent)]
    Variant(VariantError),
    /// The result is none of the four.
    #[error("\"{0}\" is no result: write X wins, O wins, draw or aborted")]
    Result(String),
    /// A word among the moves is neither a square nor a move's number.
    #[error("\"{0}\" is not a square, such as b2")]
    NotASquare(String),
    /// The rules forbid a move.
    #[error("{mark} cannot play {square}: {}", explain(*.cause, *.variant))]
    #[non_exhaustive]
    Illegal {
        /// Whose turn it was.
        mark: Mark,
        /// The move, as it was written.
        square: String,
        /// The rule that it breaks.
        cause: IllegalMove,
        /// The rules that it was read by.
        variant: Variant,
    },
}

/// A file has only squares, so a board is named by its corners.
fn explain(cause: IllegalMove, variant: Variant) -> String {
    let corners = |board| {
        let Shape::Ultimate { n, .. } = variant.shape() else { return None };
        Some(format!("{} to {}", variant.square((board, 0))?, variant.square((board, n * n - 1))?))
    };
    let explained = match cause {
        IllegalMove::WrongBoard { required } => {
            corners(required).map(|corners| format!("the move must be in the board from {corners}"))
        }
        IllegalMove::BoardClosed { board } => {
            corners(board).map(|corners| format!("the board from {corners} is won or full"))
        }
        IllegalMove::OutOfRange => Some(format!("that cell is off the board in {variant}")),
        _ => None,
    };
    explained.unwrap_or_else(|| cause.to_string())
}
