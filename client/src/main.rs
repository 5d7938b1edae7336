//! `ninefold`, the terminal client.
//!
//! `plain` holds the line-by-line interface. The other modules know nothing of it, and serve any
//! interface.

mod address;
mod bot;
mod cli;
mod connection;
mod game;
mod moves;
mod plain;
mod profile;
mod session;
mod socket;
mod table;
mod thinker;
mod ugi;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let (task, options) = cli::Cli::parse().into_task();
    plain::run(task, &options)
}
