//! A large audience's onlookers, who are handed their frames a few at a time. Writing to thousands of
//! sockets at once would put every player's next move behind them.

use super::message::{Frame, SocketId};
use super::sockets::Outbox;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

/// About a third of a millisecond of writing.
pub const ONLOOKERS_AT_ONCE: usize = 32;

/// With this many frames waiting, onlookers go first.
const MOST_FRAMES: usize = 1_024;

pub struct Gallery<M> {
    onlookers: BTreeMap<SocketId, Onlooker<M>>,
    news: News,
    /// Who was served last, and how much news there had been when this round began.
    round: Option<(SocketId, u64)>,
}

struct Onlooker<M> {
    note: M,
    outbox: Arc<Outbox>,
    /// How much of the news it has had.
    told: u64,
}

/// The frames that some onlooker may lack, each for everyone or for the sockets named, in order.
#[derive(Default)]
struct News {
    frames: VecDeque<(Frame, Option<Vec<SocketId>>)>,
    dropped: u64,
}

impl News {
    fn count(&self) -> u64 {
        self.dropped + self.frames.len() as u64
    }

    fn tell<M>(&self, socket: SocketId, onlooker: &mut Onlooker<M>) {
        let told = std::mem::replace(&mut onlooker.told, self.count());
        for (frame, readers) in self.frames.range((told - self.dropped) as usize..) {
            if readers.as_ref().is_none_or(|readers| readers.binary_search(&socket).is_ok()) {
                onlooker.outbox.send(frame.clone());
            }
        }
    }
}

impl<M> Gallery<M> {
    pub fn new() -> Self {
        Self { onlookers: BTreeMap::new(), news: News::default(), round: None }
    }

    pub fn notes(&self) -> impl Iterator<Item = (SocketId, &M)> {
        self.onlookers.iter().map(|(&socket, onlooker)| (socket, &onlooker.note))
    }

    pub fn contains(&self, socket: SocketId) -> bool {
        self.onlookers.contains_key(&socket)
    }

    pub fn insert(&mut self, socket: SocketId, note: M, outbox: Arc<Outbox>) {
        self.onlookers.insert(socket, Onlooker { note, outbox, told: self.news.count() });
    }

    pub fn remove(&mut self, socket: SocketId) -> bool {
        self.catch_up(socket);
        self.onlookers.remove(&socket).is_some()
    }

    /// `readers` must be in order.
    pub fn announce(&mut self, frame: &Frame, readers: Option<&[SocketId]>) {
        if !self.onlookers.is_empty() {
            self.news.frames.push_back((frame.clone(), readers.map(Vec::from)));
        }
    }

    /// It must go before anything else that the socket is sent.
    pub fn catch_up(&mut self, socket: SocketId) {
        if let Some(onlooker) = self.onlookers.get_mut(&socket) {
            self.news.tell(socket, onlooker);
        }
    }

    pub fn wants_turn(&self, actor_is_idle: impl Fn() -> bool) -> bool {
        let waiting = self.news.frames.len();
        waiting >= MOST_FRAMES || waiting > 0 && actor_is_idle()
    }

    /// Serves the next few, each with all that it lacks.
    pub fn serve_some(&mut self) {
        let after = self.round.map_or(Unbounded, |(last, _)| Excluded(last));
        let known = self.round.take().map_or(self.news.count(), |(_, known)| known);
        let mut next = self.onlookers.range_mut((after, Unbounded));
        for (&socket, onlooker) in next.by_ref().take(ONLOOKERS_AT_ONCE) {
            self.news.tell(socket, onlooker);
            self.round = Some((socket, known));
        }
        if next.next().is_none() {
            self.news.frames.drain(..(known - self.news.dropped) as usize);
            (self.news.dropped, self.round) = (known, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::transport::sockets::{Delivery, Socket, Sockets};
    use crate::store::Node;

    fn heard(socket: &mut Socket) -> String {
        let frames = std::iter::from_fn(|| socket.waiting());
        frames
            .map(|it| if let Delivery::Frame(it) = it { it.to_string() } else { "?".into() })
            .collect()
    }

    #[test]
    fn each_onlooker_gets_its_frames_once_and_in_order_but_only_a_few_at_a_time() {
        let (sockets, mut gallery) = (Sockets::new(Node(0)), Gallery::new());
        let mut all = Vec::from_iter((0..100).map(|_| sockets.connect()));
        all[..99].iter().for_each(|it| gallery.insert(it.id, (), it.outbox.clone()));
        gallery.announce(&"a".into(), None);
        assert!(!gallery.wants_turn(|| false));
        gallery.serve_some();
        assert_eq!([heard(&mut all[31]), heard(&mut all[32])], ["a", ""]);

        gallery.announce(&"b".into(), Some(&[all[0].id, all[50].id, all[98].id]));
        gallery.insert(all[99].id, (), all[99].outbox.clone());
        gallery.remove(all[98].id);
        gallery.announce(&"c".into(), None);
        while gallery.wants_turn(|| true) {
            gallery.serve_some();
        }
        let seen = [0, 31, 32, 50, 98, 99].map(|number| heard(&mut all[number]));
        assert_eq!(seen, ["abc", "c", "ac", "abc", "ab", "c"]);
        assert!(gallery.news.frames.is_empty());
    }
}
