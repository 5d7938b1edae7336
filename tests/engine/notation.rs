//! Squares, and moves as people type them.

use crate::support::{seeded, variant};
use ninefold::engine::{Engine, NotationError};
use proptest::prelude::*;

#[test]
fn squares_name_the_whole_drawn_grid() {
    for (name, at, square) in [
        ("ultimate", (0, 0), "a1"),
        ("ultimate", (4, 0), "d4"),
        ("ultimate", (2, 3), "g2"),
        ("ultimate", (8, 8), "i9"),
        ("ultimate5", (24, 24), "y25"),
        ("6x7k4", (5, 6), "g6"),
        ("4096x4096", (0, 26), "aa1"),
        ("4096x4096", (4095, 702), "aaa4096"),
    ] {
        assert_eq!(variant(name).square(at).as_deref(), Some(square));
        assert_eq!(variant(name).parse_move(square), Ok(at));
    }
}

#[test]
fn every_move_round_trips() {
    for name in ["ultimate", "ultimate2", "ultimate5k3", "1x1", "6x7k4", "2x800k2", "120x1k2"] {
        let variant = variant(name);
        let moves = Engine::new(variant).legal_moves();
        let (rows, cols) = variant.grid_size();
        assert_eq!(moves.len(), rows * cols);
        for at in moves {
            let (row, col) = variant.to_grid(at).unwrap();
            assert_eq!(variant.at(row, col), Some(at));
            assert_eq!(variant.parse_move(&variant.square(at).unwrap()), Ok(at));
            assert_eq!(variant.parse_move(&format!("{} {}", at.0, at.1)), Ok(at));
        }
    }
}

#[test]
fn a_move_is_read_however_it_is_typed() {
    for text in ["d4", "D4", " d 4\r\n", "4 0", "4,0", " 4 ,  0 ", "4\t0", "[4, 0]", "(4 0)"] {
        assert_eq!(variant("ultimate").parse_move(text), Ok((4, 0)), "{text:?}");
    }
}

#[test]
fn other_text_is_not_a_move() {
    for text in ["", "d", "4", "40", "4d", "d4x", "d-4", "-1 0", "4,", "4 0 1", "1.0 2", "é4"] {
        assert_eq!(variant("ultimate").parse_move(text), Err(NotationError::NotAMove), "{text:?}");
    }
}

#[test]
fn a_cell_off_the_board_has_no_name_and_is_not_read() {
    let ultimate = variant("ultimate");
    let (letters, digits) = ("z".repeat(40), "9".repeat(40));
    let huge = [format!("{letters}1"), format!("a{digits}"), format!("{digits} 0")];
    for text in ["a0", "a10", "j1", "9 0", "0 9", &huge[0], &huge[1], &huge[2]] {
        assert_eq!(ultimate.parse_move(text), Err(NotationError::OffTheBoard), "{text:?}");
    }
    for at in [(9, 0), (0, 9), (usize::MAX, usize::MAX)] {
        assert_eq!((ultimate.square(at), ultimate.to_grid(at)), (None, None));
        assert_eq!(ultimate.at(at.0, at.1), None);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_text_gives_a_cell_on_the_board_or_an_error(
        text in r"([a-hA-H]|[0-9]|[0-9]|[ ,()\[\]-]|\PC){0,4}",
    ) {
        let game = Engine::new(variant("6x7k4"));
        let read = game.variant().parse_move(&text);
        prop_assert!(read.is_err() || read.is_ok_and(|(row, col)| game.check(row, col).is_ok()));
    }
}
