//! Plain mode: lines in and lines out, with no escape codes.

mod board;
mod bot;
mod engine;
mod input;
mod lobby;
mod local;
mod narrator;
mod online;
mod phrases;
mod words;

use crate::bot::StartError;
use crate::cli::{Options, Task};
use crate::connection::{Connection, ConnectionError};
use crate::profile::{self, Profile, ProfileError};
use std::io::{self, Write};
use std::process::ExitCode;

/// Why the program ends before its work is done.
#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("Input ended while a move was needed.")]
    InputEnded,
    #[error("\nInterrupted.")]
    Interrupted,
    #[error("Cannot write to standard output: {0}.")]
    Output(io::Error),
    #[error("Cannot start: {0}.")]
    Start(io::Error),
    #[error(transparent)]
    Connection(#[from] ConnectionError),
    #[error(transparent)]
    Profile(#[from] ProfileError),
    #[error(transparent)]
    Program(#[from] StartError),
    #[error(transparent)]
    Turned(#[from] online::TurnedAway),
    #[error("The server sent no lobby that this version of ninefold can read.")]
    NoLobby,
}

/// A [`Stop`], and how to carry on from there.
struct Exit {
    stop: Stop,
    advice: Option<String>,
}

impl<T: Into<Stop>> From<T> for Exit {
    fn from(stop: T) -> Self {
        Self { stop: stop.into(), advice: None }
    }
}

pub fn run(task: Task, options: &Options) -> ExitCode {
    let Err(Exit { stop, advice }) = perform(task, options) else { return ExitCode::SUCCESS };
    // 130 and 141 are what a shell reports for Ctrl-C and for a closed pipe.
    let (status, is_news) = match &stop {
        Stop::InputEnded => (3, true),
        Stop::Interrupted => (130, true),
        Stop::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => (141, false),
        _ => (1, true),
    };
    for text in is_news.then(|| stop.to_string()).into_iter().chain(advice) {
        // If standard error is closed too, the status is all that can be said.
        let _ = writeln!(io::stderr(), "{text}");
    }
    ExitCode::from(status)
}

fn perform(task: Task, options: &Options) -> Result<(), Exit> {
    let connect = || {
        let server = options.address();
        let profile = Profile::open(&profile::folder()?, options.name.as_deref(), &server)?;
        Ok::<_, ProfileError>(Connection::new(server, options.name.clone(), profile))
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(Stop::Start)?;
    let outcome = match task {
        Task::Local(table) => runtime.block_on(local::play(*table)),
        Task::Engine(variant, computer) => runtime.block_on(engine::serve(variant, *computer)),
        Task::Bot { name, settings, brain } => {
            let server = options.address();
            let profile = Profile::open_bot(&profile::folder()?, &name, settings.variant, &server)?;
            let connection = Connection::new(server, Some(name), profile);
            runtime.block_on(bot::run(connection, settings, brain))
        }
        Task::Lobby => runtime.block_on(lobby::show(connect()?, options, true)),
        Task::Rooms => runtime.block_on(lobby::show(connect()?, options, false)),
        Task::Online(goal) => runtime.block_on(online::play(connect()?, options, goal)),
    };
    // A name look-up that hangs must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

/// Runs `work` until it is done or Ctrl-C is pressed.
async fn interruptible<T>(work: impl Future<Output = Result<T, Stop>>) -> Result<T, Stop> {
    tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Err(Stop::Interrupted),
        outcome = work => outcome,
    }
}

/// Writes `text` and a line end at once, whatever standard output is.
fn say(text: &str) -> Result<(), Stop> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(format!("{text}\n").as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(Stop::Output)
}
