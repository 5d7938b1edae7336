//! For how long each other server has been out of reach. A pure state machine.
//!
//! Servers ping each other all the time. A pong shows that both ways worked at the time of its ping, and
//! that the other server was running and could take moves. Time that no pong vouches for is *lag*, which
//! rooms give back to the players there. So no flag falls between a fault and the end of a lease.

use super::packet::Packet;
use crate::referee::Time;
use crate::store::Node;
use std::collections::BTreeMap;

pub const PING_EVERY_MS: u64 = 50;

/// Time counts as lag once the latest pong's ping is older than this.
const LATE_MS: u64 = 150;

/// After a lost message, pongs vouch for nothing until the digests have had its stream repaired.
const REPAIR_MS: u64 = 2_500;

/// A server that has said nothing for this long may be dead.
const SILENT_MS: u64 = 200;

/// One that has also lost its lease is forgotten after this, by when its players have left it.
const FORGET_MS: u64 = 15_000;

pub struct Links {
    /// Only the servers that have pinged or answered. An older version does neither.
    links: BTreeMap<Node, Link>,
    sent: BTreeMap<Node, u64>,
    /// Behind whenever any link is.
    slowest: Lag,
    members: Vec<Node>,
}

struct Link {
    received: u64,
    heard: Time,
    /// When it was last heard, or had a lease.
    present: Time,
    repaired: Time,
    lag: Lag,
}

struct Lag {
    vouched_to: Time,
    counted_to: Time,
    total_ms: u64,
}

impl Lag {
    fn new(now: Time) -> Self {
        Self { vouched_to: now, counted_to: now, total_ms: 0 }
    }

    fn is_late(&self, now: Time) -> bool {
        now.since(self.vouched_to) > LATE_MS
    }

    fn total_ms(&self, now: Time) -> u64 {
        let uncounted = now.since(self.vouched_to.max(self.counted_to));
        self.total_ms + if self.is_late(now) { uncounted } else { 0 }
    }

    fn vouch(&mut self, to: Time, now: Time) {
        if self.is_late(now) {
            (self.total_ms, self.counted_to) = (self.total_ms(now), now);
        }
        self.vouched_to = self.vouched_to.max(to);
    }
}

impl Links {
    pub fn new(now: Time) -> Self {
        Self {
            links: BTreeMap::new(),
            sent: BTreeMap::new(),
            slowest: Lag::new(now),
            members: Vec::new(),
        }
    }

    /// The sum so far for one server. With `None`, the time for which any was behind. It is unknown
    /// where no ping has been answered.
    pub fn lag_ms(&self, server: Option<Node>, now: Time) -> Option<u64> {
        match server {
            Some(node) => self.links.get(&node).map(|link| link.lag.total_ms(now)),
            None => (!self.links.is_empty()).then(|| self.slowest.total_ms(now)),
        }
    }

    /// Those that have a lease, and may be dead.
    pub fn silent(&self, now: Time) -> Vec<Node> {
        let is_silent =
            |node: &Node| self.links.get(node).is_some_and(|it| now.since(it.heard) > SILENT_MS);
        self.members.iter().copied().filter(is_silent).collect()
    }

    /// Every [`PING_EVERY_MS`], with the other servers that have a lease. Gives whom to ping.
    pub fn tick(&mut self, members: Vec<Node>, now: Time) -> Vec<Node> {
        for node in &members {
            self.links.entry(*node).and_modify(|link| link.present = now);
        }
        self.links.retain(|_, link| now.since(link.present) < FORGET_MS);
        self.sent.retain(|node, _| members.contains(node) || self.links.contains_key(node));
        self.vouch_for_all(now);
        let others = self.links.keys().filter(|node| !members.contains(node));
        let pinged = members.iter().chain(others).copied().collect();
        self.members = members;
        pinged
    }

    /// It must go in the next message to that server, as must a pong.
    pub fn ping(&self, to: Node, at: Time) -> Packet {
        Packet::Ping { at, messages: self.sent_to(to) }
    }

    pub fn pong(&self, to: Node, at: Time, now: Time) -> Option<Packet> {
        let is_whole = self.links.get(&to).is_some_and(|link| now >= link.repaired);
        is_whole.then(|| Packet::Pong { at, messages: self.sent_to(to) })
    }

    pub fn count_sent(&mut self, to: Node) {
        *self.sent.entry(to).or_default() += 1;
    }

    /// After the message's packets.
    pub fn count_received(&mut self, from: Node) {
        self.links.entry(from).and_modify(|link| link.received += 1);
    }

    /// For a ping or a pong. Tells whether a message before it was lost.
    pub fn hear(&mut self, from: Node, messages: u64, pong: Option<Time>, now: Time) -> bool {
        let new = || Link {
            received: messages,
            heard: now,
            present: now,
            repaired: now,
            lag: Lag::new(now),
        };
        let link = self.links.entry(from).or_insert_with(new);
        let has_lost = std::mem::replace(&mut link.received, messages) < messages;
        (link.heard, link.present) = (now, now);
        if has_lost {
            link.repaired = now + REPAIR_MS;
        } else if let Some(at) = pong.filter(|_| now >= link.repaired) {
            link.lag.vouch(at, now);
            self.vouch_for_all(now);
        }
        has_lost
    }

    fn vouch_for_all(&mut self, now: Time) {
        let oldest = self.links.values().map(|link| link.lag.vouched_to).min();
        self.slowest.vouch(oldest.unwrap_or(now), now);
    }

    fn sent_to(&self, node: Node) -> u64 {
        self.sent.get(&node).copied().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEAR: Node = Node(1);
    const FAR: Node = Node(2);

    /// Each of `answering` answers every ping at once. Gives the lag of both, and of any.
    fn pass(links: &mut Links, times: std::ops::Range<u64>, answering: &[Node]) -> [u64; 3] {
        for now in times.clone().step_by(50).map(Time) {
            links.tick(vec![NEAR, FAR], now);
            answering.iter().for_each(|&node| assert!(!links.hear(node, 0, Some(now), now)));
        }
        [Some(NEAR), Some(FAR), None]
            .map(|server| links.lag_ms(server, Time(times.end)).unwrap_or(0))
    }

    #[test]
    fn only_a_silent_server_lags_and_its_silence_counts_once() {
        let mut links = Links::new(Time(0));
        assert_eq!(pass(&mut links, 0..1_000, &[NEAR, FAR]), [0, 0, 0]);
        assert_eq!(pass(&mut links, 1_000..2_000, &[NEAR]), [0, 1_050, 1_050]);
        assert_eq!(links.silent(Time(2_000)), [FAR]);
        assert_eq!(pass(&mut links, 2_000..9_000, &[NEAR, FAR]), [0, 1_050, 1_050]);
    }

    #[test]
    fn a_lost_message_is_lag_until_it_can_have_been_repaired() {
        let mut links = Links::new(Time(0));
        pass(&mut links, 0..1_000, &[NEAR, FAR]);
        assert!(links.hear(FAR, 1, None, Time(1_000)));
        assert!(links.pong(FAR, Time(7), Time(1_000)).is_none());
        assert_eq!(pass(&mut links, 1_000..9_000, &[NEAR, FAR]), [0, 2_550, 2_550]);
    }

    #[test]
    fn a_server_that_has_long_been_silent_still_lags_for_a_while_after_its_lease() {
        let mut links = Links::new(Time(0));
        pass(&mut links, 0..1_000, &[NEAR, FAR]);
        pass(&mut links, 1_000..30_000, &[NEAR]);
        for (now, lag_ms) in [(40_000, Some(39_050)), (50_000, None)] {
            links.tick(vec![NEAR], Time(now));
            assert_eq!(links.lag_ms(Some(FAR), Time(now)), lag_ms);
        }
    }

    #[test]
    fn a_server_that_never_answers_is_an_older_one_and_stops_no_clock() {
        assert_eq!(pass(&mut Links::new(Time(0)), 0..5_000, &[NEAR]), [0, 0, 0]);
    }
}
