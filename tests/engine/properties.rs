//! Random games of random variants, held to the naive referee at every move.

use crate::naive::Naive;
use crate::support::{seeded, variant};
use ninefold::engine::{At, Engine, Mark, Status, winner};
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// A variant's name, and choices among the legal moves. They are used in a cycle.
type Script = (String, Vec<Index>);

fn scripts(names: impl Strategy<Value = String>) -> impl Strategy<Value = Script> {
    (names, prop::collection::vec(any::<Index>(), 40))
}

fn grids() -> impl Strategy<Value = Script> {
    let k_in_a_row = (1..=7_usize, 1..=7_usize, any::<Index>())
        .prop_map(|(rows, cols, k)| format!("{rows}x{cols}k{}", 1 + k.index(rows.max(cols))));
    let whole_lines = (1..=5).prop_map(|n| format!("{n}x{n}"));
    let options = select(&["", ":early", ":exact", ":early:exact"]);
    scripts((prop_oneof![3 => k_in_a_row, 1 => whole_lines], options).prop_map(|(it, o)| it + o))
}

fn ultimates(sizes: &'static [&str]) -> impl Strategy<Value = Script> {
    let parts = (select(sizes), select(&["", ":count"]));
    scripts(parts.prop_map(|(size, option)| format!("ultimate{size}{option}")))
}

fn small_games() -> impl Strategy<Value = Script> {
    prop_oneof![3 => grids(), 1 => ultimates(&["2", "3k2", "3", "3"])]
}

/// Shows `visit` every position of the scripted game, the last included.
fn walk((name, choices): &Script, mut visit: impl FnMut(&mut Engine, &Naive)) -> Engine {
    let mut game = Engine::new(variant(name));
    let mut naive = Naive::new(game.variant().shape(), name);
    for choice in choices.iter().cycle() {
        visit(&mut game, &naive);
        if game.status().is_over() {
            break;
        }
        let at = *choice.get(&game.legal_moves());
        assert_eq!(game.play(at.0, at.1), Ok(game.status()));
        naive.play(at);
    }
    game
}

fn assert_agrees(game: &mut Engine, naive: &Naive) {
    let view = naive.view();
    assert_eq!(game.status(), view.status);
    assert_eq!(game.ending().is_some(), view.status.is_over());
    assert_eq!(game.legal_moves(), view.legal_moves());
    assert_eq!(game.moves(), naive.moves);
    if let Some(ultimate) = game.as_ultimate() {
        assert_eq!(Vec::from_iter(ultimate.boards()), view.boards);
    }
}

/// Every cell, and numbers just and far beyond the edge.
fn conceivable_moves((majors, minors): (usize, usize)) -> impl Iterator<Item = At> {
    let numbers = |bound| (0..=bound).chain([usize::MAX]);
    numbers(majors).flat_map(move |major| numbers(minors).map(move |minor| (major, minor)))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn grids_agree_with_a_whole_board_scan(script in grids()) {
        walk(&script, assert_agrees);
    }

    #[test]
    fn winner_agrees_with_a_whole_line_game(
        script in scripts((1..=4).prop_map(|n| format!("{n}x{n}"))),
    ) {
        walk(&script, |game, naive| {
            let rows: Vec<&[Option<Mark>]> = naive.cells.chunks(naive.size.1).collect();
            assert_eq!(winner(&rows), game.status().winner());
        });
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn ultimate_agrees_with_a_whole_board_scan(script in ultimates(&["2", "3k2", "3", "3"])) {
        walk(&script, assert_agrees);
    }

    #[test]
    fn every_conceivable_move_is_listed_or_refused_for_the_right_cause(script in small_games()) {
        walk(&script, |game, naive| {
            let (before, legal, view) = (game.clone(), game.legal_moves(), naive.view());
            for at in conceivable_moves(naive.size) {
                let verdict = view.check(at);
                assert_eq!(game.check(at.0, at.1), verdict);
                assert_eq!(legal.binary_search(&at).is_ok(), verdict.is_ok());
                if let Err(cause) = verdict {
                    assert_eq!(game.play(at.0, at.1), Err(cause));
                }
            }
            assert_eq!(*game, before, "a refused move changed the game");
        });
    }

    #[test]
    fn undo_restores_the_game_after_any_legal_move(script in small_games()) {
        walk(&script, |game, _| {
            let before = game.clone();
            for at in before.legal_moves() {
                game.play(at.0, at.1).unwrap();
                assert_eq!(game.get(at.0, at.1), Some(before.turn()));
                assert_eq!(game.undo(), Some(at));
                assert_eq!(*game, before);
            }
        });
    }

    #[test]
    fn a_finished_game_unwinds_through_every_position(script in small_games()) {
        let mut history = Vec::new();
        let mut game = walk(&script, |game, _| history.push(game.clone()));
        prop_assert_ne!(game.status(), Status::InProgress);
        for position in history.iter().rev() {
            prop_assert_eq!(&game, position);
            prop_assert_eq!(game.undo(), position.moves().last().copied());
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn ultimate4_agrees_with_a_whole_board_scan(script in ultimates(&["4k2", "4k3", "4"])) {
        walk(&script, assert_agrees);
    }

    #[test]
    fn ultimate5_agrees_with_a_whole_board_scan(script in ultimates(&["5k3", "5k4", "5"])) {
        walk(&script, assert_agrees);
    }
}
