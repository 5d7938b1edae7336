//! What the two SQL back ends have in common: their values, and every statement that both dialects
//! can run. Values are SQLite's five kinds, and parameters are PostgreSQL's `$1`, `$2` and so on.

pub mod game;
mod orders;
pub mod packing;
pub mod reads;
pub mod writes;

use super::{Aborts, Role, Sanctions, Step, StoreError, Summary};
use crate::engine::{ByMark, Variant};
use crate::protocol::{Outcome, Phase, RoomCode, TournamentCode};
use crate::referee::{Estimate, PlayerId, Rating, Time};
use rusqlite::types::{FromSql, FromSqlResult, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use rusqlite::types::Value;

/// The parameters of a statement, or a row to insert.
pub type Values = Vec<Value>;

/// The `viewer` of a game that is listed.
pub const ANYONE: Value = Value::Blob(Vec::new());

macro_rules! values {
    ($($value:expr),*) => { vec![$($crate::store::sql::Value::from($value)),*] };
}
pub(super) use values;

/// When the last game of a row of `ratings` ended.
macro_rules! last_game {
    () => {
        "coalesce(
            (SELECT ended_ms FROM rating_changes AS last WHERE last.player = ratings.player
                AND last.variant = ratings.variant AND last.number = ratings.games),
            (SELECT ended_ms FROM rating_runs AS last WHERE last.player = ratings.player
                AND last.variant = ratings.variant AND last.run = ratings.games / 16
                AND last.latest = ratings.games)
        )"
    };
}
use last_game;

/// Whether [`ANYONE`] sees the game of `step`, a row of `rating_changes`. The dialects spell no empty
/// blob alike.
macro_rules! is_listed {
    () => {
        "EXISTS (
            SELECT 1 FROM history
            WHERE history.player = step.player AND viewer = substr(step.player, 1, 0)
                AND history.ended_ms = step.ended_ms AND history.game = step.game
        )"
    };
}
use is_listed;

/// A row that was found. Each method reads the next columns.
pub struct Row(pub std::vec::IntoIter<Value>);

impl Row {
    pub fn get<T: FromSql>(&mut self) -> Result<T, StoreError> {
        let value = self.0.next().and_then(|value| T::column_result((&value).into()).ok());
        value.ok_or(StoreError::Damaged("row"))
    }

    fn code(&mut self) -> Result<RoomCode, StoreError> {
        self.get::<String>()?.parse().or(Err(StoreError::Damaged("game")))
    }

    fn tournament_code(&mut self) -> Result<TournamentCode, StoreError> {
        self.get::<String>()?.parse().or(Err(StoreError::Damaged("tournament")))
    }

    fn variant(&mut self) -> Result<Variant, StoreError> {
        self.get::<String>()?.parse().or(Err(StoreError::Newer))
    }

    /// `status, x, o, result, due_ms, awaits`
    fn summary(&mut self) -> Result<Summary, StoreError> {
        let summary = Summary {
            phase: from_word(self.get()?)?,
            players: ByMark { x: self.get()?, o: self.get()? },
            result: self.get::<Option<_>>()?.map(from_word).transpose()?,
            due: self.get()?,
            awaits: self.get()?,
        };
        let unknown = summary.phase == Phase::Unknown || summary.result == Some(Outcome::Unknown);
        if unknown { Err(StoreError::Newer) } else { Ok(summary) }
    }

    /// `points, deviation, volatility, games, bot`, and when the last game ended.
    fn rating(&mut self) -> Result<Rating, StoreError> {
        let estimate = self.estimate()?;
        Ok(Rating {
            estimate,
            volatility: self.get()?,
            games: self.get()?,
            bot: self.get()?,
            last_game: self.get()?,
        })
    }

    /// `count, last_ms`, which are null if there is no row.
    fn aborts(&mut self) -> Result<Aborts, StoreError> {
        Ok(Aborts { count: self.get::<Option<_>>()?.unwrap_or(0), last: self.get()? })
    }

    /// `muted, banned, delisted, name_locked, erased`, which are null if there is no row.
    fn sanctions(&mut self) -> Result<Sanctions, StoreError> {
        Ok(Sanctions {
            muted: self.flag()?,
            banned: self.flag()?,
            delisted: self.flag()?,
            name_locked: self.flag()?,
            erased: self.flag()?,
        })
    }

    /// Null is false.
    fn flag(&mut self) -> Result<bool, StoreError> {
        Ok(self.get::<Option<bool>>()? == Some(true))
    }

    fn number(&mut self) -> Result<u64, StoreError> {
        self.get().map(i64::unsigned_abs)
    }

    /// `organised, entered, rank, half_points`
    fn role(&mut self) -> Result<Role, StoreError> {
        let (organised, entered) = (self.get()?, self.get()?);
        Ok(Role { organised, entered, place: Option::zip(self.get()?, self.get()?) })
    }

    /// The game's code, whether it is listed, and `ended_ms, points, deviation`.
    fn step(&mut self) -> Result<Step, StoreError> {
        let (room, is_listed, ended) = (self.code()?, self.get()?, self.get()?);
        Ok(Step { room, is_listed, ended, estimate: self.estimate()? })
    }

    fn estimate(&mut self) -> Result<Estimate, StoreError> {
        Ok(Estimate { points: self.get()?, deviation: self.get()? })
    }
}

/// `status, x, o, result, due_ms, awaits`, and then `others`.
pub fn summary_and(summary: &Summary, others: Values) -> Values {
    let &Summary { phase, players, result, due, awaits } = summary;
    let mut row =
        values![word(phase), players.x, players.o, result.and_then(word), due.map(millis), awaits];
    row.extend(others);
    row
}

/// Phases and results are stored in the protocol's words.
fn word(value: impl Serialize) -> Option<String> {
    serde_json::to_value(value).and_then(serde_json::from_value).ok()
}

fn from_word<T: DeserializeOwned>(word: String) -> Result<T, StoreError> {
    serde_json::from_value(word.into()).or(Err(StoreError::Newer))
}

pub fn millis(time: Time) -> i64 {
    integer(time.0)
}

fn integer(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}

impl FromSql for Time {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_i64().map(|millis| Time(millis.unsigned_abs()))
    }
}

impl From<PlayerId> for Value {
    fn from(id: PlayerId) -> Self {
        Value::Blob(id.0.into())
    }
}

impl FromSql for PlayerId {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        FromSql::column_result(value).map(PlayerId)
    }
}
