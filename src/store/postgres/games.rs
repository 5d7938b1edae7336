//! The SQL that writes games.
//!
//! The fence is a condition on a game's row. PostgreSQL checks it again once it has the row's lock,
//! which a claim needs too, so a write comes wholly before a claim or not at all.
//!
//! No statement joins `games`: a join that is planned while the table is small goes on reading all of
//! it. `width_bucket` finds a game's place in a sorted array by bisection, and `IS TRUE` turns an
//! `IN` from a join into a hash table.

use super::error::Result;
use super::plan::Plan;
use super::pool::Db;
use crate::store::codec::Run;
use crate::store::sql::{millis, summary_and, values};
use crate::store::{GameId, Write};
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
    mut runs: Vec<(GameId, Run)>,
) -> Result<HashSet<GameId>> {
    runs.sort_unstable_by_key(|&(game, _)| game);
    let games: Vec<_> = runs.iter().map(|(game, _)| game.0).collect();
    let firsts: Vec<_> = runs.iter().map(|(_, run)| run.first as i32).collect();
    let lengths: Vec<_> = runs.iter().map(|(_, run)| run.end() as i32).collect();
    let records: Vec<_> = runs.iter().map(|(_, run)| run.bytes.as_slice()).collect();
    let row = db.row(APPEND, &[&fence, &games, &firsts, &lengths, &records]).await?;
    Ok(row.iter().flat_map(|row| row.get::<_, Vec<i64>>(0)).map(GameId).collect())
}

/// Locks the games that `writes` change, and finds what it takes to decide them.
pub async fn begin_plan(db: &Db, fence: Option<i64>, writes: &[Write]) -> Result<Plan> {
    let changed = |write: &Write| match write {
        Write::Chat(at, _) => Some(*at),
        _ => write.expected_end(),
    };
    let games: Vec<_> = writes.iter().filter_map(changed).map(|at| at.game.0).collect();
    let codes: Vec<_> =
        writes.iter().filter_map(Write::new_game).map(|new| new.code.as_str()).collect();
    let mut plan = Plan { owner: fence, ..Plan::default() };
    if !games.is_empty() {
        let sql = "
            SELECT id, length, code FROM games
            WHERE id = ANY ($2)
                AND ($1::bigint IS NULL OR owner = (SELECT id FROM leases WHERE id = $1))
            ORDER BY id FOR NO KEY UPDATE";
        for row in db.rows(sql, &[&fence, &games]).await? {
            let length = row.get::<_, i32>("length").unsigned_abs();
            plan.locked.insert(GameId(row.get("id")), (length, row.get("code")));
        }
    }
    if !codes.is_empty() {
        let sql = "
            SELECT nextval('game_ids') AS id, (SELECT code FROM games WHERE code = wanted.code)
            FROM unnest($1::text[]) AS wanted (code) ORDER BY id DESC";
        for row in db.rows(sql, &[&codes]).await? {
            plan.new_keys.push(GameId(row.get("id")));
            plan.taken.extend(row.get::<_, Option<String>>("code"));
        }
    }
    let paired = writes.iter().filter_map(Write::new_game).filter(|new| new.paired);
    let paired: Vec<_> = paired.map(|new| new.code.to_string()).collect();
    if fence.is_some() && !paired.is_empty() {
        // The lock keeps the lease from ending, so the next lobby finds all that this one has stored.
        let sql =
            "SELECT FROM leases WHERE id = $1 AND id = (SELECT lease FROM lobby) FOR KEY SHARE";
        if db.row(sql, &[&fence]).await?.is_none() {
            plan.taken.extend(paired);
        }
    }
    Ok(plan)
}

pub async fn carry_out(db: &Db, plan: Plan) -> Result<()> {
    if !plan.runs.is_empty() {
        // The plan passed the fence and holds the locks, so every run is taken.
        append(db, None, plan.runs.into_iter().collect()).await?;
    }
    let sql = "
        UPDATE games SET (status, x, o, result, due_ms, awaits, offered_ms) = (
            SELECT ($1::text[])[n], ($2::bytea[])[n], ($3::bytea[])[n], ($4::text[])[n],
                ($5::bigint[])[n], ($6::bytea[])[n], coalesce(($7::bigint[])[n], offered_ms)
            FROM width_bucket(id, $8::bigint[]) AS n
        ) WHERE id = ANY ($8::bigint[])";
    let summaries = plan.summaries.iter().map(|(game, (summary, offered))| {
        summary_and(summary, values![offered.map(millis), game.0])
    });
    db.query_by_columns(sql, summaries.collect()).await?;
    if !plan.deleted.is_empty() {
        let sql = "
            WITH records AS (DELETE FROM events WHERE game = ANY ($1)),
                review AS (DELETE FROM reviews WHERE game = ANY ($1)),
                lines AS (DELETE FROM chat WHERE game = ANY ($1))
            DELETE FROM games WHERE id = ANY ($1)";
        db.run(sql, &[&plan.deleted]).await?;
        // Apart, to see what a packer has added while the statement above waited for it.
        db.run("DELETE FROM packed WHERE game = ANY ($1)", &[&plan.deleted]).await?;
    }
    let sql = "
        WITH records AS (
            INSERT INTO events SELECT game, 0, record
            FROM unnest($7::bigint[], $12::bytea[]) AS run (game, record)
        )
        INSERT INTO games (status, x, o, result, due_ms, awaits, id, code, variant, length, owner)
        SELECT * FROM unnest(
            $1::text[], $2::bytea[], $3::bytea[], $4::text[], $5::bigint[], $6::bytea[],
            $7::bigint[], $8::text[], $9::text[], $10::integer[], $11::bigint[]
        )";
    db.query_by_columns(sql, plan.created).await.map(drop)
}
