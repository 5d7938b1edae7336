//! The store, as the server's tasks use it.

use super::Uptime;
use crate::referee::Time;
use crate::store::{Answer, Backend, Cursor, Packer, Reader, Store, StoreError, Write};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

const READ_WITHIN: Duration = Duration::from_secs(5);

const PROBE_AT_MOST_EVERY: Duration = Duration::from_millis(200);

pub struct Storage {
    store: Store,
    packer: Packer,
    uptime: Arc<Uptime>,
    read_failed: Notify,
}

impl Storage {
    pub fn start(backend: Arc<dyn Backend>, uptime: Arc<Uptime>) -> Self {
        let (told, packer) = (Arc::clone(&uptime), Packer::start(&backend));
        Self {
            store: Store::start(backend, move |health| told.set_store(health)),
            packer,
            uptime,
            read_failed: Notify::new(),
        }
    }

    /// Does not wait on a hung disk.
    pub async fn read<T>(
        &self,
        query: impl FnOnce(&dyn Reader) -> Answer<T>,
    ) -> Result<T, StoreError> {
        let reading = self.uptime.wait_for_store(query(self.store.read()));
        let answer = timeout(READ_WITHIN, reading).await;
        // An outage is logged once, by whoever noticed it.
        answer.unwrap_or(Err(StoreError::Unavailable)).inspect_err(|error| {
            if !self.uptime.is_down() {
                if matches!(error, StoreError::Unavailable | StoreError::Backend(_)) {
                    self.read_failed.notify_one();
                }
                tracing::error!(%error, "cannot read the store");
            }
        })
    }

    /// Never returns. Only a write finds an outage, and there is none while nobody can get in.
    pub async fn probe_after_failed_reads(&self) {
        loop {
            self.read_failed.notified().await;
            _ = self.write(Write::Probe).await;
            sleep(PROBE_AT_MOST_EVERY).await;
        }
    }

    /// When the store, or the cluster, last began to work.
    pub fn last_recovery(&self) -> Time {
        self.uptime.last_recovery()
    }

    pub fn write(&self, write: Write) -> impl Future<Output = Result<Option<Cursor>, StoreError>> {
        self.store.write(write)
    }

    /// See [`Backend::scrub`].
    pub async fn scrub(&self) -> Result<bool, StoreError> {
        let scrubbed = self.store.scrub().await;
        scrubbed.inspect_err(|error| tracing::error!(%error, "cannot overwrite what was erased"))
    }

    pub async fn close(&self) -> Result<(), StoreError> {
        self.packer.stop();
        self.store.close().await
    }
}
