//! The back end that several servers can share. `docs/postgres.md` describes it.

mod address;
mod backup;
mod claims;
mod commit;
mod copy;
mod dialect;
mod error;
mod games;
mod leases;
mod locks;
mod packing;
mod plan;
mod pool;
mod reads;
mod schema;
#[cfg(test)]
#[path = "../../../tests/cluster/services.rs"]
pub mod services;
#[cfg(test)]
mod tests;
mod tls;
mod tournaments;

pub use copy::{CopyError, copy_to_postgres};
pub use error::PostgresError;

use super::{Answer, Backend, GameId, Node, Reader, Swept, Write, Written};
use address::Address;
use futures::FutureExt;
use pool::Pool;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;
use tokio::task::JoinHandle;

const READERS: usize = 6;

/// For a commit or a read, with the wait for a connection.
const TIMEOUT: Duration = Duration::from_secs(4);

/// Shorter than a lease, so that a silent connection is replaced in time to keep it.
const LEASE_TIMEOUT: Duration = Duration::from_millis(1_800);

const RECONNECT_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// No other server may use the database, and nothing has an owner.
    Alone,
    Cluster,
    /// For the operator's commands, beside any servers. It must change no game.
    Visitor,
}

pub struct Postgres {
    writer: Pool,
    /// The packer uses these too.
    readers: Pool,
    /// For claims and releases, which one connection keeps in order.
    claimer: Pool,
    /// Apart, so that a renewal waits for nothing else.
    renewer: Pool,
    reconnector: JoinHandle<()>,
    sharing: Sharing,
    cluster: String,
    /// How the names of this server's connections begin. Its lease shows others its version by it.
    server: String,
    node: Node,
    /// The latest that was taken, or 0.
    lease: Arc<AtomicI64>,
}

impl Postgres {
    /// Connects, and creates or upgrades the store. Only a `Cluster` has use for its leases.
    pub async fn open(url: &str, sharing: Sharing) -> Result<Self, PostgresError> {
        let address = Address::parse(url)?;
        let key: i64 = rand::random();
        let server = format!("ninefold {key:016x} v{}", schema::VERSION);
        let name = format!("{server} writer");
        let setup = locks::writer_setup(&name, key, sharing);
        let writer = Pool::new(&address, &name, 1, TIMEOUT, &setup);
        let name = format!("{server} claims");
        let claimer = Pool::new(&address, &name, 1, TIMEOUT, &locks::succession(&name, !key));
        let mut db = writer.connection().await?;
        let cluster = schema::prepare(&mut db, sharing != Sharing::Visitor).await?;
        let node: i64 = db.query_one("SELECT nextval('nodes')", &[]).await?.get(0);
        Ok(Self {
            reconnector: tokio::spawn(keep_connected(writer.clone())),
            writer,
            claimer,
            readers: Pool::new(&address, &format!("{server} reader"), READERS, TIMEOUT, ""),
            renewer: Pool::new(&address, &format!("{server} lease"), 1, LEASE_TIMEOUT, ""),
            sharing,
            cluster,
            server,
            node: Node(node as u32),
            lease: Arc::default(),
        })
    }

    pub fn is_served(&self) -> Answer<bool> {
        self.readers.ask(async |db| Ok(db.row(locks::SERVERS, &[]).await?.is_some()))
    }

    /// The lease that must own a game or a tournament for this server to change it, if any must.
    fn fence(&self) -> Option<i64> {
        (self.sharing == Sharing::Cluster).then(|| self.lease.load(Ordering::SeqCst))
    }
}

/// The writer's connection holds the lock against other servers, so it must come back even when
/// there is nothing to write. The next commit reports any failure.
async fn keep_connected(writer: Pool) {
    loop {
        tokio::time::sleep(RECONNECT_EVERY).await;
        _ = writer.connection().await;
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.reconnector.abort();
    }
}

impl Backend for Postgres {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        let fence = self.fence();
        self.writer.ask(move |db| commit::commit(db, fence, writes))
    }

    fn pack(&self, after: Option<GameId>) -> Option<Answer<Swept>> {
        let in_cluster = self.sharing != Sharing::Alone;
        Some(self.readers.ask(move |db| packing::pack(db, in_cluster, after)))
    }

    fn reader(&self) -> &dyn Reader {
        self
    }

    /// The lease can still be ended afterwards.
    fn close(&self) -> Answer<()> {
        self.reconnector.abort();
        self.writer.close();
        std::future::ready(Ok(())).boxed()
    }
}
