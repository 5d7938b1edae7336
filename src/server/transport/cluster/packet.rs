//! What servers tell each other: a line of JSON for each [`Packet`], the first being the version.
//!
//! Within a version these types, and all that they carry, only gain variants and optional fields.

use crate::referee::{PlayerId, Time};
use crate::server::common::{Address, Guess};
use crate::server::transport::message::{Name, Notice, Output, ReplyTo, SocketId};
use crate::store::Node;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

/// Version 1 sent no `Version` line.
pub const VERSION: u32 = 2;

/// Keeps a list of sockets inside a message of the bus, even if each seeks and blocks all that it may.
pub const SOCKETS_AT_ONCE: usize = 40;

/// Rises with each stream that a server opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StreamId(pub u64);

/// Every version reads `Version` and `Digest` alike, which is how a newcomer learns the others'.
#[derive(Debug, Serialize, Deserialize)]
pub enum Packet {
    Version(u32),
    /// An [`Up`], with its number in the stream, from 1.
    Up(Name, StreamId, u64, Payload),
    /// The same for a [`Down`].
    Down(Name, StreamId, u64, Payload),
    /// For each stream, the payloads that the owner has sent and received.
    Digest(Vec<(Name, StreamId, u64, u64)>),
    Close(Name, StreamId),
    Refuse(Name, StreamId),
    Notice(PlayerId, Notice),
    /// From a server to itself, to learn whether the bus works.
    Echo,
    /// Read the roster now.
    Nudge,
    /// The address has guessed wrong on the sender.
    Missed(Guess, Address),
    /// With the sender's time, and how many messages it had sent here before this one.
    Ping {
        at: Time,
        messages: u64,
    },
    /// With the `at` of the ping that it answers.
    Pong {
        at: Time,
        messages: u64,
    },
}

/// JSON that is left unread until it reaches its actor. One that a newer server wrote therefore
/// still has its number, and leaves no gap in its stream.
#[derive(Debug, Serialize, Deserialize)]
pub struct Payload(Box<RawValue>);

impl Payload {
    pub fn of(value: &impl Serialize) -> Self {
        Self(to_raw_value(value).expect("payloads are plain data"))
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let skip = |_: &_| tracing::warn!("skipped what another server sent; is it a newer one?");
        serde_json::from_str(self.0.get()).inspect_err(skip).ok()
    }
}

/// To the owner.
#[derive(Debug, Serialize, Deserialize)]
pub enum Up {
    /// The server's members, in order, and in parts if there are many.
    Greeting {
        stream: StreamId,
        members: Vec<(SocketId, Payload)>,
        last: bool,
    },
    Call(ReplyTo, Payload),
}

/// From the owner.
#[derive(Debug, Serialize, Deserialize)]
pub enum Down<M> {
    /// What came before this was meant for an earlier stream.
    Greeted(StreamId),
    Output(Output<M>),
}

/// What the bridge hands to an actor's task.
#[derive(Debug)]
pub enum StreamEvent {
    Up(Node, Payload),
    /// That server has closed its stream, or has gone.
    Closed(Node),
    Down(Payload),
    /// This server's stream has missed something, or was refused.
    Lost(StreamId),
}
