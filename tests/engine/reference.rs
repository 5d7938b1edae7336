//! Random games refereed by OpenSpiel 2.0.2, which shares no code with this crate.
//!
//! `NINEFOLD_REFERENCE_GAMES` names another file in the same format.

use ninefold::engine::{At, Engine, Mark, Status, Variant};
use serde::Deserialize;
use std::path::PathBuf;
use std::{env, fs};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/reference-games.jsonl");

#[derive(Deserialize)]
struct Record {
    variant: Variant,
    moves: Vec<At>,
    /// How many legal moves there were before each move.
    legal: Vec<usize>,
    result: String,
}

#[test]
fn games_refereed_by_openspiel_agree() {
    let path = PathBuf::from(env::var_os("NINEFOLD_REFERENCE_GAMES").unwrap_or(SAMPLE.into()));
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let (mut games, mut moves) = (0, 0);
    for line in text.lines() {
        games += 1;
        let record: Record = serde_json::from_str(line).unwrap();
        let mut game = Engine::new(record.variant);
        let mut legal = Vec::new();
        for (major, minor) in record.moves {
            legal.push(game.legal_moves().len());
            let played = game.play(major, minor);
            assert_eq!(played, Ok(game.status()), "line {games}, move {}", legal.len());
        }
        let result = match game.status() {
            Status::Won(Mark::X) => "x",
            Status::Won(Mark::O) => "o",
            Status::Draw => "draw",
            Status::InProgress => "unfinished",
        };
        assert_eq!((&legal, result), (&record.legal, record.result.as_str()), "line {games}");
        moves += legal.len();
    }
    assert!(games > 0, "{path:?} holds no games");
    println!("{games} games and {moves} moves agree");
}
