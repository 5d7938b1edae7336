//! Orders, what they change, and reports.

use super::{PLAYERS, Table, Transaction, devices};
use crate::referee::PlayerId;
use crate::store::orders::{KEPT_REPORTS, OWN_ORDERS_LAST_MS};
use crate::store::sql::{Values, integer, millis, values};
use crate::store::{Deed, ERASED_NAME, Measure, Order, Report, Sanctions, StoreError, Write};

const SANCTIONS: Table = Table("sanctions", "bytea bool bool bool bool bool");

/// The tables whose rows about a player go with them. `aliases` stay, or their tokens would make new players.
const ERASED_FROM: [&str; 12] = [
    "transfers",
    "recoveries",
    "reports",
    "blocks",
    "seeks",
    "subscriptions",
    "aborts",
    "history",
    "ratings",
    // In this order, since the packer locks a change before it adds that to a run.
    "rating_changes",
    "rating_runs",
    "devices",
];

pub async fn carry_out<T: Transaction>(db: &T, writes: &[&Write]) -> Result<(), T::Error> {
    for write in writes {
        match write {
            Write::Order(order) => give(db, order).await?,
            Write::Purge(player) => purge(db, *player).await?,
            Write::Finish(number) => {
                let sql = "UPDATE orders SET finished = true WHERE number = $1";
                db.query(sql, values![integer(*number)]).await?;
            }
            _ => {}
        }
    }
    Ok(())
}

pub async fn report<T: Transaction>(db: &T, report: &Report) -> Result<(), T::Error> {
    let Report { by, about, line, made } = report;
    db.insert(PLAYERS, vec![values![about.id, about.name.clone()]], "ON CONFLICT DO NOTHING")
        .await?;
    let (room, text) = line.as_ref().map(|line| (line.room.to_string(), line.text.clone())).unzip();
    let mut row = values![about.id, by.id, about.name.clone()];
    row.extend(values![room.unwrap_or_default(), text.unwrap_or_default()]);
    let sql = "
        SELECT 1 FROM reports
        WHERE player = $1 AND reporter = $2 AND name = $3 AND room = $4 AND line = $5";
    if !db.query(sql, row.clone()).await?.is_empty() {
        return Ok(());
    }
    let number = next_number(db, "reports").await?;
    row.extend(values![line.as_ref().is_some_and(|line| line.verified), millis(*made), number]);
    db.query("INSERT INTO reports VALUES ($8, $1, $2, $3, $4, $5, $6, $7)", row).await?;
    let sql = "DELETE FROM reports WHERE number <= $1";
    db.query(sql, values![number - integer(KEPT_REPORTS)]).await.map(drop)
}

async fn give<T: Transaction>(db: &T, order: &Order) -> Result<(), T::Error> {
    let &Order { ref deed, by_operator, made } = order;
    match deed {
        Deed::Player(player, measure) => take_measure(db, *player, measure).await?,
        Deed::Dismiss(number) => {
            db.query("DELETE FROM reports WHERE number = $1", values![integer(*number)]).await?;
        }
        Deed::Abort(_) | Deed::Announce(_) | Deed::Backup(_) | Deed::Restore(_) => {}
    }
    let deed = serde_json::to_string(deed).expect("deeds are plain data");
    let row = values![next_number(db, "orders").await?, deed, by_operator, millis(made)];
    db.query("INSERT INTO orders VALUES ($1, $2, $3, $4, false)", row).await?;
    let sql = "DELETE FROM orders WHERE NOT by_operator AND made_ms < $1 AND finished";
    db.query(sql, values![millis(made) - integer(OWN_ORDERS_LAST_MS)]).await.map(drop)
}

/// The counter's row stays locked until the commit. A sequence would let a higher number be read first.
async fn next_number<T: Transaction>(db: &T, name: &str) -> Result<i64, T::Error> {
    let sql = "
        INSERT INTO counters VALUES ($1, 1)
        ON CONFLICT (name) DO UPDATE SET last = counters.last + 1 RETURNING last";
    let row = db.query(sql, values![name.to_owned()]).await?.pop();
    Ok(row.ok_or(StoreError::Damaged("row"))?.get()?)
}

async fn take_measure<T: Transaction>(
    db: &T,
    player: PlayerId,
    measure: &Measure,
) -> Result<(), T::Error> {
    // This changes nothing of a row that exists, but waits for its lock and gives its latest value.
    let lock = "
        ON CONFLICT (player) DO UPDATE SET muted = sanctions.muted
        RETURNING muted, banned, delisted, name_locked, erased";
    let row = db.insert(SANCTIONS, vec![sanctions_row(player, Sanctions::default())], lock).await?;
    let before = row.into_iter().next().ok_or(StoreError::Damaged("row"))?.sanctions()?;
    let sql = "
        UPDATE sanctions SET muted = $2, banned = $3, delisted = $4, name_locked = $5, erased = $6
        WHERE player = $1";
    db.query(sql, sanctions_row(player, before.after(measure))).await?;
    match measure {
        Measure::Rename { name } if !before.erased => set_name(db, player, name).await,
        Measure::SignOut { device } => devices::sign_out(db, player, *device).await,
        Measure::Erase => purge(db, player).await,
        _ => Ok(()),
    }
}

fn sanctions_row(player: PlayerId, sanctions: Sanctions) -> Values {
    let Sanctions { muted, banned, delisted, name_locked, erased } = sanctions;
    values![player, muted, banned, delisted, name_locked, erased]
}

async fn set_name<T: Transaction>(db: &T, player: PlayerId, name: &str) -> Result<(), T::Error> {
    let replace = "ON CONFLICT (id) DO UPDATE SET name = excluded.name";
    db.insert(PLAYERS, vec![values![player, name.to_owned()]], replace).await.map(drop)
}

async fn purge<T: Transaction>(db: &T, player: PlayerId) -> Result<(), T::Error> {
    set_name(db, player, ERASED_NAME).await?;
    db.query("UPDATE chat SET text = '' WHERE author = $1 AND text <> ''", values![player]).await?;
    for table in ERASED_FROM {
        db.delete(table, vec![player], "").await?;
    }
    Ok(())
}
