//! Copying an SQLite store into an empty database. Both keep records in the same bytes.

use super::dialect::Cell;
use super::error::PostgresError;
use super::schema::NO_TIMEOUTS;
use super::{Postgres, Sharing};
use crate::store::sqlite::{BackupError, Export, OpenError};
use rusqlite::Connection;
use std::fmt;
use std::path::{Path, PathBuf};
use std::pin::pin;
use tokio_postgres::Transaction;
use tokio_postgres::binary_copy::BinaryCopyInWriter;

const REPORT_EVERY: u64 = 100_000;

/// Each table, and what SQLite gives for its columns in order.
pub(super) const TABLES: [(&str, &str); 27] = [
    ("players", "*"),
    (
        "games",
        "id, code, variant, status, x, o, result, due_ms,
         coalesce(
            (SELECT max(seq + count) FROM events WHERE game = id),
            (SELECT count FROM packed WHERE game = id), 0
         ), NULL, awaits, offered_ms",
    ),
    ("events", "game, seq, record"),
    ("packed", "*"),
    ("history", "*"),
    ("ratings", "*"),
    ("rating_changes", "*"),
    ("rating_runs", "*"),
    ("aliases", "*"),
    ("transfers", "*"),
    ("reviews", "*"),
    ("aborts", "*"),
    ("chat", "*"),
    ("blocks", "*"),
    ("seeks", "*"),
    ("subscriptions", "*"),
    ("push_key", "*"),
    ("uptime", "*"),
    ("devices", "*"),
    ("recoveries", "*"),
    ("sanctions", "*"),
    ("counters", "*"),
    ("orders", "*"),
    ("reports", "*"),
    ("tournaments", "*, NULL"),
    ("batches", "*"),
    ("roles", "*"),
];

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("cannot copy from {}: {cause}", path.display())]
    Source { path: PathBuf, cause: OpenError },
    #[error("cannot read the SQLite store: {0}")]
    Read(#[from] rusqlite::Error),
    #[error("cannot copy into PostgreSQL: {0}")]
    Target(#[from] PostgresError),
    #[error("cannot copy into PostgreSQL: the store there is not empty, but has {0}")]
    NotEmpty(&'static str),
    #[error(transparent)]
    Backup(#[from] BackupError),
    #[error("cannot back up PostgreSQL: {0}")]
    Dump(Box<dyn std::error::Error + Send + Sync>),
}

impl From<tokio_postgres::Error> for CopyError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Target(error.into())
    }
}

/// The rows of each table.
#[derive(Debug)]
pub struct Copied(Vec<(&'static str, u64)>);

impl fmt::Display for Copied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<_> = self.0.iter().map(|(table, rows)| format!("{table} {rows}")).collect();
        write!(f, "copied: {}", counts.join(", "))
    }
}

/// All or nothing, while no server can use either store. It logs its progress, and blocks on the
/// file, so give it a runtime to itself.
pub async fn copy_to_postgres(path: &Path, url: &str) -> Result<Copied, CopyError> {
    let source =
        Export::open(path).map_err(|cause| CopyError::Source { path: path.into(), cause })?;
    let store = Postgres::open(url, Sharing::Alone).await?;
    let mut connection = store.writer.connection().await?;
    let client: &mut tokio_postgres::Client = &mut connection;
    let target = client.transaction().await?;
    target.batch_execute(NO_TIMEOUTS).await?;
    // A server writes these though nobody plays. The copied subscriptions need the copied key.
    target.batch_execute("DELETE FROM push_key; DELETE FROM uptime").await?;
    for (table, _) in TABLES {
        if target.query_opt(&format!("SELECT FROM {table} LIMIT 1"), &[]).await?.is_some() {
            return Err(CopyError::NotEmpty(table));
        }
    }
    let mut counts = Vec::new();
    for (table, columns) in TABLES {
        counts.push((table, copy_table(&source.db, &target, table, columns).await?));
    }
    // Not the highest key that is left: a deleted game's is never used again.
    let sql = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'games'";
    let next: i64 = source.db.query_row(sql, [], |row| row.get(0))?;
    target.execute("SELECT setval('game_ids', $1, false)", &[&next]).await?;
    let sql =
        "SELECT setval(pg_get_serial_sequence('tournaments', 'id'), max(id)) FROM tournaments";
    target.batch_execute(sql).await?;
    target.commit().await?;
    Ok(Copied(counts))
}

async fn copy_table(
    source: &Connection,
    target: &Transaction<'_>,
    table: &str,
    columns: &str,
) -> Result<u64, CopyError> {
    let total: i64 =
        source.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))?;
    tracing::info!("copying {table}: {total} rows");
    let shape = target.prepare(&format!("SELECT * FROM {table}")).await?;
    let types: Vec<_> = shape.columns().iter().map(|column| column.type_().clone()).collect();
    let sink = target.copy_in(&format!("COPY {table} FROM STDIN BINARY")).await?;
    let mut writer = pin!(BinaryCopyInWriter::new(sink, &types));
    let mut select = source.prepare(&format!("SELECT {columns} FROM {table}"))?;
    let (mut rows, mut done) = (select.query([])?, 0);
    while let Some(row) = rows.next()? {
        let values = (0..types.len()).map(|column| row.get(column).map(Cell));
        writer.as_mut().write_raw(values.collect::<Result<Vec<_>, _>>()?).await?;
        done += 1;
        if done % REPORT_EVERY == 0 {
            tracing::info!("copying {table}: {done} of {total}");
        }
    }
    let copied = writer.finish().await?;
    target.batch_execute(&format!("ANALYZE {table}")).await?;
    Ok(copied)
}
