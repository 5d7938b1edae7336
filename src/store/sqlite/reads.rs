//! The reads that are SQLite's own. They join, since it opens a table anew for every subquery.

use super::dialect::rows;
use super::games::key_of;
use super::journal::Tails;
use crate::protocol::RoomCode;
use crate::store::sql::{ANYONE, Value, game, reads, values};
use crate::store::{GameId, Page, Past, Place, StoreError, StoredGame};
use rusqlite::Connection;
use std::cmp::Reverse;
use std::sync::LazyLock;

type Result<T> = std::result::Result<T, StoreError>;

/// What [`game`] reads, from `games` and [`JOINS`].
const BODY: &str = "
    games.code, records,
    x, xp.name, xc.old_points, xc.old_deviation, xc.points, xc.deviation, xr.changes,
    o, op.name, oc.old_points, oc.old_deviation, oc.points, oc.deviation, orr.changes";

const JOINS: &str = "
    LEFT JOIN packed ON packed.game = games.id
    LEFT JOIN players xp ON xp.id = x
    LEFT JOIN players op ON op.id = o
    LEFT JOIN rating_changes xc ON xc.game = games.id AND xc.player = x
    LEFT JOIN rating_changes oc ON oc.game = games.id AND oc.player = o
    LEFT JOIN rating_runs xr ON xr.player = x AND xr.variant = games.variant AND xr.run = x_run
    LEFT JOIN rating_runs orr ON orr.player = o AND orr.variant = games.variant AND orr.run = o_run";

pub static GAME: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT coalesce(count, 0), games.id, status, x, o, result, due_ms, awaits,
            EXISTS (SELECT 1 FROM chat WHERE game = games.id), {BODY}
        FROM games {JOINS} WHERE games.id = $1"
    )
});

/// What one viewer sees of a history. Merging two here would cost a temporary table.
pub static PAGE: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT page.ended_ms, page.game, {BODY}
        FROM history AS page CROSS JOIN games ON games.id = page.game {JOINS}
        WHERE page.player = $1 AND viewer = $2 AND (page.ended_ms, page.game) < ($3, $4)
        ORDER BY page.ended_ms DESC, page.game DESC LIMIT $5"
    )
});

pub fn load(db: &mut Connection, tails: &Tails, code: RoomCode) -> Result<Option<StoredGame>> {
    let Some(id) = key_of(db, code)? else { return Ok(None) };
    let tail = tails.of(id);
    // A transaction, so that the game's row and its events come from one moment.
    let db = db.transaction()?;
    let Some(mut row) = rows(&db, &GAME, &[id.0.into()])?.pop() else { return Ok(None) };
    let (mut runs, mut length) = events(&db, id, row.get()?)?;
    // A tail is folded whole, so the tables have all of it by now or none.
    if let Some(tail) = tail.filter(|tail| tail.end() > length) {
        length = tail.end();
        runs.push(tail.bytes);
    }
    game::whole(row, &runs, length).map(Some)
}

/// The end of a game is folded at once, so this needs no tail.
pub fn load_past(db: &mut Connection, page: Page) -> Result<Option<Past>> {
    let Page { player, viewer, before, limit } = page;
    let db = db.transaction()?;
    let found = rows(&db, reads::PLAYER, &[player.into()])?;
    let Some(mut past) = reads::past_of(found)? else { return Ok(None) };
    let mut found = Vec::new();
    for viewer in viewer.map(Value::from).into_iter().chain([ANYONE]) {
        let values = values![past.id, viewer, before.ended_ms, before.game.0, limit];
        for mut row in rows(&db, &PAGE, &values)? {
            found.push((Place { ended_ms: row.get()?, game: GameId(row.get()?) }, row));
        }
    }
    found.sort_by_key(|&(place, _)| Reverse(place));
    found.truncate(limit as usize);
    past.entries.reserve(found.len());
    for (place, row) in found {
        past.entries.extend(game::past(place, row, || events(&db, place.game, 0))?);
    }
    Ok(Some(past))
}

/// The runs that follow `packed` records, and the number of all.
fn events(db: &Connection, game: GameId, packed: u32) -> Result<(Vec<Vec<u8>>, u32)> {
    let (mut runs, mut length) = (Vec::new(), packed);
    let sql = "SELECT record, seq + count FROM events WHERE game = ? ORDER BY seq";
    for mut row in rows(db, sql, &[game.0.into()])? {
        runs.push(row.get()?);
        length = row.get()?;
    }
    Ok((runs, length))
}
