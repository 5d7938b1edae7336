//! The default back end: one SQLite file in WAL mode, synced on every commit.

mod backup;
#[cfg(test)]
mod backup_tests;
mod dialect;
#[cfg(feature = "cluster")]
mod export;
mod games;
mod journal;
#[cfg(test)]
mod journal_tests;
mod open;
mod packing;
#[cfg(test)]
mod packing_tests;
mod reads;
mod scrub;
#[cfg(test)]
mod tests;
mod upgrade;

pub use backup::{BackupError, back_up, restore};
pub use open::OpenError;
#[cfg(feature = "cluster")]
pub use {backup::Draft, export::Export};

use super::sql::reads::Database;
use super::sql::{Row, Values, values};
use super::{
    Answer, Backend, GameId, Page, Past, Reader, StoreError, StoredGame, Swept, Write, Written,
};
use crate::protocol::RoomCode;
use futures::FutureExt;
use journal::{Journal, Tails};
use rusqlite::Connection;
use scrub::Scrubber;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use tokio::sync::Mutex;

/// All are opened at the start, so that running out of descriptors cannot stop a read.
const READERS: usize = 2;

/// A busy server leaves few gaps between its commits.
const WAIT_FOR_SERVER: Duration = Duration::from_secs(30);

/// Empty once closed.
type Shared<T> = Arc<Mutex<Option<T>>>;

pub struct Sqlite {
    readers: Vec<Shared<Connection>>,
    next_reader: AtomicUsize,
    /// The journal and the lock are the server's alone.
    writer: Shared<(Connection, Option<Journal>)>,
    tails: Tails,
    scrubber: Arc<Scrubber>,
    _lock: Option<File>,
}

impl Sqlite {
    /// Opens, creates or upgrades the store at `path`. A refused file is left untouched.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        // `is_served` holds the lock for an instant.
        let lock = open::lock(path).or_else(|_| {
            std::thread::sleep(Duration::from_millis(50));
            open::lock(path)
        })?;
        let (db, mut journal) = (open::writer(path)?, Journal::default());
        journal.recover(&db)?;
        Self::with(path, db, Some(journal), Some(lock))
    }

    /// Opens a store that a server may be using. It makes no change to games, and may lack their latest moves.
    pub fn visit(path: &Path) -> Result<Self, OpenError> {
        if open::inspect_store(path)? < upgrade::STEPS.len() {
            return Err(OpenError::Older);
        }
        let db = open::writer(path)?;
        db.busy_timeout(WAIT_FOR_SERVER)?;
        Self::with(path, db, None, None)
    }

    pub fn is_served(path: &Path) -> Result<bool, OpenError> {
        // A lock file that root made would keep the server's own user out.
        Ok(open::beside(path, ".lock")?.exists()
            && matches!(open::lock(path), Err(OpenError::InUse)))
    }

    fn with(
        path: &Path,
        db: Connection,
        journal: Option<Journal>,
        lock: Option<File>,
    ) -> Result<Self, OpenError> {
        let readers = (0..READERS).map(|_| open::reader(path).map(share));
        Ok(Self {
            readers: readers.collect::<Result<_, _>>()?,
            next_reader: AtomicUsize::new(0),
            tails: journal.as_ref().map(Journal::tails).unwrap_or_default(),
            scrubber: Arc::default(),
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
            match journal {
                Some(journal) => games::commit(db, journal, &writes),
                None => games::commit_no_games(db, &writes),
            }
        })
    }

    fn scrub(&self) -> Answer<bool> {
        let scrubber = Arc::clone(&self.scrubber);
        off_thread(&self.writer, move |slot| {
            Ok(scrubber.scrub(&slot.as_ref().ok_or(StoreError::Unavailable)?.0)?)
        })
    }

    fn pack(&self, after: Option<GameId>) -> Option<Answer<Swept>> {
        Some(off_thread(&self.writer, move |slot| {
            packing::pack(&mut slot.as_mut().ok_or(StoreError::Unavailable)?.0, after)
        }))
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

impl Database for Sqlite {
    const NAMESAKES: &str = "
        SELECT id, name FROM players INDEXED BY namesakes
        WHERE lower(name) = $1 AND id BETWEEN $2 AND $3 ORDER BY id LIMIT $4";

    fn select(&self, statements: &'static [&'static str], values: Values) -> Answer<Vec<Vec<Row>>> {
        self.read(move |db| {
            // A transaction, so that all rows come from one moment.
            let db = db.transaction()?;
            statements.iter().map(|sql| dialect::rows(&db, sql, &values)).collect()
        })
    }

    fn select_snapshot(
        &self,
        statements: &'static [&'static str],
        values: Values,
    ) -> Answer<Vec<Vec<Row>>> {
        self.select(statements, values)
    }

    fn select_due(&self, by_ms: i64) -> Answer<Vec<Vec<Row>>> {
        const DUE: &str = "
            SELECT id, code, variant, status, x, o, result, due_ms, awaits FROM games
            WHERE due_ms <= $1 ORDER BY due_ms, id";
        self.select(&[DUE], values![by_ms])
    }

    fn select_due_tournaments(&self, by_ms: i64) -> Answer<Vec<Vec<Row>>> {
        const DUE: &str = "SELECT code FROM tournaments WHERE due_ms <= $1 ORDER BY due_ms, id";
        self.select(&[DUE], values![by_ms])
    }

    fn load(&self, code: RoomCode) -> Answer<Option<StoredGame>> {
        let tails = self.tails.clone();
        self.read(move |db| reads::load(db, &tails, code))
    }

    fn load_past(&self, page: Page) -> Answer<Option<Past>> {
        self.read(move |db| reads::load_past(db, page))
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
