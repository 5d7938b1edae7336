//! Numbers the letters of each stream, and notices when one is lost. A pure state machine.
//!
//! A loss in the middle shows as a gap. The loss of the last letter shows only in the digest that an
//! owner sends each second, which has the counts of both directions. It is always the server with
//! the sockets that acts, by opening a new stream.

use super::{Down, StreamId, Topic, Up};
use crate::store::Node;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// A stream that this many digests in a row should have named, and did not, is lost.
const SILENT_TICKS: u8 = 4;

const DIGEST_ENTRIES: usize = 4_000;

/// The unit that travels. Letters count from 1.
#[derive(Debug, Serialize, Deserialize)]
pub enum Item {
    Up(Topic, StreamId, u64, Up),
    Down(Topic, StreamId, u64, Down),
    /// For each stream, the letters that the owner has sent and heard.
    Digest(Vec<(Topic, StreamId, u64, u64)>),
    Close(Topic, StreamId),
    Refuse(Topic, StreamId),
    /// From a server to itself, to learn whether the bus works.
    Echo,
    Nudge,
}

#[derive(Debug)]
pub enum Effect {
    Send(Node, Item),
    Up(Node, Topic, Up),
    Down(Topic, Down),
    Lost(Topic, StreamId),
    Gone(Node, Topic),
}

#[derive(Default)]
pub struct Ledger {
    opened: HashMap<Topic, Opened>,
    served: HashMap<Node, HashMap<Topic, Counts>>,
    /// Those that the roster lacked at the last tick. One tick may just be a stale roster.
    missing: HashSet<Node>,
    effects: Vec<Effect>,
}

struct Counts {
    stream: StreamId,
    sent: u64,
    heard: u64,
}

struct Opened {
    owner: Node,
    counts: Counts,
    /// The owner has had a second to hear these.
    sent_by_last_digest: u64,
    silent_ticks: u8,
}

impl Ledger {
    pub fn open(&mut self, topic: Topic, owner: Node, stream: StreamId) {
        self.close(topic);
        let counts = Counts { stream, sent: 0, heard: 0 };
        self.opened
            .insert(topic, Opened { owner, counts, sent_by_last_digest: 0, silent_ticks: 0 });
    }

    pub fn close(&mut self, topic: Topic) {
        if let Some(Opened { owner, counts, .. }) = self.opened.remove(&topic) {
            self.effects.push(Effect::Send(owner, Item::Close(topic, counts.stream)));
        }
    }

    pub fn send_up(&mut self, topic: Topic, letter: Up) {
        if let Some(Opened { owner, counts, .. }) = self.opened.get_mut(&topic) {
            counts.sent += 1;
            let item = Item::Up(topic, counts.stream, counts.sent, letter);
            self.effects.push(Effect::Send(*owner, item));
        }
    }

    pub fn send_down(&mut self, topic: Topic, node: Node, letter: Down) {
        if let Some(counts) = self.served.get_mut(&node).and_then(|topics| topics.get_mut(&topic)) {
            counts.sent += 1;
            let item = Item::Down(topic, counts.stream, counts.sent, letter);
            self.effects.push(Effect::Send(node, item));
        }
    }

    pub fn disown(&mut self, topic: Topic, node: Node) {
        if let Some(counts) = self.served.get_mut(&node).and_then(|topics| topics.remove(&topic)) {
            self.effects.push(Effect::Send(node, Item::Refuse(topic, counts.stream)));
            self.effects.push(Effect::Gone(node, topic));
        }
    }

    pub fn receive(&mut self, from: Node, item: Item) {
        match item {
            Item::Up(topic, stream, number, letter) => {
                self.hear(from, topic, stream, number, letter)
            }
            Item::Down(topic, stream, number, letter) => match self.current(topic, stream) {
                Some(opened) if number == opened.counts.heard + 1 => {
                    opened.counts.heard = number;
                    self.effects.push(Effect::Down(topic, letter));
                }
                _ => self.lose(topic, stream),
            },
            Item::Digest(entries) => {
                entries.into_iter().for_each(|entry| self.compare(from, entry))
            }
            Item::Close(topic, stream) => {
                if let Some(topics) = self.served.get_mut(&from)
                    && topics.get(&topic).is_some_and(|counts| counts.stream == stream)
                {
                    topics.remove(&topic);
                    self.effects.push(Effect::Gone(from, topic));
                }
            }
            Item::Refuse(topic, stream) => self.lose(topic, stream),
            Item::Echo | Item::Nudge => {}
        }
    }

    /// Once a second, with the servers that have a lease.
    pub fn tick(&mut self, members: &[Node]) {
        let missing: HashSet<_> =
            self.served.keys().copied().filter(|node| !members.contains(node)).collect();
        for &node in missing.intersection(&self.missing) {
            let topics = self.served.remove(&node).into_iter().flat_map(HashMap::into_keys);
            self.effects.extend(topics.map(|topic| Effect::Gone(node, topic)));
        }
        self.missing = missing;

        for (&node, topics) in &self.served {
            let entry = |(&topic, of): (_, &Counts)| (topic, of.stream, of.sent, of.heard);
            let entries: Vec<_> = topics.iter().map(entry).collect();
            let digests = entries.chunks(DIGEST_ENTRIES).map(|part| Item::Digest(part.to_vec()));
            self.effects.extend(digests.map(|digest| Effect::Send(node, digest)));
        }
        let silent = self.opened.extract_if(|_, opened| {
            opened.silent_ticks += 1;
            opened.silent_ticks > SILENT_TICKS
        });
        self.effects.extend(silent.map(|(topic, lost)| Effect::Lost(topic, lost.counts.stream)));
    }

    pub fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        self.effects.drain(..)
    }

    fn hear(&mut self, from: Node, topic: Topic, stream: StreamId, number: u64, letter: Up) {
        let topics = self.served.entry(from).or_default();
        if number == 1 && topics.get(&topic).is_none_or(|old| old.stream < stream) {
            topics.insert(topic, Counts { stream, sent: 0, heard: 0 });
        }
        match topics.get_mut(&topic) {
            Some(counts) if (stream, number) == (counts.stream, counts.heard + 1) => {
                counts.heard = number;
                self.effects.push(Effect::Up(from, topic, letter));
            }
            // Nothing after a gap is acted on, so a socket's requests never pass each other.
            _ => self.effects.push(Effect::Send(from, Item::Refuse(topic, stream))),
        }
    }

    fn compare(&mut self, from: Node, (topic, stream, sent, heard): (Topic, StreamId, u64, u64)) {
        let Some(opened) = self.current(topic, stream) else {
            return self.effects.push(Effect::Send(from, Item::Close(topic, stream)));
        };
        let whole = sent == opened.counts.heard && heard >= opened.sent_by_last_digest;
        (opened.sent_by_last_digest, opened.silent_ticks) = (opened.counts.sent, 0);
        if !whole {
            self.lose(topic, stream);
        }
    }

    /// The owner keeps its end until the next greeting, so that nobody seems to leave and return.
    fn lose(&mut self, topic: Topic, stream: StreamId) {
        if self.current(topic, stream).is_some() {
            self.opened.remove(&topic);
            self.effects.push(Effect::Lost(topic, stream));
        }
    }

    fn current(&mut self, topic: Topic, stream: StreamId) -> Option<&mut Opened> {
        self.opened.get_mut(&topic).filter(|opened| opened.counts.stream == stream)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::switchboard::ConnId;

    const EDGE: Node = Node(1);
    const OWNER: Node = Node(2);
    const TOPIC: Topic = Topic::Lobby;

    /// Two servers with one stream between them. What they hand on is noted in `seen`.
    #[derive(Default)]
    struct Pair {
        edge: Ledger,
        owner: Ledger,
        seen: Vec<String>,
    }

    impl Pair {
        fn new() -> Self {
            let mut pair = Self::default();
            pair.edge.open(TOPIC, OWNER, StreamId(7));
            assert_eq!(pair.up(0), ["up 0"]);
            pair
        }

        fn up(&mut self, mark: u64) -> Vec<String> {
            self.edge.send_up(TOPIC, Up::Evict(ConnId(mark)));
            self.settle()
        }

        fn down(&mut self, mark: u64) -> Vec<String> {
            self.owner.send_down(TOPIC, EDGE, Down::Exited(ConnId(mark)));
            self.settle()
        }

        fn lose_up(&mut self) {
            self.edge.send_up(TOPIC, Up::Evict(ConnId(99)));
            self.edge.effects.clear();
        }

        fn lose_down(&mut self) {
            self.owner.send_down(TOPIC, EDGE, Down::Exited(ConnId(99)));
            self.owner.effects.clear();
        }

        fn second(&mut self, members: &[Node]) -> Vec<String> {
            self.edge.tick(members);
            self.owner.tick(members);
            self.settle()
        }

        fn settle(&mut self) -> Vec<String> {
            while !(self.edge.effects.is_empty() && self.owner.effects.is_empty()) {
                let effects: Vec<_> =
                    self.edge.take_effects().chain(self.owner.take_effects()).collect();
                for effect in effects {
                    match effect {
                        Effect::Send(OWNER, item) => self.owner.receive(EDGE, item),
                        Effect::Send(_, item) => self.edge.receive(OWNER, item),
                        Effect::Up(_, _, Up::Evict(conn)) => {
                            self.seen.push(format!("up {}", conn.0))
                        }
                        Effect::Down(_, Down::Exited(conn)) => {
                            self.seen.push(format!("down {}", conn.0))
                        }
                        Effect::Lost(..) => self.seen.push("lost".into()),
                        Effect::Gone(..) => self.seen.push("gone".into()),
                        other => panic!("{other:?}"),
                    }
                }
            }
            std::mem::take(&mut self.seen)
        }
    }

    #[test]
    fn a_sound_stream_lasts() {
        let mut pair = Pair::new();
        assert_eq!(pair.down(1), ["down 1"]);
        assert!((0..20).all(|_| pair.second(&[EDGE]).is_empty()));
    }

    #[test]
    fn nothing_after_a_gap_is_handed_on() {
        let (mut first, mut second) = (Pair::new(), Pair::new());
        first.lose_down();
        assert_eq!([first.down(1), first.down(2)].concat(), ["lost"]);
        second.lose_up();
        assert_eq!([second.up(1), second.up(2)].concat(), ["lost"]);
    }

    #[test]
    fn digests_reveal_the_loss_of_the_last_letter_either_way() {
        let (mut first, mut second) = (Pair::new(), Pair::new());
        first.lose_down();
        assert_eq!(first.second(&[EDGE]), ["lost"]);
        second.lose_up();
        assert_eq!([second.second(&[EDGE]), second.second(&[EDGE])], [vec![], vec!["lost"]]);
    }

    #[test]
    fn a_new_stream_takes_over_without_anyone_leaving() {
        let mut pair = Pair::new();
        pair.lose_down();
        assert_eq!(pair.down(1), ["lost"]);
        pair.edge.open(TOPIC, OWNER, StreamId(8));
        assert_eq!([pair.up(2), pair.down(3), pair.second(&[EDGE])].concat(), ["up 2", "down 3"]);
    }

    #[test]
    fn an_owner_forgets_a_lost_close_and_a_server_without_a_lease() {
        let (mut first, mut second) = (Pair::new(), Pair::new());
        first.edge.close(TOPIC);
        first.edge.effects.clear();
        assert_eq!(first.second(&[EDGE]), ["gone"]);
        assert_eq!([second.second(&[]), second.second(&[])], [vec![], vec!["gone"]]);
        let later: Vec<_> = (0..5).flat_map(|_| second.second(&[])).collect();
        assert_eq!(later, ["lost"]);
    }
}
