//! Whole move trees, against counts known from elsewhere.

use crate::support::after;
use ninefold::engine::{Engine, Mark, Status};

fn sequences(game: &mut Engine, depth: usize) -> usize {
    let moves = game.legal_moves();
    if depth == 1 {
        return moves.len();
    }
    let below = |(board, cell)| {
        game.play(board, cell).unwrap();
        let count = sequences(game, depth - 1);
        game.undo();
        count
    };
    moves.into_iter().map(below).sum()
}

/// Adds up the complete games from here: won by X, won by O, drawn.
fn tally(game: &mut Engine, totals: &mut [u32; 3]) {
    match game.status() {
        Status::Won(Mark::X) => totals[0] += 1,
        Status::Won(Mark::O) => totals[1] += 1,
        Status::Draw => totals[2] += 1,
        Status::InProgress => {
            for (row, col) in game.legal_moves() {
                game.play(row, col).unwrap();
                tally(game, totals);
                game.undo();
            }
        }
    }
}

/// The score with best play, for the side to move: 1, 0 or −1.
fn solve(game: &mut Engine, mut floor: i8, ceiling: i8) -> i8 {
    match game.status() {
        Status::Won(_) => return -1,
        Status::Draw => return 0,
        Status::InProgress => {}
    }
    for (row, col) in game.legal_moves() {
        game.play(row, col).unwrap();
        floor = floor.max(-solve(game, -ceiling, -floor));
        game.undo();
        if floor >= ceiling {
            break;
        }
    }
    floor
}

/// Depth 6 is the first at which a won board changes the count.
#[test]
fn ultimate_has_the_known_number_of_openings() {
    let mut game = after("ultimate", "");
    let counts = [1, 2, 3, 4, 5, 6].map(|depth| sequences(&mut game, depth));
    assert_eq!(counts, [81, 720, 6336, 55_080, 473_256, 4_020_960]);
}

#[test]
fn classic_has_the_known_number_of_games() {
    let mut totals = [0; 3];
    tally(&mut after("classic", ""), &mut totals);
    assert_eq!(totals, [131_184, 77_904, 46_080]);
}

#[test]
fn best_play_draws_classic_and_wins_3x4k3_for_x() {
    for (name, score) in [("classic", 0), ("classic:early", 0), ("3x4k3", 1), ("4x3k3", 1)] {
        assert_eq!(solve(&mut after(name, ""), -1, 1), score, "{name}");
    }
}
