//! The command line.

use crate::address::{Address, AddressError, RoomLink};
use crate::bot::{Brain, Program, Settings};
use crate::connection::Connection;
use crate::moves;
use crate::profile::{self, Profile, ProfileError};
use crate::session::{Goal, Terms};
use crate::table::{ComputerSeat, Table};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use clap_complete::Shell;
use ninefold::computer::{Computer, Level};
use ninefold::engine::{Shape, Variant};
use ninefold::protocol::{Clock, Side, clean_name, parse_variant};
use std::time::Duration;

/// Play ultimate tic-tac-toe and its relatives. With no command, shows the lobby.
#[derive(Parser)]
#[command(name = "ninefold", version)]
pub struct Cli {
    /// The server: HOST:PORT, or an http, https, ws or wss address [default: 127.0.0.1:8181]
    #[arg(long, global = true, env = "NINEFOLD_SERVER", value_name = "URL", value_parser = server)]
    server: Option<Address>,

    /// The name that others see. Each name is a separate player, remembered on this machine
    #[arg(long, global = true, value_parser = clean_name)]
    name: Option<String>,

    /// Lines in and lines out, with no escape codes, for scripts and screen readers
    #[arg(long, global = true)]
    pub plain: bool,

    #[command(subcommand)]
    command: Option<Subcommands>,
}

#[derive(Subcommand)]
enum Subcommands {
    /// Play whoever wants the same game
    Play(TermsArgs),
    /// Start a game for a friend, and print its code and link
    Invite {
        #[command(flatten)]
        terms: TermsArgs,
        /// Your side; X moves first
        #[arg(long, value_enum, ignore_case = true, default_value = "random")]
        side: SideArg,
        /// Keep the game out of the lobby
        #[arg(long)]
        unlisted: bool,
    },
    /// Take up an invitation, or go back to a game of yours
    Join {
        /// The game's code or link
        code: RoomLink,
    },
    /// Watch a game
    Watch {
        /// The game's code or link [default: the most watched game]
        code: Option<RoomLink>,
    },
    /// List who is waiting, the games in play and your unfinished ones
    Rooms,
    /// Play the computer, with no server
    Computer {
        #[command(flatten)]
        start: StartArgs,
        /// From 1, for beginners, to 8
        #[arg(long, default_value_t)]
        level: Level,
        /// Your side; X moves first
        #[arg(long, value_enum, ignore_case = true, default_value = "x")]
        side: SideArg,
    },
    /// Two people at one keyboard, with no server
    Local(StartArgs),
    /// Offer or accept a rematch of a finished game
    Rematch {
        /// The finished game's code or link
        code: RoomLink,
    },
    /// Sit in the lobby as a bot, and play all comers
    Bot(BotArgs),
    /// The computer on standard input and output, speaking UGI
    Engine(EngineArgs),
    /// Print a script that completes commands in your shell
    Completions { shell: Shell },
}

#[derive(Args)]
struct BotArgs {
    #[command(flatten)]
    game: VariantArg,
    /// The computer's level, from 1 to 8
    #[arg(long, default_value_t, conflicts_with = "exec")]
    level: Level,
    /// Run this CodinGame bot for ultimate in place of the computer, one process a game
    #[arg(long, value_name = "CMD")]
    exec: Option<String>,
    /// How long that program may take over a move
    #[arg(long, value_name = "SECONDS", default_value_t = 10, requires = "exec")]
    #[arg(value_parser = value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// The most games to play at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=50))]
    games: u8,
    /// Also play bots that ask for the same
    #[arg(long)]
    meet_bots: bool,
}

impl BotArgs {
    /// Exits as for any bad argument if the program cannot be used.
    fn into_task(self, name: Option<String>) -> Task {
        let settings = Settings {
            variant: self.game.variant,
            max_games: self.games.into(),
            meets_bots: self.meet_bots,
            grants_undos: self.exec.is_none(),
        };
        let Some(command) = self.exec else {
            let name = name.unwrap_or_else(|| format!("Ninefold level {}", self.level.get()));
            return Task::Bot { name, settings, brain: Brain::Computer(self.level) };
        };
        if !matches!(settings.variant.shape(), Shape::Ultimate { n: 3, k: 3, .. }) {
            usage_error("--exec runs CodinGame bots, which play only ultimate and ultimate:count");
        }
        let mut words = shlex::split(&command).unwrap_or_default().into_iter();
        let Some(path) = words.next() else {
            usage_error("--exec takes a program and its arguments, with every quote closed")
        };
        let patience = Duration::from_secs(self.timeout);
        let brain = Brain::Program(Program { path, arguments: words.collect(), patience });
        Task::Bot { name: name.unwrap_or_else(|| "CodinGame bot".to_owned()), settings, brain }
    }
}

#[derive(Args)]
struct EngineArgs {
    #[command(flatten)]
    game: VariantArg,
    /// From 1, for beginners, to 8
    #[arg(long, default_value_t = Level::MAX)]
    level: Level,
    /// How many threads search
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// With one thread and node limits, the same seed gives the same moves [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

impl From<EngineArgs> for Task {
    fn from(args: EngineArgs) -> Self {
        let computer = Computer::new(args.level)
            .with_threads(args.threads.into())
            .with_seed(args.seed.unwrap_or_else(rand::random));
        Task::Engine(args.game.variant, Box::new(computer))
    }
}

#[derive(Args)]
struct VariantArg {
    /// ultimate, ultimate4k3, classic, 5x5, 6x7k4, gomoku, or the like
    #[arg(default_value = "ultimate", value_parser = parse_variant)]
    variant: Variant,
}

#[derive(Args)]
struct StartArgs {
    #[command(flatten)]
    game: VariantArg,
    /// Start after these moves, such as d4,b2
    #[arg(long, value_name = "SQUARES")]
    moves: Option<String>,
}

impl StartArgs {
    /// Exits as for any bad argument if the moves cannot be played.
    fn into_task(self, computer: Option<ComputerSeat>) -> Task {
        match moves::replay(self.game.variant, &self.moves.unwrap_or_default()) {
            Ok(engine) => Task::Local(Box::new(Table::new(engine, computer))),
            Err(why) => usage_error(&format!("--moves cannot be played: {why}")),
        }
    }
}

fn usage_error(message: &str) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{message}\n")).exit()
}

#[derive(Args)]
struct TermsArgs {
    #[command(flatten)]
    game: VariantArg,
    /// Minutes for each side plus seconds a move, such as 5+3 [default: no clock]
    #[arg(long)]
    clock: Option<Clock>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideArg {
    X,
    O,
    Random,
}

/// An empty variable is how shells and unit files say "not set".
fn server(text: &str) -> Result<Address, AddressError> {
    if text.is_empty() { Ok(Address::default()) } else { text.parse() }
}

/// What the command line asks for.
pub enum Task {
    Lobby,
    Rooms,
    Local(Box<Table>),
    Online(Goal),
    Bot { name: String, settings: Settings, brain: Brain },
    Engine(Variant, Box<Computer>),
    Completions(Shell),
}

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ninefold", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// The server and the player, where they are not the defaults.
#[derive(Clone)]
pub struct Options {
    pub server: Option<Address>,
    pub name: Option<String>,
}

impl Options {
    pub fn address(&self) -> Address {
        self.server.clone().unwrap_or_default()
    }

    /// What links are built from, given the `url` of a `welcome`.
    pub fn public_address(&self, url: Option<&str>) -> Address {
        url.and_then(|url| url.parse().ok()).unwrap_or_else(|| self.address())
    }

    /// Blocks as [`Profile::open`] does.
    pub fn connection(&self) -> Result<Connection, ProfileError> {
        let server = self.address();
        let profile = Profile::open(&profile::folder()?, self.name.as_deref(), &server)?;
        Ok(Connection::new(server, self.name.clone(), profile))
    }

    /// A command line that reaches the same server as the same player.
    pub fn command(&self, arguments: &str) -> String {
        let server = self.server.as_ref().map(Address::to_string);
        let flag = |(flag, value): (&str, Option<&str>)| {
            let joint = if value?.starts_with('-') { '=' } else { ' ' };
            Some(format!(" --{flag}{joint}{}", shlex::try_quote(value?).ok()?))
        };
        let flags = [("server", server.as_deref()), ("name", self.name.as_deref())];
        format!("ninefold {arguments}{}", flags.into_iter().filter_map(flag).collect::<String>())
    }

    /// The same server, as a second player on this machine.
    pub fn as_someone_else(&self) -> Self {
        let is_taken = self.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("other"));
        let name = if is_taken { "another" } else { "other" };
        Self { server: self.server.clone(), name: Some(name.to_owned()) }
    }
}

impl Cli {
    pub fn into_task(self) -> (Task, Options) {
        let mut options = Options { server: self.server, name: self.name };
        let mut follow = |link: RoomLink| {
            options.server = link.server.or(options.server.take());
            link.code
        };
        let goal = match self.command {
            None => return (Task::Lobby, options),
            Some(Subcommands::Rooms) => return (Task::Rooms, options),
            Some(Subcommands::Local(start)) => return (start.into_task(None), options),
            Some(Subcommands::Computer { start, level, side }) => {
                let mark = Side::from(side).choose().other();
                return (start.into_task(Some(ComputerSeat { level, mark })), options);
            }
            Some(Subcommands::Bot(args)) => return (args.into_task(options.name.clone()), options),
            Some(Subcommands::Engine(args)) => return (args.into(), options),
            Some(Subcommands::Completions { shell }) => return (Task::Completions(shell), options),
            Some(Subcommands::Play(terms)) => Goal::Seek(terms.into()),
            Some(Subcommands::Invite { terms, side, unlisted }) => {
                Goal::Invite { terms: terms.into(), side: side.into(), unlisted }
            }
            Some(Subcommands::Join { code }) => Goal::Join(follow(code)),
            Some(Subcommands::Watch { code }) => {
                code.map(follow).map_or(Goal::WatchAny, Goal::Watch)
            }
            Some(Subcommands::Rematch { code }) => Goal::Rematch(follow(code)),
        };
        (Task::Online(goal), options)
    }
}

impl From<TermsArgs> for Terms {
    fn from(args: TermsArgs) -> Self {
        Self { variant: args.game.variant, clock: args.clock }
    }
}

impl From<SideArg> for Side {
    fn from(side: SideArg) -> Self {
        match side {
            SideArg::X => Side::X,
            SideArg::O => Side::O,
            SideArg::Random => Side::Random,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(line: &str) -> Options {
        Cli::parse_from(shlex::split(line).unwrap()).into_task().1
    }

    #[test]
    fn a_link_names_the_server_even_against_the_flag() {
        let options = options("ninefold --server a.example join https://b.example/r/7GQ4M2KD");
        assert_eq!(options.address().to_string(), "https://b.example");
    }

    #[test]
    fn an_empty_server_is_the_default() {
        assert_eq!(options("ninefold --server '' local").address(), Address::default());
    }

    #[test]
    fn a_suggested_command_reads_back_as_the_same_player() {
        for name in ["ann", "Ann O'Neil; $x", "-dash"] {
            let given = Options { server: "[::1]:9".parse().ok(), name: Some(name.to_owned()) };
            let read = options(&given.command("join 7GQ4M2KD"));
            assert_eq!((read.server, read.name), (given.server, given.name));
        }
    }
}
