//! The default back end: one SQLite file in WAL mode, synced on every commit.

#[cfg(feature = "cluster")]
mod export;
mod journal;
#[cfg(test)]
mod journal_tests;
mod open;
mod reads;
#[cfg(test)]
mod tests;
mod upgrade;
mod writes;

#[cfg(feature = "cluster")]
pub use export::Export;
pub use open::OpenError;

use super::{
    Answer, Backend, Page, Place, Ranked, Reader, Step, StoreError, StoredGame, StoredPlayer,
    Write, Written,
};
use crate::engine::Variant;
use crate::protocol::RoomCode;
use crate::referee::{PlayerId, Time};
use futures::FutureExt;
use journal::{Journal, Tails};
use rusqlite::Connection;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use tokio::sync::Mutex;

/// All are opened at the start, so that running out of descriptors cannot stop a read.
const READERS: usize = 2;

/// Empty once closed.
type Shared<T> = Arc<Mutex<Option<T>>>;

pub struct Sqlite {
    readers: Vec<Shared<Connection>>,
    next_reader: AtomicUsize,
    writer: Shared<(Connection, Journal)>,
    tails: Tails,
    _lock: File,
}

impl Sqlite {
    /// Opens, creates or upgrades the store at `path`. A refused file is left untouched.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let lock = open::lock(path)?;
        let (db, mut journal) = (open::writer(path)?, Journal::default());
        journal.recover(&db)?;
        let readers = (0..READERS).map(|_| open::reader(path).map(share));
        Ok(Self {
            readers: readers.collect::<Result<_, _>>()?,
            next_reader: AtomicUsize::new(0),
            tails: journal.tails(),
            writer: share((db, journal)),
            _lock: lock,
        })
    }

    fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Connection) -> Result<T, StoreError> + Send + 'static,
    ) -> Answer<T> {
        let reader = &self.readers[self.next_reader.fetch_add(1, Ordering::Relaxed) % READERS];
        off_thread(reader, |slot| query(slot.as_mut().ok_or(StoreError::Unavailable)?))
    }
}

impl Backend for Sqlite {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        off_thread(&self.writer, move |slot| {
            let (db, journal) = slot.as_mut().ok_or(StoreError::Unavailable)?;
            writes::commit(db, journal, &writes)
        })
    }

    fn reader(&self) -> &dyn Reader {
        self
    }

    /// The writer closes last, and so folds the log back into the one file.
    fn close(&self) -> Answer<()> {
        let close = |db: Option<Connection>| {
            db.map_or(Ok(()), |db| db.close().map_err(|(_, error)| error.into()))
        };
        let readers = self.readers.iter().map(|db| off_thread(db, move |slot| close(slot.take())));
        let writer = off_thread(&self.writer, move |slot| close(slot.take().map(|(db, _)| db)));
        let steps: Vec<_> = readers.chain([writer]).collect();
        async move {
            for step in steps {
                step.await?;
            }
            Ok(())
        }
        .boxed()
    }
}

impl Reader for Sqlite {
    fn game(&self, code: RoomCode) -> Answer<Option<StoredGame>> {
        let tails = self.tails.clone();
        self.read(move |db| reads::game(db, &tails, code))
    }

    fn player(&self, id: PlayerId) -> Answer<Option<StoredPlayer>> {
        self.read(move |db| reads::player(db, id))
    }

    fn due(&self, by: Time) -> Answer<Vec<RoomCode>> {
        self.read(move |db| reads::due(db, by))
    }

    fn history(&self, page: Page) -> Answer<Vec<(Place, RoomCode)>> {
        self.read(move |db| reads::history(db, page))
    }

    fn steps(&self, player: PlayerId, variant: Variant, limit: u32) -> Answer<Vec<Step>> {
        self.read(move |db| reads::steps(db, player, variant, limit))
    }

    fn leaders(&self, variant: Variant, bots: bool, limit: u32) -> Answer<Vec<Ranked>> {
        self.read(move |db| reads::leaders(db, variant, bots, limit))
    }

    fn review(&self, code: RoomCode) -> Answer<Option<String>> {
        self.read(move |db| reads::review(db, code))
    }
}

fn share<T>(value: T) -> Shared<T> {
    Arc::new(Mutex::new(Some(value)))
}

/// Waits for the connection before it takes a thread, so a crowd of callers needs no crowd of them.
fn off_thread<S: Send + 'static, T: Send + 'static>(
    shared: &Shared<S>,
    work: impl FnOnce(&mut Option<S>) -> Result<T, StoreError> + Send + 'static,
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
