//! Several servers as one. `docs/cluster.md` explains the whole.
//!
//! The store says who owns each actor. A server with sockets in one that another owns opens a
//! numbered *stream* to the owner, with calls going up and outputs coming down. After any loss or
//! change of owner it opens a new one, and says again who is there.
//!
//! What needs no NATS is always built, so that the rest of the transport needs no `cfg`.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

mod bridge;
mod bus;
mod claims;
mod handle;
mod join;
mod keeper;
mod links;
#[cfg(feature = "cluster")]
mod nats;
mod packet;
mod post;
mod streams;

pub use bus::Bus;
#[cfg(test)]
pub use bus::{BusError, Incoming};
pub use handle::Cluster;
pub use join::{JoinError, Joining};
#[cfg(feature = "cluster")]
pub use nats::{Nats, NatsError};
#[cfg(test)]
pub use packet::Packet;
pub use packet::{Down, Payload, SOCKETS_AT_ONCE, StreamEvent, StreamId, Up};
