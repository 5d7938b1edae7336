//! One batch, as one transaction. The number of statements does not grow with the number of games.

use super::error::{PostgresError, Result};
use super::link::Db;
use super::plan::{Plan, Run};
use super::{games, players, results};
use crate::store::{Append, Conflict, Write, Written, seated};
use std::collections::HashSet;
use tokio_postgres::error::SqlState;

const ATTEMPTS: usize = 4;

pub async fn commit(db: Db, fence: Option<i64>, writes: Vec<Write>) -> Result<Vec<Written>> {
    if let Some(runs) = only_moves(&writes) {
        let taken = games::append(&db, fence, &runs).await?;
        let written = |run: &Run| taken.contains(&run.end.game).then_some(Some(run.end));
        return Ok(runs.iter().map(|run| written(run).ok_or(Conflict)).collect());
    }
    for _ in 1..ATTEMPTS {
        match transaction(&db, fence, &writes).await {
            Err(error) if lost_a_race(&error) => db.script("ROLLBACK").await?,
            done => return done,
        }
    }
    transaction(&db, fence, &writes).await
}

/// A batch that only adds records, each to another game, is a single statement.
fn only_moves(writes: &[Write]) -> Option<Vec<Run>> {
    let mut games = HashSet::with_capacity(writes.len());
    let run = |write: &Write| match write {
        Write::Append(Append { at, records, summary: None, conclusion: None, rematch: None })
            if seated(records).next().is_none() && games.insert(at.game) =>
        {
            Some(Run::new(*at, records))
        }
        _ => None,
    };
    writes.iter().map(run).collect()
}

/// Another server took a code first, or wanted the same rows in another order.
fn lost_a_race(error: &PostgresError) -> bool {
    let races = [SqlState::UNIQUE_VIOLATION, SqlState::T_R_DEADLOCK_DETECTED];
    error.state().is_some_and(|state| races.contains(state))
}

/// Every server locks games, then players, then ratings.
async fn transaction(db: &Db, fence: Option<i64>, writes: &[Write]) -> Result<Vec<Written>> {
    db.script("BEGIN").await?;
    let mut plan = Plan::new(games::survey(db, fence, writes).await?);
    let mut written: Vec<_> = writes.iter().map(|write| plan.take(write)).collect();
    games::store(db, fence, &plan).await?;
    players::add(db, &plan.people).await?;
    for (write, written) in writes.iter().zip(&mut written) {
        match write {
            Write::Create(_) | Write::Append(_) | Write::Delete(_) => {}
            Write::Rename(id, name) => players::rename(db, *id, name).await?,
            Write::Transfer(transfer) => players::issue(db, transfer).await?,
            Write::Redeem(redemption) => *written = players::redeem(db, redemption).await?,
            Write::Review(code, json) => games::review(db, *code, json).await?,
            Write::Probe => {
                db.script("INSERT INTO probe DEFAULT VALUES; DELETE FROM probe").await?
            }
        }
    }
    results::conclude(db, &plan.conclusions).await?;
    db.script("COMMIT").await?;
    Ok(written)
}
