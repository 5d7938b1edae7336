//! The command line.

use crate::audit::Format;
use crate::fault::Fault;
use crate::usage::Usage;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use ninefold::engine::Variant;
use ninefold::protocol::parse_variant;
use std::path::PathBuf;
use std::time::Duration;
use url::{Host, Url};

/// A socket answers pings only when it is read, and the server drops one that is silent for 45 s.
const SLOWEST_PACE: Duration = Duration::from_secs(20);

/// Its games are long, so that the limit on new rooms is not what stops it.
pub const HOG_VARIANT: &str = "26x26";

/// Each seek needs a clock of its own, and there are only so many.
const MOST: i64 = 1_000_000;

/// Plays random legal games against a server of yours, which should run with `--limits off`.
/// Its games are stored like any others.
#[derive(Parser)]
#[command(version, subcommand_value_name = "MODE", subcommand_help_heading = "Other modes")]
pub struct Plan {
    /// The server, such as http://127.0.0.1:8181
    #[arg(value_parser = websocket_url)]
    pub server: Url,
    /// Other ports of the server's host, over which sockets are spread as by a load balancer
    #[arg(long, global = true, value_delimiter = ',', value_name = "PORT")]
    pub also: Vec<u16>,
    #[command(subcommand)]
    pub mode: Option<Mode>,
    /// Games in play at once; one that ends is replaced
    #[arg(long, global = true, default_value_t = 200, value_parser = value_parser!(u32).range(1..=MOST))]
    pub games: u32,
    /// In each game
    #[arg(long, default_value_t = 0)]
    pub spectators: u32,
    /// The time between a game's moves, such as 1s, up to 20s [default: flat out]
    #[arg(long, global = true, value_parser = pace)]
    pub pace: Option<Duration>,
    /// Start each game at a random move, so that games end at a steady rate
    #[arg(long)]
    pub mixed: bool,
    /// Resign every first game after this many moves, so that all end and begin again together
    #[arg(long, value_name = "MOVES", requires = "pace", conflicts_with = "mixed", value_parser = value_parser!(u32).range(2..))]
    pub round: Option<u32>,

    /// Show the games in the lobby and on their players' pages
    #[arg(long, global = true)]
    pub listed: bool,
    /// How long to work before measuring [default: not at all]
    #[arg(long, global = true, value_parser = duration)]
    pub warm_up: Option<Duration>,
    /// How long to measure
    #[arg(long, global = true, default_value = "10s", value_parser = duration)]
    pub duration: Duration,
    #[arg(long, global = true, default_value = "ultimate", value_parser = parse_variant)]
    pub variant: Variant,
    /// The server's process, if it is on this Linux machine, to report its CPU and memory
    #[arg(long, global = true)]
    pub pid: Option<u32>,
    /// Report in one line of JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Mode {
    /// Seat players who each move once, and read the server's memory
    Idle,
    /// Have pairs seek, meet, resign and leave, over and over
    Pair {
        /// Waiting seeks that match nobody
        #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=MOST))]
        seeks: u32,
        /// Sockets that follow the lobby
        #[arg(long, default_value_t = 0)]
        followers: u32,
    },
    /// Ask for what is stored, in random order
    LookUp {
        what: Stored,
        /// A file with one key on each line
        keys: PathBuf,
        /// Requests in flight
        #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
        at_once: u32,
    },
    /// Begin games, wait for you to restart the server, and come back all at once
    Return,
    /// Play on while you kill one server of those that --also names
    Failover {
        /// The time between a game's moves
        #[arg(long, default_value = "2s", value_parser = pace)]
        between: Duration,
    },

    /// Watch the first game in the lobby, which another run plays with --listed
    Watch {
        #[arg(value_name = "SPECTATORS", value_parser = value_parser!(u32).range(1..=MOST))]
        crowd: u32,
    },

    /// Play a whole tournament, and recompute its standings
    Tournament(Terms),
    /// Take all that the default limits allow, from 127.0.0.2; only for a server on the loopback
    Hog { greed: Greed },
    /// Time ordinary games and the computer's replies, as beside a hog
    Bystand,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Greed {
    /// QR codes, on 200 connections
    Qr,
    /// The page, its script, and the routes that need no store
    Pages,
    /// Games, a player's page, exports and reviews
    LookUps,
    /// Sockets that say hello and go
    Churn,
    /// Lists, unknown rooms and long nonsense, on 1,000 sockets
    Requests,
    /// 250 games, flat out
    Moves,
    /// One game flat out, with 998 spectators
    Spectators,
    /// 115 games against level 8
    Computer,
    /// One game against level 8, in which each search takes its whole second
    LongSearch,
    /// 900 sockets that follow a full lobby, which keeps changing
    Followers,
    /// Every other kind but the spectators, the long search and the followers, at once
    All,
}

#[derive(Args)]
pub struct Terms {
    /// An arena lasts for --duration
    #[arg(long, default_value = "swiss", ignore_case = true)]
    pub format: Format,
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(2..=MOST))]
    pub players: u32,
    /// Of a Swiss [default: 5]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// How often you are asked to kill the server and start it again
    #[arg(long, default_value_t = 0)]
    pub crashes: u32,
    /// Ordinary games that are played and timed meanwhile
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=MOST))]
    pub beside: u32,
}

impl Terms {
    pub fn rounds(&self) -> u32 {
        match self.format {
            Format::Arena => 1,
            Format::Swiss => self.rounds.unwrap_or(5),
            Format::RoundRobin => self.players.next_multiple_of(2) - 1,
        }
    }

    fn conflict(&self, plan: &Plan) -> Option<&'static str> {
        if self.rounds.is_some() && self.format != Format::Swiss {
            Some("--rounds goes only with --format swiss")
        } else if self.format != Format::Arena && self.crashes > self.rounds() {
            Some("--crashes cannot be more than the rounds")
        } else if self.crashes > 0 && !plan.also.is_empty() {
            Some("--crashes needs a single server, so it does not go with --also")
        } else if plan.spectators > 0 || plan.warm_up.is_some() || plan.pid.is_some() {
            Some("--spectators, --warm-up and --pid do not go with a tournament")
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stored {
    /// Games, by code
    Games,
    /// Players who say hello again, by token
    Players,
    /// Players' pages, by id
    Pages,
}

impl Plan {
    /// Exits if the command line is wrong.
    pub fn read() -> Self {
        let mut plan = Self::parse();
        let is_local = matches!(plan.server.host(), Some(Host::Ipv4(ip)) if ip.is_loopback());
        let (kind, why) = match plan.mode {
            Some(Mode::Tournament(ref terms)) => match terms.conflict(&plan) {
                Some(why) => (ErrorKind::ArgumentConflict, why),
                None => return plan,
            },
            Some(Mode::Bystand) if plan.spectators == 0 => return plan,
            Some(_) if plan.spectators > 0 || plan.pace.is_some() => {
                (ErrorKind::ArgumentConflict, "--spectators and --pace do not go with this mode")
            }
            Some(Mode::Hog { .. }) if !is_local => {
                (ErrorKind::InvalidValue, "hog is only for a server at 127.0.0.1 or the like")
            }
            Some(Mode::Hog { .. }) => {
                plan.variant = parse_variant(HOG_VARIANT).expect("it is a variant");
                plan.listed = true;
                return plan;
            }
            Some(Mode::Idle) if plan.pid.is_none() => {
                (ErrorKind::MissingRequiredArgument, "idle needs --pid, to read the memory")
            }
            _ => return plan,
        };
        Self::command().error(kind, why).exit()
    }

    pub fn sockets(&self) -> u64 {
        match &self.mode {
            Some(Mode::Tournament(terms)) => u64::from(terms.players + 1 + 2 * terms.beside),
            Some(Mode::Watch { crowd }) => u64::from(*crowd),
            _ => u64::from(self.games) * (2 + u64::from(self.spectators)),
        }
    }

    /// What the server has used so far, if it can be known.
    pub fn usage(&self) -> Result<Option<Usage>, Fault> {
        self.pid.map(Usage::of).transpose().map_err(Fault::Process)
    }
}

fn websocket_url(text: &str) -> Result<Url, String> {
    let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
    let scheme = scheme.to_lowercase().replace("http", "ws");
    let base = rest.trim_end_matches('/').trim_end_matches("/ws");
    let url = Url::parse(&format!("{scheme}://{base}/ws")).map_err(|error| error.to_string())?;
    matches!(url.scheme(), "ws" | "wss")
        .then_some(url)
        .ok_or("it must be http, https, ws or wss".into())
}

fn pace(text: &str) -> Result<Duration, String> {
    span(text, SLOWEST_PACE)
}

fn duration(text: &str) -> Result<Duration, String> {
    span(text, Duration::from_secs(7 * 86_400))
}

fn span(text: &str, most: Duration) -> Result<Duration, String> {
    let span = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    let fits = (Duration::from_millis(1)..=most).contains(&span);
    fits.then_some(span)
        .ok_or(format!("it must be from 1ms to {}", humantime::format_duration(most)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_server_as_people_paste_it() {
        for (typed, url) in [
            ("127.0.0.1:8181", "ws://127.0.0.1:8181/ws"),
            (" HTTP://127.0.0.1:8181/ ", "ws://127.0.0.1:8181/ws"),
            ("https://example.org/play/", "wss://example.org/play/ws"),
            ("wss://example.org/play/ws", "wss://example.org/play/ws"),
        ] {
            assert_eq!(websocket_url(typed).unwrap().as_str(), url);
        }
        assert!(websocket_url("ftp://example.org").is_err());
    }
}
