//! The SQL that writes games.
//!
//! The fence is a condition on a game's row. PostgreSQL checks it again once it has the row's lock,
//! which a claim needs too, so a write comes wholly before a claim or not at all.
//!
//! No statement joins `games`: a join that is planned while the table is small goes on reading all of
//! it. `width_bucket` finds a game's place in a sorted array by bisection, and `IS TRUE` turns an
//! `IN` from a join into a hash table.

use super::error::Result;
use super::link::Db;
use super::plan::{Creation, Plan, Run, Survey};
use super::values::{column, parse, text};
use crate::engine::Mark;
use crate::protocol::RoomCode;
use crate::store::columns::{PHASES, RESULTS, millis, word};
use crate::store::{Append, GameId, Summary, Write};
use std::collections::HashSet;

pub const APPEND: &str = "
    WITH taken AS (
        UPDATE games SET length = ($4::integer[])[width_bucket(id, $2::bigint[])]
        WHERE id = ANY ($2) AND length = ($3::integer[])[width_bucket(id, $2)]
            AND ($1::bigint IS NULL OR owner = (SELECT id FROM leases WHERE id = $1))
        RETURNING id
    ), added AS (
        INSERT INTO events SELECT * FROM unnest($2, $3, $5::bytea[]) AS run (game, seq, record)
        WHERE record <> '' AND (game IN (SELECT id FROM taken)) IS TRUE
    )
    SELECT ARRAY (SELECT id FROM taken)";

/// Adds each run that begins at its game's end, and gives those games. Each game has one run.
pub async fn append(
    db: &Db,
    fence: Option<i64>,
    runs: impl IntoIterator<Item = &Run>,
) -> Result<HashSet<GameId>> {
    let mut runs: Vec<_> = runs.into_iter().collect();
    runs.sort_unstable_by_key(|run| run.end.game);
    let runs = runs.as_slice();
    let games = column(runs, |run| run.end.game.0);
    let firsts = column(runs, |run| run.first as i32);
    let lengths = column(runs, |run| run.end.seq as i32);
    let records = column(runs, |run| run.bytes.as_slice());
    let row = db.row(APPEND, &[&fence, &games, &firsts, &lengths, &records]).await?;
    Ok(row.iter().flat_map(|row| row.get::<_, Vec<i64>>(0)).map(GameId).collect())
}

pub async fn survey(db: &Db, fence: Option<i64>, writes: &[Write]) -> Result<Survey> {
    let (mut games, mut codes, mut survey) = (Vec::new(), Vec::new(), Survey::default());
    for write in writes {
        if let Write::Append(Append { at, .. }) | Write::Delete(at) = write {
            games.push(at.game.0);
        }
        if let Write::Create(game) | Write::Append(Append { rematch: Some(game), .. }) = write {
            codes.push(game.code.as_str());
        }
    }
    if !games.is_empty() {
        let sql = "
            SELECT id, length, code FROM games
            WHERE id = ANY ($2)
                AND ($1::bigint IS NULL OR owner = (SELECT id FROM leases WHERE id = $1))
            ORDER BY id FOR NO KEY UPDATE";
        for row in db.rows(sql, &[&fence, &games]).await? {
            let length = row.get::<_, i32>("length").unsigned_abs();
            survey.games.insert(GameId(row.get("id")), (length, parse(&row, "code")?));
        }
    }
    if !codes.is_empty() {
        let sql = "
            SELECT nextval('game_ids') AS id, code,
                (SELECT true FROM games WHERE code = wanted.code) IS NOT NULL AS taken
            FROM unnest($1::text[]) AS wanted (code) ORDER BY id DESC";
        for row in db.rows(sql, &[&codes]).await? {
            survey.fresh.push(GameId(row.get("id")));
            if row.get("taken") {
                survey.taken.insert(parse(&row, "code")?);
            }
        }
    }
    Ok(survey)
}

pub async fn store(db: &Db, owner: Option<i64>, plan: &Plan<'_>) -> Result<()> {
    if !plan.runs.is_empty() {
        // The survey passed the fence and holds the locks, so every run is taken.
        append(db, None, plan.runs.values()).await?;
    }
    if !plan.summaries.is_empty() {
        let sql = "
            UPDATE games SET (status, x, o, result, due_ms) = (
                SELECT ($2::text[])[n], ($3::bytea[])[n], ($4::bytea[])[n], ($5::text[])[n],
                    ($6::bigint[])[n]
                FROM width_bucket(id, $1::bigint[]) AS n
            ) WHERE id = ANY ($1)";
        let (ids, summaries): (Vec<_>, Vec<_>) =
            plan.summaries.iter().map(|(id, summary)| (id.0, summary)).unzip();
        let Summaries { status, x, o, result, due } = Summaries::of(&summaries);
        db.run(sql, &[&ids, &status, &x, &o, &result, &due]).await?;
    }
    if !plan.deleted.is_empty() {
        let sql = "
            WITH records AS (DELETE FROM events WHERE game = ANY ($1)),
                review AS (DELETE FROM reviews WHERE game = ANY ($1))
            DELETE FROM games WHERE id = ANY ($1)";
        db.run(sql, &[&column(&plan.deleted, |id| id.0)]).await?;
    }
    if !plan.created.is_empty() {
        create(db, owner, &plan.created).await?;
    }
    Ok(())
}

async fn create(db: &Db, owner: Option<i64>, games: &[Creation<'_>]) -> Result<()> {
    let sql = "
        WITH records AS (
            INSERT INTO events SELECT game, 0, record
            FROM unnest($1::bigint[], $11::bytea[]) AS run (game, record)
        )
        INSERT INTO games SELECT * FROM unnest(
            $1::bigint[], $2::text[], $3::text[], $4::text[], $5::bytea[], $6::bytea[], $7::text[],
            $8::bigint[], $9::integer[], $10::bigint[]
        )";
    let ids = column(games, |new| new.run.end.game.0);
    let codes = column(games, |new| new.game.code.as_str());
    let variants = column(games, |new| new.game.variant.to_string());
    let Summaries { status, x, o, result, due } =
        Summaries::of(&column(games, |new| &new.game.summary));
    let lengths = column(games, |new| new.run.end.seq as i32);
    let owners = column(games, |new| owner.filter(|_| new.owned));
    let runs = column(games, |new| new.run.bytes.as_slice());
    db.run(
        sql,
        &[&ids, &codes, &variants, &status, &x, &o, &result, &due, &lengths, &owners, &runs],
    )
    .await
    .map(drop)
}

pub async fn review(db: &Db, code: RoomCode, json: &str) -> Result<()> {
    let sql = "INSERT INTO reviews SELECT id, $2 FROM games WHERE code = $1 ON CONFLICT DO NOTHING";
    db.run(sql, &[&code.as_str(), &text(json)]).await.map(drop)
}

/// As columns.
struct Summaries<'a> {
    status: Vec<Option<&'static str>>,
    x: Vec<Option<&'a [u8]>>,
    o: Vec<Option<&'a [u8]>>,
    result: Vec<Option<&'static str>>,
    due: Vec<Option<i64>>,
}

impl<'a> Summaries<'a> {
    fn of(rows: &[&'a Summary]) -> Self {
        let seats = |mark| column(rows, |&row| row.players[mark].as_ref().map(|id| &id.0[..]));
        Self {
            status: column(rows, |row| word(&PHASES, row.phase)),
            x: seats(Mark::X),
            o: seats(Mark::O),
            result: column(rows, |row| row.result.and_then(|result| word(&RESULTS, result))),
            due: column(rows, |row| row.due.map(millis)),
        }
    }
}
