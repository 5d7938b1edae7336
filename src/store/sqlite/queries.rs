//! The SQL behind [`Backend`](crate::store::Backend).

use crate::engine::ByMark;
use crate::protocol::{Outcome, Phase, RoomCode};
use crate::referee::{PlayerId, Record, Time};
use crate::store::{
    Conflict, Cursor, GameId, NewGame, StoreError, StoredGame, StoredPlayer, Summary, Write,
    Written, codec, seated,
};
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use std::str::FromStr;

const PHASES: [(Phase, &str); 3] =
    [(Phase::Waiting, "waiting"), (Phase::Playing, "playing"), (Phase::Over, "over")];
const RESULTS: [(Outcome, &str); 4] =
    [(Outcome::X, "x"), (Outcome::O, "o"), (Outcome::Draw, "draw"), (Outcome::Aborted, "aborted")];

pub fn commit(db: &mut Connection, writes: &[Write]) -> Result<Vec<Written>, StoreError> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let written = writes.iter().map(|change| write(&db, change)).collect::<Result<_, _>>()?;
    db.commit()?;
    Ok(written)
}

/// Every check comes before the first change, so a conflict needs no savepoint.
fn write(db: &Connection, write: &Write) -> rusqlite::Result<Written> {
    Ok(match write {
        Write::Append { at, .. } | Write::Delete(at) if !is_at_end(db, *at)? => Err(Conflict),
        Write::Create(game) | Write::Append { rematch: Some(game), .. }
            if is_taken(db, game.code)? =>
        {
            Err(Conflict)
        }
        Write::Create(game) => Ok(Some(create(db, game)?)),
        Write::Append { at, records, summary, rematch } => {
            if let Some(game) = rematch {
                create(db, game)?;
            }
            if let Some(summary) = summary {
                let (status, x, o, result, due) = columns(summary);
                db.prepare_cached(
                    "UPDATE games SET status = ?, x = ?, o = ?, result = ?, due_ms = ? WHERE id = ?",
                )?
                .execute(params![status, x, o, result, due, at.game.0])?;
            }
            Ok(Some(append(db, *at, records)?))
        }
        Write::Delete(at) => {
            db.execute("DELETE FROM events WHERE game = ?", [at.game.0])?;
            db.execute("DELETE FROM games WHERE id = ?", [at.game.0])?;
            Ok(None)
        }
        Write::Rename(id, name) => {
            db.prepare_cached("UPDATE players SET name = ? WHERE id = ?")?
                .execute(params![name, id.0])?;
            Ok(None)
        }
        // Larger than an ordinary commit, so that a disk too full for moves fails it too.
        Write::Probe => {
            db.prepare_cached("REPLACE INTO probe VALUES (1, randomblob(65536))")?.execute([])?;
            Ok(None)
        }
    })
}

fn is_at_end(db: &Connection, at: Cursor) -> rusqlite::Result<bool> {
    let next: Option<u32> = db
        .prepare_cached("SELECT max(seq) + 1 FROM events WHERE game = ?")?
        .query_row([at.game.0], |row| row.get(0))?;
    Ok(next == Some(at.seq))
}

fn is_taken(db: &Connection, code: RoomCode) -> rusqlite::Result<bool> {
    db.prepare_cached("SELECT 1 FROM games WHERE code = ?")?.exists([code.as_str()])
}

fn create(db: &Connection, game: &NewGame) -> rusqlite::Result<Cursor> {
    let (status, x, o, result, due) = columns(&game.summary);
    let id = db
        .prepare_cached(
            "INSERT INTO games (code, variant, status, x, o, result, due_ms)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
        )?
        .insert(params![game.code.as_str(), game.variant.to_string(), status, x, o, result, due])?;
    append(db, Cursor { game: GameId(id), seq: 0 }, &game.records)
}

fn append(db: &Connection, at: Cursor, records: &[Record]) -> rusqlite::Result<Cursor> {
    let mut insert = db.prepare_cached("INSERT INTO events VALUES (?, ?, ?)")?;
    for (seq, record) in (at.seq..).zip(records) {
        insert.execute(params![at.game.0, seq, codec::encode(record)])?;
    }
    for person in seated(records) {
        db.prepare_cached("INSERT INTO players (id, name) VALUES (?, ?) ON CONFLICT DO NOTHING")?
            .execute(params![person.id.0, person.name])?;
    }
    Ok(at.after(records))
}

pub fn game(db: &Connection, code: RoomCode) -> Result<Option<StoredGame>, StoreError> {
    let mut find =
        db.prepare_cached("SELECT status, x, o, result, due_ms, id FROM games WHERE code = ?")?;
    let mut found = find.query([code.as_str()])?;
    let Some(row) = found.next()? else { return Ok(None) };
    let (summary, id) = (summary(row)?, GameId(row.get(5)?));

    let name_of = |player| name(db, player)?.ok_or(StoreError::Damaged("player"));
    let mut select =
        db.prepare_cached("SELECT seq, record FROM events WHERE game = ? ORDER BY seq")?;
    let mut rows = select.query([id.0])?;
    let mut records = Vec::new();
    while let Some(row) = rows.next()? {
        if row.get::<_, u32>(0)? as usize != records.len() {
            return Err(StoreError::Damaged("game"));
        }
        records.push(codec::decode(&row.get::<_, Vec<u8>>(1)?, name_of)?);
    }
    let end = Cursor { game: id, seq: 0 }.after(&records);
    Ok(Some(StoredGame { records, summary, end }))
}

pub fn player(db: &Connection, id: PlayerId) -> Result<Option<StoredPlayer>, StoreError> {
    let Some(name) = name(db, id)? else { return Ok(None) };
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
    Ok(Some(StoredPlayer { name, unfinished }))
}

pub fn due(db: &Connection, by: Time) -> Result<Vec<RoomCode>, StoreError> {
    db.prepare_cached("SELECT code FROM games WHERE due_ms <= ? ORDER BY due_ms, id")?
        .query_and_then([millis(by)], |row| parse(row, 0))?
        .collect()
}

fn name(db: &Connection, id: PlayerId) -> rusqlite::Result<Option<String>> {
    db.prepare_cached("SELECT name FROM players WHERE id = ?")?
        .query_row([id.0], |row| row.get(0))
        .optional()
}

type Word = Option<&'static str>;
type Id = Option<[u8; 16]>;

fn columns(summary: &Summary) -> (Word, Id, Id, Word, Option<i64>) {
    let ByMark { x, o } = ByMark::from_fn(|mark| summary.players[mark].map(|id| id.0));
    let result = summary.result.and_then(|result| word(&RESULTS, result));
    (word(&PHASES, summary.phase), x, o, result, summary.due.map(millis))
}

/// Reads the first five columns, in the order of [`columns`].
fn summary(row: &Row) -> Result<Summary, StoreError> {
    let player = |column| row.get::<_, Id>(column).map(|id| id.map(PlayerId));
    Ok(Summary {
        phase: value(&PHASES, &row.get::<_, String>(0)?)?,
        players: ByMark { x: player(1)?, o: player(2)? },
        result: row.get::<_, Option<String>>(3)?.map(|word| value(&RESULTS, &word)).transpose()?,
        due: row.get::<_, Option<i64>>(4)?.map(|due| Time(due.unsigned_abs())),
    })
}

fn word<T: PartialEq>(table: &[(T, &'static str)], value: T) -> Word {
    table.iter().find(|(entry, _)| *entry == value).map(|&(_, word)| word)
}

fn value<T: Copy>(table: &[(T, &str)], word: &str) -> Result<T, StoreError> {
    let found = table.iter().find(|(_, entry)| *entry == word);
    found.map(|&(value, _)| value).ok_or(StoreError::Damaged("game"))
}

fn parse<T: FromStr>(row: &Row, column: usize) -> Result<T, StoreError> {
    row.get::<_, String>(column)?.parse().map_err(|_| StoreError::Damaged("game"))
}

fn millis(time: Time) -> i64 {
    i64::try_from(time.0).unwrap_or(i64::MAX)
}
