use super::{IllegalMove, Mark};
use std::fmt;

/// Where a game, or one small board of an ultimate game, stands.
///
/// A move leads from `InProgress` to any state. Only an undo leads out of the other two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// Moves are still taken.
    InProgress,
    /// That side has won.
    Won(Mark),
    /// Over, with no winner.
    Draw,
}

impl Status {
    /// Whether no more moves are taken.
    pub const fn is_over(self) -> bool {
        !matches!(self, Status::InProgress)
    }

    /// The side that has won, if one has.
    pub const fn winner(self) -> Option<Mark> {
        match self {
            Status::Won(mark) => Some(mark),
            Status::InProgress | Status::Draw => None,
        }
    }

    pub(super) const fn require_in_progress(self) -> Result<(), IllegalMove> {
        if self.is_over() { Err(IllegalMove::GameOver) } else { Ok(()) }
    }

    /// The state after `mover` has moved in a game in progress. A win outranks a dead end.
    pub(super) const fn after_move(mover: Mark, won: bool, dead_end: bool) -> Status {
        match (won, dead_end) {
            (true, _) => Status::Won(mover),
            (false, true) => Status::Draw,
            (false, false) => Status::InProgress,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::InProgress => "in_progress",
            Status::Won(Mark::X) => "X_wins",
            Status::Won(Mark::O) => "O_wins",
            Status::Draw => "draw",
        })
    }
}

/// Which rule ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The win rule was met.
    Line,
    /// No move is left.
    NoMoves,
    /// Moves are left, but nobody can win (`:early`).
    NoLineLeft,
    /// No move is left, and the won boards were counted (`:count`).
    Count,
}
