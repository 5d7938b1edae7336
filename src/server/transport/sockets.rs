//! This server's sockets, and a queue for each. Nobody ever waits for a reader.

use super::message::{Frame, Kind, Name, Notice, SocketId, Tag};
use crate::protocol::Refusal;
use crate::referee::PlayerId;
use crate::store::Node;
use dashmap::DashMap;
use std::collections::BTreeSet;
use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::task::{Context, Poll};
use tokio::sync::{Notify, broadcast, mpsc};

/// What may wait for one reader. Frames are shared, so many stalled spectators hold one copy.
const BACKLOG_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub enum Delivery {
    Frame(Frame),
    Answer(Box<(Tag, Result<(), Refusal>)>),
    /// An answer for which nothing is sent.
    Done,
    Entered(Name),
    Exited(Name),
    /// The socket is on its way into a new game, until `ReferralEnded`.
    Referred,
    ReferralEnded,
    Notice(Box<Notice>),
    Ruling(Box<Ruling>),
    /// The backlog was full. No frame follows, since the reader would miss some.
    FellBehind,
    Shutdown,
}

/// What an order means for its player's sockets. Each server reads that from the store for itself.
#[derive(Clone, Debug)]
pub enum Ruling {
    Muted(bool),
    /// Without a device, for all of them.
    ShutOut {
        device: Option<PlayerId>,
        why: Refusal,
    },
}

pub struct Outbox {
    deliveries: mpsc::UnboundedSender<Delivery>,
    backlog: AtomicUsize,
    fell_behind: AtomicBool,
    rulings: AtomicUsize,
}

impl Outbox {
    pub fn send(&self, frame: Frame) {
        if self.has_fallen_behind() {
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
        match (tag.kind, tag.id, &outcome) {
            (Kind::Silent, ..) => {}
            (kind, None, Ok(())) if kind != Kind::Rematch => _ = self.deliver(Delivery::Done),
            _ => _ = self.deliver(Delivery::Answer(Box::new((tag, outcome)))),
        }
    }

    /// False if the connection has gone.
    pub fn deliver(&self, delivery: Delivery) -> bool {
        self.deliveries.send(delivery).is_ok()
    }

    /// No request may start before it is taken, or a socket could put it off by not reading.
    pub fn has_ruling(&self) -> bool {
        self.rulings.load(Relaxed) > 0
    }

    pub fn has_fallen_behind(&self) -> bool {
        self.fell_behind.load(Relaxed)
    }
}

pub struct Sockets {
    /// Every new name that reaches this server, for those that are not sockets.
    pub renames: broadcast::Sender<(PlayerId, String)>,
    outboxes: DashMap<SocketId, Arc<Outbox>>,
    of_player: DashMap<PlayerId, Vec<SocketId>, foldhash::fast::RandomState>,
    last_id: AtomicU64,
    closing: AtomicBool,
    hung_up: Notify,
}

/// The receiving end of one [`Outbox`].
pub struct Socket<'a> {
    pub id: SocketId,
    pub outbox: Arc<Outbox>,
    player: Option<PlayerId>,
    deliveries: mpsc::UnboundedReceiver<Delivery>,
    sockets: &'a Sockets,
}

impl Sockets {
    pub fn new(node: Node) -> Self {
        let (renames, last_id) = (broadcast::Sender::new(1024), SocketId::nobody(node).0.into());
        let (outboxes, of_player, closing, hung_up) = Default::default();
        Self { renames, outboxes, of_player, last_id, closing, hung_up }
    }

    pub fn new_id(&self) -> SocketId {
        SocketId(self.last_id.fetch_add(1, Relaxed) + 1)
    }

    pub fn connect(&self) -> Socket<'_> {
        let (id, (sender, deliveries)) = (self.new_id(), mpsc::unbounded_channel());
        let outbox = Arc::new(Outbox {
            deliveries: sender,
            rulings: 0.into(),
            backlog: 0.into(),
            fell_behind: false.into(),
        });
        self.outboxes.insert(id, Arc::clone(&outbox));
        if self.is_closing() {
            outbox.deliver(Delivery::Shutdown);
        }
        Socket { id, outbox, player: None, deliveries, sockets: self }
    }

    pub fn outbox(&self, socket: SocketId) -> Option<Arc<Outbox>> {
        self.outboxes.get(&socket).map(|outbox| Arc::clone(&outbox))
    }

    pub fn notify(&self, player: PlayerId, notice: &Notice) {
        if let Notice::Renamed(name) = notice {
            _ = self.renames.send((player, name.clone()));
        }
        let Some(sockets) = self.of_player.get(&player) else { return };
        let passed_over = if let Notice::Game { inside, .. } = *notice { inside } else { None };
        let told = sockets.iter().filter(|&&socket| Some(socket) != passed_over);
        for outbox in told.filter_map(|&socket| self.outbox(socket)) {
            outbox.deliver(Delivery::Notice(Box::new(notice.clone())));
        }
    }

    pub fn rule(&self, player: PlayerId, ruling: &Ruling) {
        let Some(sockets) = self.of_player.get(&player) else { return };
        for outbox in sockets.iter().filter_map(|&socket| self.outbox(socket)) {
            outbox.rulings.fetch_add(1, Relaxed);
            outbox.deliver(Delivery::Ruling(Box::new(ruling.clone())));
        }
    }

    /// To every socket that has a player.
    pub fn announce(&self, frame: &Frame) {
        for sockets in &self.of_player {
            let outboxes = sockets.iter().filter_map(|&socket| self.outbox(socket));
            outboxes.for_each(|outbox| outbox.send(frame.clone()));
        }
    }

    pub fn players(&self) -> BTreeSet<PlayerId> {
        self.of_player.iter().map(|sockets| *sockets.key()).collect()
    }

    pub fn is_closing(&self) -> bool {
        self.closing.load(SeqCst)
    }

    pub fn send_everyone_away(&self) {
        let sockets = BTreeSet::from_iter(self.outboxes.iter().map(|outbox| *outbox.key()));
        let outboxes = sockets.into_iter().filter_map(|socket| self.outbox(socket));
        outboxes.for_each(|outbox| _ = outbox.deliver(Delivery::Shutdown));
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

impl Socket<'_> {
    /// From now on it gets this player's notices, and nobody else's.
    pub fn identify(&mut self, player: Option<PlayerId>) {
        if self.player == player {
            return;
        }
        if let Some(old) = std::mem::replace(&mut self.player, player) {
            self.sockets.of_player.remove_if_mut(&old, |_, sockets| {
                sockets.retain(|&other| other != self.id);
                sockets.is_empty()
            });
        }
        if let Some(new) = player {
            self.sockets.of_player.entry(new).or_default().push(self.id);
        }
    }

    /// `None` only after [`Socket::close`], once all that was sent has been taken.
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
        match delivery {
            Delivery::Frame(frame) => _ = self.outbox.backlog.fetch_sub(frame.len(), Relaxed),
            Delivery::Ruling(_) => _ = self.outbox.rulings.fetch_sub(1, Relaxed),
            _ => {}
        }
    }
}

impl Drop for Socket<'_> {
    fn drop(&mut self) {
        self.identify(None);
        self.sockets.outboxes.remove(&self.id);
        self.sockets.hung_up.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_that_falls_behind_gets_no_frame_after_the_gap() {
        let sockets = Sockets::new(Node(0));
        let mut socket = sockets.connect();
        let frame = Frame::from("x".repeat(1024));
        (0..5_000).for_each(|_| socket.outbox.send(frame.clone()));
        for _ in 0..1024 {
            assert!(matches!(socket.waiting(), Some(Delivery::Frame(_))));
        }
        socket.outbox.send(frame);
        assert!(matches!(socket.waiting(), Some(Delivery::FellBehind)));
        assert!(socket.waiting().is_none());
    }

    #[test]
    fn a_notice_reaches_each_socket_of_its_player_and_no_other() {
        let sockets = Sockets::new(Node(0));
        let mut all = [1, 1, 2].map(|player| {
            let mut socket = sockets.connect();
            socket.identify(Some(PlayerId([player; 16])));
            socket
        });
        sockets.notify(PlayerId([1; 16]), &Notice::Renamed("ada".into()));
        assert_eq!(all.each_mut().map(|socket| socket.waiting().is_some()), [true, true, false]);
        drop(all);
        assert!(sockets.of_player.is_empty());
    }
}
