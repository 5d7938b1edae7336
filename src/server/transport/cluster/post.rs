//! Packets as messages on the bus. Nothing here waits long for it, since losses are repaired.

use super::bus::Bus;
use super::packet::{Packet, VERSION};
use crate::referee::Time;
use crate::store::Node;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::timeout;

const ECHO_WITHIN_MS: u64 = 2_000;
const PUBLISH_WITHIN: Duration = Duration::from_millis(200);

/// This server's place on the bus.
pub struct Post {
    pub bus: Arc<dyn Bus>,
    pub cluster_name: String,
    pub node: Node,
    pub last_echo: AtomicU64,
    pub nudged: Notify,
}

impl Post {
    /// Only a message that comes back proves that the bus has our subscription.
    pub fn works(&self, now: Time) -> bool {
        self.bus.is_connected() && now.since(Time(self.last_echo.load(Relaxed))) < ECHO_WITHIN_MS
    }

    pub async fn send(&self, to: impl IntoIterator<Item = Node>, packet: &Packet) {
        let mut message = Vec::new();
        write(&mut message, packet);
        for node in to {
            self.publish(node, message.clone()).await;
        }
        _ = timeout(PUBLISH_WITHIN, self.bus.flush()).await;
    }

    pub async fn publish(&self, to: Node, message: Vec<u8>) {
        if self.bus.is_connected() {
            let published = self.bus.publish(&self.cluster_name, self.node, to, message.into());
            _ = timeout(PUBLISH_WITHIN, published).await;
        }
    }
}

pub fn write(message: &mut Vec<u8>, packet: &Packet) {
    let version = message.is_empty().then_some(&Packet::Version(VERSION));
    for packet in version.into_iter().chain([packet]) {
        serde_json::to_writer(&mut *message, packet).expect("packets are plain data");
        message.push(b'\n');
    }
}

/// The sender's version, and the packets that this version can read.
pub fn read(message: &[u8]) -> (u32, impl Iterator<Item = Packet>) {
    let lines = message.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    let mut packets = lines.filter_map(|line| serde_json::from_slice(line).ok()).peekable();
    let version = if let Some(&Packet::Version(version)) = packets.peek() { version } else { 1 };
    (version, packets)
}
