//! The SQL behind [`Reader`](crate::store::Reader).

use super::journal::Tails;
use crate::engine::{ByMark, Variant};
use crate::protocol::RoomCode;
use crate::referee::{Change, Estimate, PlayerId, Rating, Time};
use crate::store::columns::{self, PHASES, RESULTS, millis, time, value};
use crate::store::{
    Cursor, GameId, Page, Place, Ranked, Step, StoreError, StoredGame, StoredPlayer, Summary, codec,
};
use rusqlite::{Connection, OptionalExtension, Row, params};
use std::str::FromStr;

pub fn game(
    db: &mut Connection,
    tails: &Tails,
    code: RoomCode,
) -> Result<Option<StoredGame>, StoreError> {
    let id = db
        .prepare_cached("SELECT id FROM games WHERE code = ?")?
        .query_row([code.as_str()], |row| row.get(0).map(GameId))
        .optional()?;
    let Some(id) = id else { return Ok(None) };
    let tail = tails.of(id);
    // A transaction, so that the game's row and its events come from one moment.
    let db = db.transaction()?;
    let Some(mut game) = folded_game(&db, id)? else { return Ok(None) };
    if let Some(tail) = tail {
        let repeated = game.end.seq.checked_sub(tail.first).ok_or(StoreError::Damaged("game"))?;
        let records = codec::decode(&tail.bytes, |player| seated_name(&db, player))?;
        game.records.extend(records.into_iter().skip(repeated as usize));
        game.end.seq = game.records.len() as u32;
    }
    Ok(Some(game))
}

/// Without what only the journal has.
pub fn folded_game(db: &Connection, id: GameId) -> Result<Option<StoredGame>, StoreError> {
    let mut find =
        db.prepare_cached("SELECT status, x, o, result, due_ms FROM games WHERE id = ?")?;
    let Some(summary) = find.query_and_then([id.0], summary)?.next().transpose()? else {
        return Ok(None);
    };
    let mut select =
        db.prepare_cached("SELECT seq, record FROM events WHERE game = ? ORDER BY seq")?;
    let mut rows = select.query([id.0])?;
    let mut records = Vec::new();
    while let Some(row) = rows.next()? {
        if row.get::<_, u32>(0)? as usize != records.len() {
            return Err(StoreError::Damaged("game"));
        }
        records.extend(codec::decode(&row.get::<_, Vec<u8>>(1)?, |id| seated_name(db, id))?);
    }
    let end = Cursor { game: id, seq: 0 }.after(&records);
    Ok(Some(StoredGame { records, summary, end, changes: changes(db, id, &summary)? }))
}

fn changes(
    db: &Connection,
    game: GameId,
    summary: &Summary,
) -> rusqlite::Result<Option<ByMark<Change>>> {
    let change = |player: Option<PlayerId>| {
        db.prepare_cached(
            "SELECT old_points, old_deviation, points, deviation FROM rating_changes
             WHERE game = ? AND player = ?",
        )?
        .query_row(params![game.0, player.map(|id| id.0)], |row| {
            Ok(Change { before: estimate(row, 0)?, after: estimate(row, 2)? })
        })
        .optional()
    };
    let Some(x) = change(summary.players.x)? else { return Ok(None) };
    Ok(change(summary.players.o)?.map(|o| ByMark { x, o }))
}

pub fn player(db: &mut Connection, id: PlayerId) -> Result<Option<StoredPlayer>, StoreError> {
    let db = db.transaction()?;
    let found = db
        .prepare_cached(
            "SELECT id, name FROM players
             WHERE id = coalesce((SELECT player FROM aliases WHERE id = ?1), ?1)",
        )?
        .query_row([id.0], |row| Ok((PlayerId(row.get(0)?), row.get(1)?)))
        .optional()?;
    let Some((id, name)) = found else { return Ok(None) };
    let mut select = db.prepare_cached(
        "SELECT status, x, o, result, due_ms, code, variant, id FROM games
         WHERE x = ?1 AND status <> 'over'
         UNION ALL
         SELECT status, x, o, result, due_ms, code, variant, id FROM games
         WHERE o = ?1 AND status <> 'over'
         ORDER BY id",
    )?;
    let mut rows = select.query([id.0])?;
    let mut unfinished = Vec::new();
    while let Some(row) = rows.next()? {
        unfinished.extend(summary(row)?.own_room(parse(row, 5)?, parse(row, 6)?, id));
    }
    Ok(Some(StoredPlayer { id, name, unfinished, ratings: ratings(&db, id)? }))
}

pub fn ratings(db: &Connection, player: PlayerId) -> Result<Vec<(Variant, Rating)>, StoreError> {
    db.prepare_cached(
        "SELECT points, deviation, volatility, games, bot, variant FROM ratings
         WHERE player = ? ORDER BY variant",
    )?
    .query_and_then([player.0], |row| Ok((parse(row, 5)?, rating(row)?)))?
    .collect()
}

pub fn due(db: &Connection, by: Time) -> Result<Vec<RoomCode>, StoreError> {
    db.prepare_cached("SELECT code FROM games WHERE due_ms <= ? ORDER BY due_ms, id")?
        .query_and_then([millis(by)], |row| parse(row, 0))?
        .collect()
}

/// SQLite merges the two ranges of the key, and stops at the limit.
pub const HISTORY: &str = "
    SELECT ended_ms, game, (SELECT code FROM games WHERE id = game) FROM history
    WHERE player = ?1 AND viewer = x'' AND (ended_ms, game) < (?3, ?4)
    UNION ALL
    SELECT ended_ms, game, (SELECT code FROM games WHERE id = game) FROM history
    WHERE player = ?1 AND viewer = ?2 AND (ended_ms, game) < (?3, ?4)
    ORDER BY ended_ms DESC, game DESC LIMIT ?5";

pub fn history(db: &Connection, page: Page) -> Result<Vec<(Place, RoomCode)>, StoreError> {
    let Page { player, viewer, before, limit } = page;
    let values = params![player.0, viewer.map(|id| id.0), before.ended_ms, before.game.0, limit];
    db.prepare_cached(HISTORY)?
        .query_and_then(values, |row| {
            Ok((Place { ended_ms: row.get(0)?, game: GameId(row.get(1)?) }, parse(row, 2)?))
        })?
        .collect()
}

pub fn steps(
    db: &Connection,
    player: PlayerId,
    variant: Variant,
    limit: u32,
) -> Result<Vec<Step>, StoreError> {
    db.prepare_cached(
        "SELECT points, deviation, ended_ms, (SELECT code FROM games WHERE id = game)
         FROM rating_changes WHERE player = ? AND variant = ? ORDER BY number DESC LIMIT ?",
    )?
    .query_and_then(params![player.0, variant.to_string(), limit], |row| {
        Ok(Step { estimate: estimate(row, 0)?, ended: time(row.get(2)?), room: parse(row, 3)? })
    })?
    .collect()
}

pub fn leaders(
    db: &Connection,
    variant: Variant,
    bots: bool,
    limit: u32,
) -> Result<Vec<Ranked>, StoreError> {
    db.prepare_cached(
        "SELECT points, deviation, volatility, games, bot, player FROM ratings INDEXED BY leaders
         WHERE variant = ? AND bot = ? AND deviation <= 110 ORDER BY points DESC, player LIMIT ?",
    )?
    .query_and_then(params![variant.to_string(), bots, limit], |row| {
        let id = PlayerId(row.get(5)?);
        Ok(Ranked { id, name: seated_name(db, id)?, rating: rating(row)? })
    })?
    .collect()
}

pub fn review(db: &Connection, code: RoomCode) -> Result<Option<String>, StoreError> {
    let mut select =
        db.prepare_cached("SELECT json FROM reviews JOIN games ON id = game WHERE code = ?")?;
    Ok(select.query_row([code.as_str()], |row| row.get(0)).optional()?)
}

fn seated_name(db: &Connection, id: PlayerId) -> Result<String, StoreError> {
    let mut select = db.prepare_cached("SELECT name FROM players WHERE id = ?")?;
    select.query_row([id.0], |row| row.get(0)).optional()?.ok_or(StoreError::Damaged("player"))
}

/// Reads the first five columns.
fn summary(row: &Row) -> Result<Summary, StoreError> {
    let player = |column| row.get::<_, Option<[u8; 16]>>(column).map(|id| id.map(PlayerId));
    Ok(Summary {
        phase: value(&PHASES, &row.get::<_, String>(0)?)?,
        players: ByMark { x: player(1)?, o: player(2)? },
        result: row.get::<_, Option<String>>(3)?.map(|word| value(&RESULTS, &word)).transpose()?,
        due: row.get::<_, Option<i64>>(4)?.map(time),
    })
}

/// Reads the first five columns.
fn rating(row: &Row) -> rusqlite::Result<Rating> {
    let (volatility, games, bot) = (row.get(2)?, row.get(3)?, row.get(4)?);
    Ok(Rating { estimate: estimate(row, 0)?, volatility, games, bot })
}

fn estimate(row: &Row, column: usize) -> rusqlite::Result<Estimate> {
    Ok(Estimate { points: row.get(column)?, deviation: row.get(column + 1)? })
}

fn parse<T: FromStr>(row: &Row, column: usize) -> Result<T, StoreError> {
    columns::parse(&row.get::<_, String>(column)?)
}
