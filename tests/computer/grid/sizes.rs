//! Grids of every shape, and budgets of every size.

use super::{computer, pick, play_out, position, start, step};
use ninefold::computer::Proof;

#[test]
fn every_level_plays_odd_grids_to_the_end() {
    let variants =
        ["1x1", "2x2", "1x7k1", "9x1k4", "2x9k5", "1x40k3:exact", "70x1k50", "6x6:early"];
    for variant in variants {
        for (level, nodes) in (1..=8).zip([0, 40].into_iter().cycle()) {
            let game = play_out(variant, [computer(level, 1), computer(9 - level, 2)], nodes);
            assert!(game.ending().is_some());
        }
    }
}

#[test]
fn huge_grids_get_legal_moves_and_no_false_proofs() {
    for variant in ["4096x4096", "4096x4096k5", "1x4096k4096", "4096x2k40", "26x26"] {
        let mut game = start(variant);
        for level in [8, 1, 8, 4] {
            assert_eq!(step(&mut game, &mut computer(level, 1), 100).proof, None, "{variant}");
        }
    }
}

#[test]
fn on_a_huge_grid_it_sees_a_win_or_a_block_far_from_the_last_move() {
    let game = position("500x500k5", "a1 b2 c3 d4 z400", "a9 c9 e9 z401");
    assert_eq!(pick(&game, 4, 0).0, "e5");
    let game = position("500x500k5", "a1 b2 c3 d4", "a9 c9 e9 z401");
    let (square, thought) = pick(&game, 4, 0);
    assert_eq!((&*square, thought.proof), ("e5", Some(Proof::Win { plies: 1 })));
}

#[test]
fn it_moves_elsewhere_when_all_round_the_last_move_is_full() {
    let mut game = start("1x100k3");
    for col in (0..40).rev() {
        game.play(0, col).unwrap();
    }
    assert!(step(&mut game, &mut computer(8, 1), 100).at.1 >= 40);
}

#[test]
fn it_keeps_to_its_budget_and_lower_levels_to_their_caps() {
    let game = position("gomoku", "h8 j9", "i8");
    let (_, thought) = pick(&game, 8, 1_000);
    assert!((1_000..1_100).contains(&thought.nodes) && thought.proof.is_none());
    assert!((1..=6).all(|level| pick(&game, level, u64::MAX).1.nodes <= 6_000));
}
