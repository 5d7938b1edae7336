//! Numbers the payloads of each stream, and notices when one is lost. A pure state machine.
//!
//! A loss in the middle shows as a gap. The loss of the last payload shows only in the digest that an
//! owner sends each second, which has the counts of both directions. It is always the server with
//! the sockets that acts, by opening a new stream.

use super::packet::{Packet, Payload, StreamEvent, StreamId};
use crate::server::transport::message::Name;
use crate::store::Node;
use std::collections::{BTreeMap, BTreeSet};

/// A stream that this many digests in a row should have named, and did not, is lost.
const SILENT_TICKS: u8 = 4;

const DIGEST_ENTRIES: usize = 4_000;

#[derive(Debug)]
pub enum Effect {
    Send(Node, Packet),
    Deliver(Name, StreamEvent),
}

#[derive(Default)]
pub struct Streams {
    opened: BTreeMap<Name, Opened>,
    served: BTreeMap<Node, BTreeMap<Name, Counts>>,
    /// Those that the roster lacked at the last tick. One tick may just be a stale roster.
    missing: BTreeSet<Node>,
    /// Those that have sent a digest lately, with the ticks since. A new server sends everyone one
    /// before it takes a socket, and so is known here before it is in the roster.
    heard: BTreeMap<Node, u8>,
    effects: Vec<Effect>,
}

struct Counts {
    stream: StreamId,
    sent: u64,
    received: u64,
}

struct Opened {
    owner: Node,
    counts: Counts,
    /// The owner has had a second to receive these.
    sent_by_last_digest: u64,
    silent_ticks: u8,
}

impl Streams {
    /// Outside any stream.
    pub fn send(&mut self, node: Node, packet: Packet) {
        self.effects.push(Effect::Send(node, packet));
    }

    /// Outside any stream, to the roster's `members` and to any server that is too new to be among them.
    pub fn send_to_all(&mut self, mut members: Vec<Node>, packet: impl Fn() -> Packet) {
        members.extend(self.heard.keys());
        members.sort_unstable();
        members.dedup();
        members.into_iter().for_each(|node| self.send(node, packet()));
    }

    /// Takes the place of any earlier stream to the actor. It must begin with a greeting.
    pub fn open(&mut self, name: Name, owner: Node, stream: StreamId) {
        self.close(name);
        let counts = Counts { stream, sent: 0, received: 0 };
        self.opened.insert(name, Opened { owner, counts, sent_by_last_digest: 0, silent_ticks: 0 });
    }

    pub fn close(&mut self, name: Name) {
        if let Some(Opened { owner, counts, .. }) = self.opened.remove(&name) {
            self.send(owner, Packet::Close(name, counts.stream));
        }
    }

    pub fn send_up(&mut self, name: Name, payload: Payload) {
        if let Some(Opened { owner, counts, .. }) = self.opened.get_mut(&name) {
            counts.sent += 1;
            let packet = Packet::Up(name, counts.stream, counts.sent, payload);
            self.effects.push(Effect::Send(*owner, packet));
        }
    }

    pub fn send_down(&mut self, name: Name, node: Node, payload: Payload) {
        if let Some(counts) = self.served.get_mut(&node).and_then(|streams| streams.get_mut(&name))
        {
            counts.sent += 1;
            let packet = Packet::Down(name, counts.stream, counts.sent, payload);
            self.send(node, packet);
        }
    }

    /// Tells a server that the actor does not run here.
    pub fn refuse(&mut self, name: Name, node: Node) {
        if let Some(counts) = self.served.get_mut(&node).and_then(|streams| streams.remove(&name)) {
            self.send(node, Packet::Refuse(name, counts.stream));
            self.effects.push(Effect::Deliver(name, StreamEvent::Closed(node)));
        }
    }

    pub fn receive(&mut self, from: Node, packet: Packet) {
        match packet {
            Packet::Up(name, stream, number, payload) => {
                self.receive_up(from, name, stream, number, payload)
            }
            Packet::Down(name, stream, number, payload) => match self.current(name, stream) {
                Some(opened) if number == opened.counts.received + 1 => {
                    opened.counts.received = number;
                    self.effects.push(Effect::Deliver(name, StreamEvent::Down(payload)));
                }
                _ => self.lose(name, stream),
            },
            Packet::Digest(entries) => {
                self.heard.insert(from, 0);
                entries.into_iter().for_each(|entry| self.compare(from, entry))
            }
            Packet::Close(name, stream) => {
                if let Some(streams) = self.served.get_mut(&from)
                    && streams.get(&name).is_some_and(|counts| counts.stream == stream)
                {
                    streams.remove(&name);
                    self.effects.push(Effect::Deliver(name, StreamEvent::Closed(from)));
                }
            }
            Packet::Refuse(name, stream) => self.lose(name, stream),
            Packet::Version(_) | Packet::Notice(..) | Packet::Echo | Packet::Nudge => {}
            Packet::Missed(..) | Packet::Ping { .. } | Packet::Pong { .. } => {}
        }
    }

    /// Once a second, with the servers that have a lease.
    pub fn tick(&mut self, members: &[Node]) {
        let missing: BTreeSet<_> =
            self.served.keys().copied().filter(|node| !members.contains(node)).collect();
        for &node in missing.intersection(&self.missing) {
            let streams = self.served.remove(&node).into_iter().flat_map(BTreeMap::into_keys);
            self.effects
                .extend(streams.map(|name| Effect::Deliver(name, StreamEvent::Closed(node))));
        }
        self.missing = missing;
        self.heard.values_mut().for_each(|ticks| *ticks += 1);
        self.heard.retain(|_, ticks| *ticks <= SILENT_TICKS);

        for (&node, streams) in &self.served {
            let entry = |(&name, of): (_, &Counts)| (name, of.stream, of.sent, of.received);
            let entries: Vec<_> = streams.iter().map(entry).collect();
            let digests = entries.chunks(DIGEST_ENTRIES).map(|part| Packet::Digest(part.to_vec()));
            self.effects.extend(digests.map(|digest| Effect::Send(node, digest)));
        }
        self.opened.retain(|&name, opened| {
            opened.silent_ticks += 1;
            let is_lost = opened.silent_ticks > SILENT_TICKS;
            let lost = Effect::Deliver(name, StreamEvent::Lost(opened.counts.stream));
            self.effects.extend(is_lost.then_some(lost));
            !is_lost
        });
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn receive_up(
        &mut self,
        from: Node,
        name: Name,
        stream: StreamId,
        number: u64,
        payload: Payload,
    ) {
        let streams = self.served.entry(from).or_default();
        if number == 1 && streams.get(&name).is_none_or(|old| old.stream < stream) {
            streams.insert(name, Counts { stream, sent: 0, received: 0 });
        }
        match streams.get_mut(&name) {
            Some(counts) if (stream, number) == (counts.stream, counts.received + 1) => {
                counts.received = number;
                self.effects.push(Effect::Deliver(name, StreamEvent::Up(from, payload)));
            }
            // Nothing after a gap is acted on, so a socket's requests never pass each other.
            _ => self.send(from, Packet::Refuse(name, stream)),
        }
    }

    fn compare(&mut self, from: Node, (name, stream, sent, received): (Name, StreamId, u64, u64)) {
        let Some(opened) = self.current(name, stream) else {
            return self.send(from, Packet::Close(name, stream));
        };
        let whole = sent == opened.counts.received && received >= opened.sent_by_last_digest;
        (opened.sent_by_last_digest, opened.silent_ticks) = (opened.counts.sent, 0);
        if !whole {
            self.lose(name, stream);
        }
    }

    /// The owner keeps its end until the next greeting, so that nobody seems to leave and return.
    fn lose(&mut self, name: Name, stream: StreamId) {
        if self.current(name, stream).is_some() {
            self.opened.remove(&name);
            self.effects.push(Effect::Deliver(name, StreamEvent::Lost(stream)));
        }
    }

    fn current(&mut self, name: Name, stream: StreamId) -> Option<&mut Opened> {
        self.opened.get_mut(&name).filter(|opened| opened.counts.stream == stream)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGE: Node = Node(1);
    const OWNER: Node = Node(2);
    const NAME: Name = Name::Lobby;

    /// Two servers with one stream between them. What they hand on is noted in `seen`.
    #[derive(Default)]
    struct Pair {
        edge: Streams,
        owner: Streams,
        seen: Vec<String>,
    }

    impl Pair {
        fn new() -> Self {
            let mut pair = Self::default();
            pair.edge.open(NAME, OWNER, StreamId(7));
            assert_eq!(pair.up(0), ["up 0"]);
            pair
        }

        fn up(&mut self, mark: u64) -> Vec<String> {
            self.edge.send_up(NAME, Payload::of(&mark));
            self.settle()
        }

        fn down(&mut self, mark: u64) -> Vec<String> {
            self.owner.send_down(NAME, EDGE, Payload::of(&mark));
            self.settle()
        }

        fn lose_up(&mut self) {
            self.edge.send_up(NAME, Payload::of(&99));
            self.edge.effects.clear();
        }

        fn lose_down(&mut self) {
            self.owner.send_down(NAME, EDGE, Payload::of(&99));
            self.owner.effects.clear();
        }

        fn second(&mut self, members: &[Node]) -> Vec<String> {
            self.edge.tick(members);
            self.owner.tick(members);
            self.settle()
        }

        fn settle(&mut self) -> Vec<String> {
            while !(self.edge.effects.is_empty() && self.owner.effects.is_empty()) {
                let effects = self.edge.take_effects().into_iter().chain(self.owner.take_effects());
                for effect in effects {
                    match effect {
                        Effect::Send(OWNER, packet) => self.owner.receive(EDGE, packet),
                        Effect::Send(_, packet) => self.edge.receive(OWNER, packet),
                        Effect::Deliver(_, event) => self.seen.push(match event {
                            StreamEvent::Up(_, sent) => {
                                format!("up {}", sent.read::<u64>().unwrap())
                            }
                            StreamEvent::Down(sent) => {
                                format!("down {}", sent.read::<u64>().unwrap())
                            }
                            StreamEvent::Lost(_) => "lost".into(),
                            StreamEvent::Closed(_) => "gone".into(),
                        }),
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
    fn a_new_server_gets_notices_before_it_is_in_the_roster() {
        let told = |streams: &mut Streams, members: &[Node]| {
            streams.take_effects();
            streams.send_to_all(members.into(), || Packet::Nudge);
            streams.take_effects().len()
        };
        let mut streams = Streams::default();
        streams.receive(EDGE, Packet::Digest(vec![(NAME, StreamId(u64::MAX), 0, 0)]));
        assert_eq!([told(&mut streams, &[]), told(&mut streams, &[EDGE])], [1, 1]);
        (0..=SILENT_TICKS).for_each(|_| streams.tick(&[]));
        assert_eq!(told(&mut streams, &[]), 0);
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
    fn digests_reveal_the_loss_of_the_last_payload_either_way() {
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
        pair.edge.open(NAME, OWNER, StreamId(8));
        assert_eq!([pair.up(2), pair.down(3), pair.second(&[EDGE])].concat(), ["up 2", "down 3"]);
    }

    #[test]
    fn an_owner_forgets_a_lost_close_and_a_server_without_a_lease() {
        let (mut first, mut second) = (Pair::new(), Pair::new());
        first.edge.close(NAME);
        first.edge.effects.clear();
        assert_eq!(first.second(&[EDGE]), ["gone"]);
        assert_eq!([second.second(&[]), second.second(&[])], [vec![], vec!["gone"]]);
        let later: Vec<_> = (0..5).flat_map(|_| second.second(&[])).collect();
        assert_eq!(later, ["lost"]);
    }
}
