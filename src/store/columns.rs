//! How the SQL back ends spell values.

use super::StoreError;
use crate::protocol::{Outcome, Phase};
use crate::referee::{PlayerId, Time};
use std::str::FromStr;

pub const PHASES: [(Phase, &str); 3] =
    [(Phase::Waiting, "waiting"), (Phase::Playing, "playing"), (Phase::Over, "over")];
pub const RESULTS: [(Outcome, &str); 4] =
    [(Outcome::X, "x"), (Outcome::O, "o"), (Outcome::Draw, "draw"), (Outcome::Aborted, "aborted")];

pub fn word<T: PartialEq>(table: &[(T, &'static str)], value: T) -> Option<&'static str> {
    table.iter().find(|(entry, _)| *entry == value).map(|&(_, word)| word)
}

pub fn value<T: Copy>(table: &[(T, &str)], word: &str) -> Result<T, StoreError> {
    let found = table.iter().find(|(_, entry)| *entry == word);
    found.map(|&(value, _)| value).ok_or(StoreError::Damaged("game"))
}

pub fn parse<T: FromStr>(text: &str) -> Result<T, StoreError> {
    text.parse().map_err(|_| StoreError::Damaged("game"))
}

pub fn millis(time: Time) -> i64 {
    i64::try_from(time.0).unwrap_or(i64::MAX)
}

pub fn time(millis: i64) -> Time {
    Time(millis.unsigned_abs())
}

/// No bytes stand for anyone.
pub fn viewer(viewer: &Option<PlayerId>) -> &[u8] {
    viewer.as_ref().map_or(&[], |id| &id.0)
}
