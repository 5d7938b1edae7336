//! The messages that travel over the WebSocket, as JSON. `docs/protocol.md` is the manual.
//!
//! The protocol grows by addition, so most types here are `#[non_exhaustive]`, and names that this
//! version does not know are read as `Unknown`. An entry of a list that cannot be read, such as a
//! game of a later variant or clock, is left out. A [`Room`] of such a game is an error.
//!
//! ```
//! use ninefold::protocol::{Event, Request};
//!
//! let request = Request::play("7gq4-m2kd".parse()?, (4, 0), Some(0)).to_json(None);
//! assert_eq!(request, r#"{"type":"move","room":"7GQ4M2KD","at":[4,0],"rev":0}"#);
//! assert_eq!(serde_json::from_str::<Event>(r#"{"type":"fireworks"}"#)?, Event::Unknown);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Fields carry the wire's names, which the manual defines once.
#![allow(missing_docs)]

mod api;
pub(crate) mod chance;
mod clock;
mod code;
pub(crate) mod crockford;
mod error;
mod event;
mod lenient;
mod people;
mod rating;
mod request;
mod text;
mod tournament;
mod words;

pub use api::{
    Leader, Leaderboard, PastGame, PlayerPage, RatingGraph, RatingPoint, ReviewProgress, Standing,
};
pub use clock::{Clock, ClockError};
pub use code::{BadRoomCode, BadTournamentCode, RoomCode, TournamentCode};
pub use error::{ErrorCode, Refusal};
pub use event::{
    Ended, Event, Line, ListedRoom, ListedSeek, Lobby, Moved, Offer, OwnRoom, Presence, Room, Seat,
    Times, Welcome,
};
pub use people::{ChatLine, Device, Devices, Identity, Namesakes, OnlinePlayer, Preferences};
pub use rating::{RatingChange, rated_variants, tag};
pub use request::{Create, Hello, PushKeys, Request, Seek, Subscribe};
pub use text::{TextError, clean_chat, clean_name, printable, skeleton};
#[cfg(feature = "server")]
pub(crate) use text::{clean_title, skeleton_field};
pub use tournament::{
    Attendance, Bye, Closure, CrossTable, Encounter, Entrant, Format, ListedTournament, Organise,
    ScoreSheet, Tournament, TournamentCard, TournamentGame, TournamentPage, TournamentProgress,
    Tournaments,
};
pub use words::{CancelReason, Outcome, Phase, Proposal, Reason, Side};

use crate::engine::{Position, PositionError, Variant, VariantError};

/// The version that `hello` and `welcome` name.
pub const VERSION: u64 = 1;

/// The longest side that is played online or drawn in a terminal: one letter for each column.
const MAX_SIDE: usize = 26;

/// Reads a variant's name, and refuses a grid with a side over 26.
pub fn parse_variant(name: &str) -> Result<Variant, VariantError> {
    let too_large = VariantError::SideOutOfRange { max: MAX_SIDE };
    let variant: Variant = name.parse().map_err(|error| match error {
        VariantError::SideOutOfRange { .. } => too_large,
        other => other,
    })?;
    let (rows, cols) = variant.grid_size();
    if rows.max(cols) > MAX_SIDE { Err(too_large) } else { Ok(variant) }
}

/// Reads a position's text, and refuses a grid with a side over 26 before it makes one.
pub fn parse_position(text: &str) -> Result<Position, PositionError> {
    text.split_whitespace().next().map(parse_variant).transpose()?;
    text.parse()
}
