//! Creating, checking and upgrading the tables, which all lie in the schema `ninefold`.

use super::error::{PostgresError, Result};
use super::locks::UPGRADING;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Transaction};

/// Entry N takes a store from version N to N + 1. A released step never changes.
const STEPS: [&str; 5] = [
    include_str!("v1.sql"),
    include_str!("v2.sql"),
    include_str!("v3.sql"),
    include_str!("v4.sql"),
    include_str!("v5.sql"),
];

pub const VERSION: usize = STEPS.len();

/// For a transaction that takes as long as the store is large.
pub const NO_TIMEOUTS: &str = "
    SET LOCAL statement_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = '1min';
    SET LOCAL enable_seqscan = on;";

/// Gives the cluster's name. A refused database is left untouched.
pub async fn prepare(client: &mut Client, may_upgrade: bool) -> Result<String> {
    let db = client.transaction().await?;
    db.batch_execute(&format!("{NO_TIMEOUTS} SELECT pg_advisory_xact_lock({UPGRADING})")).await?;
    let encoding: String = db.query_one("SHOW server_encoding", &[]).await?.get(0);
    if encoding != "UTF8" {
        return Err(PostgresError::Encoding(encoding));
    }
    let version = version(&db).await?;
    if version < STEPS.len() {
        if !may_upgrade {
            return Err(PostgresError::Older);
        }
        if version > 0 {
            tracing::info!("upgrading the store from version {version} to {}", STEPS.len());
        }
        db.batch_execute(&STEPS[version..].concat()).await?;
        db.execute("UPDATE store SET version = $1", &[&(STEPS.len() as i32)]).await?;
    }
    let cluster = db.query_one("SELECT cluster FROM store", &[]).await?.get(0);
    db.commit().await?;
    Ok(cluster)
}

/// An empty schema has version 0. One is made if there is none.
async fn version(db: &Transaction<'_>) -> Result<usize> {
    let sql = "SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = space.oid)
               FROM pg_namespace space WHERE nspname = 'ninefold'";
    match db.query_opt(sql, &[]).await?.map(|row| row.get(0)) {
        None => return Ok(db.batch_execute("CREATE SCHEMA ninefold").await.map(|()| 0)?),
        Some(false) => return Ok(0),
        Some(true) => {}
    }
    let missing = [SqlState::UNDEFINED_TABLE, SqlState::UNDEFINED_COLUMN];
    let rows = match db.query("SELECT version, cluster FROM ninefold.store", &[]).await {
        Err(error) if error.code().is_some_and(|code| missing.contains(code)) => Vec::new(),
        rows => rows?,
    };
    match rows.first().and_then(|row| row.try_get::<_, i32>(0).ok()) {
        Some(found) if found > STEPS.len() as i32 => {
            Err(PostgresError::Newer { found, known: STEPS.len() })
        }
        Some(found @ 1..) => Ok(found as usize),
        _ => Err(PostgresError::Foreign),
    }
}
