//! The server, for a program or a test that runs one in its own process.

// Each of these uses only those after it. `docs/architecture.md` has the picture.
mod wiring;

mod admin;

mod tls;

mod edge;

mod actors;

mod transport;

mod push;

mod club;

mod common;

#[cfg(test)]
mod simulation;

#[doc(hidden)]
pub use wiring::main;
pub use wiring::{Error, Server};
