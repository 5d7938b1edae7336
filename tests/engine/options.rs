//! A name drops an option only if it changes nothing, shown by searching whole games.

use crate::naive::Naive;
use crate::support::variant;
use ninefold::engine::{Mark, Status};
use std::collections::HashSet;

/// The cells, and the board that the last move names.
type Position = (Vec<Option<Mark>>, Option<usize>);

/// Whether the two referees disagree anywhere from here on.
fn differ(one: &mut Naive, other: &mut Naive, seen: &mut HashSet<Position>) -> bool {
    let view = one.view();
    if view.status != other.view().status {
        return true;
    }
    let is_ultimate = !view.boards.is_empty();
    view.legal_moves().into_iter().any(|at| {
        one.play(at);
        other.play(at);
        let is_new = seen.insert((one.cells.clone(), is_ultimate.then_some(at.1)));
        let found = is_new && differ(one, other, seen);
        one.undo();
        other.undo();
        found
    })
}

#[track_caller]
fn assert_kept_just_if_it_matters(name: &str, option: &str) {
    let (plain, with) = (variant(name), format!("{name}{option}"));
    let [mut one, mut other] = [name, &with].map(|options| Naive::new(plain.shape(), options));
    let matters = differ(&mut one, &mut other, &mut HashSet::new());
    assert_eq!(variant(&with) != plain, matters, "{with}");
}

fn small_grids() -> impl Iterator<Item = String> {
    let strips = (1..=8).map(|cols| (1, cols));
    let sizes = strips.chain([(2, 2), (2, 3), (2, 4), (3, 2), (4, 1), (5, 1), (3, 3)]);
    sizes.flat_map(|(rows, cols)| (1..=cols.max(rows)).map(move |k| format!("{rows}x{cols}k{k}")))
}

#[test]
fn early_is_kept_just_where_it_changes_a_game() {
    for name in small_grids() {
        assert_kept_just_if_it_matters(&name, ":early");
        assert_kept_just_if_it_matters(&format!("{name}:exact"), ":early");
    }
}

#[test]
fn exact_is_kept_just_where_it_changes_a_game() {
    for name in small_grids() {
        assert_kept_just_if_it_matters(&name, ":exact");
        assert_kept_just_if_it_matters(&format!("{name}:early"), ":exact");
    }
}

#[test]
fn count_changes_no_game_of_ultimate2() {
    assert_kept_just_if_it_matters("ultimate2", ":count");
}

/// Larger games are beyond search, but every board holds a 2×2, so with K = 2 none is ever drawn.
#[test]
fn every_full_square_holds_two_in_a_row() {
    let mut square = Naive::new(variant("2x2").shape(), "");
    for filling in 0..16 {
        square.cells = (0..4).map(|cell| Some(Mark::BOTH[filling >> cell & 1])).collect();
        assert!(matches!(square.view().status, Status::Won(_)), "{filling:04b}");
    }
}

/// An early draw stays one as cells are filled, so it is enough to try boards with one cell empty.
/// Every cell of a larger grid lies in some 4×4, which carries the result over.
#[test]
fn with_k_of_3_an_empty_cell_in_a_4x4_leaves_a_line_open() {
    let mut game = Naive::new(variant("4x4k3").shape(), ":early");
    let mut draws = 0;
    for filling in 0..1 << 16 {
        game.cells = (0..16).map(|cell| Some(Mark::BOTH[filling >> cell & 1])).collect();
        if game.view().status == Status::Draw {
            draws += 1;
            for cell in 0..16 {
                let mark = game.cells[cell].take();
                assert_eq!(game.view().status, Status::InProgress, "{filling:016b}, cell {cell}");
                game.cells[cell] = mark;
            }
        }
    }
    assert!(draws > 0);
}
