//! One batch of the packer's. A game's rows of `events` become one of `packed`, and its rows of
//! `rating_changes` join its players' `rating_runs`.
//!
//! It never changes a game's own row, and removes only the records that it has read. So it needs no
//! fence, and records that are added meanwhile or later just follow the packed ones.

use super::writes::{Table, Transaction};
use super::{Row, Values, is_listed, millis, values};
use crate::engine::{ByMark, Mark};
use crate::referee::PlayerId;
use crate::store::codec::{self, CHANGES_IN_A_RUN, NumberedStep};
use crate::store::{GameId, Step, StoreError, Swept};
use std::collections::{BTreeMap, BTreeSet};

/// A batch looks at this many games. In SQLite, moves wait for it.
const BATCH: u32 = if cfg!(test) { 4 } else { 64 };

const PACKED: Table = Table("packed", "int8 int4 int4 int4 bytea");
const RATING_RUNS: Table = Table("rating_runs", "bytea text int4 int4 int8 bytea");

/// The next `$2` games after `$1` that have rows in `events`, and whether each is done with. It skips
/// from one game to the next in the key.
pub const CANDIDATES: &str = "
    WITH RECURSIVE found (key) AS (
        SELECT (SELECT game FROM events WHERE game > $1 ORDER BY game LIMIT 1)
        UNION ALL
        SELECT (SELECT game FROM events WHERE game > key ORDER BY game LIMIT 1)
        FROM found WHERE key IS NOT NULL
    )
    SELECT key, (SELECT status = 'over' AND due_ms IS NULL FROM games WHERE id = key)
    FROM found WHERE key IS NOT NULL LIMIT $2";

/// The pieces of SQL that differ. All are run by [`Packing::for_each`].
pub trait Packing: Transaction {
    /// Follows a column that must have the key `$1`.
    const IS_KEY: &str;
    /// How many records a row of `games` has in `events` and `packed`.
    const LENGTH: &str;
    /// Keeps the games that are selected from being deleted, and from nothing else.
    const HOLD_GAMES: &str;
    /// Makes an erasure come wholly before or after.
    const HOLD_CHANGES: &str;
    /// `player, variant, run, changes` for those three. The last may be null.
    const RUN: &str;
    /// Deletes the records of game `$1` before number `$2`. The games come in order.
    const DELETE_RECORDS: &str;

    /// Runs a statement for each row of values, and gives all that it finds.
    async fn for_each(&self, sql: &str, rows: Vec<Values>) -> Result<Vec<Row>, Self::Error>;
}

/// The games of one batch that are ready.
pub struct Batch {
    ready: Vec<i64>,
    seen: u32,
    last: Option<GameId>,
}

struct Game {
    length: u32,
    /// The packed records, and then the runs with the number of each one's first.
    packed: Option<Vec<u8>>,
    runs: Vec<(u32, Vec<u8>)>,
    rating_runs: ByMark<Option<u32>>,
    players: ByMark<Option<PlayerId>>,
    variant: String,
}

/// The player, the variant and the number of a run.
type RunKey = (PlayerId, String, u32);

impl Batch {
    pub async fn find<T: Transaction>(db: &T, after: Option<GameId>) -> Result<Self, T::Error> {
        let mut batch = Self { ready: Vec::new(), seen: 0, last: None };
        let after = after.map_or(i64::MIN, |game| game.0);
        for mut row in db.query(CANDIDATES, values![after, BATCH]).await? {
            let game = row.get()?;
            batch.ready.extend(row.flag()?.then_some(game));
            batch.seen += 1;
            batch.last = (batch.seen == BATCH).then_some(GameId(game));
        }
        Ok(batch)
    }

    /// What it comes to, if there is nothing to write.
    pub fn if_empty(&self) -> Option<Swept> {
        self.ready.is_empty().then_some(Swept { packed: 0, passed: self.seen, last: self.last })
    }

    /// In a transaction, and while no other batch is packed. A game that cannot be read is left as it is.
    pub async fn pack<T: Packing>(self, db: &T) -> Result<Swept, T::Error> {
        let mut games = read_games(db, &self.ready).await?;
        games.retain(|_, game| game.pack().is_some());
        pack_ratings(db, &mut games).await?;
        let ends = games.iter().map(|(&key, game)| values![key, game.length]).collect();
        db.for_each(T::DELETE_RECORDS, ends).await?;
        let packed = games.len() as u32;
        let row = |(key, game): (i64, Game)| {
            values![key, game.length, game.rating_runs.x, game.rating_runs.o, game.packed]
        };
        let replace = "
            ON CONFLICT (game) DO UPDATE SET count = excluded.count, x_run = excluded.x_run,
                o_run = excluded.o_run, records = excluded.records";
        db.insert(PACKED, games.into_iter().map(row).collect(), replace).await?;
        Ok(Swept { packed, passed: self.seen - packed, last: self.last })
    }
}

impl Game {
    fn read(row: &mut Row) -> Result<Self, StoreError> {
        Ok(Self {
            length: row.get()?,
            packed: row.get()?,
            runs: Vec::new(),
            rating_runs: ByMark { x: row.get()?, o: row.get()? },
            players: ByMark { x: row.get()?, o: row.get()? },
            variant: row.get()?,
        })
    }

    /// Runs that were added since the length was read wait for the next sweep.
    fn pack(&mut self) -> Option<()> {
        let runs = self.runs.drain(..).filter(|&(first, _)| first < self.length);
        let runs: Vec<_> = runs.map(|(_, bytes)| bytes).collect();
        let no_name = |_| Ok(String::new());
        let records =
            codec::decode_game(self.packed.as_deref(), &runs, self.length, no_name).ok()?;
        self.packed = Some(codec::pack(&records)?);
        Some(())
    }
}

fn keys<'a>(games: impl IntoIterator<Item = &'a i64>) -> Vec<Values> {
    games.into_iter().map(|&key| values![key]).collect()
}

async fn read_games<T: Packing>(db: &T, ready: &[i64]) -> Result<BTreeMap<i64, Game>, T::Error> {
    let (is_key, mut games) = (T::IS_KEY, BTreeMap::new());
    let sql = format!(
        "SELECT id, {}, (SELECT records FROM packed WHERE game = id),
            (SELECT x_run FROM packed WHERE game = id), (SELECT o_run FROM packed WHERE game = id),
            x, o, variant
        FROM games WHERE id {is_key} {}",
        T::LENGTH,
        T::HOLD_GAMES
    );
    for mut row in db.for_each(&sql, keys(ready)).await? {
        games.extend(Some(row.get()?).zip(Game::read(&mut row).ok()));
    }
    let sql =
        format!("SELECT game, seq, record FROM events WHERE game {is_key} ORDER BY game, seq");
    for mut row in db.for_each(&sql, keys(games.keys())).await? {
        if let Some(game) = games.get_mut(&row.get()?) {
            game.runs.extend(row.get().ok().zip(row.get().ok()));
        }
    }
    Ok(games)
}

/// A game's changes move together, and only if its reader would find them again.
async fn pack_ratings<T: Packing>(db: &T, games: &mut BTreeMap<i64, Game>) -> Result<(), T::Error> {
    let sql = format!(
        "SELECT game, player, variant, number, old_points, old_deviation,
            (SELECT code FROM games WHERE id = game), {}, ended_ms, points, deviation
        FROM rating_changes AS step WHERE game {} {}",
        is_listed!(),
        T::IS_KEY,
        T::HOLD_CHANGES
    );
    let mut changes = BTreeMap::<i64, Vec<_>>::new();
    for mut row in db.for_each(&sql, keys(games.keys())).await? {
        changes.entry(row.get()?).or_default().push(read_change(&mut row).ok());
    }
    let wanted = changes.values().flatten().flatten().map(|(key, _)| key.clone());
    let mut runs = read_runs(db, wanted.collect()).await?;
    let mut moved = Vec::new();
    for (key, changes) in changes {
        let Some(game) = games.get_mut(&key) else { continue };
        let place = |change: Option<(RunKey, NumberedStep)>| {
            let (run, step) =
                change.filter(|(run, _)| run.1 == game.variant && runs.contains_key(run))?;
            let mark = Mark::BOTH.into_iter().find(|&mark| game.players[mark] == Some(run.0))?;
            Some((mark, run, step))
        };
        let Some(placed) = changes.into_iter().map(place).collect::<Option<Vec<_>>>() else {
            continue;
        };
        for (mark, run, step) in placed {
            game.rating_runs[mark] = Some(run.2);
            runs.entry(run).or_default().push(step);
        }
        moved.push(key);
    }
    let replace = "
        ON CONFLICT (player, variant, run) DO UPDATE
        SET latest = excluded.latest, ended_ms = excluded.ended_ms, changes = excluded.changes";
    db.insert(RATING_RUNS, runs.into_iter().filter_map(run_row).collect(), replace).await?;
    let sql = format!("DELETE FROM rating_changes WHERE game {}", T::IS_KEY);
    db.for_each(&sql, keys(&moved)).await.map(drop)
}

fn read_change(row: &mut Row) -> Result<(RunKey, NumberedStep), StoreError> {
    let (player, variant, number) = (row.get()?, row.get()?, row.get()?);
    let step = NumberedStep { number, before: row.estimate()?, step: row.step()? };
    Ok(((player, variant, number / CHANGES_IN_A_RUN), step))
}

/// A run that is not there yet is empty, and one that cannot be read is left out.
async fn read_runs<T: Packing>(
    db: &T,
    wanted: BTreeSet<RunKey>,
) -> Result<BTreeMap<RunKey, Vec<NumberedStep>>, T::Error> {
    let wanted = wanted.into_iter().map(|(player, variant, run)| values![player, variant, run]);
    let mut runs = BTreeMap::new();
    for mut row in db.for_each(T::RUN, wanted.collect()).await? {
        let key = (row.get()?, row.get()?, row.get()?);
        let stored: Option<Vec<u8>> = row.get()?;
        let steps = stored.map_or(Ok(Vec::new()), |bytes| codec::unpack_steps(&bytes));
        runs.extend(steps.ok().map(|steps| (key, steps)));
    }
    Ok(runs)
}

fn run_row(((player, variant, run), mut steps): (RunKey, Vec<NumberedStep>)) -> Option<Values> {
    steps.sort_by_key(|step| step.number);
    let &NumberedStep { number, step: Step { ended, .. }, .. } = steps.last()?;
    Some(values![player, variant, run, number, millis(ended), codec::pack_steps(&steps)])
}
