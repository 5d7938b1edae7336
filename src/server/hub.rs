//! What all tasks share.

use super::cluster::Cluster;
use super::gate::Gate;
use super::limits::Limits;
use super::metrics::Metrics;
use super::options::Options;
use super::switchboard::Switchboard;
use super::uptime::Uptime;
use super::{lobby, pool, room, time};
use crate::protocol::{ErrorCode, Refusal};
use crate::store::{Answer, Backend, Node, Reader, Store, StoreError};
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

const READ_WITHIN: Duration = Duration::from_secs(5);

pub struct Hub {
    pub options: Options,
    pub store: Store,
    pub uptime: Arc<Uptime>,
    pub rooms: room::Directory,
    pub lobby: lobby::Handle,
    pub pool: pool::Handle,
    pub switchboard: Switchboard,
    pub gate: Arc<Gate>,
    pub metrics: Metrics,
    pub cluster: Option<Arc<Cluster>>,
}

impl Hub {
    /// Starts every task that is not a room's or a socket's.
    pub fn start(
        options: Options,
        backend: Arc<dyn Backend>,
        descriptors: u64,
    ) -> io::Result<Arc<Self>> {
        let (hub, lobby_inbox) = Self::without_lobby(options, backend, descriptors, None)?;
        tokio::spawn(Arc::clone(&hub).recover_and_pair(lobby_inbox));
        Ok(hub)
    }

    /// Leaves the lobby's messages, and the loading of due games, to the caller.
    pub fn without_lobby(
        options: Options,
        backend: Arc<dyn Backend>,
        descriptors: u64,
        cluster: Option<Arc<Cluster>>,
    ) -> io::Result<(Arc<Self>, lobby::Inbox)> {
        let uptime = Arc::new(Uptime::new(time::now()));
        let (lobby, lobby_inbox) = lobby::channel();
        let (pool, searches) = pool::start(options.computer_threads)?;
        let told = Arc::clone(&uptime);
        let hub = Arc::new_cyclic(|hub| Self {
            store: Store::start(backend, move |health| told.set_store(health)),
            uptime,
            rooms: room::Directory::new(hub.clone()),
            lobby,
            pool,
            switchboard: Switchboard::new(cluster.as_ref().map_or(Node(0), |cluster| cluster.node)),
            gate: Arc::new(Gate::new(&options, descriptors)),
            metrics: Metrics::new(),
            cluster,
            options,
        });
        tokio::spawn(Arc::clone(&hub).announce_downtime());
        tokio::spawn(searches.run(Arc::clone(&hub)));
        Ok((hub, lobby_inbox))
    }

    pub fn limits(&self) -> &Limits {
        &self.options.limits
    }

    /// Reads from the store, but does not wait on a hung disk.
    pub async fn read<T>(
        &self,
        query: impl FnOnce(&dyn Reader) -> Answer<T>,
    ) -> Result<T, StoreError> {
        let answer = timeout(READ_WITHIN, query(self.store.read())).await;
        let answer = answer.unwrap_or(Err(StoreError::Unavailable));
        // An outage is logged once, by whoever noticed it.
        answer.inspect_err(|error| {
            if !self.uptime.is_down() {
                tracing::error!(%error, "cannot read the store");
            }
        })
    }

    async fn announce_downtime(self: Arc<Self>) {
        loop {
            self.uptime.change().await;
            self.rooms.wake_all();
        }
    }

    /// The lobby must know who owes a first move before it takes a seek.
    async fn recover_and_pair(self: Arc<Self>, inbox: lobby::Inbox) {
        room::load_due(&self).await;
        tokio::join!(lobby::run(&self, inbox), room::sweep(&self));
    }
}

pub fn unavailable() -> Refusal {
    let message = "The server cannot reach its storage or the game just now. No clock runs; try again shortly.";
    Refusal::new(ErrorCode::Unavailable, message)
}

impl From<StoreError> for Refusal {
    fn from(_: StoreError) -> Self {
        unavailable()
    }
}
