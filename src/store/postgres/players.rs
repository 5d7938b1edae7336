//! The SQL that writes names and transfer codes.

use super::error::Result;
use super::link::Db;
use super::values::text;
use crate::referee::PlayerId;
use crate::store::columns::millis;
use crate::store::{Conflict, Redemption, Transfer, Written};
use std::collections::BTreeMap;

/// Those who are known keep their names.
pub async fn add(db: &Db, people: &BTreeMap<[u8; 16], &str>) -> Result<()> {
    if people.is_empty() {
        return Ok(());
    }
    let sql =
        "INSERT INTO players SELECT * FROM unnest($1::bytea[], $2::text[]) ON CONFLICT DO NOTHING";
    let (ids, names): (Vec<_>, Vec<_>) =
        people.iter().map(|(id, name)| (&id[..], text(name))).unzip();
    db.run(sql, &[&ids, &names]).await.map(drop)
}

pub async fn rename(db: &Db, id: PlayerId, name: &str) -> Result<()> {
    let sql = "UPDATE players SET name = $2 WHERE id = $1 AND name <> $2";
    db.run(sql, &[&&id.0[..], &text(name)]).await.map(drop)
}

pub async fn issue(db: &Db, transfer: &Transfer) -> Result<()> {
    let Transfer { hash, player, name, now, expires } = transfer;
    add(db, &BTreeMap::from([(player.0, name.as_str())])).await?;
    let sql = "
        DELETE FROM transfers WHERE hash = ANY ($2::bytea || ARRAY (
            SELECT hash FROM transfers WHERE expires_ms <= $1 FOR UPDATE SKIP LOCKED
        ))";
    db.run(sql, &[&millis(*now), &&hash[..]]).await?;
    let sql = "
        INSERT INTO transfers VALUES ($1, $2, $3)
        ON CONFLICT (player) DO UPDATE SET hash = $1, expires_ms = $3";
    db.run(sql, &[&&hash[..], &&player.0[..], &millis(*expires)]).await.map(drop)
}

pub async fn redeem(db: &Db, redemption: &Redemption) -> Result<Written> {
    let Redemption { hash, alias, now } = redemption;
    let sql = "
        WITH used AS (DELETE FROM transfers WHERE hash = $1 AND expires_ms > $2 RETURNING player)
        INSERT INTO aliases SELECT $3, player FROM used";
    let added = db.run(sql, &[&&hash[..], &millis(*now), &&alias.0[..]]).await?;
    Ok(if added == 0 { Err(Conflict) } else { Ok(None) })
}
