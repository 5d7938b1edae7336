//! The real server, alone or as three, with simulated players, network, store and clocks.
//! `docs/simulation.md` describes it.

mod bus_suite;
mod checker;
mod faults;
mod journal;
mod machine;
mod network;
mod player;
mod world;

use crate::store::stand_in::Flaw;
use parking_lot::Mutex;
use std::ops::Range;
use std::thread;
use world::{Report, run};

const CI_SEEDS: Range<u64> = 0..24;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.replace(['_', ','], "").parse().expect(name))
}

/// On every core, until the seeds or the faults are used up.
fn pass(seeds: Range<u64>, faults: usize) {
    let (seeds, total) = (Mutex::new(seeds), Mutex::new((0, Report::default())));
    let work = || {
        while total.lock().1.faults < faults {
            let Some(seed) = seeds.lock().next() else { return };
            let report = run(seed, None, false);
            let (runs, total) = &mut *total.lock();
            *runs += 1;
            total
                .violations
                .extend(report.violations.iter().take(3).map(|it| format!("seed {seed}: {it}")));
            total.faults += report.faults;
            total.games += report.games;
            total.moves += report.moves;
            total.tournaments += report.tournaments;
            total.seconds += report.seconds;
        }
    };
    let cores = thread::available_parallelism().unwrap().get();
    thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    let (runs, Report { violations, faults, games, moves, tournaments, seconds, .. }) =
        total.into_inner();
    println!(
        "{runs} runs, {seconds} simulated seconds: {faults} faults, {games} games, {moves} moves, {tournaments} tournaments"
    );
    assert!(violations.is_empty(), "NINEFOLD_SEED replays a run.\n{}", violations.join("\n"));
    assert!(games > 5 * runs, "too little was played to show anything");
}

#[test]
fn a_seed_repeats_exactly_on_one_server_and_on_three() {
    for seed in [0, 1] {
        let [one, other] = [(); 2].map(|()| thread::spawn(move || run(seed, None, false)));
        let [one, other] = [one, other].map(|it| it.join().unwrap());
        assert_eq!((one.digest, one.violations), (other.digest, Vec::new()), "seed {seed}");
    }
}

/// `NINEFOLD_FAULTS` asks for that many, from the seed `NINEFOLD_SEED` on. That alone shows its one run.
#[test]
#[ignore = "takes a minute"]
fn nothing_is_lost_doubled_unfair_or_stuck() {
    match (setting("NINEFOLD_SEED"), setting("NINEFOLD_FAULTS")) {
        (first, Some(faults)) => pass(first.unwrap_or(0)..u64::MAX, faults as usize),
        (Some(seed), None) => {
            let logs = tracing_subscriber::fmt().without_time().with_target(false).finish();
            let report = tracing::subscriber::with_default(logs, || run(seed, None, true));
            assert!(report.violations.is_empty(), "{:#?}", report.violations);
        }
        (None, None) => pass(CI_SEEDS, usize::MAX),
    }
}

#[test]
#[ignore = "takes a minute"]
fn the_checker_finds_each_flaw_that_is_put_in() {
    for (flaw, kind) in
        [(Flaw::NoFence, "fork"), (Flaw::ToldBeforeStored, "lost"), (Flaw::RatedTwice, "rating")]
    {
        let is_found = |&seed: &u64| {
            run(seed, Some(flaw), false).violations.iter().any(|it| it.starts_with(kind))
        };
        let seed = CI_SEEDS.clone().find(is_found);
        println!(
            "{flaw:?} is found by the seed {:?}",
            seed.unwrap_or_else(|| panic!("{flaw:?} passes"))
        );
    }
}
