//! Fours and threes on large grids.

use super::{computer, pick, position, step};
use ninefold::computer::Proof;
use ninefold::engine::{Mark, Status};

#[test]
fn from_level_four_it_wins_or_blocks_with_no_budget() {
    for level in 4..=8 {
        let both_threaten = position("26x26k5", "a5 b4 d2 e1", "h8 i8 j8 k8");
        let (square, thought) = pick(&both_threaten, level, 0);
        assert_eq!((&*square, thought.proof), ("c3", Some(Proof::Win { plies: 1 })));

        let far_from_the_last_move = position("gomoku", "a5 b4 d2 e1 o15", "h8 i8 j8 n15");
        assert_eq!(pick(&far_from_the_last_move, level, 0).0, "c3");
    }
}

#[test]
fn a_forced_move_takes_little_thought() {
    let (square, thought) = pick(&position("gomoku", "a1 b2 c3 d4", "h8 j9 o1"), 8, 1_000_000);
    assert_eq!((&*square, thought.proof), ("e5", None));
    assert!(thought.nodes < 100);
}

#[test]
fn it_blocks_one_end_of_an_open_four_and_knows_that_it_is_lost() {
    let (square, thought) = pick(&position("gomoku", "e8 f8 g8 h8", "a1 c1 o1"), 8, 1_000);
    assert!(["d8", "i8"].contains(&&*square));
    assert_eq!(thought.proof, Some(Proof::Loss { plies: 2 }));
}

#[test]
fn it_answers_open_threes() {
    let threes = [
        ("f8 g8 h8", &["e8", "i8"][..]),
        ("f6 g7 i9", &["e5", "h8", "j10"]),
        ("j5 i6 h7", &["k4", "g8"]),
    ];
    for (three, answers) in threes {
        for nodes in [0, 2_000] {
            let (square, _) = pick(&position("gomoku", three, "a1 o15"), 8, nodes);
            assert!(answers.contains(&&*square), "{square} against {three}");
        }
    }
}

#[test]
fn it_makes_an_open_four_before_it_answers_a_three() {
    let (square, thought) = pick(&position("gomoku", "f3 g3 h3", "f9 g9 h9"), 8, 0);
    assert!(["e3", "i3"].contains(&&*square));
    assert_eq!(thought.proof, Some(Proof::Win { plies: 3 }));
}

#[test]
fn it_wins_by_a_run_of_fours_when_a_quiet_move_would_lose() {
    // No four of X wins alone, but each prepares the next. O has two open threes.
    let xs = "a1 b1 c1 d2 d3 e4 f4 g5 g6 g7 o1";
    let mut game = position("gomoku", xs, "c4 g8 b12 c12 d12 j14 k14 l14 o5 f5 e3");
    let (mut attacker, mut defender) = (computer(8, 1), computer(8, 2));
    let first = step(&mut game, &mut attacker, 5_000);
    let Some(Proof::Win { plies: plies @ 5.. }) = first.proof else { panic!("{first:?}") };
    for _ in 0..plies / 2 {
        step(&mut game, &mut defender, 5_000);
        step(&mut game, &mut attacker, 5_000);
    }
    assert_eq!(game.status(), Status::Won(Mark::X));
}

#[test]
fn an_overline_neither_wins_nor_needs_blocking() {
    let xs = "a1 b1 c1 e1 f1";
    for level in 4..=8 {
        assert_eq!(pick(&position("gomoku", xs, "h8 i8 j8 o1 o15"), level, 500).0, "d1");
        let (square, thought) = pick(&position("gomoku:exact", xs, "h8 i8 j8 o1 o15"), level, 500);
        assert!(square != "d1" && !matches!(thought.proof, Some(Proof::Win { .. })));

        assert_eq!(pick(&position("gomoku", xs, "h8 i8 j8 o1"), level, 500).0, "d1");
        let (_, thought) = pick(&position("gomoku:exact", xs, "h8 i8 j8 o1"), level, 500);
        assert_eq!(thought.proof, Some(Proof::Win { plies: 3 }));
    }
}
