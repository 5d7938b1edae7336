//! The fields whose value is one of a few words.

use crate::engine::{Ending, Mark};
use serde::{Deserialize, Serialize};

/// A room's `status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    Waiting,
    Playing,
    Over,
    #[serde(other)]
    #[cfg_attr(feature = "server", schemars(skip))]
    Unknown,
}

/// A match's `result`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    X,
    O,
    Draw,
    Aborted,
    #[serde(other)]
    #[cfg_attr(feature = "server", schemars(skip))]
    Unknown,
}

impl Outcome {
    /// A win for `mark`.
    pub fn won_by(mark: Mark) -> Self {
        match mark {
            Mark::X => Outcome::X,
            Mark::O => Outcome::O,
        }
    }

    /// Until both sides have moved, a resignation, a claim or an agreed draw only calls the game off.
    pub fn if_played(self, both_have_moved: bool) -> Self {
        if both_have_moved { self } else { Self::Aborted }
    }
}

/// Why a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    Line,
    NoMoves,
    NoLineLeft,
    Count,
    Resignation,
    Timeout,
    Agreement,
    Abandoned,
    /// A challenge was declined.
    Declined = 9,
    /// Whoever runs the server aborted the game.
    Operator = 10,
    // serde wants it last, and programs may rely on its number.
    #[serde(other)]
    #[cfg_attr(feature = "server", schemars(skip))]
    Unknown = 8,
}

impl From<Ending> for Reason {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Line => Reason::Line,
            Ending::NoMoves => Reason::NoMoves,
            Ending::NoLineLeft => Reason::NoLineLeft,
            Ending::Count => Reason::Count,
        }
    }
}

/// `what` an offer offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Proposal {
    Undo,
    Draw,
    Rematch,
    /// Only for `decline`: a challenge is made with `create`, and accepted with `join`.
    Challenge = 4,
    // serde wants it last, and programs may rely on its number.
    #[serde(other)]
    #[cfg_attr(feature = "server", schemars(skip))]
    Unknown = 3,
}

/// The side that a room's creator asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Side {
    X,
    O,
    #[default]
    Random,
}

impl Side {
    /// The mark asked for, drawing lots for `Random`.
    pub fn choose(self) -> Mark {
        match self {
            Side::X => Mark::X,
            Side::O => Mark::O,
            Side::Random => Mark::BOTH[usize::from(super::chance::random::<bool>())],
        }
    }
}

/// Why a seek ended without a `cancel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CancelReason {
    /// The same player sent another seek.
    Replaced,
    /// Another game of the same player started.
    Playing,
    #[serde(other)]
    #[cfg_attr(feature = "server", schemars(skip))]
    Unknown,
}
