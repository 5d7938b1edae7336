//! The reads that are PostgreSQL's own.

use super::Postgres;
use super::dialect::columns_from;
use super::error::Result;
use super::pool::Db;
use crate::protocol::RoomCode;
use crate::store::sql::reads::{self, Database};
use crate::store::sql::writes::Transaction;
use crate::store::sql::{Row, Values, game, values};
use crate::store::{Answer, GameId, Page, Past, Place, StoredGame};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

const RUNS: &str = "ARRAY (SELECT record FROM events WHERE game = id ORDER BY seq), length";

/// One statement, so that all of a game comes from one moment.
pub static GAME: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT {RUNS}, id, status, x, o, result, due_ms, awaits,
            (SELECT slot FROM chat WHERE game = id LIMIT 1) IS NOT NULL, {}
        FROM games WHERE code = $1",
        body()
    )
});

pub static PAST_GAMES: LazyLock<String> =
    LazyLock::new(|| format!("SELECT {RUNS}, id, {} FROM games WHERE id = ANY ($1)", body()));

/// What [`game`] reads. It has no join, since one that is planned while the tables are small goes on
/// reading all of them.
fn body() -> String {
    let [x, o] = ["x", "o"].map(|mark| {
        let change = ["old_points", "old_deviation", "points", "deviation"].map(|column| {
            format!("(SELECT {column} FROM rating_changes WHERE game = id AND player = {mark})")
        });
        format!(
            "{mark}, (SELECT name FROM players WHERE id = {mark}), {}, (
                SELECT changes FROM rating_runs WHERE player = {mark} AND variant = games.variant
                    AND run = (SELECT {mark}_run FROM packed WHERE game = id)
            )",
            change.join(", ")
        )
    });
    format!("code, (SELECT records FROM packed WHERE game = id), {x}, {o}")
}

impl Database for Postgres {
    /// A range of `id` alone could be planned as a walk over every player.
    const NAMESAKES: &str = r#"
        SELECT id, name FROM players
        WHERE (lower(name COLLATE "C"), id) BETWEEN ($1, $2) AND ($1, $3)
        ORDER BY lower(name COLLATE "C"), id LIMIT $4"#;

    fn select(&self, statements: &'static [&'static str], values: Values) -> Answer<Vec<Vec<Row>>> {
        self.readers.ask(move |db| async move { select(&db, statements, values).await })
    }

    fn select_snapshot(
        &self,
        statements: &'static [&'static str],
        values: Values,
    ) -> Answer<Vec<Vec<Row>>> {
        self.readers.ask(move |db| async move {
            db.script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
            let found = select(&db, statements, values).await?;
            db.script("COMMIT").await.map(|()| found)
        })
    }

    /// With no lease, no other lease is found, and nothing is left out.
    fn select_due(&self, by_ms: i64) -> Answer<Vec<Vec<Row>>> {
        const DUE: &str = "
            SELECT id, code, variant, status, x, o, result, due_ms, awaits FROM games
            WHERE due_ms <= $1
                AND (owner IS NULL OR owner <> ALL (ARRAY (SELECT id FROM leases WHERE id <> $2)))
            ORDER BY due_ms, id";
        self.select(&[DUE], values![by_ms, self.fence()])
    }

    fn select_due_tournaments(&self, by_ms: i64) -> Answer<Vec<Vec<Row>>> {
        const DUE: &str = "
            SELECT code FROM tournaments
            WHERE due_ms <= $1
                AND (owner IS NULL OR owner <> ALL (ARRAY (SELECT id FROM leases WHERE id <> $2)))
            ORDER BY due_ms, id";
        self.select(&[DUE], values![by_ms, self.fence()])
    }

    fn load(&self, code: RoomCode) -> Answer<Option<StoredGame>> {
        self.readers.ask(move |db| async move {
            let Some(row) = db.row(&GAME, &[&code.as_str()]).await? else { return Ok(None) };
            let (runs, length) = runs_of(&row);
            Ok(Some(game::whole(columns_from(2, &row), &runs, length)?))
        })
    }

    fn load_past(&self, page: Page) -> Answer<Option<Past>> {
        self.readers.ask(move |db| async move {
            let found = db.query(reads::PLAYER, values![page.player]).await?;
            let Some(past) = reads::past_of(found)? else { return Ok(None) };
            let page = Page { player: past.id, ..page };
            let mut ends = HashMap::<i64, i64>::new();
            for mut row in db.query(reads::HISTORY, reads::page_values(page)).await? {
                let ended_ms = row.get()?;
                ends.insert(row.get()?, ended_ms);
            }
            let (keys, mut entries) = (Vec::from_iter(ends.keys().copied()), Vec::new());
            for row in db.rows(&PAST_GAMES, &[&keys]).await? {
                let key = row.get(2);
                let place = Place { ended_ms: ends[&key], game: GameId(key) };
                entries.extend(game::past(place, columns_from(3, &row), || Ok(runs_of(&row)))?);
            }
            entries.sort_by_key(|entry| Reverse(entry.place));
            Ok(Some(Past { entries, ..past }))
        })
    }
}

/// From the columns of [`RUNS`].
fn runs_of(row: &tokio_postgres::Row) -> (Vec<Vec<u8>>, u32) {
    (row.get(0), row.get::<_, i32>(1).unsigned_abs())
}

async fn select(db: &Db, statements: &[&str], values: Values) -> Result<Vec<Vec<Row>>> {
    let mut found = Vec::new();
    for sql in statements {
        found.push(db.query(sql, values.clone()).await?);
    }
    Ok(found)
}
