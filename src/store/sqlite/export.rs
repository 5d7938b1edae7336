//! A whole store, to be copied elsewhere.

use super::journal::Journal;
use super::open::{self, OpenError};
use super::upgrade::STEPS;
use crate::store::GameId;
use rusqlite::{Connection, OpenFlags};
use std::fs::File;
use std::path::Path;

/// The store at its latest version, with the journal folded into `events`. Both are done in a
/// transaction that is never committed, so the server that wrote the file can still open it.
pub struct Export {
    pub db: Connection,
    _lock: File,
}

impl Export {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        // Or a mistyped name would leave a lock file behind.
        path.metadata()?;
        let lock = open::lock(path)?;
        let version = open::inspect(path)?;
        if version == 0 {
            return Err(OpenError::Foreign);
        }
        let db = open::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        db.execute_batch("BEGIN")?;
        STEPS[version..].iter().try_for_each(|step| step(&db))?;
        fold_journal(&db)?;
        Ok(Self { db, _lock: lock })
    }
}

fn fold_journal(db: &Connection) -> Result<(), OpenError> {
    let mut journal = Journal::default();
    journal.recover(db)?;
    let tails = journal.tails();
    for game in db.prepare("SELECT id FROM games")?.query_map([], |row| row.get(0).map(GameId))? {
        let game = game?;
        if tails.of(game).is_some() {
            journal.fold(db, game)?;
        }
    }
    Ok(())
}
