//! Short ways to set up a position or a property test.

use ninefold::engine::{At, Engine, IllegalMove, Status, Variant};
use proptest::test_runner::{Config, RngSeed};

pub fn variant(name: &str) -> Variant {
    name.parse().unwrap_or_else(|error| panic!("{name:?}: {error}"))
}

/// Reads moves written as two hexadecimal digits each: `"40 04"`.
pub fn moves(script: &str) -> Vec<At> {
    let read = |word| usize::from(u8::from_str_radix(word, 16).unwrap());
    script.split_whitespace().map(read).map(|both| (both / 16, both % 16)).collect()
}

/// The game after `script`. Every move must be legal, so only the last can have ended it.
#[track_caller]
pub fn after(name: &str, script: &str) -> Engine {
    let mut game = Engine::new(variant(name));
    for (major, minor) in moves(script) {
        let played = game.play(major, minor);
        assert_eq!(played, Ok(game.status()), "{name}: ({major}, {minor}) in {script}");
    }
    game
}

#[track_caller]
pub fn assert_refused(game: &mut Engine, (major, minor): At, cause: IllegalMove) {
    let before = game.clone();
    assert_eq!(game.check(major, minor), Err(cause));
    assert_eq!(game.play(major, minor), Err(cause));
    assert_eq!(*game, before, "a refused move changed the game");
}

/// Undoing the last move of a finished game gives the game before it, which can end the same way.
#[track_caller]
pub fn assert_reopens(name: &str, script: &str) {
    let finished = after(name, script);
    assert!(finished.status().is_over());
    let mut game = finished.clone();
    let (major, minor) = game.undo().unwrap();
    assert_eq!((game.status(), game.ending()), (Status::InProgress, None));
    assert_eq!(game, after(name, script.rsplit_once(' ').unwrap().0));
    assert_eq!(game.play(major, minor), Ok(finished.status()));
    assert_eq!(game, finished);
}

/// The same cases on every run, and no files left behind.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() }
}
