//! From each version of the store to the next. A released step never changes, so it calls no other
//! code of this crate: it has its own copy of the formats and rules of its day.

use rusqlite::{Connection, Result};
use serde::Deserialize;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};
use std::collections::HashMap;
use std::iter::zip;

/// Entry N takes a store from version N to N + 1.
pub const STEPS: [fn(&Connection) -> Result<()>; 6] = [
    |db| db.execute_batch(include_str!("v1.sql")),
    |db| db.execute_batch(include_str!("v2.sql")).and_then(|()| enter_results(db)),
    |db| db.execute_batch(include_str!("v3.sql")),
    |db| db.execute_batch(include_str!("v4.sql")),
    |db| db.execute_batch(include_str!("v5.sql")),
    |db| db.execute_batch(include_str!("v6.sql")),
];

/// A record of version 1, after its format's version and its time.
#[derive(Deserialize)]
#[expect(dead_code, reason = "a field must be decoded to be passed over")]
enum Fact {
    Opened(String, Option<(u64, u64)>, [bool; 3], Option<u8>),
    Seated(usize, [u8; 16], bool),
    Moved([u64; 3]),
    Offered([u64; 2]),
    Declined([u64; 2]),
    Undone(u64),
    Ended(usize, u64, Option<[u64; 2]>),
    Rematched(String),
}

/// A game that was won or drawn.
#[derive(Default)]
struct Game {
    id: i64,
    /// The variant, if the game is for points.
    rated_as: Option<String>,
    unlisted: bool,
    /// X and O, and whether each is a bot.
    players: [([u8; 16], bool); 2],
    ended_ms: i64,
    for_x: Option<Outcomes>,
}

/// Enters old games into histories, and rates the rated ones in the order in which they ended.
fn enter_results(db: &Connection) -> Result<()> {
    let mut games = Vec::new();
    let mut events = db.prepare("SELECT seq, record FROM events WHERE game = ? ORDER BY seq")?;
    let mut finished = db.prepare("SELECT id, code FROM games WHERE result <> 'aborted'")?;
    for row in finished.query_map([], |row| <(i64, String)>::try_from(row))? {
        let (id, code) = row?;
        match read_game(id, events.query_map([id], |row| row.try_into())?.collect::<Result<_>>()?) {
            Some(game) => games.push(game),
            None => tracing::warn!(?code, "a damaged game is left out of its players' histories"),
        }
    }
    games.sort_by_key(|game| (game.ended_ms, game.id));
    let mut enter = db.prepare(
        "INSERT OR IGNORE INTO history SELECT player.id, iif(?, viewer.id, x''), ?, games.id
         FROM games, players player, players viewer
         WHERE games.id = ? AND player.id IN (x, o) AND viewer.id IN (x, o)",
    )?;
    let mut ratings = Ratings::new();
    games.iter().try_for_each(|game| {
        enter.execute((game.unlisted, game.ended_ms, game.id))?;
        rate(db, &mut ratings, game)
    })
}

/// `None` if a record is missing or cannot be decoded.
fn read_game(id: i64, records: Vec<(i64, Vec<u8>)>) -> Option<Game> {
    let mut game = Game { id, ..Game::default() };
    for (expected, (seq, bytes)) in (0..).zip(records) {
        let (version, at, fact): (u8, u64, Fact) = postcard::from_bytes(&bytes).ok()?;
        match fact {
            _ if (version, seq) != (1, expected) => return None,
            Fact::Opened(variant, _, [paired, rated, unlisted], _) => {
                let has_ratings = ["ultimate", "ultimate:count", "gomoku"].contains(&&*variant);
                game.rated_as = (paired && rated && has_ratings).then_some(variant);
                game.unlisted = unlisted;
            }
            Fact::Seated(mark, player, bot) => *game.players.get_mut(mark)? = (player, bot),
            Fact::Ended(result, ..) => {
                game.for_x = [Outcomes::WIN, Outcomes::LOSS, Outcomes::DRAW].get(result).copied();
                game.ended_ms = at.try_into().ok()?;
            }
            _ => {}
        }
    }
    game.for_x.is_some().then_some(game)
}

/// By player and variant: the rating, the number of games, and whether any was played as a bot.
type Ratings<'a> = HashMap<([u8; 16], &'a str), (Glicko2Rating, u32, bool)>;

fn rate<'a>(db: &Connection, ratings: &mut Ratings<'a>, game: &'a Game) -> Result<()> {
    let Some((variant, for_x)) = game.rated_as.as_deref().zip(game.for_x) else { return Ok(()) };
    let newcomer = (Glicko2Rating { rating: 1500.0, deviation: 350.0, volatility: 0.06 }, 0, false);
    let config = Glicko2Config { tau: 0.5, convergence_tolerance: 0.000_001 };
    let before = game.players.map(|(id, _)| *ratings.get(&(id, variant)).unwrap_or(&newcomer));
    let after: [_; 2] = glicko2(&before[0].0, &before[1].0, &for_x, &config).into();
    for (((id, is_bot), (old, played, was_bot)), new) in zip(zip(game.players, before), after) {
        let (played, bot) = (played + 1, was_bot || is_bot);
        ratings.insert((id, variant), (new, played, bot));
        let Glicko2Rating { rating, deviation, volatility } = new;
        db.prepare_cached("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)")?
            .execute((id, variant, rating, deviation, volatility, played, bot))?;
        let Game { id: key, ended_ms: at, .. } = game;
        db.prepare_cached("INSERT INTO rating_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute((
                id,
                variant,
                played,
                key,
                at,
                old.rating,
                old.deviation,
                rating,
                deviation,
            ))?;
    }
    Ok(())
}
