//! The one task that reads and writes the bus.

use super::bus::Incoming;
use super::handle::Cluster;
use super::links::PING_EVERY_MS;
use super::packet::{Packet, StreamEvent, VERSION};
use super::post::{self, Post};
use super::streams::Effect;
use crate::referee::Time;
use crate::server::common::{Metrics, Uptime, clock};
use crate::server::transport::message::Name;
use crate::server::transport::sockets::Sockets;
use crate::store::Node;
use futures::{FutureExt, StreamExt};
use std::collections::BTreeMap;
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::time::{MissedTickBehavior, interval};

const ECHO_EVERY_MS: u64 = 250;
const DIGEST_EVERY_MS: u64 = 1_000;

/// A message is sent once it is this long. NATS takes 1 MiB, and no packet comes near the rest.
const MESSAGE_BYTES: usize = 256 << 10;

const BATCH: usize = 512;

pub struct Bridge<'a> {
    cluster: &'a Cluster,
    post: &'a Post,
    sockets: &'a Sockets,
    uptime: &'a Uptime,
    metrics: &'a Metrics,
    /// The next message to each server.
    outgoing: BTreeMap<Node, Vec<u8>>,
    stranger: Once,
}

impl<'a> Bridge<'a> {
    pub fn new(
        cluster: &'a Cluster,
        post: &'a Post,
        sockets: &'a Sockets,
        uptime: &'a Uptime,
        metrics: &'a Metrics,
    ) -> Self {
        Self {
            cluster,
            post,
            sockets,
            uptime,
            metrics,
            outgoing: BTreeMap::new(),
            stranger: Once::new(),
        }
    }

    /// Never returns. `deliver` hands an event to its actor's task.
    pub async fn run(mut self, mut incoming: Incoming, deliver: impl Fn(Name, StreamEvent)) {
        let cluster = self.cluster;
        let [mut pings, mut echoes, mut digests] = [PING_EVERY_MS, ECHO_EVERY_MS, DIGEST_EVERY_MS]
            .map(|ms| {
                let mut ticks = interval(Duration::from_millis(ms));
                ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
                ticks
            });
        loop {
            tokio::select! {
                biased;
                _ = pings.tick() => self.ping(),
                _ = echoes.tick() => post::write(self.outgoing.entry(cluster.node).or_default(), &Packet::Echo),
                _ = digests.tick() => cluster.streams.lock().tick(&cluster.others()),
                Some(message) = incoming.next() => {
                    let waiting = std::iter::from_fn(|| incoming.next().now_or_never().flatten());
                    for (from, message) in [message].into_iter().chain(waiting.take(BATCH)) {
                        self.receive(from, &message);
                    }
                }
                () = cluster.has_mail.notified() => {}
            }
            let effects = cluster.streams.lock().take_effects();
            for effect in effects {
                match effect {
                    Effect::Deliver(name, event) => deliver(name, event),
                    Effect::Send(node, packet) => self.send(node, &packet).await,
                }
            }
            while let Some((node, message)) = self.outgoing.pop_first() {
                self.publish(node, message).await;
            }
        }
    }

    fn ping(&mut self) {
        let (now, members) = (clock::now(), self.cluster.others());
        let mut links = self.cluster.links.lock();
        // A server that cannot take moves is silent, so that the others stop its players' clocks.
        for node in links.tick(members, now).into_iter().filter(|_| self.uptime.can_answer()) {
            post::write(self.outgoing.entry(node).or_default(), &links.ping(node, now));
        }
        let counted = &self.metrics.peer_lag_milliseconds;
        counted.inc_by(links.lag_ms(None, now).unwrap_or(0).saturating_sub(counted.get()));
        if !links.silent(now).is_empty() {
            self.post.nudged.notify_one();
        }
    }

    fn receive(&mut self, from: Node, message: &[u8]) {
        let (version, packets) = post::read(message);
        if version != VERSION {
            self.stranger.call_once(|| tracing::warn!(version, "a server speaks another version"));
        }
        for packet in packets.filter(|it| version == VERSION || matches!(it, Packet::Digest(_))) {
            match packet {
                Packet::Missed(guess, address) => self.cluster.count_miss(guess, address),
                Packet::Echo => self.post.last_echo.store(clock::now().0, Relaxed),
                Packet::Nudge => self.post.nudged.notify_one(),
                Packet::Notice(player, notice) => self.sockets.notify(player, &notice),
                Packet::Pong { at, messages } => self.hear(from, messages, Some(at)),
                Packet::Ping { at, messages } => {
                    self.hear(from, messages, None);
                    let pong = self.cluster.links.lock().pong(from, at, clock::now());
                    if let Some(pong) = pong.filter(|_| self.uptime.can_answer()) {
                        post::write(self.outgoing.entry(from).or_default(), &pong);
                    }
                }
                packet => self.cluster.streams.lock().receive(from, packet),
            }
        }
        self.cluster.links.lock().count_received(from);
    }

    fn hear(&self, from: Node, messages: u64, pong: Option<Time>) {
        if self.cluster.links.lock().hear(from, messages, pong, clock::now()) {
            self.cluster.missed_notices.notify_one();
        }
    }

    async fn send(&mut self, node: Node, packet: &Packet) {
        let message = self.outgoing.entry(node).or_default();
        post::write(message, packet);
        if message.len() >= MESSAGE_BYTES
            && let Some(message) = self.outgoing.remove(&node)
        {
            self.publish(node, message).await;
        }
    }

    async fn publish(&self, node: Node, message: Vec<u8>) {
        self.cluster.links.lock().count_sent(node);
        self.post.publish(node, message).await;
    }
}
