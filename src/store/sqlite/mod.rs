//! The default back end: one SQLite file in WAL mode, synced on every commit.

mod open;
mod queries;
#[cfg(test)]
mod tests;

pub use open::OpenError;

use super::{Answer, Backend, StoreError, StoredGame, StoredPlayer, Write, Written};
use crate::protocol::RoomCode;
use crate::referee::{PlayerId, Time};
use futures::FutureExt;
use rusqlite::Connection;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use tokio::sync::Mutex;

/// All are opened at the start, so that running out of descriptors cannot stop a read.
const READERS: usize = 2;

/// Empty once closed.
type Shared = Arc<Mutex<Option<Connection>>>;

pub struct Sqlite {
    readers: Vec<Shared>,
    next_reader: AtomicUsize,
    writer: Shared,
    _lock: File,
}

impl Sqlite {
    /// Opens, creates or upgrades the store at `path`. A refused file is left untouched.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let lock = open::lock(path)?;
        let share = |connection| Arc::new(Mutex::new(Some(connection)));
        let writer = share(open::writer(path)?);
        let readers = (0..READERS).map(|_| open::reader(path).map(share));
        let readers = readers.collect::<Result<_, _>>()?;
        Ok(Self { readers, next_reader: AtomicUsize::new(0), writer, _lock: lock })
    }

    fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T, StoreError> + Send + 'static,
    ) -> Answer<T> {
        let reader = &self.readers[self.next_reader.fetch_add(1, Ordering::Relaxed) % READERS];
        off_thread(reader, |slot| {
            // A transaction, so that a game's row and its events come from one moment.
            let transaction = slot.as_mut().ok_or(StoreError::Unavailable)?.transaction()?;
            query(&transaction)
        })
    }
}

impl Backend for Sqlite {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        off_thread(&self.writer, move |slot| {
            queries::commit(slot.as_mut().ok_or(StoreError::Unavailable)?, &writes)
        })
    }

    fn game(&self, code: RoomCode) -> Answer<Option<StoredGame>> {
        self.read(move |db| queries::game(db, code))
    }

    fn player(&self, id: PlayerId) -> Answer<Option<StoredPlayer>> {
        self.read(move |db| queries::player(db, id))
    }

    fn due(&self, by: Time) -> Answer<Vec<RoomCode>> {
        self.read(move |db| queries::due(db, by))
    }

    /// The writer closes last, and so folds the log back into the one file.
    fn close(&self) -> Answer<()> {
        let close = |shared| {
            off_thread(shared, |slot| {
                slot.take().map_or(Ok(()), |db| db.close().map_err(|(_, error)| error.into()))
            })
        };
        let steps: Vec<_> = self.readers.iter().chain([&self.writer]).map(close).collect();
        async move {
            for step in steps {
                step.await?;
            }
            Ok(())
        }
        .boxed()
    }
}

/// Waits for the connection before it takes a thread, so a crowd of callers needs no crowd of them.
fn off_thread<T: Send + 'static>(
    shared: &Shared,
    work: impl FnOnce(&mut Option<Connection>) -> Result<T, StoreError> + Send + 'static,
) -> Answer<T> {
    let shared = Arc::clone(shared);
    async move {
        let mut slot = shared.lock_owned().await;
        let done = tokio::task::spawn_blocking(move || work(&mut slot)).await;
        done.map_err(|panic| StoreError::Backend(panic.into()))?
    }
    .boxed()
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        StoreError::Backend(error.into())
    }
}
