//! What carries messages between servers. An implementation must pass `bus_suite`.

use crate::store::Node;
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use tokio_tungstenite::tungstenite::Bytes;

/// Each message, with its sender.
pub type Incoming = BoxStream<'static, (Node, Bytes)>;

pub type BusError = Box<dyn std::error::Error + Send + Sync>;

/// One server's connection. A message arrives at most once, and after those that its sender sent before it.
pub trait Bus: Send + Sync + 'static {
    /// What is sent to `node` from now on. Several clusters may share a bus.
    fn subscribe(&self, cluster: &str, node: Node) -> BoxFuture<'_, Result<Incoming, BusError>>;

    fn publish(&self, cluster: &str, from: Node, to: Node, message: Bytes) -> BoxFuture<'_, ()>;

    /// Waits until what was published has left this process.
    fn flush(&self) -> BoxFuture<'_, ()>;

    fn is_connected(&self) -> bool;
}
