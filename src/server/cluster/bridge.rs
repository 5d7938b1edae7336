//! The one task that speaks to NATS. It never waits long for the bus, since losses are repaired.

use super::ledger::{Effect, Item, Ledger};
use super::{Cluster, Errand, News, Topic, Up, agent, host};
use crate::referee::Time;
use crate::server::hub::Hub;
use crate::server::room::Message;
use crate::server::time;
use crate::store::Node;
use async_nats::connection::State;
use async_nats::{Client, Subscriber};
use futures::{FutureExt, StreamExt};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::{MissedTickBehavior, interval, timeout};

const ECHO_EVERY: Duration = Duration::from_millis(250);
const ECHO_WITHIN_MS: u64 = 2_000;
const DIGEST_EVERY: Duration = Duration::from_secs(1);
const PUBLISH_WITHIN: Duration = Duration::from_millis(200);

/// A message is sent once it is this long. NATS takes 1 MiB, and no item comes near the rest.
const MESSAGE_BYTES: usize = 256 << 10;

const BATCH: usize = 512;

/// The connection, and what others need to know of it.
pub struct Bus {
    pub client: Client,
    /// Messages go to `{prefix}.{to}.{from}`, and hold a line for each item.
    pub prefix: String,
    pub last_echo: AtomicU64,
    pub nudged: Notify,
}

pub struct Bridge {
    pub hub: Arc<Hub>,
    pub cluster: Arc<Cluster>,
    pub bus: Arc<Bus>,
    pub agent: UnboundedSender<agent::Input>,
    pub host: UnboundedSender<host::Input>,
    pub ledger: Ledger,
    pub outgoing: HashMap<Node, Vec<u8>>,
}

impl Bus {
    /// Only a message that comes back proves that the server has our subscription.
    pub fn works(&self, now: Time) -> bool {
        self.client.connection_state() == State::Connected
            && now.since(Time(self.last_echo.load(Relaxed))) < ECHO_WITHIN_MS
    }
}

impl Bridge {
    pub async fn run(mut self, mut errands: UnboundedReceiver<Errand>, mut incoming: Subscriber) {
        let (mut echoes, mut digests) = (interval(ECHO_EVERY), interval(DIGEST_EVERY));
        echoes.set_missed_tick_behavior(MissedTickBehavior::Delay);
        digests.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut batch = Vec::new();
        loop {
            tokio::select! {
                _ = errands.recv_many(&mut batch, BATCH) => {}
                Some(message) = incoming.next() => {
                    let waiting = std::iter::from_fn(|| incoming.next().now_or_never().flatten());
                    [message].into_iter().chain(waiting.take(BATCH)).for_each(|m| self.receive(&m));
                }
                _ = echoes.tick() => self.pack(self.cluster.node, &Item::Echo).await,
                _ = digests.tick() => self.ledger.tick(&self.members()),
            }
            let mut nudged = None;
            for errand in batch.drain(..) {
                match errand {
                    Errand::Open(topic, owner, stream) => self.ledger.open(topic, owner, stream),
                    Errand::Up(topic, letter) => self.ledger.send_up(topic, letter),
                    Errand::Close(topic) => self.ledger.close(topic),
                    Errand::Down(topic, node, letter) => self.ledger.send_down(topic, node, letter),
                    Errand::Disown(topic, node) => self.ledger.disown(topic, node),
                    Errand::Nudge(done) => nudged = Some(done),
                }
            }
            for effect in self.ledger.take_effects().collect::<Vec<_>>() {
                self.carry_out(effect).await;
            }
            for node in nudged.iter().flat_map(|_| self.members()).collect::<Vec<_>>() {
                self.pack(node, &Item::Nudge).await;
            }
            for (node, lines) in std::mem::take(&mut self.outgoing) {
                self.publish(node, lines).await;
            }
            if let Some(done) = nudged {
                _ = timeout(PUBLISH_WITHIN, self.bus.client.flush()).await;
                _ = done.send(());
            }
        }
    }

    fn receive(&mut self, message: &async_nats::Message) {
        let from = message.subject.rsplit_once('.').and_then(|(_, from)| from.parse().ok());
        let Some(from) = from.map(Node) else { return };
        for line in message.payload.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
            match serde_json::from_slice(line) {
                Ok(Item::Echo) => self.bus.last_echo.store(time::now().0, Relaxed),
                Ok(Item::Nudge) => self.bus.nudged.notify_one(),
                Ok(item) => self.ledger.receive(from, item),
                Err(error) => {
                    tracing::debug!(%error, "a message from another server makes no sense")
                }
            }
        }
    }

    async fn carry_out(&mut self, effect: Effect) {
        let rooms = &self.hub.rooms;
        if let Effect::Lost(..) = effect {
            self.hub.metrics.streams_lost.inc();
        }
        match effect {
            Effect::Send(node, item) => self.pack(node, &item).await,
            Effect::Up(node, Topic::Lobby, letter) => {
                _ = self.host.send(host::Input::Up(node, letter))
            }
            Effect::Gone(node, Topic::Lobby) => _ = self.host.send(host::Input::Gone(node)),
            Effect::Down(Topic::Lobby, letter) => _ = self.agent.send(agent::Input::Down(letter)),
            Effect::Lost(Topic::Lobby, stream) => _ = self.agent.send(agent::Input::Lost(stream)),
            Effect::Up(node, Topic::Room(room), letter) => {
                let attend =
                    |greeting, attendees| News::Attend { node, greeting, attendees }.into();
                let message = match letter {
                    Up::Greeting(stream, attendees) => attend(Some(stream), attendees),
                    Up::More(attendees) => attend(None, attendees),
                    // The two servers' clocks may differ, so the owner's alone counts.
                    Up::Request { ask, action } => Message::request(ask, time::now(), action),
                    Up::Evict(conn) => Message::Evict(conn),
                    Up::Renamed(person) => {
                        return rooms.send_if_running(room, Message::Renamed(person));
                    }
                    Up::Lobby(_) => return,
                };
                rooms.send(room, message);
            }
            Effect::Gone(node, Topic::Room(room)) => {
                rooms.send_if_running(room, News::Gone(node).into())
            }
            Effect::Down(Topic::Room(room), letter) => {
                rooms.send_if_running(room, News::Down(letter).into())
            }
            Effect::Lost(Topic::Room(room), stream) => {
                rooms.send_if_running(room, News::Lost(stream).into())
            }
        }
    }

    async fn pack(&mut self, node: Node, item: &Item) {
        let lines = self.outgoing.entry(node).or_default();
        serde_json::to_writer(&mut *lines, item).expect("items are plain data");
        lines.push(b'\n');
        if lines.len() >= MESSAGE_BYTES
            && let Some(lines) = self.outgoing.remove(&node)
        {
            self.publish(node, lines).await;
        }
    }

    async fn publish(&self, node: Node, lines: Vec<u8>) {
        if self.bus.client.connection_state() == State::Connected {
            let subject = format!("{}.{}.{}", self.bus.prefix, node.0, self.cluster.node.0);
            _ = timeout(PUBLISH_WITHIN, self.bus.client.publish(subject, lines.into())).await;
        }
    }

    fn members(&self) -> Vec<Node> {
        self.cluster.standing().roster.leases.iter().map(|lease| lease.node).collect()
    }
}
