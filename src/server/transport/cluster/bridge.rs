//! The one task that reads and writes the bus.

use super::bus::Incoming;
use super::handle::Cluster;
use super::packet::{Packet, StreamEvent, VERSION};
use super::post::{self, Post};
use super::streams::Effect;
use crate::server::common::clock;
use crate::server::transport::message::Name;
use crate::server::transport::sockets::Sockets;
use futures::{FutureExt, StreamExt};
use std::collections::BTreeMap;
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::time::{MissedTickBehavior, interval};
use tokio_tungstenite::tungstenite::Bytes;

const ECHO_EVERY: Duration = Duration::from_millis(250);
const DIGEST_EVERY: Duration = Duration::from_secs(1);

/// A message is sent once it is this long. NATS takes 1 MiB, and no packet comes near the rest.
const MESSAGE_BYTES: usize = 256 << 10;

const BATCH: usize = 512;

/// Never returns. `deliver` hands an event to its actor's task.
pub async fn run(
    cluster: &Cluster,
    post: &Post,
    mut incoming: Incoming,
    sockets: &Sockets,
    deliver: impl Fn(Name, StreamEvent),
) {
    let (mut echoes, mut digests) = (interval(ECHO_EVERY), interval(DIGEST_EVERY));
    echoes.set_missed_tick_behavior(MissedTickBehavior::Delay);
    digests.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let stranger = Once::new();
    let receive = |(from, message): (_, Bytes)| {
        let (version, packets) = post::read(&message);
        if version != VERSION {
            stranger.call_once(|| tracing::warn!(version, "a server speaks another version"));
        }
        for packet in packets.filter(|it| version == VERSION || matches!(it, Packet::Digest(_))) {
            match packet {
                Packet::Echo => post.last_echo.store(clock::now().0, Relaxed),
                Packet::Nudge => post.nudged.notify_one(),
                Packet::Notice(player, notice) => sockets.notify(player, &notice),
                Packet::Missed(guess, address) => cluster.count_miss(guess, address),
                packet => cluster.streams.lock().receive(from, packet),
            }
        }
    };
    loop {
        tokio::select! {
            biased;
            _ = echoes.tick() => cluster.streams.lock().send(post.node, Packet::Echo),
            _ = digests.tick() => cluster.streams.lock().tick(&cluster.others()),
            Some(message) = incoming.next() => {
                let waiting = std::iter::from_fn(|| incoming.next().now_or_never().flatten());
                [message].into_iter().chain(waiting.take(BATCH)).for_each(receive);
            }
            () = cluster.has_mail.notified() => {}
        }
        let (effects, mut outgoing) = (cluster.streams.lock().take_effects(), BTreeMap::new());
        for effect in effects {
            match effect {
                Effect::Deliver(name, event) => deliver(name, event),
                Effect::Send(node, packet) => {
                    let message = outgoing.entry(node).or_default();
                    post::write(message, &packet);
                    if message.len() >= MESSAGE_BYTES {
                        post.publish(node, std::mem::take(message)).await;
                    }
                }
            }
        }
        for (node, message) in outgoing.into_iter().filter(|(_, message)| !message.is_empty()) {
            post.publish(node, message).await;
        }
    }
}
