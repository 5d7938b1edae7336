//! The store, as the server's tasks use it.

use super::Uptime;
use crate::store::{Answer, Backend, Cursor, Packer, Reader, Store, StoreError, Write};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

const READ_WITHIN: Duration = Duration::from_secs(5);

pub struct Storage {
    store: Store,
    packer: Packer,
    uptime: Arc<Uptime>,
}

impl Storage {
    pub fn start(backend: Arc<dyn Backend>, uptime: Arc<Uptime>) -> Self {
        let (told, packer) = (Arc::clone(&uptime), Packer::start(&backend));
        Self { store: Store::start(backend, move |health| told.set_store(health)), packer, uptime }
    }

    /// Does not wait on a hung disk.
    pub async fn read<T>(
        &self,
        query: impl FnOnce(&dyn Reader) -> Answer<T>,
    ) -> Result<T, StoreError> {
        let answer = timeout(READ_WITHIN, query(self.store.read())).await;
        // An outage is logged once, by whoever noticed it.
        answer.unwrap_or(Err(StoreError::Unavailable)).inspect_err(|error| {
            if !self.uptime.is_down() {
                tracing::error!(%error, "cannot read the store");
            }
        })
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
