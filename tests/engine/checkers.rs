//! Win rules written outside the crate.

use crate::support::moves;
use ninefold::engine::Mark::{O, X};
use ninefold::engine::{
    At, Board, ByMark, Ending, Game, IllegalMove, Mark, Status, UltimateGame, VariantError,
    WinChecker,
};

/// Whoever takes the top left cell wins. It has only the one method that the trait requires.
#[derive(Clone, Debug, PartialEq)]
struct TopLeft;

impl WinChecker for TopLeft {
    fn wins(&mut self, _: &Board, at: At, _: Mark) -> bool {
        at == (0, 0)
    }
}

/// Two marks in the top row win. One each is a draw.
#[derive(Clone, Debug, Default, PartialEq)]
struct TwoOnTop(ByMark<u8>);

impl WinChecker for TwoOnTop {
    fn wins(&mut self, board: &Board, (row, col): At, mark: Mark) -> bool {
        assert_eq!(board.get(row, col), Some(mark), "the mark is placed before the call");
        self.0[mark] += u8::from(row == 0);
        self.0[mark] == 2
    }

    fn undo(&mut self, board: &Board, (row, col): At, mark: Mark) {
        assert_eq!(board.get(row, col), Some(mark), "the mark is removed after the call");
        self.0[mark] -= u8::from(row == 0);
    }

    fn can_be_won(&self) -> bool {
        self.0.x == 0 || self.0.o == 0
    }

    fn line(&self, board: &Board, _: At, mark: Mark) -> Vec<At> {
        (0..board.cols())
            .map(|col| (0, col))
            .filter(|at| board.get(0, at.1) == Some(mark))
            .collect()
    }
}

fn grid<W: WinChecker>(checker: W, script: &str) -> Game<W> {
    let mut game = Game::with_checker(3, 3, checker).unwrap();
    for (row, col) in moves(script) {
        game.play(row, col).unwrap();
    }
    game
}

fn ultimate(script: &str) -> UltimateGame<TwoOnTop> {
    let mut game = UltimateGame::with_checker(3, TwoOnTop::default()).unwrap();
    for (board, cell) in moves(script) {
        game.play(board, cell).unwrap();
    }
    game
}

#[test]
fn a_custom_rule_replaces_the_built_in_one() {
    let mut game = grid(TopLeft, "20 10 21 11 22");
    assert_eq!(game.status(), Status::InProgress);
    assert_eq!(game.play(0, 0), Ok(Status::Won(O)));
    assert_eq!(game.winning_line(), []);
}

#[test]
fn a_rule_names_the_winning_cells() {
    assert_eq!(grid(TwoOnTop::default(), "02 11 00").winning_line(), moves("00 02"));
}

#[test]
fn a_rule_can_declare_a_draw() {
    let game = grid(TwoOnTop::default(), "00 01");
    assert_eq!((game.status(), game.ending()), (Status::Draw, Some(Ending::NoLineLeft)));
}

#[test]
fn a_rule_hears_of_undos_but_not_of_illegal_moves() {
    let mut game = grid(TwoOnTop::default(), "00 11 01");
    game.undo();
    assert_eq!(game.play(0, 0), Err(IllegalMove::CellTaken));
    assert_eq!(game, grid(TwoOnTop::default(), "00 11"));
}

#[test]
fn one_rule_judges_small_boards_and_the_big_one() {
    let mut game = ultimate("01 13 34 40 00 81 12 25 56 61 10");
    assert_eq!((game.status(), game.winning_line()), (Status::Won(X), vec![0, 1]));
    while game.undo().is_some() {}
    assert_eq!(game, ultimate(""));
}

#[test]
fn a_rule_can_draw_a_small_board() {
    let mut game = ultimate("00 01 10");
    assert_eq!((game.boards().next(), game.next_board()), (Some(Status::Draw), None));
    assert_eq!(game.play(0, 2), Err(IllegalMove::BoardClosed { board: 0 }));
}

#[test]
fn a_rule_can_draw_the_big_board() {
    let game = ultimate("01 10 00 83 31 12");
    assert_eq!((game.status(), game.ending()), (Status::Draw, Some(Ending::NoLineLeft)));
}

#[test]
fn sizes_are_checked_whatever_the_rule() {
    for size in [0, 4097, usize::MAX] {
        let refusal = VariantError::SideOutOfRange { max: 4096 };
        assert_eq!(Game::with_checker(size, size, TopLeft), Err(refusal));
    }
    for n in [0, 1, 6, usize::MAX] {
        assert_eq!(UltimateGame::with_checker(n, TopLeft), Err(VariantError::UltimateOutOfRange));
    }
}
