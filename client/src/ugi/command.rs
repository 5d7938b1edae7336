//! What a line of UGI means.

use crate::moves::{self, BadMove, excerpt};
use ninefold::computer::Budget;
use ninefold::engine::{ByMark, Engine, Variant};
use std::time::Duration;

#[derive(Debug, PartialEq)]
pub enum Command {
    Ugi,
    IsReady,
    /// Also `uginewgame`.
    Position(Box<Engine>),
    Go(Limits),
    Stop,
    Query(Question),
    Quit,
    /// Kept in line with the rest, so that its complaint comes in order.
    Bad(BadCommand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    P1Turn,
    GameOver,
    Result,
}

/// What `go` was given. The first limit reached ends the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub infinite: bool,
    move_time: Option<Duration>,
    nodes: Option<u64>,
    left: ByMark<Option<Duration>>,
    increment: ByMark<Duration>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadCommand {
    #[error("unknown command \"{0}\"")]
    Unknown(String),
    #[error("{0} takes no arguments")]
    Arguments(String),
    #[error("there are no options: the level, threads and seed are set on the command line")]
    Option,
    #[error("a position is: position startpos [moves SQUARE...]")]
    Position,
    #[error("the position is unchanged: {0}")]
    Move(#[from] BadMove),
    #[error("go takes movetime, nodes, p1time, p2time, p1inc, p2inc or infinite, not \"{0}\"")]
    Limit(String),
    #[error("{0} takes a whole number")]
    Number(String),
    #[error("a query is p1turn, gameover or result")]
    Question,
    #[error("{0}")]
    Unreadable(String),
}

impl Command {
    /// `None` for a blank line.
    pub fn parse(line: &str, variant: Variant) -> Option<Self> {
        let line = line.to_lowercase();
        let words: Vec<_> = line.split_whitespace().collect();
        let (name, arguments) = words.split_first()?;
        Some(Self::from_words(name, arguments, variant).unwrap_or_else(Self::Bad))
    }

    fn from_words(name: &str, arguments: &[&str], variant: Variant) -> Result<Self, BadCommand> {
        Ok(match (name, arguments) {
            ("ugi", []) => Self::Ugi,
            ("isready", []) => Self::IsReady,
            ("stop", []) => Self::Stop,
            ("quit", []) => Self::Quit,
            ("uginewgame", []) | ("position", ["startpos"]) => {
                Self::Position(Box::new(Engine::new(variant)))
            }
            ("position", ["startpos", "moves", squares @ ..]) => {
                Self::Position(Box::new(moves::replay(variant, &squares.join(" "))?))
            }
            ("go", _) => Self::Go(Limits::parse(arguments)?),
            ("query", ["p1turn"]) => Self::Query(Question::P1Turn),
            ("query", ["gameover"]) => Self::Query(Question::GameOver),
            ("query", ["result"]) => Self::Query(Question::Result),
            ("query", _) => return Err(BadCommand::Question),
            ("position", _) => return Err(BadCommand::Position),
            ("setoption", _) => return Err(BadCommand::Option),
            ("ugi" | "isready" | "stop" | "quit" | "uginewgame", _) => {
                return Err(BadCommand::Arguments(name.to_owned()));
            }
            _ => return Err(BadCommand::Unknown(excerpt(name))),
        })
    }
}

impl Limits {
    fn parse(words: &[&str]) -> Result<Self, BadCommand> {
        let (mut limits, mut words) = (Self::default(), words.iter());
        while let Some(&name) = words.next() {
            // A match runner that allows overtime sends a clock below zero.
            let mut number = || match words.next().map(|word| word.parse::<i64>()) {
                Some(Ok(number)) => Ok(number.max(0).unsigned_abs()),
                _ => Err(BadCommand::Number(name.to_owned())),
            };
            let mut time = || number().map(Duration::from_millis);
            match name {
                "infinite" => limits.infinite = true,
                "movetime" => limits.move_time = Some(time()?),
                "p1time" => limits.left.x = Some(time()?),
                "p2time" => limits.left.o = Some(time()?),
                "p1inc" => limits.increment.x = time()?,
                "p2inc" => limits.increment.o = time()?,
                "nodes" => limits.nodes = Some(number()?),
                _ => return Err(BadCommand::Limit(excerpt(name))),
            }
        }
        Ok(limits)
    }

    /// `movetime` outranks the clocks.
    pub fn budget(&self, position: &Engine) -> Budget {
        let mover = position.turn();
        let budget = match (self.move_time, self.left[mover]) {
            _ if self.infinite => return Budget::unlimited(),
            (Some(time), _) => Budget::time(time),
            (None, Some(left)) => Budget::on_clock(position, left, self.increment[mover]),
            (None, None) if self.nodes.is_some() => Budget::unlimited(),
            (None, None) => Budget::for_move(position, None),
        };
        match self.nodes {
            Some(nodes) => budget.or_nodes(nodes),
            None => budget,
        }
    }
}
