//! The back end that several servers can share. `docs/postgres.md` describes it.

mod address;
mod commit;
mod copy;
mod error;
mod games;
mod leases;
mod link;
mod locks;
mod plan;
mod players;
mod reads;
mod results;
mod schema;
#[cfg(test)]
#[path = "../../../tests/cluster/services.rs"]
pub(super) mod services;
#[cfg(test)]
mod tests;
mod tls;
mod values;

pub use copy::{CopyError, copy_to_postgres};
pub use error::PostgresError;

use super::{
    Answer, Backend, Node, Page, Place, Ranked, Reader, Step, StoredGame, StoredPlayer, Write,
    Written,
};
use crate::engine::Variant;
use crate::protocol::RoomCode;
use crate::referee::{PlayerId, Time};
use address::Address;
use futures::FutureExt;
use link::Link;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;
use tokio::task::JoinHandle;

const READERS: usize = 6;

/// For a commit or a read, with the wait for a connection.
const PATIENCE: Duration = Duration::from_secs(4);

/// Shorter than a lease, so that a silent connection is replaced in time to keep it.
const LEASE_PATIENCE: Duration = Duration::from_millis(1_800);

const RECONNECT_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// No other server may use the database, and games have no owners.
    Alone,
    Cluster,
}

pub struct Postgres {
    writer: Link,
    /// Claims and releases use these too.
    readers: Link,
    /// Apart, so that a renewal waits for nothing else.
    renewer: Link,
    keeper: JoinHandle<()>,
    sharing: Sharing,
    cluster: String,
    /// How the names of this server's connections begin.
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
        let server = format!("ninefold {key:016x}");
        let name = format!("{server} writer");
        let greeting = locks::writers_greeting(&name, key, sharing);
        let writer = Link::new(&address, &name, 1, PATIENCE, &greeting);
        let mut db = writer.connection().await?;
        let cluster = schema::prepare(&mut db).await?;
        let node: i64 = db.query_one("SELECT nextval('nodes')", &[]).await?.get(0);
        Ok(Self {
            keeper: tokio::spawn(keep_connected(writer.clone())),
            writer,
            readers: Link::new(&address, &format!("{server} reader"), READERS, PATIENCE, ""),
            renewer: Link::new(&address, &format!("{server} lease"), 1, LEASE_PATIENCE, ""),
            sharing,
            cluster,
            server,
            node: Node(node as u32),
            lease: Arc::default(),
        })
    }

    /// The lease that must own a game for this server to change it, if any must.
    fn fence(&self) -> Option<i64> {
        (self.sharing == Sharing::Cluster).then(|| self.lease.load(Ordering::SeqCst))
    }
}

/// The writer's connection holds the lock against other servers, so it must come back even when
/// there is nothing to write. The next commit reports any failure.
async fn keep_connected(writer: Link) {
    loop {
        tokio::time::sleep(RECONNECT_EVERY).await;
        _ = writer.connection().await;
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.keeper.abort();
    }
}

impl Backend for Postgres {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        let fence = self.fence();
        self.writer.ask(move |db| commit::commit(db, fence, writes))
    }

    fn reader(&self) -> &dyn Reader {
        self
    }

    /// The lease can still be ended afterwards.
    fn close(&self) -> Answer<()> {
        self.keeper.abort();
        self.writer.close();
        std::future::ready(Ok(())).boxed()
    }
}

impl Reader for Postgres {
    fn game(&self, code: RoomCode) -> Answer<Option<StoredGame>> {
        self.readers.ask(move |db| reads::game(db, code))
    }

    fn player(&self, id: PlayerId) -> Answer<Option<StoredPlayer>> {
        self.readers.ask(move |db| reads::player(db, id))
    }

    fn due(&self, by: Time) -> Answer<Vec<RoomCode>> {
        let fence = self.fence();
        self.readers.ask(move |db| reads::due(db, fence, by))
    }

    fn history(&self, page: Page) -> Answer<Vec<(Place, RoomCode)>> {
        self.readers.ask(move |db| reads::history(db, page))
    }

    fn steps(&self, player: PlayerId, variant: Variant, limit: u32) -> Answer<Vec<Step>> {
        self.readers.ask(move |db| reads::steps(db, player, variant, limit))
    }

    fn leaders(&self, variant: Variant, bots: bool, limit: u32) -> Answer<Vec<Ranked>> {
        self.readers.ask(move |db| reads::leaders(db, variant, bots, limit))
    }

    fn review(&self, code: RoomCode) -> Answer<Option<String>> {
        self.readers.ask(move |db| reads::review(db, code))
    }
}
