//! `ninefold-load`: plays many games against a server, checks every event, and measures it.

mod peer;
mod table;
mod tally;
mod usage;

use clap::Parser;
use futures::stream::{self, FuturesUnordered, StreamExt, TryStreamExt};
use ninefold::engine::Variant;
use ninefold::protocol::parse_variant;
use peer::Fault;
use std::process::ExitCode;
use std::time::Duration;
use table::Table;
use tally::Tally;
use tokio::time::{Instant, sleep_until};
use url::Url;
use usage::Usage;

/// Stays well inside the server's backlog of sockets.
const TABLES_SET_AT_ONCE: usize = 64;

/// A socket answers pings only when it is read, and the server drops one that is silent for 45 s.
const SLOWEST_PACE: Duration = Duration::from_secs(20);

/// Plays random legal games against a server of yours, which should run with `--limits off`.
/// Its games are stored like any others.
#[derive(Parser)]
#[command(version)]
struct Plan {
    /// The server, such as http://127.0.0.1:8181
    #[arg(value_parser = websocket_url)]
    server: Url,
    /// Games in play at once; one that ends is replaced
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// In each game
    #[arg(long, default_value_t = 0)]
    spectators: u32,
    /// The time between a game's moves, such as 1s, up to 20s [default: flat out]
    #[arg(long, value_parser = pace)]
    pace: Option<Duration>,
    /// How long to measure
    #[arg(long, default_value = "10s", value_parser = duration)]
    duration: Duration,
    #[arg(long, default_value = "ultimate", value_parser = parse_variant)]
    variant: Variant,
    /// The server's process, if it is on this Linux machine, to report its CPU and memory
    #[arg(long)]
    pid: Option<u32>,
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

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let plan = Plan::parse();
    // If this fails, connecting says so in time.
    _ = rlimit::increase_nofile_limit(u64::MAX);
    match run(&plan).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("ninefold-load: {fault}");
            ExitCode::FAILURE
        }
    }
}

async fn run(plan: &Plan) -> Result<(), Fault> {
    let usage = || plan.pid.map(Usage::of).transpose().map_err(Fault::Process);
    let sockets = u64::from(plan.games) * (2 + u64::from(plan.spectators));
    let empty = usage()?;
    eprintln!("opening {sockets} sockets");
    let tables = stream::iter(0..plan.games).map(|_| Table::set(plan));
    let tables: Vec<Table> = tables.buffer_unordered(TABLES_SET_AT_ONCE).try_collect().await?;

    let (seated, tally, start) = (usage()?, Tally::default(), Instant::now());
    let end = start + plan.duration;
    let games = tables.into_iter().zip(0..).map(|(table, index)| {
        // Paced games are spread evenly, as people's would be.
        let first_due = start + plan.pace.unwrap_or_default() / plan.games * index;
        table.play(plan, first_due..end, &tally)
    });
    let games = games.collect::<FuturesUnordered<_>>().try_collect::<Vec<Table>>();
    let still_open = tokio::select! {
        tables = games => tables?,
        () = show_progress(&tally, start) => Vec::new(),
    };
    let (elapsed, done) = (start.elapsed(), usage()?);
    drop(still_open);

    tally.report(elapsed);
    if let (Some(empty), Some(seated), Some(done)) = (empty, seated, done) {
        let (cpu, moves) = (done.cpu - seated.cpu, tally.moves().max(1));
        let busy = 100.0 * cpu.div_duration_f64(elapsed);
        println!(
            "server CPU: {:.1} µs a move, {busy:.0}% of a core",
            cpu.as_secs_f64() * 1e6 / moves as f64
        );
        let each = seated.kib.saturating_sub(empty.kib) as f64 / sockets as f64;
        println!(
            "server memory: {} MiB at the end; {each:.1} KiB a socket once seated",
            done.kib / 1024
        );
    }
    Ok(())
}

/// Never returns.
async fn show_progress(tally: &Tally, start: Instant) {
    for second in 1.. {
        sleep_until(start + Duration::from_secs(second)).await;
        eprintln!("{second} s: {} moves", tally.moves());
    }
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
