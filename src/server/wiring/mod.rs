//! Putting the parts together, and starting and stopping them.

mod cluster;
mod command;
mod error;
mod https;
mod https_options;
mod options;
mod parts;
mod ports;
mod server;
mod signals;

pub use command::main;
pub use error::Error;
pub use server::Server;
#[cfg(test)]
pub(super) use {cluster::join, options::Options, parts::Parts, server::stop};
