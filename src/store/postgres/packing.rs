//! How PostgreSQL runs a batch of the packer's, beside other servers' commits.

use super::error::Result;
use super::locks::PACKING;
use super::pool::Db;
use crate::store::sql::packing::{Batch, Packing};
use crate::store::sql::{Row, Values};
use crate::store::{GameId, Swept};

/// It gives way long before a deadlock would be noticed. A batch that a crash loses is just made again.
const BEGIN: &str = "BEGIN; SET LOCAL lock_timeout = '100ms'; SET LOCAL synchronous_commit = off";

/// Those that could not read what is packed. `v5.sql` keeps them out afterwards.
const OLDER_SERVERS: &str = "SELECT FROM leases WHERE server !~ ' v[0-9]+$' LIMIT 1";

impl Packing for Db {
    const IS_KEY: &str = "= ANY ($1::bigint[])";
    const LENGTH: &str = "length";
    // Appends and claims change no key, so they do not wait for this.
    const HOLD_GAMES: &str = "FOR KEY SHARE SKIP LOCKED";
    const HOLD_CHANGES: &str = "FOR UPDATE";
    const RUN: &str = "
        SELECT *, (
            SELECT changes FROM rating_runs
            WHERE player = wanted.player AND variant = wanted.variant AND run = wanted.run
        ) FROM unnest($1::bytea[], $2::text[], $3::integer[]) AS wanted (player, variant, run)";
    const DELETE_RECORDS: &str = "
        DELETE FROM events
        WHERE game = ANY ($1::bigint[]) AND seq < ($2::integer[])[width_bucket(game, $1)]";

    async fn for_each(&self, sql: &str, rows: Vec<Values>) -> Result<Vec<Row>> {
        self.query_by_columns(sql, rows).await
    }
}

/// The sweep ends if another server is packing, or an older one is running.
pub async fn pack(db: Db, in_cluster: bool, after: Option<GameId>) -> Result<Swept> {
    let batch = Batch::find(&db, after).await?;
    if let Some(swept) = batch.if_empty() {
        return Ok(swept);
    }
    db.script(BEGIN).await?;
    let swept = match may_pack(&db, in_cluster).await? {
        true => batch.pack(&db).await,
        false => Ok(Swept::default()),
    };
    db.script(if swept.is_ok() { "COMMIT" } else { "ROLLBACK" }).await?;
    swept
}

/// A lone server has the database to itself, and any lease is left over from a cluster.
async fn may_pack(db: &Db, in_cluster: bool) -> Result<bool> {
    let lock = format!("SELECT WHERE pg_try_advisory_xact_lock({PACKING})");
    Ok(db.row(&lock, &[]).await?.is_some()
        && !(in_cluster && db.row(OLDER_SERVERS, &[]).await?.is_some()))
}
