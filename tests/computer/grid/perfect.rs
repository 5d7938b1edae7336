//! Small grids, where every line can be walked.

use super::{computer, pick, position, start, step};
use ninefold::computer::{Computer, Proof};
use ninefold::engine::{Engine, Mark, Status};
use rand::prelude::*;

/// Plays `side` with no budget against every opposing line, and shows each finished game to `end`.
fn walk(game: &mut Engine, side: Mark, player: &mut Computer, end: &mut impl FnMut(&Engine)) {
    if game.status().is_over() {
        end(game);
    } else if game.turn() == side {
        step(game, player, 0);
        walk(game, side, player, end);
        game.undo();
    } else {
        for (row, col) in game.legal_moves() {
            game.play(row, col).unwrap();
            walk(game, side, player, end);
            game.undo();
        }
    }
}

/// Whether `side` can force a win within `plies`, by trying everything.
fn can_win(game: &mut Engine, side: Mark, plies: usize) -> bool {
    if game.status().is_over() || plies == 0 {
        return game.status() == Status::Won(side);
    }
    let chooses = game.turn() == side;
    let decisive = game.legal_moves().into_iter().any(|(row, col)| {
        game.play(row, col).unwrap();
        let wins = can_win(game, side, plies - 1);
        game.undo();
        wins == chooses
    });
    decisive == chooses
}

#[test]
fn level_eight_never_loses_classic() {
    for (variant, seeds) in [("classic", 0..4), ("classic:early", 4..5)] {
        for (seed, side) in seeds.flat_map(|seed| Mark::BOTH.map(|side| (seed, side))) {
            let mut games = 0;
            walk(&mut start(variant), side, &mut computer(8, seed), &mut |game| {
                assert_ne!(game.status(), Status::Won(side.other()), "{:?}", game.moves());
                games += 1;
            });
            assert!(games > 50);
        }
    }
}

#[test]
fn level_eight_wins_3x4k3_in_four_moves_against_every_defence() {
    for (seed, variant) in (0..2).zip(["3x4k3", "4x3k3"]) {
        walk(&mut start(variant), Mark::X, &mut computer(8, seed), &mut |game| {
            assert_eq!(game.status(), Status::Won(Mark::X), "{:?}", game.moves());
            assert!(game.moves().len() <= 7, "{:?}", game.moves());
        });
    }
}

#[test]
fn it_knows_the_value_of_small_games() {
    assert_eq!(pick(&start("classic"), 8, 0).1.proof, Some(Proof::Draw));
    assert_eq!(pick(&start("3x4k3"), 8, 0).1.proof, Some(Proof::Win { plies: 7 }));
    assert_eq!(pick(&position("classic", "b2 a1", "b1"), 8, 0).1.score, 0.0);
    let (_, thought) = pick(&start("9x9k3"), 8, 1_000_000);
    assert_eq!(thought.proof, Some(Proof::Win { plies: 5 }));
    assert!(thought.nodes < 10_000, "a proof ends the search");
}

#[test]
fn what_it_calls_proven_is_true_and_its_wins_are_the_quickest() {
    let variants = ["3x4k3", "4x4", "3x5k3:exact", "2x7k3:exact", "4x5k4:early", "5x5k4:exact"];
    let mut rng = StdRng::seed_from_u64(4);
    let mut seen = [0; 3];
    for (round, variant) in variants.iter().cycle().take(900).enumerate() {
        let (mut game, vacant) = (start(variant), 3 + round % 5);
        while game.legal_moves().len() > vacant {
            let &(row, col) = game.legal_moves().choose(&mut rng).unwrap();
            game.play(row, col).unwrap();
        }
        if game.status().is_over() {
            continue;
        }
        let (mover, level) = (game.turn(), [4, 6, 8, 8][round / 6 % 4]);
        let mut before = game.clone();
        let thought = step(&mut game, &mut computer(level, 1), 10_000);
        let story = format!("{variant}, level {level}: {:?}", game.moves());
        match thought.proof {
            Some(Proof::Win { plies }) => {
                assert!(can_win(&mut game, mover, plies - 1), "{story}");
                assert!(level < 8 || !can_win(&mut before, mover, plies - 1), "{story}");
                seen[0] += 1;
            }
            Some(Proof::Loss { plies }) => {
                assert!(can_win(&mut game, mover.other(), plies - 1), "{story}");
                assert!(can_win(&mut before, mover.other(), vacant), "{story}");
                seen[1] += 1;
            }
            Some(Proof::Draw) => {
                assert!(!can_win(&mut before, mover, vacant), "{story}");
                assert!(!can_win(&mut game, mover.other(), vacant), "{story}");
                seen[2] += 1;
            }
            None => {}
        }
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}
