//! The rates, counts and waits that `--limits` sets.

use super::rate::Rate;
use crate::director;
use crate::referee::Policy;
use humantime::{format_duration, parse_duration};
use std::fmt::Write;
use std::str::FromStr;
use std::time::Duration;

/// A count or a rate that has been lifted.
const OFF: u64 = u64::MAX;

/// Keeps every sum of a time and a wait far from overflow.
const LONGEST_WAIT: Duration = Duration::from_secs(100 * 365 * 86_400);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    #[error("`{0}` is not NAME=VALUE")]
    NoValue(String),
    #[error("no limit is named `{0}`; --help lists them")]
    UnknownName(String),
    #[error("{0} takes a whole number from 1, or `off`")]
    BadCount(String),
    #[error("{0} takes a time with its unit, such as 500ms, 30s, 10m or 30days")]
    BadWait(String),
    #[error("silence must be longer than ping, or quiet players would be dropped")]
    SilenceBeforePing,
}

/// A field's name, the way to it, and what it means.
type Entry = (&'static str, fn(&mut Limits) -> &mut u64, &'static str);

/// Declares each limit once. Its flag is named after its field, and one that ends in `_ms` is a wait.
macro_rules! limits {
    ($($field:ident = $default:expr, $meaning:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Limits {
            $(pub $field: u64,)+
        }

        const DEFAULTS: Limits = Limits { $($field: $default,)+ };
        const ENTRIES: &[Entry] = &[$((stringify!($field), |it| &mut it.$field, $meaning),)+];
    };
}

limits! {
    sockets = OFF, "sockets in all; the descriptor limit always holds";
    sockets_per_address = 1_000, "WebSockets from one address";
    connections_per_address = 2_000, "HTTP connections from one address";
    work_per_second = 250, "milliseconds of work for one address; beyond them it waits";
    rooms_per_minute = 600, "new rooms from one address";
    lookups_per_minute = 6_000, "requests to /api from one address";
    qr_codes_per_minute = 1_200, "QR codes drawn for one address";
    changes_per_minute = 600, "renames, codes, blocks and the like from one address";
    chat_per_minute = 3_000, "lines of chat from one address";
    guesses_per_minute = 60, "wrong codes, passwords or passes that one address tries";
    tournaments_per_hour = 120, "new tournaments from one address";
    reports_per_hour = 600, "reports to the operator from one address";
    erasures_per_hour = 600, "players who erase themselves from one address";
    downloads_per_hour = 600, "downloads of a player's own data from one address";
    exports_per_hour = 120, "exports of all of a player's games from one address";
    entries_per_minute = 6_000, "entries and other changes to tournaments from one address";
    requests_per_second = 20, "on a socket, but for accepted moves";
    request_burst = 100, "requests at once on a socket";
    games_per_player = 50, "unfinished games of a player";
    challenges_sent = 40, "open challenges from a player";
    challenges_received = 50, "open challenges to a player";
    challenges_per_pair = 5, "open challenges from one player to another";
    slow_seeks = 20_000, "seeks for slow games in all";
    slow_seeks_per_address = 1_000, "seeks for slow games from one address";
    free_aborts = 3, "paired games aborted in a row before a wait";
    rooms_per_socket = 100, "rooms that a socket is in";
    tournaments_per_socket = 20, "tournaments that a socket follows";
    tournament_players = 4_000, "players in a tournament";
    undos = Policy::DEFAULT.undos, "undos in a game";
    hello_ms = 10_000, "to send HTTP headers, and to say hello";
    ping_ms = 20_000, "between pings";
    silence_ms = 45_000, "before a silent socket is dropped";
    bot_wait_ms = 5_000, "before a person is paired with a bot";
    first_move_ms = Policy::DEFAULT.first_move_ms, "for each first move of a paired game";
    claim_offline_ms = Policy::DEFAULT.claim_offline_ms, "offline, before a claim";
    claim_idle_ms = Policy::DEFAULT.claim_idle_ms, "without a move or a clock, before a claim";
    grace_ms = Policy::DEFAULT.grace_ms, "for which clocks stand after downtime";
    expiry_ms = Policy::DEFAULT.expiry_ms, "before a neglected game is aborted";
    slow_seek_ms = 7 * 86_400_000, "for which a seek for a slow game stands";
    abort_wait_ms = 15_000, "before a seek after too many aborts; each more doubles it, up to 1h";
    uptime_note_ms = 60_000, "between notes that the server is up, which slow clocks go by";
    idle_room_ms = 10_000, "before an empty room leaves memory";
    code_ms = 600_000, "for which a transfer code works";
    outage_ms = 10_000, "before a cut-off server of a cluster closes its sockets";
}

/// An entry's name in `--limits`, and whether it is a wait.
fn flag((field, ..): &Entry) -> (String, bool) {
    (field.trim_end_matches("_ms").replace('_', "-"), field.ends_with("_ms"))
}

impl Limits {
    pub fn policy(self) -> Policy {
        let Self { first_move_ms, claim_offline_ms, claim_idle_ms, grace_ms, expiry_ms, .. } = self;
        let undos = self.undos;
        Policy { first_move_ms, claim_offline_ms, claim_idle_ms, grace_ms, expiry_ms, undos }
    }

    pub fn tournament_policy(&self) -> director::Policy {
        let Self { tournament_players: most_players, first_move_ms, expiry_ms, .. } = *self;
        director::Policy { most_players, first_move_ms, expiry_ms }
    }

    pub fn request_rate(&self) -> Rate {
        Rate::new(self.requests_per_second, 1_000, self.request_burst)
    }

    pub fn pace(&self) -> Option<u64> {
        Some(self.work_per_second).filter(|&work| work != OFF)
    }

    /// Every limit with its default, for `--help`.
    pub fn help() -> String {
        let (mut defaults, mut help) = (DEFAULTS, "Limits:".to_owned());
        for entry @ (_, field, meaning) in ENTRIES {
            let setting = match (flag(entry), *field(&mut defaults)) {
                ((name, true), ms) => {
                    format!("{name}={}", format_duration(Duration::from_millis(ms)))
                }
                ((name, false), OFF) => format!("{name}=off"),
                ((name, false), count) => format!("{name}={count}"),
            };
            _ = write!(help, "\n  {setting:<29} {meaning}");
        }
        help
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), LimitError> {
        let entry = ENTRIES.iter().find(|entry| flag(entry).0 == name);
        let entry = entry.ok_or_else(|| LimitError::UnknownName(name.to_owned()))?;
        let (value, error) = match flag(entry) {
            (name, true) => {
                let wait = parse_duration(value).ok().map(|wait| wait.min(LONGEST_WAIT));
                (wait.map(|wait| wait.as_millis() as u64), LimitError::BadWait(name))
            }
            (name, false) if value == "off" => (Some(OFF), LimitError::BadCount(name)),
            (name, false) => (value.parse().ok(), LimitError::BadCount(name)),
        };
        *entry.1(self) = value.filter(|&value| value > 0).ok_or(error)?;
        Ok(())
    }
}

impl FromStr for Limits {
    type Err = LimitError;

    fn from_str(text: &str) -> Result<Self, LimitError> {
        let mut limits = DEFAULTS;
        let text = text.to_lowercase().replace('_', "-");
        let settings = || text.split(',').map(str::trim).filter(|setting| !setting.is_empty());
        if settings().any(|setting| setting == "off") {
            ENTRIES.iter().filter(|it| !flag(it).1).for_each(|it| *it.1(&mut limits) = OFF);
        }
        for setting in settings().filter(|&setting| setting != "off") {
            let (name, value) =
                setting.split_once('=').ok_or_else(|| LimitError::NoValue(setting.to_owned()))?;
            limits.set(name.trim(), value.trim())?;
        }
        (limits.silence_ms > limits.ping_ms).then_some(limits).ok_or(LimitError::SilenceBeforePing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Default for Limits {
        fn default() -> Self {
            DEFAULTS
        }
    }

    #[test]
    fn off_lifts_counts_and_keeps_waits_and_named_values() {
        let limits: Limits = " Undos = 3, OFF, first_move=2s,".parse().unwrap();
        assert_eq!((limits.sockets_per_address, limits.hello_ms), (OFF, 10_000));
        assert_eq!((limits.policy().undos, limits.policy().first_move_ms), (3, 2_000));
    }

    #[test]
    fn the_help_shows_settings_that_read_back_as_the_defaults() {
        let help = Limits::help();
        let settings: Vec<_> = help.split_whitespace().filter(|word| word.contains('=')).collect();
        assert_eq!(settings.len(), ENTRIES.len());
        assert_eq!(format!("off,{}", settings.join(",")).parse(), Ok(DEFAULTS));
    }

    #[test]
    fn names_what_is_wrong() {
        let refusal = |text: &str| text.parse::<Limits>().unwrap_err();
        assert_eq!(refusal("undos"), LimitError::NoValue("undos".into()));
        assert_eq!(refusal("cats=1"), LimitError::UnknownName("cats".into()));
        assert_eq!(refusal("undos=0"), LimitError::BadCount("undos".into()));
        assert_eq!(refusal("grace=15"), LimitError::BadWait("grace".into()));
        assert_eq!(refusal("ping=1m"), LimitError::SilenceBeforePing);
    }
}
