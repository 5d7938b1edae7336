//! The SQL behind [`Reader`](crate::store::Reader).

use super::error::Result;
use super::link::Db;
use super::values::{self, estimate, parse, rating, summary};
use crate::engine::{ByMark, Variant};
use crate::protocol::RoomCode;
use crate::referee::{Change, Estimate, Fact, PlayerId, Record, Time};
use crate::store::columns::{millis, time};
use crate::store::{
    Cursor, GameId, Page, Place, Ranked, Step, StoreError, StoredGame, StoredPlayer, codec, seated,
};

pub async fn game(db: Db, code: RoomCode) -> Result<Option<StoredGame>> {
    // One statement, so that the game's row and its events come from one moment.
    let sql = "
        SELECT id, length, status, x, o, result, due_ms,
            (SELECT string_agg(record, '' ORDER BY seq) FROM events WHERE game = id) AS records,
            (SELECT ARRAY [old_points, old_deviation, points, deviation] FROM rating_changes
             WHERE game = id AND player = x) AS x_change,
            (SELECT ARRAY [old_points, old_deviation, points, deviation] FROM rating_changes
             WHERE game = id AND player = o) AS o_change
        FROM games WHERE code = $1";
    let Some(row) = db.row(sql, &[&code.as_str()]).await? else { return Ok(None) };
    let bytes = row.get::<_, Option<&[u8]>>("records").unwrap_or_default();
    let mut records = codec::decode(bytes, |_| Ok(String::new()))?;
    let end = Cursor { game: GameId(row.get("id")), seq: 0 }.after(&records);
    if end.seq as i32 != row.get::<_, i32>("length") {
        return Err(StoreError::Damaged("game").into());
    }
    name_the_seated(&db, &mut records).await?;
    let change = |column| {
        let numbers = row.get::<_, Option<Vec<f64>>>(column)?;
        let from =
            |first: usize| Estimate { points: numbers[first], deviation: numbers[first + 1] };
        Some(Change { before: from(0), after: from(2) })
    };
    let changes = change("x_change").zip(change("o_change")).map(|(x, o)| ByMark { x, o });
    Ok(Some(StoredGame { records, summary: summary(&row)?, end, changes }))
}

async fn name_the_seated(db: &Db, records: &mut [Record]) -> Result<()> {
    let ids: Vec<_> = seated(records).map(|person| &person.id.0[..]).collect();
    let rows = db.rows("SELECT id, name FROM players WHERE id = ANY ($1)", &[&ids]).await?;
    for record in records {
        if let Fact::Seated { person, .. } = &mut record.fact {
            let row = rows.iter().find(|row| row.get::<_, &[u8]>("id") == person.id.0);
            person.name = row.ok_or(StoreError::Damaged("player"))?.get("name");
        }
    }
    Ok(())
}

pub async fn player(db: Db, id: PlayerId) -> Result<Option<StoredPlayer>> {
    let sql = "
        SELECT id, name, ratings.* FROM players LEFT JOIN ratings ON player = id
        WHERE id = coalesce((SELECT player FROM aliases WHERE id = $1), $1) ORDER BY variant";
    let rows = db.rows(sql, &[&&id.0[..]]).await?;
    let Some(first) = rows.first() else { return Ok(None) };
    let (id, name) = (values::player(first.get("id"))?, first.get("name"));
    let rated = rows.iter().filter(|row| row.get::<_, Option<&str>>("variant").is_some());
    let ratings = rated.map(|row| Ok((parse(row, "variant")?, rating(row))));
    let ratings = ratings.collect::<Result<_>>()?;
    let sql = "
        SELECT id, code, variant, status, x, o, result, due_ms FROM games
        WHERE x = $1 AND status <> 'over'
        UNION ALL
        SELECT id, code, variant, status, x, o, result, due_ms FROM games
        WHERE o = $1 AND status <> 'over'";
    // Sorted here, since an ORDER BY tempts the planner to walk all games by their keys.
    let mut games = db.rows(sql, &[&&id.0[..]]).await?;
    games.sort_by_key(|row| row.get::<_, i64>("id"));
    let mut unfinished = Vec::new();
    for row in &games {
        unfinished.extend(summary(row)?.own_room(parse(row, "code")?, parse(row, "variant")?, id));
    }
    Ok(Some(StoredPlayer { id, name, unfinished, ratings }))
}

/// With no `lease`, no other lease is found, and nothing is left out.
pub async fn due(db: Db, lease: Option<i64>, by: Time) -> Result<Vec<RoomCode>> {
    let sql = "
        SELECT code FROM games
        WHERE due_ms <= $1
            AND (owner IS NULL OR owner <> ALL (ARRAY (SELECT id FROM leases WHERE id <> $2)))
        ORDER BY due_ms, id";
    db.rows(sql, &[&millis(by), &lease]).await?.iter().map(|row| parse(row, "code")).collect()
}

/// Two ranges of the key, each cut off at the limit.
pub const HISTORY: &str = "
    SELECT ended_ms, game, (SELECT code FROM games WHERE id = game) FROM (
        (SELECT ended_ms, game FROM history
         WHERE player = $1 AND viewer = '' AND (ended_ms, game) < ($3, $4)
         ORDER BY ended_ms DESC, game DESC LIMIT $5)
        UNION ALL
        (SELECT ended_ms, game FROM history
         WHERE player = $1 AND viewer = $2 AND (ended_ms, game) < ($3, $4)
         ORDER BY ended_ms DESC, game DESC LIMIT $5)
    ) AS page ORDER BY ended_ms DESC, game DESC LIMIT $5";

pub async fn history(db: Db, page: Page) -> Result<Vec<(Place, RoomCode)>> {
    let Page { player, viewer, before, limit } = page;
    let (player, viewer, limit) = (&player.0[..], viewer.map(|id| id.0.to_vec()), i64::from(limit));
    let rows =
        db.rows(HISTORY, &[&player, &viewer, &before.ended_ms, &before.game.0, &limit]).await?;
    let entry = |row: &tokio_postgres::Row| {
        let place = Place { ended_ms: row.get("ended_ms"), game: GameId(row.get("game")) };
        Ok((place, parse(row, "code")?))
    };
    rows.iter().map(entry).collect()
}

pub async fn steps(db: Db, player: PlayerId, variant: Variant, limit: u32) -> Result<Vec<Step>> {
    let sql = "
        SELECT points, deviation, ended_ms, (SELECT code FROM games WHERE id = game)
        FROM rating_changes WHERE player = $1 AND variant = $2 ORDER BY number DESC LIMIT $3";
    let rows = db.rows(sql, &[&&player.0[..], &variant.to_string(), &i64::from(limit)]).await?;
    let step = |row| {
        let room = parse(row, "code")?;
        Ok(Step { room, estimate: estimate(row), ended: time(row.get("ended_ms")) })
    };
    rows.iter().map(step).collect()
}

pub async fn leaders(db: Db, variant: Variant, bots: bool, limit: u32) -> Result<Vec<Ranked>> {
    let sql = "
        SELECT *, (SELECT name FROM players WHERE id = player) FROM ratings
        WHERE variant = $1 AND bot = $2 AND deviation <= 110 ORDER BY points DESC, player LIMIT $3";
    let rows = db.rows(sql, &[&variant.to_string(), &bots, &i64::from(limit)]).await?;
    let ranked = |row: &tokio_postgres::Row| {
        let name = row.get::<_, Option<_>>("name").ok_or(StoreError::Damaged("player"))?;
        Ok(Ranked { id: values::player(row.get("player"))?, name, rating: rating(row) })
    };
    rows.iter().map(ranked).collect()
}

pub async fn review(db: Db, code: RoomCode) -> Result<Option<String>> {
    let sql = "SELECT json FROM reviews WHERE game = (SELECT id FROM games WHERE code = $1)";
    Ok(db.row(sql, &[&code.as_str()]).await?.map(|row| row.get(0)))
}
