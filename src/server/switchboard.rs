//! How rooms and the lobby reach a connection, without ever waiting for it.

use crate::protocol::{Refusal, RoomCode};
use crate::store::Node;
use dashmap::DashMap;
use serde::{Deserialize, Serialize};
use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::task::{Context, Poll};
use tokio::sync::{Notify, mpsc};
use tokio_tungstenite::tungstenite::Utf8Bytes;

/// What may wait for one reader. Frames are shared, so many stalled spectators hold one copy.
const BACKLOG_BYTES: usize = 1 << 20;

const SOCKET_BITS: u32 = 40;

const UNMEASURED: u64 = u64::MAX;

/// An event as it is sent. Clones share one allocation.
pub type Frame = Utf8Bytes;

pub fn encode(event: &impl Serialize) -> Frame {
    serde_json::to_string(event).expect("events are plain data").into()
}

/// The server's number, and then the socket's, which counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ConnId(pub u64);

/// A request that is owed exactly one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ask {
    pub conn: ConnId,
    pub tag: Tag,
}

impl ConnId {
    pub fn node(self) -> Node {
        Node((self.0 >> SOCKET_BITS) as u32)
    }
}

impl Ask {
    /// For a request whose answer no socket waits for.
    pub fn nobody(node: Node) -> Self {
        Self { conn: ConnId(u64::from(node.0) << SOCKET_BITS), tag: Tag::default() }
    }
}

/// What the connection needs to know of a request when its answer comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag {
    pub id: Option<i64>,
    pub room: Option<RoomCode>,
    /// A move that may be accepted, and so is charged only once it is refused.
    pub is_move: bool,
}

#[derive(Debug)]
pub enum Delivery {
    Frame(Frame),
    Answer(Box<(Tag, Result<(), Refusal>)>),
    /// An answer for which nothing is sent.
    Done,
    Entered(RoomCode),
    Exited(RoomCode),
    /// The backlog was full. No frame follows, since the reader would miss some.
    FellBehind,
    Shutdown,
}

pub struct Outbox {
    deliveries: mpsc::UnboundedSender<Delivery>,
    backlog: AtomicUsize,
    fell_behind: AtomicBool,
    round_trip_ms: AtomicU64,
}

impl Outbox {
    pub fn send(&self, frame: Frame) {
        if self.fell_behind.load(Relaxed) {
            return;
        }
        if self.backlog.fetch_add(frame.len(), Relaxed) < BACKLOG_BYTES {
            self.deliver(Delivery::Frame(frame));
        } else {
            self.fell_behind.store(true, Relaxed);
            self.deliver(Delivery::FellBehind);
        }
    }

    pub fn answer(&self, tag: Tag, outcome: Result<(), Refusal>) {
        self.deliver(match (tag.id, &outcome) {
            (None, Ok(())) => Delivery::Done,
            _ => Delivery::Answer(Box::new((tag, outcome))),
        });
    }

    /// False if the connection has gone. Otherwise it will tell the room when it goes.
    pub fn enter(&self, room: RoomCode) -> bool {
        !self.has_fallen_behind() && self.deliver(Delivery::Entered(room))
    }

    pub fn exit(&self, room: RoomCode) {
        self.deliver(Delivery::Exited(room));
    }

    pub fn has_fallen_behind(&self) -> bool {
        self.fell_behind.load(Relaxed)
    }

    /// The lowest seen, or 0 before the first.
    pub fn round_trip_ms(&self) -> u64 {
        Some(self.round_trip_ms.load(Relaxed)).filter(|&ms| ms != UNMEASURED).unwrap_or(0)
    }

    pub fn note_round_trip(&self, ms: u64) {
        self.round_trip_ms.fetch_min(ms, Relaxed);
    }

    fn deliver(&self, delivery: Delivery) -> bool {
        self.deliveries.send(delivery).is_ok()
    }
}

#[derive(Default)]
pub struct Switchboard {
    outboxes: DashMap<ConnId, Arc<Outbox>>,
    last_id: AtomicU64,
    closing: AtomicBool,
    hung_up: Notify,
}

/// The receiving end of one [`Outbox`].
pub struct Line<'a> {
    pub conn: ConnId,
    pub outbox: Arc<Outbox>,
    deliveries: mpsc::UnboundedReceiver<Delivery>,
    switchboard: &'a Switchboard,
}

impl Switchboard {
    pub fn new(node: Node) -> Self {
        Self { last_id: Ask::nobody(node).conn.0.into(), ..Self::default() }
    }

    pub fn connect(&self) -> Line<'_> {
        let conn = ConnId(self.last_id.fetch_add(1, Relaxed) + 1);
        let (sender, deliveries) = mpsc::unbounded_channel();
        let outbox = Arc::new(Outbox {
            deliveries: sender,
            backlog: 0.into(),
            fell_behind: false.into(),
            round_trip_ms: UNMEASURED.into(),
        });
        self.outboxes.insert(conn, Arc::clone(&outbox));
        if self.is_closing() {
            outbox.deliver(Delivery::Shutdown);
        }
        Line { conn, outbox, deliveries, switchboard: self }
    }

    pub fn outbox(&self, conn: ConnId) -> Option<Arc<Outbox>> {
        self.outboxes.get(&conn).map(|outbox| Arc::clone(&outbox))
    }

    pub fn send(&self, conn: ConnId, frame: Frame) {
        if let Some(outbox) = self.outboxes.get(&conn) {
            outbox.send(frame);
        }
    }

    pub fn answer(&self, ask: Ask, outcome: Result<(), Refusal>) {
        if let Some(outbox) = self.outboxes.get(&ask.conn) {
            outbox.answer(ask.tag, outcome);
        }
    }

    pub fn is_closing(&self) -> bool {
        self.closing.load(SeqCst)
    }

    pub fn send_everyone_away(&self) {
        self.outboxes.iter().for_each(|outbox| _ = outbox.deliver(Delivery::Shutdown));
    }

    /// Tells every connection to finish, and waits until all have.
    pub async fn close_all(&self) {
        self.closing.store(true, SeqCst);
        self.send_everyone_away();
        while !self.outboxes.is_empty() {
            self.hung_up.notified().await;
        }
    }
}

impl Line<'_> {
    /// `None` only after [`Line::close`], once all that was sent has been taken.
    pub async fn next(&mut self) -> Option<Delivery> {
        poll_fn(|context| self.poll_next(context)).await
    }

    pub fn poll_next(&mut self, context: &mut Context) -> Poll<Option<Delivery>> {
        let delivery = self.deliveries.poll_recv(context);
        delivery.map(|delivery| delivery.inspect(|delivery| self.taken(delivery)))
    }

    pub fn waiting(&mut self) -> Option<Delivery> {
        self.deliveries.try_recv().ok().inspect(|delivery| self.taken(delivery))
    }

    pub fn close(&mut self) {
        self.deliveries.close();
    }

    fn taken(&self, delivery: &Delivery) {
        if let Delivery::Frame(frame) = delivery {
            self.outbox.backlog.fetch_sub(frame.len(), Relaxed);
        }
    }
}

impl Drop for Line<'_> {
    fn drop(&mut self) {
        self.switchboard.outboxes.remove(&self.conn);
        self.switchboard.hung_up.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_that_falls_behind_gets_no_frame_after_the_gap() {
        let switchboard = Switchboard::default();
        let mut line = switchboard.connect();
        let frame = Frame::from("x".repeat(1024));
        (0..5_000).for_each(|_| line.outbox.send(frame.clone()));
        for _ in 0..1024 {
            assert!(matches!(line.waiting(), Some(Delivery::Frame(_))));
        }
        line.outbox.send(frame);
        assert!(matches!(line.waiting(), Some(Delivery::FellBehind)));
        assert!(line.waiting().is_none());
    }
}
