use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::str::FromStr;

/// A time control. People write it as minutes plus seconds a move: `5+3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Clock {
    pub initial_ms: u64,
    #[serde(default, deserialize_with = "null_as_zero")]
    #[cfg_attr(feature = "server", schemars(with = "Option<u64>"))]
    pub increment_ms: u64,
}

/// Why a time control is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClockError {
    #[error("a clock is minutes plus seconds a move, such as 5+3")]
    Malformed,
    #[error("a clock starts with 1 second to 3 hours")]
    Initial,
    #[error("a clock's increment is at most 3 minutes")]
    Increment,
}

impl Clock {
    /// Fails unless the clock starts with 1 s to 3 h and adds at most 3 min.
    pub fn new(initial_ms: u64, increment_ms: u64) -> Result<Self, ClockError> {
        if !(1_000..=3 * 3_600_000).contains(&initial_ms) {
            return Err(ClockError::Initial);
        }
        if increment_ms > 180_000 {
            return Err(ClockError::Increment);
        }
        Ok(Self { initial_ms, increment_ms })
    }
}

impl FromStr for Clock {
    type Err = ClockError;

    /// Reads `5+3`, `5` or `0.5+0`.
    fn from_str(text: &str) -> Result<Self, ClockError> {
        let (minutes, seconds) = text.split_once('+').unwrap_or((text, "0"));
        let millis = |amount: &str, unit: f64| match amount.trim().parse::<f64>() {
            Ok(amount) if amount >= 0.0 => Ok((amount * unit).round() as u64),
            _ => Err(ClockError::Malformed),
        };
        Self::new(millis(minutes, 60_000.0)?, millis(seconds, 1_000.0)?)
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Five decimals are the fewest that read back as the same millisecond.
        let minutes = (self.initial_ms as f64 / 0.6).round() / 100_000.0;
        f.pad(&format!("{minutes}+{}", self.increment_ms as f64 / 1_000.0))
    }
}

fn null_as_zero<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type() {
        assert_eq!("5+3".parse(), Clock::new(300_000, 3_000));
        assert_eq!(" 5 + 3 ".parse(), Clock::new(300_000, 3_000));
        assert_eq!("0.5".parse(), Clock::new(30_000, 0));
        for text in ["", "+", "five", "-1+0", "5+-1", "NaN", "5+3+1"] {
            assert_eq!(text.parse::<Clock>(), Err(ClockError::Malformed), "{text}");
        }
        assert_eq!("0+1".parse::<Clock>(), Err(ClockError::Initial));
        assert_eq!("inf".parse::<Clock>(), Err(ClockError::Initial));
        assert_eq!("180+181".parse::<Clock>(), Err(ClockError::Increment));
    }

    #[test]
    fn prints_what_reads_back_the_same() {
        assert_eq!(Clock::new(300_000, 3_000).unwrap().to_string(), "5+3");
        for initial in (1_000..10_800_000).step_by(9_973) {
            let clock = Clock::new(initial, initial % 180_000).unwrap();
            assert_eq!(clock.to_string().parse(), Ok(clock));
        }
    }
}
