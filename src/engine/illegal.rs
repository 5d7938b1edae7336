/// Why a move was refused. A refused move changes nothing.
///
/// Where several causes apply, the first in this list is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// There is no such cell.
    #[error("that cell is off the board")]
    OutOfRange,
    /// The previous move named another board.
    #[error("the move must be in board {required}")]
    WrongBoard {
        /// The board that the move must be in.
        required: usize,
    },
    /// The board is won or full.
    #[error("board {board} is won or full")]
    BoardClosed {
        /// The board that takes no more moves.
        board: usize,
    },
    /// The cell holds a mark.
    #[error("that cell is taken")]
    CellTaken,
}
