//! The SQL that writes games, whose latest moves are in the journal.

use super::dialect::rows;
use super::journal::Journal;
use crate::protocol::RoomCode;
use crate::store::rules::{self, Games};
use crate::store::sql::writes::{Lines, finish, tournaments};
use crate::store::sql::{millis, summary_and, values};
use crate::store::{
    Append, Conflict, Cursor, GameId, KeptLine, NewGame, StoreError, Write, Written,
};
use futures::FutureExt;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params_from_iter};

type Result<T> = std::result::Result<T, StoreError>;

pub fn commit(
    db: &mut Connection,
    journal: &mut Journal,
    writes: &[Write],
) -> Result<Vec<Written>> {
    journal.begin(db)?;
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut games = Changes { db: &db, journal, lines: Lines::default() };
    let written = writes.iter().map(|write| rules::apply(&mut games, write));
    let mut written = written.collect::<Result<Vec<_>>>()?;
    write_tournaments(&db, writes, &mut written)?;
    finish(&*db, writes, &mut written, games.lines).now_or_never().expect("SQLite only blocks")?;
    if writes.iter().any(|write| matches!(write, Write::Probe)) {
        // Larger than an ordinary commit, so that a disk too full for moves fails it too.
        db.prepare_cached("REPLACE INTO probe VALUES (1, randomblob(65536))")?.execute([])?;
    }
    let row_length = journal.write(&db)?;
    db.commit()?;
    journal.committed(row_length)?;
    Ok(written)
}

/// For a connection that has no journal. A write to a game or a tournament is a conflict.
pub fn commit_no_games(db: &mut Connection, writes: &[Write]) -> Result<Vec<Written>> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let decide = |write: &Write| match write {
        Write::Create(_) | Write::Append(_) | Write::Delete(_) => Err(Conflict),
        Write::Chat(..) | Write::Tournament(_) => Err(Conflict),
        _ => Ok(None),
    };
    let mut written: Vec<_> = writes.iter().map(decide).collect();
    let finished = finish(&*db, writes, &mut written, Lines::default()).now_or_never();
    finished.expect("SQLite only blocks")?;
    db.commit()?;
    Ok(written)
}

fn write_tournaments(db: &Connection, writes: &[Write], written: &mut [Written]) -> Result<()> {
    let sql = "SELECT code, length, unlisted, is_over FROM tournaments WHERE code = ?";
    let mut found = Vec::new();
    for code in tournaments::codes(writes) {
        found.extend(rows(db, sql, &[code.into()])?);
    }
    let done = tournaments::write(db, found, writes, written).now_or_never();
    done.expect("SQLite only blocks").map(drop)
}

pub fn key_of(db: &Connection, code: RoomCode) -> Result<Option<GameId>> {
    let mut select = db.prepare_cached("SELECT id FROM games WHERE code = ?")?;
    Ok(select.query_row([code.as_str()], |row| row.get(0).map(GameId)).optional()?)
}

struct Changes<'a> {
    db: &'a Connection,
    journal: &'a mut Journal,
    lines: Lines,
}

impl Games for Changes<'_> {
    type Error = StoreError;

    fn length(&self, game: GameId) -> Result<Option<u32>> {
        Ok(self.journal.length(self.db, game)?)
    }

    fn is_taken(&self, code: RoomCode) -> Result<bool> {
        Ok(key_of(self.db, code)?.is_some())
    }

    fn create(&mut self, new: &NewGame, _unowned: bool) -> Result<GameId> {
        let sql = "
            INSERT INTO games (status, x, o, result, due_ms, awaits, code, variant)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let row = summary_and(&new.summary, values![new.code.to_string(), new.variant.to_string()]);
        let game = GameId(self.db.prepare_cached(sql)?.insert(params_from_iter(row))?);
        self.journal.add(Cursor { game, seq: 0 }, &new.records);
        self.journal.fold(self.db, game)?;
        Ok(game)
    }

    fn append(&mut self, Append { at, records, summary, .. }: &Append) -> Result<()> {
        self.journal.add(*at, records);
        let Some(summary) = summary else { return Ok(()) };
        let sql = "
            UPDATE games SET status = ?, x = ?, o = ?, result = ?, due_ms = ?, awaits = ?,
                offered_ms = coalesce(?, offered_ms)
            WHERE id = ?";
        let offered = rules::rematch_offered(records).map(millis);
        rows(self.db, sql, &summary_and(summary, values![offered, at.game.0]))?;
        // A reader that sees the new summary must see the records behind it.
        Ok(self.journal.fold(self.db, at.game)?)
    }

    fn delete(&mut self, game: GameId) -> Result<()> {
        self.journal.fold(self.db, game)?;
        self.db.execute("DELETE FROM events WHERE game = ?", [game.0])?;
        self.db.execute("DELETE FROM packed WHERE game = ?", [game.0])?;
        self.db.execute("DELETE FROM games WHERE id = ?", [game.0])?;
        self.db.execute("DELETE FROM reviews WHERE game = ?", [game.0])?;
        self.db.execute("DELETE FROM chat WHERE game = ?", [game.0])?;
        self.lines.forget(game);
        Ok(())
    }

    fn keep_line(&mut self, game: GameId, line: &KeptLine) -> Result<()> {
        self.lines.add(game, line);
        Ok(())
    }
}
