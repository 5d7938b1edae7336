//! Several servers as one. `docs/cluster.md` explains the whole.
//!
//! The store says who owns each room and the lobby. A server with sockets in something that another
//! owns opens a numbered *stream* to the owner, with requests going up and events coming down. After
//! any loss or change of owner it opens a new one, and says again who is there.
//!
//! This file and `mail.rs` are what rooms see, and are always built.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

#[cfg(feature = "cluster")]
mod agent;
#[cfg(feature = "cluster")]
mod bridge;
#[cfg(feature = "cluster")]
mod host;
#[cfg(feature = "cluster")]
mod keeper;
#[cfg(feature = "cluster")]
mod ledger;
mod mail;
mod pending;
#[cfg(feature = "cluster")]
mod start;

pub use mail::{Attendee, Down, News, StreamId, Topic, Up};
pub use pending::Pending;
#[cfg(feature = "cluster")]
pub use start::{JoinError, join};

use super::switchboard::{Ask, ConnId, Frame};
use crate::protocol::Refusal;
use crate::referee::Time;
use crate::store::{Lease, Leases, Node, Roster};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use tokio::sync::mpsc::UnboundedSender;

/// Keeps a list of sockets well inside a message of the bus.
pub const SOCKETS_AT_ONCE: usize = 500;

pub struct Cluster {
    pub node: Node,
    pub leases: Arc<dyn Leases>,
    standing: RwLock<Standing>,
    errands: UnboundedSender<Errand>,
    last_stream: AtomicU64,
}

/// What the store last said.
#[derive(Default)]
struct Standing {
    /// With the time until which nobody can have ended it.
    lease: Option<(Lease, Time)>,
    roster: Roster,
}

/// Work for the bridge to the other servers.
enum Errand {
    Open(Topic, Node, StreamId),
    Up(Topic, Up),
    Close(Topic),
    Down(Topic, Node, Down),
    Disown(Topic, Node),
    /// Has the others read the roster now.
    Nudge(tokio::sync::oneshot::Sender<()>),
}

impl Cluster {
    /// The lease, if it is sure to stand. Without one, nothing in memory may be shown.
    pub fn lease(&self, now: Time) -> Option<Lease> {
        self.standing().lease.filter(|&(_, until)| now < until).map(|(lease, _)| lease)
    }

    pub fn has_member(&self, lease: Lease) -> bool {
        self.standing().roster.leases.contains(&lease)
    }

    /// Takes the place of any earlier stream for the topic. Its first letter must be a greeting.
    pub fn open(&self, topic: Topic, owner: Node) -> StreamId {
        let stream = StreamId(self.last_stream.fetch_add(1, Relaxed));
        self.run(Errand::Open(topic, owner, stream));
        stream
    }

    pub fn send_up(&self, topic: Topic, letter: Up) {
        self.run(Errand::Up(topic, letter));
    }

    pub fn close(&self, topic: Topic) {
        self.run(Errand::Close(topic));
    }

    pub fn send_down(&self, topic: Topic, node: Node, letter: Down) {
        self.run(Errand::Down(topic, node, letter));
    }

    /// `to` are sockets of one server.
    pub fn send_frame(&self, topic: Topic, to: &[ConnId], frame: &Frame) {
        for to in to.chunks(SOCKETS_AT_ONCE) {
            let letter = Down::Frame { to: Some(to.to_vec()), frame: frame.clone() };
            self.send_down(topic, to[0].node(), letter);
        }
    }

    pub fn answer(&self, topic: Topic, ask: Ask, outcome: Result<(), Refusal>) {
        if let Some(serial) = ask.tag.id {
            self.send_down(topic, ask.conn.node(), Down::Answer { serial, refusal: outcome.err() });
        }
    }

    /// Tells a server that the topic is not run here.
    pub fn disown(&self, topic: Topic, node: Node) {
        self.run(Errand::Disown(topic, node));
    }

    fn run(&self, errand: Errand) {
        _ = self.errands.send(errand);
    }

    fn standing(&self) -> RwLockReadGuard<'_, Standing> {
        self.standing.read().unwrap_or_else(PoisonError::into_inner)
    }
}
