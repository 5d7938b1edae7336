//! The real binaries, on real sockets.
#![cfg(all(unix, feature = "server"))]

mod durability;
mod support;
mod wire;
