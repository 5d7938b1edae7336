//! The real binaries, on real sockets.
#![cfg(feature = "server")]

mod clients;
mod crowd;
mod durability;
mod https;
mod in_process;
mod load;
mod page;
mod push;
mod school;
mod support;
mod wire;
