//! Ultimate tic-tac-toe and its relatives.
//!
//! [`engine`] has the rules, [`computer`] a player and [`protocol`] the wire messages. With
//! `default-features = false` that is all, and no database or HTTP server is built.

pub mod computer;
pub mod engine;
pub mod protocol;

#[cfg(feature = "server")]
mod referee;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod server;
#[cfg(feature = "server")]
mod store;
