//! From each version of the store to the next. A released step never changes.

use super::{reads, writes};
use crate::referee::{Policy, Referee, Service, Time};
use crate::store::{GameId, StoreError, columns};
use rusqlite::Connection;

type Step = fn(&Connection) -> Result<(), StoreError>;

/// Entry N takes a store from version N to N + 1.
pub const STEPS: [Step; 2] = [
    |db| Ok(db.execute_batch(include_str!("v1.sql"))?),
    |db| {
        db.execute_batch(include_str!("v2.sql"))?;
        conclude_finished_games(db)
    },
];

/// Enters old games into histories, and rates the rated ones in the order in which they ended.
fn conclude_finished_games(db: &Connection) -> Result<(), StoreError> {
    let mut conclusions = Vec::new();
    let mut select = db.prepare("SELECT id, code FROM games WHERE result <> 'aborted'")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let (id, code) = (GameId(row.get(0)?), row.get::<_, String>(1)?);
        let game = match reads::folded_game(db, id) {
            Err(StoreError::Damaged(_)) => None,
            game => game?,
        };
        let referee = game.zip(columns::parse(&code).ok()).and_then(|(game, code)| {
            Referee::replay(code, &game.records, Policy::default(), Service::Down, Time(0)).ok()
        });
        match referee.and_then(|referee| referee.conclusion()) {
            Some(conclusion) => conclusions.push((id, conclusion)),
            None => tracing::warn!(?code, "a damaged game is left out of its players' histories"),
        }
    }
    conclusions.sort_by_key(|&(id, conclusion)| (conclusion.at, id));
    conclusions.iter().try_for_each(|(id, conclusion)| writes::conclude(db, *id, conclusion))
}
