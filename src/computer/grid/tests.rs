//! Holds the search's own position to the engine.

use super::position::{Four, Position, Wins};
use super::region::winning_cell;
use super::windows::{Cell, Windows};
use crate::computer::Rng;
use crate::engine::{Engine, Mark, Shape, Status};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

const VARIANTS: [&str; 11] = [
    "classic",
    "1x1",
    "2x3k2",
    "7x1k3",
    "1x9k3:exact",
    "4x4:early",
    "3x6k4",
    "6x4k4:early",
    "5x6k3:exact",
    "6x7k4:exact",
    "7x7k5",
];

/// The cells in which the engine gives the mover a win.
fn engine_wins(engine: &mut Engine, windows: &Windows) -> Vec<Cell> {
    let mut moves = engine.legal_moves();
    moves.retain(|&(row, col)| {
        let status = engine.play(row, col).unwrap();
        engine.undo();
        matches!(status, Status::Won(_))
    });
    moves.into_iter().map(|at| windows.cell(at)).collect()
}

fn summary(position: &Position) -> impl PartialEq + std::fmt::Debug + use<> {
    let promises: Vec<_> =
        position.vacancies().map(|cell| (cell, position.promise(cell))).collect();
    let threats = Mark::BOTH.map(|mark| (position.wins(mark), position.fours(mark)));
    (position.hash(), position.turn(), position.advantage(), position.is_dead(), promises, threats)
}

fn assert_same_wins(position: &Position, engine: &mut Engine) {
    let (windows, mover) = (position.windows, engine.turn());
    let wins = engine_wins(engine, windows);
    match position.wins(mover) {
        Wins::None => assert!(wins.is_empty(), "{wins:?}"),
        Wins::One(cell) => assert_eq!(wins, [cell]),
        Wins::Several(cell) => assert!(wins.len() > 1 && wins.contains(&cell)),
    }
    if windows.k > 1 {
        let exact = engine.variant().is_exact();
        match winning_cell(engine.as_grid().unwrap(), mover, windows.k, exact) {
            Some(at) => assert!(wins.contains(&windows.cell(at))),
            None => assert!(wins.is_empty(), "{wins:?}"),
        }
    }
}

#[test]
fn random_games_agree_with_the_engine_and_undo_cleanly() {
    let mut rng = Rng::seed_from_u64(4);
    for name in VARIANTS.iter().cycle().take(20 * VARIANTS.len()) {
        let mut engine = Engine::new(name.parse().unwrap());
        let Shape::Grid { rows, cols, k } = engine.variant().shape() else { unreachable!() };
        let windows = Windows::new(rows, cols, k, engine.variant().is_exact());
        let mut position = Position::new(&windows, |_| None, Mark::X);
        let mut history = Vec::new();
        while let Some(&(row, col)) = engine.legal_moves().choose(&mut rng) {
            let (mover, cell) = (engine.turn(), windows.cell((row, col)));
            let vacancies: Vec<_> = position.vacancies().map(|cell| windows.at(cell)).collect();
            assert_eq!((vacancies, position.turn()), (engine.legal_moves(), mover), "{name}");
            assert_same_wins(&position, &mut engine);

            let (was_quiet, fours) = (position.wins(mover) == Wins::None, position.fours(mover));
            history.push((cell, summary(&position)));
            position.play(cell);
            let status = engine.play(row, col).unwrap();
            assert!(status != Status::Draw || position.is_dead(), "{name}");
            if was_quiet {
                let made: Vec<&Four> = fours.iter().filter(|four| four.cell == cell).collect();
                match position.wins(mover) {
                    Wins::None => assert!(made.is_empty(), "{name}"),
                    Wins::One(block) => assert_eq!(made, [&Four { cell, block }], "{name}"),
                    Wins::Several(_) => assert!(made.len() > 1, "{name}"),
                }
            }
        }
        let mark = |cell| engine.get(windows.at(cell).0, windows.at(cell).1);
        assert_eq!(summary(&Position::new(&windows, mark, engine.turn())), summary(&position));
        for (cell, before) in history.into_iter().rev() {
            position.undo(cell);
            assert_eq!(summary(&position), before, "{name}");
        }
    }
}
