//! Values on their way to and from PostgreSQL.

use super::error::Result;
use crate::engine::ByMark;
use crate::referee::{Estimate, PlayerId, Rating};
use crate::store::columns::{self, PHASES, RESULTS, time, value};
use crate::store::{StoreError, Summary};
use std::str::FromStr;
use tokio_postgres::Row;

/// One of the arrays that `unnest` makes rows of.
pub fn column<'a, R, T>(rows: &'a [R], value: impl Fn(&'a R) -> T) -> Vec<T> {
    rows.iter().map(value).collect()
}

/// PostgreSQL refuses NUL, which would fail the whole batch.
pub fn text(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

pub fn player(bytes: &[u8]) -> Result<PlayerId> {
    Ok(PlayerId(bytes.try_into().map_err(|_| StoreError::Damaged("player"))?))
}

pub fn parse<T: FromStr>(row: &Row, column: &str) -> Result<T> {
    Ok(columns::parse(row.get(column))?)
}

pub fn summary(row: &Row) -> Result<Summary> {
    let seat = |mark| row.get::<_, Option<_>>(mark).map(player).transpose();
    let result = row.get::<_, Option<_>>("result").map(|word| value(&RESULTS, word));
    Ok(Summary {
        phase: value(&PHASES, row.get("status"))?,
        players: ByMark { x: seat("x")?, o: seat("o")? },
        result: result.transpose()?,
        due: row.get::<_, Option<_>>("due_ms").map(time),
    })
}

pub fn rating(row: &Row) -> Rating {
    Rating {
        estimate: estimate(row),
        volatility: row.get("volatility"),
        games: row.get::<_, i32>("games").unsigned_abs(),
        bot: row.get("bot"),
    }
}

pub fn estimate(row: &Row) -> Estimate {
    Estimate { points: row.get("points"), deviation: row.get("deviation") }
}
