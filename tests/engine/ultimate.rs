//! Ultimate games. A script's move is a board and a cell.

use crate::support::{after, assert_refused, assert_reopens};
use ninefold::engine::Mark::{O, X};
use ninefold::engine::{Ending, Engine, IllegalMove, Mark, Status, UltimateGame};

/// X wins board 0 with its cell 0.
const SENT_TO_A_WON_BOARD: &str = "04 40 08 80 00";
const ROW: &str = "56 63 32 25 58 84 46 64 40 04 42 20 02 23 35 54 43 33 38 88 80 06 60 05 57";
const NO_LINE_X_AHEAD: &str = "33 38 83 37 70 08 84 43 34 45 50 03 35 54 46 68 85 57 74 40 07 77 \
    78 42 27 48 06 65 53 26 67 52 21 11 16 62 20 04 17 13 25 56 10 02 24 05 15 12 18";
const NO_LINE_O_AHEAD: &str = "20 03 34 43 32 25 58 88 86 64 44 42 28 84 41 18 83 37 78 80 06 62 \
    21 12 24 40 02 60 01 11 13 38 52 45 51 10 04 46 67 75 50 36 65 73 70 68 74";
const NO_LINE_LEVEL: &str = "03 35 58 86 66 65 51 10 04 45 54 42 25 53 38 82 28 87 72 27 75 57 73 \
    37 78 80 05 50 81 14 43 30 20 88 62 26 64 48 31 18 24 32 34 36 55 52 33 56";
const MAX: usize = usize::MAX;

fn ultimate(game: &Engine) -> &UltimateGame {
    game.as_ultimate().unwrap()
}

/// A character for each small board: its winner, `=` if drawn, `.` if open.
fn boards(game: &Engine) -> String {
    let symbol = |board| match board {
        Status::Won(X) => 'X',
        Status::Won(O) => 'O',
        Status::Draw => '=',
        Status::InProgress => '.',
    };
    ultimate(game).boards().map(symbol).collect()
}

#[track_caller]
fn assert_wins(name: &str, script: &str, mark: Mark, line: &[usize]) {
    let game = after(name, script);
    assert_eq!((game.status(), game.ending()), (Status::Won(mark), Some(Ending::Line)));
    assert_eq!(ultimate(&game).winning_line(), line);
}

#[test]
fn x_moves_first_and_anywhere() {
    let game = UltimateGame::new();
    assert_eq!((game.turn(), game.next_board(), game.legal_moves().len()), (X, None, 81));
    assert_eq!(ultimate(&after("ultimate", "")), &game);
}

#[test]
fn the_cell_played_names_the_next_board() {
    let mut game = after("ultimate", "40 04");
    assert_eq!(ultimate(&game).next_board(), Some(4));
    assert_eq!(game.legal_moves(), Vec::from_iter((1..9).map(|cell| (4, cell))));
    assert_refused(&mut game, (3, 0), IllegalMove::WrongBoard { required: 4 });
    assert_refused(&mut game, (4, 0), IllegalMove::CellTaken);
}

#[test]
fn winning_a_board_with_the_cell_that_points_at_it_frees_the_next_move() {
    let game = after("ultimate", SENT_TO_A_WON_BOARD);
    assert_eq!(boards(&game), "X........");
    assert_eq!((game.turn(), ultimate(&game).next_board()), (O, None));
    assert_eq!(game.legal_moves().len(), 70);
}

#[test]
fn a_won_board_takes_no_more_moves() {
    let mut game = after("ultimate", SENT_TO_A_WON_BOARD);
    assert_refused(&mut game, (0, 1), IllegalMove::BoardClosed { board: 0 });
}

#[test]
fn a_full_board_belongs_to_nobody_and_frees_whoever_is_sent_there() {
    let script = "37 73 34 43 38 83 32 23 33 36 63 30 03 31 13 35 53";
    let mut game = after("ultimate", script);
    assert_eq!(boards(&game), "...=.....");
    assert_eq!(ultimate(&game).next_board(), None);
    assert_refused(&mut game, (3, 0), IllegalMove::BoardClosed { board: 3 });
}

#[test]
fn the_last_free_cell_can_win_a_small_board() {
    let script = "30 07 73 33 37 78 81 18 85 57 75 50 03 31 13 36 66 63 34 43 35 53 32 23 38";
    let game = after("ultimate", script);
    assert!((0..9).all(|cell| game.get(3, cell).is_some()));
    assert_eq!(boards(&game), "...X.....");
}

#[test]
fn a_row_of_boards_wins() {
    assert_wins("ultimate", ROW, X, &[3, 4, 5]);
}

#[test]
fn a_column_of_boards_wins() {
    let script = "44 41 18 85 55 50 03 34 46 61 15 57 76 63 31 17 78 82 20 00 07 72 23 35 56 67 77 \
        64 42 27 12";
    assert_wins("ultimate", script, X, &[1, 4, 7]);
}

#[test]
fn both_diagonals_of_boards_win() {
    let falling = "53 35 54 41 10 01 12 25 50 04 48 82 24 40 02 26 64 42 20 07 71 18 80 84 52 23 \
        34 86";
    let rising = "62 24 46 63 32 27 73 37 72 21 13 34 47 71 16 66 68 80 04 48 84 40 06 60 03 36 74 \
        45 56 42";
    assert_wins("ultimate", falling, O, &[0, 4, 8]);
    assert_wins("ultimate", rising, O, &[2, 4, 6]);
}

#[test]
fn a_line_made_with_the_last_free_cell_wins() {
    let script = "80 01 14 40 04 41 13 31 18 87 74 43 32 20 06 63 36 66 64 45 56 68 86 67 75 52 24 \
        46 34 50 02 23 10 27 71 58 88 81 77 51 82 28 83 25 26 21 22";
    assert_wins("ultimate", script, X, &[0, 1, 2]);
    let mut game = after("ultimate", script);
    game.undo();
    assert_eq!(game.legal_moves(), [(2, 2)]);
}

#[test]
fn all_boards_closed_with_no_line_is_a_draw_though_cells_are_empty() {
    for script in [NO_LINE_X_AHEAD, NO_LINE_O_AHEAD, NO_LINE_LEVEL] {
        let game = after("ultimate", script);
        assert!(game.moves().len() < 81 && !boards(&game).contains('.'));
        assert_eq!((game.status(), game.ending()), (Status::Draw, Some(Ending::NoMoves)));
    }
}

#[test]
fn three_drawn_boards_in_a_row_win_nothing() {
    let script = "62 25 55 54 40 01 10 02 28 86 60 00 87 74 42 23 36 65 53 33 35 52 20 50 43 32 24 \
        46 67 78 82 16 66 63 31 13 38 85 58 80 56 64 47 72 84 41 14 45 51 12 76 34 48 83 30 44 71 \
        18 75 57 70 37";
    let game = after("ultimate", script);
    assert_eq!((boards(&game).as_str(), game.status()), ("O.X===O.O", Status::InProgress));
}

#[test]
fn count_gives_a_game_with_no_line_to_most_boards() {
    for (script, won, status) in [
        (NO_LINE_X_AHEAD, "OXXXOOOXX", Status::Won(X)),
        (NO_LINE_O_AHEAD, "XOXOOXOXO", Status::Won(O)),
        (NO_LINE_LEVEL, "XOX=OOXXO", Status::Draw),
    ] {
        let game = after("ultimate:count", script);
        assert_eq!(boards(&game), won);
        assert_eq!((game.status(), game.ending()), (status, Some(Ending::Count)));
        assert_eq!(ultimate(&game).winning_line(), [0; 0]);
    }
}

#[test]
fn a_line_outranks_the_count() {
    let script = "15 50 01 18 83 37 77 74 48 82 22 27 71 17 73 31 14 40 05 58 80 00 07 70 03 34 45 \
        54 41 13 20 04 42 25 67 72 21 12 10 08 86 63 75 16 64 76 60 65 61";
    assert_eq!(boards(&after("ultimate:count", script)), "OOXOXOXOX");
    assert_wins("ultimate:count", script, X, &[2, 4, 6]);
}

#[test]
fn k_in_a_row_holds_at_both_levels() {
    let three = "01 10 02 20 03";
    assert_eq!(boards(&after("ultimate4k3", three)), "X...............");
    assert_eq!(boards(&after("ultimate4", three)), "................");
    let two_boards = "01 10 00 21 12 20 11";
    assert_wins("ultimate3k2", two_boards, X, &[0, 1]);
}

#[test]
fn a_missing_board_or_cell_is_refused() {
    let mut game = after("ultimate", "40");
    for at in [(9, 0), (0, 9), (MAX, 0), (0, MAX), (MAX, MAX)] {
        assert_refused(&mut game, at, IllegalMove::OutOfRange);
        assert_eq!(game.get(at.0, at.1), None);
    }
}

#[test]
fn after_the_end_every_move_is_refused_as_game_over() {
    for script in [ROW, NO_LINE_LEVEL] {
        let mut game = after("ultimate", script);
        assert_eq!((game.legal_moves(), ultimate(&game).next_board()), (vec![], None));
        for at in [(7, 0), (5, 6), (9, 9)] {
            assert_refused(&mut game, at, IllegalMove::GameOver);
        }
    }
}

#[test]
fn undo_reopens_a_won_board() {
    let mut game = after("ultimate", SENT_TO_A_WON_BOARD);
    assert_eq!(game.undo(), Some((0, 0)));
    assert_eq!((boards(&game).as_str(), ultimate(&game).next_board()), (".........", Some(0)));
}

#[test]
fn undo_reopens_a_finished_game() {
    assert_reopens("ultimate", ROW);
    assert_reopens("ultimate", NO_LINE_LEVEL);
    assert_reopens("ultimate:count", NO_LINE_O_AHEAD);
}

#[test]
fn undo_with_no_moves_does_nothing() {
    let mut game = UltimateGame::new();
    assert_eq!(game.undo(), None);
    assert_eq!(game, UltimateGame::new());
}
