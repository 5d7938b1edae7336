//! How SQLite runs a batch of the packer's. It takes the writer's turn, and leaves the journal alone: a
//! game's tail still begins where its other records end.

use super::dialect::rows;
use super::journal::FOLDED_LENGTH;
use crate::store::sql::packing::{Batch, Packing};
use crate::store::sql::{Row, Values};
use crate::store::{GameId, StoreError, Swept};
use futures::FutureExt;
use rusqlite::{Connection, TransactionBehavior};

impl Packing for Connection {
    const IS_KEY: &str = "= $1";
    const LENGTH: &str = FOLDED_LENGTH;
    const HOLD_GAMES: &str = "";
    const HOLD_CHANGES: &str = "";
    const RUN: &str = "
        SELECT $1, $2, $3,
            (SELECT changes FROM rating_runs WHERE player = $1 AND variant = $2 AND run = $3)";
    const DELETE_RECORDS: &str = "DELETE FROM events WHERE game = $1 AND seq < $2";

    async fn for_each(&self, sql: &str, each: Vec<Values>) -> Result<Vec<Row>, StoreError> {
        let mut found = Vec::new();
        for values in each {
            found.extend(rows(self, sql, &values)?);
        }
        Ok(found)
    }
}

pub fn pack(db: &mut Connection, after: Option<GameId>) -> Result<Swept, StoreError> {
    let batch = Batch::find(&*db, after).now_or_never().expect("SQLite only blocks")?;
    if let Some(swept) = batch.if_empty() {
        return Ok(swept);
    }
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let swept = batch.pack(&*db).now_or_never().expect("SQLite only blocks")?;
    db.commit()?;
    Ok(swept)
}
