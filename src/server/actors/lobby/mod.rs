//! The lobby: one actor that pairs seeks into games and lists what is going on. It never waits for
//! a room, a socket or a commit, and moves never pass through it.

mod listing;
mod pairings;
mod reporter;
mod request;
mod seeks;
mod state;
mod task;
#[cfg(test)]
mod tests;
mod visitors;

pub use reporter::Reporter;
pub use request::{Member, Profile, Report, Request, SeekRequest, SeekTerms, Visitor};
pub use task::{LobbyActor, locate};

pub type Lobby = crate::server::transport::Directory<LobbyActor>;
