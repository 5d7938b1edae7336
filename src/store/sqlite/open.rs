//! Locking, checking and upgrading the file.

use super::upgrade::STEPS;
use crate::store::StoreError;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// "9fld", in the file's header.
const APPLICATION_ID: i32 = 0x3966_6c64;

/// Checking reads the whole file, which beyond this size would hold up a restart. In a larger one,
/// damage shows when the damaged game is read.
pub const CHECK_UP_TO_BYTES: u64 = 32 << 20;

const SMALLEST_PAGE: u64 = 512;

pub const BUSY_WAIT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("another server is using it")]
    InUse,
    #[error("it is not a Ninefold store")]
    Foreign,
    #[error("a newer Ninefold wrote it: its version is {0}, and this one reads up to {known}", known = STEPS.len())]
    Newer(i64),
    #[error("it is of an earlier version: start the server once, which upgrades it")]
    Older,
    #[error("it is damaged ({0}); restore a backup")]
    Damaged(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Contents(#[from] StoreError),
}

impl From<rusqlite::Error> for OpenError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => OpenError::Foreign,
            Some(ErrorCode::DatabaseCorrupt) => OpenError::Damaged(error.to_string()),
            _ => OpenError::Sqlite(error),
        }
    }
}

/// Locks a file beside the store. SQLite's own exclusive mode would shut out backups too.
pub fn lock(path: &Path) -> Result<File, OpenError> {
    if path.is_dir() {
        return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
    }
    let name = beside(path, ".lock")?;
    // Windows cannot lock a file that is open only for appending.
    let file = File::options().write(true).create(true).truncate(false).open(name)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// A file that belongs to the store. Two servers must meet there, even if one came by a symbolic link.
pub fn beside(path: &Path, ending: &str) -> io::Result<PathBuf> {
    let real = if path.exists() { fs::canonicalize(path)? } else { path.to_owned() };
    let mut name = real.into_os_string();
    name.push(ending);
    Ok(name.into())
}

pub fn writer(path: &Path) -> Result<Connection, OpenError> {
    let version = if path.exists() { inspect(path)? } else { 0 };
    let mut db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    use_log(&db)?;
    db.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain fsync stops at the drive's cache.
    db.pragma_update(None, "fullfsync", true)?;
    // A long backup lets the log grow; this shrinks it afterwards.
    db.pragma_update(None, "journal_size_limit", 16 << 20)?;
    // What a player has erased must not linger in the file.
    db.pragma_update(None, "secure_delete", true)?;
    // Temporary files would need descriptors, which may have run out.
    db.pragma_update(None, "temp_store", "MEMORY")?;
    if version < STEPS.len() {
        let transaction = db.transaction()?;
        if version > 0 {
            tracing::info!("upgrading the store from version {version} to {}", STEPS.len());
        }
        upgrade(&transaction, version)?;
        transaction.commit()?;
    }
    open_log(db)
}

pub fn upgrade(db: &Connection, from_version: usize) -> rusqlite::Result<()> {
    STEPS[from_version..].iter().try_for_each(|step| step(db))?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    db.pragma_update(None, "user_version", STEPS.len() as i64)
}

fn use_log(db: &Connection) -> Result<(), OpenError> {
    let mode = |sql| db.query_row(sql, [], |row| row.get::<_, String>(0));
    if mode("PRAGMA journal_mode")? != "wal" {
        // The switch changes only the header. A crash during it must leave no rollback journal,
        // which the read-only `inspect` could never get past.
        mode("PRAGMA journal_mode = MEMORY")?;
        if mode("PRAGMA journal_mode = WAL")? != "wal" {
            return Err(io::Error::other("SQLite cannot keep a write-ahead log there").into());
        }
    }
    Ok(())
}

pub fn reader(path: &Path) -> Result<Connection, OpenError> {
    open_log(connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
}

/// SQLite opens the log on first use, when no descriptor may be left.
fn open_log(db: Connection) -> Result<Connection, OpenError> {
    db.query_row("SELECT count(*) FROM probe", [], |_| Ok(()))?;
    Ok(db)
}

pub fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, OpenError> {
    // Absolute, so that SQLite takes no name for a URI or for `:memory:`.
    let path = std::path::absolute(path)?;
    let db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.set_prepared_statement_cache_capacity(128);
    // Or a statement with a parameter for its LIMIT is planned anew each time that it runs.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.busy_timeout(BUSY_WAIT)?;
    Ok(db)
}

/// The version of an existing file, read without writing to it. An empty one has version 0.
pub fn inspect(path: &Path) -> Result<usize, OpenError> {
    let size = fs::metadata(path)?.len();
    // SQLite would take a one-byte file for an empty one.
    if (1..SMALLEST_PAGE).contains(&size) {
        return Err(OpenError::Foreign);
    }
    let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let number = |sql| db.query_row(sql, [], |row| row.get::<_, i64>(0));
    let (id, version) = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
    if (id, version, number("SELECT count(*) FROM sqlite_schema")?) == (0, 0, 0) {
        return Ok(0);
    }
    if id != i64::from(APPLICATION_ID) || version < 1 {
        return Err(OpenError::Foreign);
    }
    if version > STEPS.len() as i64 {
        return Err(OpenError::Newer(version));
    }
    if size <= CHECK_UP_TO_BYTES {
        check(&db)?;
    }
    Ok(version as usize)
}

/// The version of a file that must be a store already.
pub fn inspect_store(path: &Path) -> Result<usize, OpenError> {
    Some(inspect(path)?).filter(|&version| version > 0).ok_or(OpenError::Foreign)
}

pub fn check(db: &Connection) -> Result<(), OpenError> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(OpenError::Damaged(verdict.replace('\n', " "))) }
}
