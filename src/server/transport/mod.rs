//! How messages travel: from a socket to a named actor, wherever it runs, and back.
//!
//! A [`Directory`] has one task on this server for each name in use. That task runs the [`Actor`]
//! if this server owns it, or else relays to the server that does. Either way it keeps the actor's
//! *members*, so an actor that fails or moves is started again with everyone still in it.

mod audience;
pub mod cluster;
mod directory;
mod gallery;
mod mailbox;
mod message;
mod network;
mod relay;
mod sockets;
#[cfg(test)]
mod tests;

pub use directory::{Actor, Directory, Start};
pub use mailbox::Mailbox;
pub use message::{
    Client, Frame, Input, Kind, Membership, Name, Notice, Output, Referral, ReplyTo, Request,
    SocketId, Tag, encode,
};
pub use network::{Lag, Network};
pub use sockets::{Delivery, Ruling, Socket};
