//! `ninefold-load`: puts a server under load, checks every event, and measures it.

mod audit;
mod bystand;
mod dial;
mod failover;
mod fault;
mod hog;
mod http;
mod look_up;
mod meter;
mod pair;
mod peer;
mod plan;
mod play;
mod report;
mod restart;
mod table;
mod tally;
mod tasks;
mod tournament;
mod usage;
mod watch;

use fault::Fault;
use plan::{Mode, Plan};
use report::Report;
use std::process::ExitCode;
use tokio::task::LocalSet;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    // Every task reads it until the process ends.
    let plan: &Plan = Box::leak(Box::new(Plan::read()));
    // If this fails, connecting says so in time.
    _ = rlimit::increase_nofile_limit(u64::MAX);
    match LocalSet::new().run_until(run(plan)).await {
        Ok(report) => {
            report.print(plan.json);
            ExitCode::SUCCESS
        }
        Err(fault) => {
            eprintln!("ninefold-load: {fault}");
            ExitCode::FAILURE
        }
    }
}

async fn run(plan: &'static Plan) -> Result<Report, Fault> {
    match plan.mode {
        None => play::run(plan).await,
        Some(Mode::Idle) => play::idle(plan).await,
        Some(Mode::Pair { seeks, followers }) => pair::run(plan, seeks, followers).await,
        Some(Mode::LookUp { what, ref keys, at_once }) => {
            look_up::run(plan, what, keys, at_once).await
        }
        Some(Mode::Bystand) => bystand::run(plan).await,
        Some(Mode::Hog { greed }) => hog::run(plan, greed).await,
        Some(Mode::Failover { between }) => failover::run(plan, between).await,
        Some(Mode::Watch { crowd }) => watch::run(plan, crowd).await,
        Some(Mode::Return) => restart::run(plan).await,
        Some(Mode::Tournament(ref terms)) => tournament::run(plan, terms).await,
    }
}
