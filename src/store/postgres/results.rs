//! What a result does to histories and ratings.

use super::error::Result;
use super::link::Db;
use super::values::{self, column};
use crate::engine::{ByMark, Mark};
use crate::referee::{Conclusion, Estimate, Rating};
use crate::store::GameId;
use crate::store::columns::{self, millis};
use crate::store::players::audiences;
use std::collections::BTreeMap;

/// A player and a variant.
type Key = ([u8; 16], String);

/// In the order in which every server locks them.
type Ratings = BTreeMap<Key, Rating>;

struct Step {
    key: Key,
    game: GameId,
    ended_ms: i64,
    before: Estimate,
    after: Rating,
}

pub async fn conclude(db: &Db, conclusions: &[(GameId, &Conclusion)]) -> Result<()> {
    enter_histories(db, conclusions).await?;
    let mut ratings = Ratings::new();
    for keys in conclusions.iter().filter_map(|(_, conclusion)| keys(conclusion)) {
        ratings.extend([keys.x, keys.o].map(|key| (key, Rating::default())));
    }
    if ratings.is_empty() {
        return Ok(());
    }
    // This changes nothing of a rating that exists, but waits for its lock and gives its latest value.
    for row in upsert(db, "games = ratings.games RETURNING *", &ratings).await? {
        let key = (values::player(row.get("player"))?.0, row.get("variant"));
        ratings.insert(key, values::rating(&row));
    }
    let mut steps = Vec::new();
    for &(game, conclusion) in conclusions {
        let Some(keys) = keys(conclusion) else { continue };
        let before = ByMark::from_fn(|mark| ratings[&keys[mark]]);
        let (after, ended_ms) = (conclusion.rate(before), millis(conclusion.at));
        for mark in Mark::BOTH {
            let (key, before, after) = (keys[mark].clone(), before[mark].estimate, after[mark]);
            ratings.insert(key.clone(), after);
            steps.push(Step { key, game, ended_ms, before, after });
        }
    }
    let replace = "points = excluded.points, deviation = excluded.deviation,
        volatility = excluded.volatility, games = excluded.games, bot = excluded.bot";
    upsert(db, replace, &ratings).await?;
    record(db, &steps).await
}

fn keys(conclusion: &Conclusion) -> Option<ByMark<Key>> {
    let players = conclusion.rated_players()?;
    Some(ByMark::from_fn(|mark| (players[mark].0, conclusion.variant.to_string())))
}

async fn enter_histories(db: &Db, conclusions: &[(GameId, &Conclusion)]) -> Result<()> {
    let mut entries = Vec::new();
    for &(game, conclusion) in conclusions {
        entries.extend(audiences(conclusion).into_iter().map(|who| (who, conclusion.at, game)));
    }
    if entries.is_empty() {
        return Ok(());
    }
    let sql = "
        INSERT INTO history
        SELECT * FROM unnest($1::bytea[], $2::bytea[], $3::bigint[], $4::bigint[])";
    let players = column(&entries, |((player, _), ..)| &player.0[..]);
    let viewers = column(&entries, |((_, viewer), ..)| columns::viewer(viewer));
    let ends = column(&entries, |&(_, at, _)| millis(at));
    let games = column(&entries, |(.., game)| game.0);
    db.run(sql, &[&players, &viewers, &ends, &games]).await.map(drop)
}

async fn upsert(db: &Db, update: &str, ratings: &Ratings) -> Result<Vec<tokio_postgres::Row>> {
    let sql = format!(
        "INSERT INTO ratings SELECT * FROM unnest(
            $1::bytea[], $2::text[], $3::float8[], $4::float8[], $5::float8[], $6::integer[],
            $7::boolean[]
        ) ON CONFLICT (player, variant) DO UPDATE SET {update}"
    );
    let (keys, ratings): (Vec<&Key>, Vec<&Rating>) = ratings.iter().unzip();
    let players = column(&keys, |(player, _)| &player[..]);
    let variants = column(&keys, |(_, variant)| variant);
    let points = column(&ratings, |rating| rating.estimate.points);
    let deviations = column(&ratings, |rating| rating.estimate.deviation);
    let volatilities = column(&ratings, |rating| rating.volatility);
    let games = column(&ratings, |rating| rating.games as i32);
    let bots = column(&ratings, |rating| rating.bot);
    db.rows(&sql, &[&players, &variants, &points, &deviations, &volatilities, &games, &bots]).await
}

async fn record(db: &Db, steps: &[Step]) -> Result<()> {
    let sql = "
        INSERT INTO rating_changes SELECT * FROM unnest(
            $1::bytea[], $2::text[], $3::integer[], $4::bigint[], $5::bigint[], $6::float8[],
            $7::float8[], $8::float8[], $9::float8[]
        )";
    db.run(
        sql,
        &[
            &column(steps, |step| &step.key.0[..]),
            &column(steps, |step| &step.key.1),
            &column(steps, |step| step.after.games as i32),
            &column(steps, |step| step.game.0),
            &column(steps, |step| step.ended_ms),
            &column(steps, |step| step.before.points),
            &column(steps, |step| step.before.deviation),
            &column(steps, |step| step.after.estimate.points),
            &column(steps, |step| step.after.estimate.deviation),
        ],
    )
    .await
    .map(drop)
}
