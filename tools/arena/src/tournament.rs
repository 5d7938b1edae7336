//! A match between two contestants, one game at a time.

use crate::contestant::enter;
use anyhow::{Context, Result};
use ninefold::engine::{Engine, Mark, Variant};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Match {
    first: String,
    second: String,
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(4..))]
    games: u64,
    /// For each move
    #[arg(long, default_value_t = 20)]
    ms: u64,
    #[arg(long, default_value = "ultimate")]
    variant: Variant,
    /// The random moves that each pair of games starts from
    #[arg(long, default_value_t = 2)]
    opening: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// How long a contestant really thought, over how many moves.
#[derive(Clone, Copy, Default)]
struct Usage(Duration, u32);

impl Match {
    pub fn run(&self) -> Result<()> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let (mut scores, mut usage) = (Vec::new(), [Usage::default(); 2]);
        for _ in 0..self.games / 2 {
            let mut opening = Engine::new(self.variant);
            for _ in 0..self.opening {
                let at =
                    *opening.legal_moves().choose(&mut rng).context("the opening is too long")?;
                opening.play(at.0, at.1)?;
            }
            for side in Mark::BOTH {
                let seed = self.seed * self.games + scores.len() as u64;
                scores.push(self.play(opening.clone(), side, seed, &mut usage)?);
            }
            if stderr().is_terminal() {
                eprint!("{} of {} games\r", scores.len(), self.games);
            }
        }
        let count = |score| scores.iter().filter(|&&other| other == score).count();
        let (mean, margin) = mean_and_margin(&scores);
        let [first, second] = usage.map(|Usage(time, moves)| time / moves.max(1));
        println!(
            "{} against {}: +{} ={} -{}, {:.1}% ± {:.1}, {:+.0} Elo; {first:.1?} and {second:.1?} a move",
            self.first,
            self.second,
            count(1.0),
            count(0.5),
            count(0.0),
            100.0 * mean,
            100.0 * margin,
            400.0 * (mean / (1.0 - mean)).log10(),
        );
        Ok(())
    }

    /// The score of the first contestant, who has `side`.
    fn play(&self, mut game: Engine, side: Mark, seed: u64, usage: &mut [Usage; 2]) -> Result<f64> {
        let first = enter(&self.first, self.variant, 2 * seed)?;
        let mut contestants = [first, enter(&self.second, self.variant, 2 * seed + 1)?];
        while !game.status().is_over() {
            let (mover, start) = (usize::from(game.turn() != side), Instant::now());
            let at = contestants[mover](&game, Duration::from_millis(self.ms))?;
            usage[mover] = Usage(usage[mover].0 + start.elapsed(), usage[mover].1 + 1);
            game.play(at.0, at.1)?;
        }
        Ok(game.status().winner().map_or(0.5, |winner| f64::from(winner == side)))
    }
}

/// The margin is for 95%. The two games of an opening are not independent, so they count as one.
fn mean_and_margin(scores: &[f64]) -> (f64, f64) {
    let pairs: Vec<_> = scores.chunks(2).map(|pair| pair.iter().sum::<f64>() / 2.0).collect();
    let count = pairs.len() as f64;
    let mean = pairs.iter().sum::<f64>() / count;
    let variance = pairs.iter().map(|pair| (pair - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, 1.96 * (variance / count).sqrt())
}
