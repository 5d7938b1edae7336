//! Games on one grid, `Board`, `Status` and `winner`.

use crate::support::{after, assert_refused, assert_reopens, moves};
use ninefold::engine::Mark::{O, X};
use ninefold::engine::{Board, Ending, Game, IllegalMove, Mark, Status, VariantError, winner};

const TOP_ROW: &str = "00 10 01 11 02";
const DRAW: &str = "00 11 22 01 21 20 02 12 10";
const MAX: usize = usize::MAX;

#[track_caller]
fn assert_wins(name: &str, script: &str, mark: Mark, line: &str) {
    let game = after(name, script);
    assert_eq!((game.status(), game.ending()), (Status::Won(mark), Some(Ending::Line)));
    assert_eq!(game.as_grid().unwrap().winning_line(), moves(line));
}

#[test]
fn a_row_wins() {
    assert_wins("classic", TOP_ROW, X, "00 01 02");
    assert_wins("6x7k4", "53 00 54 01 56 02 55", X, "53 54 55 56");
}

#[test]
fn a_column_wins() {
    assert_wins("classic", "00 01 10 11 22 21", O, "01 11 21");
    assert_wins("6x7k4", "56 00 46 01 36 02 26", X, "26 36 46 56");
}

#[test]
fn both_diagonals_win() {
    assert_wins("classic", "00 01 22 02 11", X, "00 11 22");
    assert_wins("classic", "00 02 01 11 22 20", O, "02 11 20");
    assert_wins("4x4", "03 00 12 01 21 02 30", X, "03 12 21 30");
}

#[test]
fn diagonals_win_at_the_edges_of_a_grid_that_is_not_square() {
    assert_wins("3x5k3", "02 00 13 01 24", X, "02 13 24");
    assert_wins("3x5k3", "04 00 13 01 22", X, "04 13 22");
    assert_wins("5x3k3", "20 00 31 01 42", X, "20 31 42");
    assert_wins("5x3k3", "22 00 31 01 40", X, "22 31 40");
}

#[test]
fn no_run_wraps_round_an_edge() {
    // X's cells are evenly spaced in reading order: by 1, by cols + 1, by cols - 1, by cols.
    for script in ["03 30 10 31 11", "02 00 13 01 30", "01 30 10 31 13", "30 02 00 03 10"] {
        assert_eq!(after("4x4k3", script).status(), Status::InProgress, "{script}");
    }
}

#[test]
fn a_whole_line_game_needs_the_whole_line() {
    assert_eq!(after("4x4", "00 10 01 11 02 12 13 03").status(), Status::InProgress);
}

#[test]
fn a_full_board_with_no_line_is_a_draw() {
    let game = after("classic", DRAW);
    assert_eq!((game.status(), game.ending()), (Status::Draw, Some(Ending::NoMoves)));
    assert_eq!(game.as_grid().unwrap().winning_line(), []);
}

#[test]
fn a_line_made_with_the_last_free_cell_wins() {
    assert_wins("classic", "00 01 02 10 11 12 21 20 22", X, "00 11 22");
    assert_wins("1x5k3", "00 03 01 04 02", X, "00 01 02");
    assert_wins("1x1", "00", X, "00");
}

#[test]
fn filling_a_gap_to_six_wins_gomoku_but_not_exact() {
    let gap = "70 00 71 02 72 04 74 06 75 08";
    assert_eq!(after("gomoku", gap).status(), Status::InProgress);
    assert_wins("gomoku", &format!("{gap} 73"), X, "70 71 72 73 74 75");
    assert_eq!(after("gomoku:exact", &format!("{gap} 73")).status(), Status::InProgress);
}

#[test]
fn exact_takes_a_run_of_k_even_across_a_longer_one() {
    assert_wins("gomoku:exact", "70 00 71 02 72 04 73 06 74", X, "70 71 72 73 74");
    assert_wins("5x5k3:exact", "20 00 21 04 23 40 02 44 12 31 22", X, "02 12 22");
}

#[test]
fn early_draws_once_every_line_holds_both_marks() {
    for (name, script) in [("classic", "00 11 21 01 10 20 02 12"), ("1x5k4", "01 02")] {
        assert_eq!(after(name, script).status(), Status::InProgress);
        let game = after(&format!("{name}:early"), script);
        assert_eq!((game.status(), game.ending()), (Status::Draw, Some(Ending::NoLineLeft)));
        assert_eq!(game.legal_moves(), []);
    }
}

#[test]
fn early_plays_on_while_a_line_is_open_even_if_nobody_has_time_to_fill_it() {
    assert_eq!(after("1x5k4:early", "00 01").status(), Status::InProgress);
    assert_eq!(after("1x5k4:early", "00 01 04").status(), Status::Draw);
}

#[test]
fn a_taken_or_missing_cell_is_refused() {
    let mut game = after("3x4k3", "00 11");
    assert_refused(&mut game, (0, 0), IllegalMove::CellTaken);
    assert_refused(&mut game, (1, 1), IllegalMove::CellTaken);
    for at in [(3, 0), (0, 4), (0, 5), (MAX, 0), (0, MAX), (MAX, MAX), (MAX / 4 + 1, 0)] {
        assert_refused(&mut game, at, IllegalMove::OutOfRange);
        assert_eq!(game.get(at.0, at.1), None);
    }
}

#[test]
fn after_the_end_every_move_is_refused_as_game_over() {
    for script in [TOP_ROW, DRAW] {
        let mut game = after("classic", script);
        assert_eq!(game.legal_moves(), []);
        for at in [(2, 2), (0, 0), (3, 3), (MAX, MAX)] {
            assert_refused(&mut game, at, IllegalMove::GameOver);
        }
    }
}

#[test]
fn undo_reopens_a_finished_game() {
    assert_reopens("classic", TOP_ROW);
    assert_reopens("classic", DRAW);
    assert_reopens("3x4k3", TOP_ROW);
    assert_reopens("1x5k4:early", "01 02");
}

#[test]
fn undo_with_no_moves_does_nothing() {
    let mut game = Game::new(3).unwrap();
    assert_eq!(game.undo(), None);
    assert_eq!(Ok(game), Game::new(3));
}

#[test]
fn sides_go_from_1_to_4096() {
    let refusal = VariantError::SideOutOfRange { max: 4096 };
    for side in [0, 4097, MAX] {
        assert_eq!(Game::new(side), Err(refusal));
        assert_eq!(Board::new(side, 1), Err(refusal));
        assert_eq!(Board::new(1, side), Err(refusal));
    }
    assert_eq!(Game::new(1).unwrap().play(0, 0), Ok(Status::Won(X)));
}

#[test]
fn a_whole_line_wins_the_largest_grid() {
    let mut game = Game::new(4096).unwrap();
    for row in 0..4095 {
        game.play(row, 4095).unwrap();
        game.play(row, 0).unwrap();
    }
    assert_eq!(game.play(4095, 4095), Ok(Status::Won(X)));
    assert_eq!(game.winning_line().len(), 4096);
}

#[test]
fn a_board_takes_marks_in_any_order_until_it_is_full() {
    let mut board = Board::new(1, 2).unwrap();
    assert_eq!(board.place(0, 1, O), Ok(()));
    assert_eq!(board.place(0, 1, X), Err(IllegalMove::CellTaken));
    assert_eq!(board.place(MAX, 0, X), Err(IllegalMove::OutOfRange));
    assert_eq!((board.get(0, 0), board.get(0, 1), board.is_full()), (None, Some(O), false));
    assert_eq!(board.place(0, 0, O), Ok(()));
    assert!(board.is_full());
}

#[test]
fn statuses_print_their_fixed_names() {
    let all = [Status::InProgress, Status::Won(X), Status::Won(O), Status::Draw];
    assert_eq!(all.map(|status| status.to_string()), ["in_progress", "X_wins", "O_wins", "draw"]);
}

fn winner_of(picture: &str) -> Option<Mark> {
    let mark = |cell| Mark::BOTH.into_iter().find(|mark| mark.to_string().starts_with(cell));
    let rows: Vec<Vec<_>> = picture.split('/').map(|row| row.chars().map(mark).collect()).collect();
    winner(&rows)
}

#[test]
fn winner_finds_a_whole_line() {
    assert_eq!(winner_of("OO./.../XXX"), Some(X));
    assert_eq!(winner_of("X.O/X.O/.XO"), Some(O));
    assert_eq!(winner_of("O.../.O../..O./...O"), Some(O));
    assert_eq!(winner_of("..X/.X./X.."), Some(X));
    assert_eq!(winner_of("O"), Some(O));
    assert_eq!(winner_of("OOO/.../XXX"), Some(X));
    assert_eq!(winner_of("XOX/XOO/OXX"), None);
    assert_eq!(winner_of("XXX./..../..../...."), None);
}

#[test]
fn a_grid_that_is_empty_or_not_square_has_no_winner() {
    assert_eq!(winner::<Vec<_>>(&[]), None);
    for picture in ["", "//", ".", ".../.../...", "XXX", "XXX/XXX", "XXX/../...", "XX/XXX"] {
        assert_eq!(winner_of(picture), None, "{picture}");
    }
}
