use std::fmt;
use std::str::FromStr;

/// How well the computer plays, from 1 (a beginner beats it) to 8 (as well as it can).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// The number is no [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a level is a whole number from 1 to 8")]
#[non_exhaustive]
pub struct BadLevel;

impl Level {
    /// Level 8, the only one that uses all the time it is given.
    pub const MAX: Level = Level(8);

    /// Fails unless `level` is from 1 to 8.
    pub fn new(level: u8) -> Result<Self, BadLevel> {
        (1..=Self::MAX.0).contains(&level).then_some(Self(level)).ok_or(BadLevel)
    }

    /// The number.
    pub fn get(self) -> u8 {
        self.0
    }
}

/// Level 3, a fair match for a casual player.
impl Default for Level {
    fn default() -> Self {
        Self(3)
    }
}

impl FromStr for Level {
    type Err = BadLevel;

    fn from_str(text: &str) -> Result<Self, BadLevel> {
        Self::new(text.trim().parse().map_err(|_| BadLevel)?)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
