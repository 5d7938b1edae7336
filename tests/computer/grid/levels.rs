//! How the levels differ.

use super::{computer, play_out, position, start, step};
use ninefold::engine::{At, Engine, Mark, Player, Status};
use rand::prelude::*;

/// Wins or blocks when it can, and otherwise plays anywhere.
fn beginner(game: &Engine, rng: &mut StdRng) -> Option<At> {
    let wins_after = |moves: &[At]| {
        let mut after = game.clone();
        moves.iter().all(|&(row, col)| after.play(row, col).is_ok())
            && matches!(after.status(), Status::Won(_))
    };
    let mut moves = game.legal_moves();
    moves.shuffle(rng);
    let is_safe = |at| !moves.iter().any(|&reply| wins_after(&[at, reply]));
    moves.iter().copied().max_by_key(|&at| (wins_after(&[at]), is_safe(at)))
}

#[test]
fn a_beginner_beats_level_one_at_classic() {
    let (mut won, mut lost) = (0, 0);
    for (seed, side) in (0..100).zip(Mark::BOTH.into_iter().cycle()) {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut person = Player::new(side, |game: &Engine| beginner(game, &mut rng));
        let mut machine = Player::new(side.other(), computer(1, seed));
        let result = start("classic").play_out(&mut person, &mut machine).unwrap();
        won += usize::from(result == Status::Won(side));
        lost += usize::from(result == Status::Won(side.other()));
    }
    assert!(won >= 40 && won > 2 * lost, "won {won}, lost {lost}");
}

#[test]
fn weak_levels_overlook_diagonals_more_than_rows() {
    let blocks = |level, four, block| {
        let game = position("9x9k5", four, "i9 i7 g9");
        let mut rng = StdRng::seed_from_u64(1);
        let mut choice = || step(&mut game.clone(), &mut computer(level, rng.random()), 0).at;
        (0..100).filter(|_| choice() == block).count()
    };
    let rows = [1, 2, 3].map(|level| blocks(level, "a1 b1 c1 d1", (0, 4)));
    let diagonals = [1, 2, 3].map(|level| blocks(level, "a1 b2 c3 d4", (4, 4)));
    assert!(rows.is_sorted() && diagonals.is_sorted(), "{rows:?} {diagonals:?}");
    assert!(diagonals[0] < rows[0] && rows[0] < 80 && diagonals[2] > 80, "{rows:?} {diagonals:?}");
}

#[test]
fn higher_levels_win_at_gomoku_from_either_side() {
    for (strong, weak) in [(3, 1), (5, 3), (8, 4)] {
        let wins = |&seed: &u64| {
            let mut players = [computer(strong, seed), computer(weak, seed + 100)];
            players.rotate_left(seed as usize % 2);
            play_out("gomoku", players, 1_000).status()
                == Status::Won(Mark::BOTH[seed as usize % 2])
        };
        assert!((0..4).filter(wins).count() >= 3, "level {strong} against {weak}");
    }
}

#[test]
fn gomoku_opens_in_the_middle_and_side_by_side() {
    for seed in 0..20 {
        let (mut game, mut player) = (start("gomoku"), computer(5, seed));
        let [x, o] = [(); 2].map(|()| step(&mut game, &mut player, 1_000).at);
        assert!(x.0.abs_diff(7) <= 1 && x.1.abs_diff(7) <= 1);
        assert!(x.0.abs_diff(o.0) <= 1 && x.1.abs_diff(o.1) <= 1);
    }
}

#[test]
fn a_seed_repeats_a_game_and_other_seeds_vary_it() {
    for (variant, level) in [("9x9k5", 1), ("9x9k5", 4), ("7x7k4", 8), ("classic", 8)] {
        let game = |seed| play_out(variant, [computer(level, seed), computer(level, seed)], 200);
        assert_eq!(game(1), game(1));
        assert!((2..6).any(|seed| game(seed) != game(1)), "{variant}, level {level}");
    }
}
