//! What a move costs on a small and a huge grid, and how fast ultimate's move tree is walked.
//!
//! `cargo bench -p ninefold --no-default-features --bench engine -- [DEPTH]`

use ninefold::engine::{At, Engine, Status, UltimateGame};
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

/// Ultimate's move sequences from the start, at depths 1 to 9.
const SEQUENCES: [u64; 9] =
    [81, 720, 6336, 55_080, 473_256, 4_020_960, 33_782_544, 281_067_408, 2_317_018_992];
const DEFAULT_DEPTH: usize = 7;
const ROUNDS: usize = 15;
const MOVES_PER_ROUND: usize = 1_000_000;

/// A game, and moves to play and take back over and over.
struct Workload {
    game: Engine,
    moves: Vec<At>,
}

impl Workload {
    /// Up to `length` moves scattered over the grid, none of which ends the game.
    fn new(name: &str, length: usize) -> Self {
        let mut game = Engine::new(name.parse().expect("a variant's name"));
        let (rows, cols) = game.variant().grid_size();
        let mut seed = 9_u64;
        // A fixed number of tries, since a small grid may run out of quiet moves.
        for _ in 0..length * 100 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let cell = (seed >> 33) as usize % (rows * cols);
            if game.play(cell / cols, cell % cols).is_ok_and(Status::is_over) {
                game.undo();
            }
            if game.moves().len() == length {
                break;
            }
        }
        let moves = game.moves().to_vec();
        while game.undo().is_some() {}
        Self { game, moves }
    }

    /// Nanoseconds for one move and its undo.
    fn time(&mut self) -> f64 {
        let games = MOVES_PER_ROUND / self.moves.len();
        let start = Instant::now();
        for _ in 0..games {
            for &(row, col) in black_box(&self.moves) {
                black_box(self.game.play(row, col)).expect("a legal move");
            }
            while black_box(self.game.undo()).is_some() {}
        }
        start.elapsed().as_secs_f64() * 1e9 / (games * self.moves.len()) as f64
    }
}

fn move_costs() {
    let mut workloads = [
        ("whole lines", "3x3", 8),
        ("whole lines", "1000x1000", 8),
        ("whole lines", "1000x1000", 100_000),
        // Not 3x3: there K = 3 is a whole line, which the counters judge.
        ("K in a row", "3x4k3", 8),
        ("K in a row", "1000x1000k3", 8),
        ("K in a row", "1000x1000k3", 100_000),
    ]
    .map(|(rule, name, length)| (rule, name, Workload::new(name, length), Vec::new()));

    // Taking turns spreads any drift in the machine's speed over all of them.
    for _ in 0..ROUNDS {
        for (_, _, workload, times) in &mut workloads {
            times.push(workload.time());
        }
    }

    println!("A move and its undo, median of {ROUNDS} rounds");
    println!(
        "{:<12} {:<12} {:>7} {:>7} {:>9} {:>9}",
        "rule", "grid", "moves", "ns", "/ small", "/ 3x3"
    );
    let medians = workloads.each_mut().map(|(.., times)| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    for (index, (rule, name, workload, _)) in workloads.iter().enumerate() {
        let (moves, ns) = (workload.moves.len(), medians[index]);
        let (to_small, to_classic) = (ns / medians[index / 3 * 3], ns / medians[0]);
        println!("{rule:<12} {name:<12} {moves:>7} {ns:>7.1} {to_small:>9.2} {to_classic:>9.2}");
    }
}

/// The last level is counted from the list of legal moves, and not played.
fn sequences(game: &mut UltimateGame, depth: usize) -> u64 {
    let moves = game.legal_moves();
    if depth == 1 {
        return moves.len() as u64;
    }
    let below = |(board, cell)| {
        game.play(board, cell).expect("a legal move");
        let count = sequences(game, depth - 1);
        game.undo();
        count
    };
    moves.into_iter().map(below).sum()
}

fn move_tree(deepest: usize) {
    println!("Ultimate's move tree, checked against the known counts");
    println!("{:>5} {:>12} {:>9}", "depth", "sequences", "seconds");
    for (depth, known) in (1..=deepest).zip(SEQUENCES) {
        let start = Instant::now();
        let count = sequences(&mut UltimateGame::new(), depth);
        let seconds = start.elapsed().as_secs_f64();
        assert_eq!(count, known, "at depth {depth}");
        println!("{depth:>5} {count:>12} {seconds:>9.3}");
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, unoptimised and without `--bench`.
    if !args.iter().any(|arg| arg == "--bench") {
        move_tree(4);
        return ExitCode::SUCCESS;
    }
    let depth = args.iter().find(|&arg| arg != "--bench");
    let Ok(depth @ 1..=9) = depth.map_or(Ok(DEFAULT_DEPTH), |depth| depth.parse()) else {
        eprintln!("the argument is a depth from 1 to 9");
        return ExitCode::FAILURE;
    };
    move_costs();
    println!();
    move_tree(depth);
    ExitCode::SUCCESS
}
