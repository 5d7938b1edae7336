//! The computer in ultimate games: what each level does, and the tree kept between moves.

pub mod careless;
mod playouts;
mod position;
mod tables;

use super::tree::{Tree, Tuning};
use super::{Level, Meter, Rng, Thought};
use crate::engine::{At, Engine, Shape, Variant};
use position::Position;
use rand::{RngExt, SeedableRng};

const MOST_THREADS: usize = 256;

/// Even level 8 has this much whim in its first moves, so that its games differ.
const OPENING_WHIM: f32 = 0.03;
const OPENING_PLIES: usize = 8;

/// A way of playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// The chance of a [`careless`] move, and its alertness.
    pub lapses: (f64, f64),
    pub steps: u64,
    /// The most by which it misjudges a move, on a scale from -1 to 1.
    pub whim: f32,
    pub tuning: Tuning,
}

impl Style {
    pub fn of(level: Level, variant: Variant) -> Self {
        let by_playouts = |lapses, steps| Style {
            lapses: (lapses, 1.0),
            steps,
            whim: 0.0,
            tuning: playouts::TUNING,
        };
        match (level.get(), is_packed(variant)) {
            (1, _) => Style { lapses: (1.0, 0.4), ..by_playouts(1.0, 1) },
            (2, _) => by_playouts(0.6, 40),
            (3, _) => by_playouts(0.3, 150),
            (4, _) => by_playouts(0.1, 600),
            (5, _) => by_playouts(0.0, 1_000),
            (6, _) => by_playouts(0.0, 3_000),
            (7, _) => by_playouts(0.0, 10_000),
            (_, _) => by_playouts(0.0, u64::MAX),
        }
    }
}

fn is_packed(variant: Variant) -> bool {
    variant.shape() == Shape::Ultimate { n: 3, k: 3 }
}

pub struct Searcher {
    memory: usize,
    threads: usize,
    /// Made on first use.
    tree: Option<Tree>,
    /// What the tree is about: who searched which game, after which moves.
    root: Option<(Style, Variant, Vec<At>)>,
}

impl Searcher {
    pub fn new(memory: usize) -> Self {
        Self { memory, threads: 1, tree: None, root: None }
    }

    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, MOST_THREADS);
    }

    pub fn set_memory(&mut self, bytes: usize) {
        (self.memory, self.tree, self.root) = (bytes, None, None);
    }

    pub(super) fn think(
        &mut self,
        game: &Engine,
        level: Level,
        meter: &Meter,
        rng: &mut Rng,
    ) -> Thought {
        self.think_in_style(game, Style::of(level, game.variant()), meter, rng)
    }

    fn think_in_style(
        &mut self,
        game: &Engine,
        style: Style,
        meter: &Meter,
        rng: &mut Rng,
    ) -> Thought {
        if rng.random_bool(style.lapses.0) {
            return careless::think(game, style.lapses.1, rng);
        }
        let threads = if style.steps == u64::MAX { self.threads } else { 1 };
        let rngs: Vec<_> = (0..threads).map(|_| Rng::from_rng(rng)).collect();
        let rngs = rngs.into_iter();
        let (meter, tuning) = (&meter.capped(style.steps), style.tuning);
        let opening_whim = if game.moves().len() < OPENING_PLIES { OPENING_WHIM } else { 0.0 };
        let whim = || style.whim.max(opening_whim) * rng.random_range(-1.0..=1.0);

        let tree = self.tree_for(game, style);
        let verdict = match is_packed(game.variant()).then(|| Position::of(game)) {
            Some(root) => {
                tree.search(&root, rngs.map(playouts::Packed).collect(), tuning, meter, whim)
            }
            None => tree.search(game, rngs.map(playouts::AnySize).collect(), tuning, meter, whim),
        };
        Thought {
            at: playouts::to_at(game, verdict.mv),
            score: (verdict.value + 1.0) / 2.0,
            proof: verdict.proof,
            nodes: verdict.steps,
        }
    }

    fn tree_for(&mut self, game: &Engine, style: Style) -> &Tree {
        let tree = self.tree.get_or_insert_with(|| Tree::new(self.memory));
        let old = self.root.replace((style, game.variant(), game.moves().to_vec()));
        let same_game = old.filter(|old| (old.0, old.1) == (style, game.variant()));
        match same_game.and_then(|(.., moves)| game.moves().strip_prefix(&moves[..])) {
            Some(since) => tree.advance(since.iter().map(|&at| playouts::to_move(game, at))),
            None => tree.clear(),
        }
        tree
    }
}
