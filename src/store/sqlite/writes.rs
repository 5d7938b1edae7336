//! The SQL behind [`Backend::commit`](crate::store::Backend::commit).

use super::journal::Journal;
use super::reads;
use crate::engine::{ByMark, Mark};
use crate::protocol::RoomCode;
use crate::referee::{Conclusion, Rating, Record};
use crate::store::columns::{self, PHASES, RESULTS, millis, word};
use crate::store::players::audiences;
use crate::store::{
    Append, Conflict, Cursor, GameId, NewGame, Redemption, StoreError, Summary, Transfer, Write,
    Written, seated,
};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

pub fn commit(
    db: &mut Connection,
    journal: &mut Journal,
    writes: &[Write],
) -> Result<Vec<Written>, StoreError> {
    journal.begin(db)?;
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let written = writes.iter().map(|one| write(&db, journal, one)).collect::<Result<_, _>>()?;
    let row_length = journal.write(&db)?;
    db.commit()?;
    journal.committed(row_length)?;
    Ok(written)
}

/// Every check comes before the first change, so a conflict needs no savepoint.
fn write(db: &Connection, journal: &mut Journal, write: &Write) -> Result<Written, StoreError> {
    match write {
        Write::Append(Append { at, .. }) | Write::Delete(at) if !journal.is_at_end(db, *at)? => {
            return Ok(Err(Conflict));
        }
        Write::Create(game) | Write::Append(Append { rematch: Some(game), .. })
            if is_taken(db, game.code)? =>
        {
            return Ok(Err(Conflict));
        }
        Write::Create(game) => return Ok(Ok(Some(create(db, journal, game)?))),
        Write::Append(change) => return Ok(Ok(Some(append(db, journal, change)?))),
        Write::Delete(at) => {
            journal.fold(db, at.game)?;
            db.execute("DELETE FROM events WHERE game = ?", [at.game.0])?;
            db.execute("DELETE FROM games WHERE id = ?", [at.game.0])?;
            db.execute("DELETE FROM reviews WHERE game = ?", [at.game.0])?;
        }
        Write::Rename(id, name) => {
            db.prepare_cached("UPDATE players SET name = ? WHERE id = ?")?
                .execute(params![name, id.0])?;
        }
        Write::Transfer(transfer) => issue(db, transfer)?,
        Write::Redeem(redemption) => return Ok(redeem(db, redemption)?),
        Write::Review(code, json) => {
            let sql = "INSERT OR IGNORE INTO reviews SELECT id, ? FROM games WHERE code = ?";
            db.execute(sql, params![json, code.as_str()])?;
        }
        // Larger than an ordinary commit, so that a disk too full for moves fails it too.
        Write::Probe => {
            db.prepare_cached("REPLACE INTO probe VALUES (1, randomblob(65536))")?.execute([])?;
        }
    }
    Ok(Ok(None))
}

fn is_taken(db: &Connection, code: RoomCode) -> rusqlite::Result<bool> {
    db.prepare_cached("SELECT 1 FROM games WHERE code = ?")?.exists([code.as_str()])
}

fn create(db: &Connection, journal: &mut Journal, game: &NewGame) -> rusqlite::Result<Cursor> {
    let (status, x, o, result, due) = summary_columns(&game.summary);
    let id = db
        .prepare_cached(
            "INSERT INTO games (code, variant, status, x, o, result, due_ms)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
        )?
        .insert(params![game.code.as_str(), game.variant.to_string(), status, x, o, result, due])?;
    let start = Cursor { game: GameId(id), seq: 0 };
    add(db, journal, start, &game.records)?;
    journal.fold(db, start.game)?;
    Ok(start.after(&game.records))
}

fn append(db: &Connection, journal: &mut Journal, change: &Append) -> Result<Cursor, StoreError> {
    let Append { at, records, summary, conclusion, rematch } = change;
    add(db, journal, *at, records)?;
    if let Some(summary) = summary {
        let (status, x, o, result, due) = summary_columns(summary);
        db.prepare_cached(
            "UPDATE games SET status = ?, x = ?, o = ?, result = ?, due_ms = ? WHERE id = ?",
        )?
        .execute(params![status, x, o, result, due, at.game.0])?;
        // A reader that sees the new summary must see the records behind it.
        journal.fold(db, at.game)?;
    }
    if let Some(conclusion) = conclusion {
        conclude(db, at.game, conclusion)?;
    }
    if let Some(game) = rematch {
        create(db, journal, game)?;
    }
    Ok(at.after(records))
}

fn add(
    db: &Connection,
    journal: &mut Journal,
    at: Cursor,
    records: &[Record],
) -> rusqlite::Result<()> {
    journal.add(at, records);
    for person in seated(records) {
        db.prepare_cached("INSERT OR IGNORE INTO players (id, name) VALUES (?, ?)")?
            .execute(params![person.id.0, person.name])?;
    }
    Ok(())
}

pub fn conclude(db: &Connection, game: GameId, conclusion: &Conclusion) -> Result<(), StoreError> {
    let ended_ms = millis(conclusion.at);
    for (player, viewer) in audiences(conclusion) {
        db.prepare_cached("INSERT INTO history VALUES (?, ?, ?, ?)")?.execute(params![
            player.0,
            columns::viewer(&viewer),
            ended_ms,
            game.0
        ])?;
    }
    let Some(players) = conclusion.rated_players() else { return Ok(()) };
    let variant = conclusion.variant.to_string();
    let mut before = ByMark::<Rating>::default();
    for mark in Mark::BOTH {
        let ratings = reads::ratings(db, players[mark])?;
        if let Some(&(_, rating)) = ratings.iter().find(|(of, _)| *of == conclusion.variant) {
            before[mark] = rating;
        }
    }
    let after = conclusion.rate(before);
    for mark in Mark::BOTH {
        let (id, old) = (players[mark].0, before[mark].estimate);
        let Rating { estimate: new, volatility, games, bot } = after[mark];
        let rating = params![id, variant, new.points, new.deviation, volatility, games, bot];
        db.prepare_cached("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(rating)?;
        db.prepare_cached("INSERT INTO rating_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![
                id,
                variant,
                games,
                game.0,
                ended_ms,
                old.points,
                old.deviation,
                new.points,
                new.deviation
            ])?;
    }
    Ok(())
}

fn issue(db: &Connection, transfer: &Transfer) -> rusqlite::Result<()> {
    let Transfer { hash, player, name, now, expires } = transfer;
    db.execute("DELETE FROM transfers WHERE expires_ms <= ?", [millis(*now)])?;
    db.execute("INSERT OR IGNORE INTO players (id, name) VALUES (?, ?)", params![player.0, name])?;
    db.execute("REPLACE INTO transfers VALUES (?, ?, ?)", params![hash, player.0, millis(*expires)])
        .map(drop)
}

fn redeem(db: &Connection, redemption: &Redemption) -> rusqlite::Result<Written> {
    let Redemption { hash, alias, now } = redemption;
    let sql = "DELETE FROM transfers WHERE hash = ? AND expires_ms > ? RETURNING player";
    let player = db.query_row(sql, params![hash, millis(*now)], |row| row.get::<_, [u8; 16]>(0));
    let Some(player) = player.optional()? else { return Ok(Err(Conflict)) };
    db.execute("INSERT INTO aliases VALUES (?, ?)", [alias.0, player])?;
    Ok(Ok(None))
}

type Word = Option<&'static str>;
type Id = Option<[u8; 16]>;

fn summary_columns(summary: &Summary) -> (Word, Id, Id, Word, Option<i64>) {
    let ByMark { x, o } = ByMark::from_fn(|mark| summary.players[mark].map(|id| id.0));
    let result = summary.result.and_then(|result| word(&RESULTS, result));
    (word(&PHASES, summary.phase), x, o, result, summary.due.map(millis))
}
