//! Playing games, and sitting idle in them.

use crate::fault::Fault;
use crate::meter::Meter;
use crate::plan::Plan;
use crate::report::Report;
use crate::table::Table;
use crate::tally::Tally;
use crate::tasks;
use crate::usage::Usage;
use std::ops::Range;
use std::time::Duration;
use tokio::time::{Instant, sleep_until};

/// Every first game is resigned after the same number of moves.
#[derive(Clone, Copy)]
pub struct Round {
    moves: u32,
    /// From each resignation until the next game has begun.
    openings: &'static Tally,
}

pub async fn run(plan: &'static Plan) -> Result<Report, Fault> {
    let empty = plan.usage()?;
    let tables = seat(plan, 0).await?;
    let (seated, meter) = (plan.usage()?, Meter::new(plan, "move"));
    let round = plan.round.map(|moves| Round { moves, openings: Tally::leak() });
    let games = async |span: Range<Instant>| {
        let games = tables.into_iter().zip(0..).map(|(table, index)| {
            // Paced games are spread evenly, as people's would be.
            let first_due = span.start + plan.pace.unwrap_or_default() * index / plan.games;
            play(table, plan, plan.pace, first_due..span.end, meter.tally, round)
        });
        tasks::all(games).await
    };
    let (mut report, cpu) = meter.measure(games).await?;

    if let Some(cpu) = cpu.filter(|_| plan.spectators > 0) {
        let a_frame = |cpu| meter.micros_each(cpu) / (2.0 + f64::from(plan.spectators));
        let all = a_frame(cpu);
        report.add(format!("server CPU a frame: {all:.2} µs"), &[("frame_cpu_us", all)]);
        if plays_alone(plan) {
            let alone = a_frame(cpu.saturating_sub(meter.tally.cpu_between_games()));
            let line = format!("the same without the opening of games: {alone:.2} µs");
            report.add(line, &[("play_frame_cpu_us", alone)]);
        }
    }
    if plan.pace.is_some() {
        let overdue = meter.tally.overdue() as f64;
        report.add(format!("{overdue} moves were overdue at the end"), &[("overdue", overdue)]);
    }
    if let Some(Round { openings, .. }) = round {
        report.add_latencies("from a resignation until the next game", "opening_", openings);
    }
    let finished = meter.tally.extras() as f64;
    report.add(format!("{finished} games finished"), &[("games_finished", finished)]);
    add_memory(&mut report, plan, empty.zip(seated));
    if let Some(done) = plan.usage()? {
        let mib = done.kib as f64 / 1024.0;
        report.add(format!("server memory at the end: {mib:.0} MiB"), &[("end_mib", mib)]);
    }
    Ok(report)
}

pub async fn idle(plan: &Plan) -> Result<Report, Fault> {
    let empty = plan.usage()?;
    let _tables = seat(plan, 2).await?;
    let mut report = Report::default();
    add_memory(&mut report, plan, empty.zip(plan.usage()?));
    Ok(report)
}

/// Opens every game, and makes its first `moves`.
pub async fn seat(plan: &Plan, moves: usize) -> Result<Vec<Table>, Fault> {
    eprintln!("opening {} sockets", plan.sockets());
    tasks::open(plan.games, |_| Table::set(plan, plan.spectators, moves)).await
}

/// Makes the moves that are due in `span`. A late one does not put off those after it, so a slow
/// server cannot hide by slowing the driver down.
pub async fn play(
    mut table: Table,
    plan: &Plan,
    pace: Option<Duration>,
    span: Range<Instant>,
    tally: &Tally,
    mut round: Option<Round>,
) -> Result<Table, Fault> {
    let mut due = span.start;
    while due < span.end && Instant::now() < span.end {
        if table.is_over() {
            tally.add_extras(1);
            let before = if plays_alone(plan) { plan.usage()? } else { None };
            Box::pin(table.next_game(plan)).await?;
            if let Some(before) = before
                && let Some(after) = plan.usage()?
            {
                tally.add_between_games(before.cpu..after.cpu);
            }
            continue;
        }
        match pace {
            Some(_) => sleep_until(due).await,
            None => due = Instant::now(),
        }
        if let Some((round, pace)) =
            round.take_if(|it| table.plies() == it.moves as usize).zip(pace)
        {
            table.resign().await?;
            tally.add(due.elapsed());
            tally.add_extras(1);
            Box::pin(table.next_game(plan)).await?;
            round.openings.add(due.elapsed());
            // No move is due in a game that has not begun.
            while due < Instant::now() {
                due += pace;
            }
            continue;
        }
        tally.add(table.make_move().await? - due);
        due += pace.unwrap_or_default();
    }
    if let Some(pace) = pace {
        tally.add_overdue((span.end - due).as_nanos().div_ceil(pace.as_nanos()) as u64);
    }
    Ok(table)
}

/// Only then is all that the server does between two games the opening of the next.
fn plays_alone(plan: &Plan) -> bool {
    plan.games == 1 && plan.spectators > 0
}

fn add_memory(report: &mut Report, plan: &Plan, empty_and_seated: Option<(Usage, Usage)>) {
    let Some((empty, seated)) = empty_and_seated else { return };
    let each = seated.kib.saturating_sub(empty.kib) as f64 / plan.sockets() as f64;
    let all = seated.kib as f64 / 1024.0;
    report.add(
        format!("server memory once seated: {all:.0} MiB, {each:.1} KiB a socket"),
        &[("seated_mib", all), ("socket_kib", each)],
    );
}
