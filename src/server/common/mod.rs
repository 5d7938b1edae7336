//! What any part of the server may use. Nothing here sends a message.

mod allowances;
mod chores;
pub mod clock;
mod features;
mod limits;
pub mod machine;
mod metrics;
mod pace;
pub mod priority;
mod rate;
pub mod secret;
mod storage;
mod store_choice;
mod turnstile;
mod uptime;

pub use allowances::{Address, Allowance, Allowances, Guess};
pub use chores::Chores;
pub use features::Features;
pub use limits::Limits;
pub use metrics::Metrics;
pub use pace::{Pace, Paces, Work};
pub use rate::{Rate, Spent};
pub use storage::Storage;
pub use store_choice::StoreChoice;
pub use turnstile::Turnstile;
pub use uptime::{STALL_MS, Uptime, VISIBLE_STALL_MS};

use crate::protocol::{ErrorCode, Refusal, tag};
use crate::referee::PlayerId;
use crate::store::StoreError;

pub fn guest_name(player: PlayerId) -> String {
    format!("guest-{}", tag(&player.to_string()))
}

pub fn unavailable() -> Refusal {
    let message = "The server cannot reach its storage or the game just now. No clock runs; try again shortly.";
    Refusal::new(ErrorCode::Unavailable, message)
}

pub fn no_such_room() -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, "No game has that code on this server.")
}

pub fn no_such_tournament() -> Refusal {
    Refusal::new(ErrorCode::NoSuchTournament, "No tournament has that code on this server.")
}

pub fn banned() -> Refusal {
    Refusal::new(ErrorCode::Banned, "Whoever runs this server has banned you from it.")
}

pub fn erased() -> Refusal {
    Refusal::new(ErrorCode::BadToken, "This player has been erased.")
}

pub fn signed_out() -> Refusal {
    Refusal::new(ErrorCode::BadToken, "This device has been signed out.")
}

pub fn not_allowed(message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, message)
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Newer => {
                not_allowed("That was written by a newer version of Ninefold than this server's.")
            }
            _ => unavailable(),
        }
    }
}
