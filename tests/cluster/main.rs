//! Real servers on a real PostgreSQL and a real NATS, which each test starts for itself.
#![cfg(unix)]

mod chaos;
mod fleet;
mod guesses;
mod postgres;
mod services;
#[allow(dead_code, unused_imports, reason = "shared with the tests of a lone server")]
#[path = "../server/support/mod.rs"]
mod support;
mod together;
