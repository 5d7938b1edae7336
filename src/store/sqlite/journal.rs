//! Where moves go first. Adding a move to its own game's rows would write a page for each game in a
//! commit. The journal takes all of a commit's moves as one row, and a game's are folded into
//! `events` together: when it ends, leaves memory, or has waited too long.
//!
//! Memory holds each game's *tail*, the records that only the journal has, so the table is read
//! only at start-up and after a failed commit.

use crate::referee::Record;
use crate::store::codec::Run;
use crate::store::{Cursor, GameId, StoreError};
use parking_lot::Mutex;
use rusqlite::{Connection, params};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

/// Bounds the tails in memory, and the work of a start-up.
const KEEP_BYTES: i64 = if cfg!(test) { 4 << 10 } else { 8 << 20 };

/// Spent rows are deleted in lots, which touches fewer pages.
const TRIM_BYTES: i64 = KEEP_BYTES / 32;

/// Old tails are folded a few in each commit, so that none takes long.
const SPARE_FOLDS: usize = 4;

/// How many records the game `id` has outside the journal, or null.
pub const FOLDED_LENGTH: &str = "coalesce(
    (SELECT seq + count FROM events WHERE game = id ORDER BY seq DESC LIMIT 1),
    (SELECT count FROM packed WHERE game = id)
)";

/// A run as the journal has it: the game, the first number, the count and the bytes.
type Entry<'a> = (i64, u32, u32, &'a [u8]);

struct Tail {
    /// The position of the journal's row in which it begins.
    since: i64,
    run: Run,
}

/// Shared with the readers, and changed only once a commit has succeeded.
#[derive(Clone, Default)]
pub struct Tails(Arc<Mutex<HashMap<GameId, Tail>>>);

#[derive(Default)]
pub struct Journal {
    tails: Tails,
    by_age: BTreeSet<(i64, GameId)>,
    /// The positions of the first row, and of the next.
    start: i64,
    end: i64,
    /// Whether memory is known to agree with the table.
    in_sync: bool,
    /// What the open transaction adds, and whose tails it ends.
    added: HashMap<GameId, Run>,
    folded: BTreeSet<GameId>,
}

impl Tails {
    /// Take this before reading `events`: a fold in between then repeats records, and loses none.
    pub fn of(&self, game: GameId) -> Option<Run> {
        self.0.lock().get(&game).map(|tail| tail.run.clone())
    }
}

impl Journal {
    pub fn tails(&self) -> Tails {
        self.tails.clone()
    }

    /// Reads the table, unless the last commit is known to have succeeded.
    pub fn recover(&mut self, db: &Connection) -> Result<(), StoreError> {
        if self.in_sync {
            return Ok(());
        }
        let mut fresh = Self::default();
        let mut folded_to = HashMap::new();
        let mut select = db.prepare("SELECT position, entries FROM journal ORDER BY position")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let (position, entries): (i64, Vec<u8>) = (row.get(0)?, row.get(1)?);
            if fresh.end == 0 {
                fresh.start = position;
            }
            fresh.end = position + entries.len() as i64;
            let mut rest = entries.as_slice();
            while !rest.is_empty() {
                let entry: Entry;
                (entry, rest) =
                    postcard::take_from_bytes(rest).or(Err(StoreError::Damaged("journal")))?;
                let game = GameId(entry.0);
                let end = match folded_to.get(&game) {
                    Some(&end) => end,
                    None => *folded_to.entry(game).or_insert(end_of_events(db, game)?),
                };
                if end.is_some_and(|end| entry.1 >= end) {
                    fresh.extend(position, entry)?;
                }
            }
        }
        *self.tails.0.lock() = std::mem::take(&mut fresh.tails.0.lock());
        *self = Self { tails: self.tails(), in_sync: true, ..fresh };
        Ok(())
    }

    pub fn begin(&mut self, db: &Connection) -> Result<(), StoreError> {
        self.recover(db)?;
        self.in_sync = false;
        Ok(())
    }

    /// How many records a game has, or `None` if there is no such game.
    pub fn length(&self, db: &Connection, game: GameId) -> rusqlite::Result<Option<u32>> {
        let known = self.added.get(&game).map(Run::end).or_else(|| {
            let tail_end = self.tails.0.lock().get(&game).map(|tail| tail.run.end());
            tail_end.filter(|_| !self.folded.contains(&game))
        });
        if known.is_some() { Ok(known) } else { end_of_events(db, game) }
    }

    pub fn add(&mut self, at: Cursor, records: &[Record]) {
        self.added.entry(at.game).or_insert(Run::new(at.seq, &[])).push(records);
    }

    /// Empties every tail into `events`.
    #[cfg(feature = "cluster")]
    pub fn fold_all(mut self, db: &Connection) -> Result<(), StoreError> {
        self.recover(db)?;
        Ok(std::mem::take(&mut self.by_age)
            .iter()
            .try_for_each(|&(_, game)| self.fold(db, game))?)
    }

    /// Moves to `events` all that the journal has of a game.
    pub fn fold(&mut self, db: &Connection, game: GameId) -> rusqlite::Result<()> {
        let tail = self.folded.insert(game).then(|| self.tails.of(game)).flatten();
        let runs = tail.into_iter().chain(self.added.remove(&game));
        let whole = runs.reduce(|mut whole, run| {
            whole.extend(run.count, &run.bytes);
            whole
        });
        if let Some(Run { first, count, bytes }) = whole.filter(|run| run.count > 0) {
            db.prepare_cached("INSERT INTO events (game, seq, count, record) VALUES (?, ?, ?, ?)")?
                .execute(params![game.0, first, count, bytes])?;
        }
        Ok(())
    }

    /// The last step of a transaction. Gives the length of the new row.
    pub fn write(&mut self, db: &Connection) -> rusqlite::Result<i64> {
        // As many folds as there are runs keep up with any load, since a run starts at most one tail.
        let overdue = self.by_age.iter().take_while(|&&(since, _)| since + KEEP_BYTES < self.end);
        let overdue: Vec<_> = overdue.take(SPARE_FOLDS + self.added.len()).copied().collect();
        for (_, game) in overdue {
            self.fold(db, game)?;
        }
        let needed_from = self.by_age.first().map_or(self.end, |&(since, _)| since);
        if needed_from - self.start > TRIM_BYTES {
            db.prepare_cached("DELETE FROM journal WHERE position < ?")?.execute([needed_from])?;
            self.start = needed_from;
        }
        let mut entries = Vec::new();
        for (game, run) in &self.added {
            let entry: Entry = (game.0, run.first, run.count, &run.bytes);
            entries = postcard::to_extend(&entry, entries).expect("entries are plain data");
        }
        if !entries.is_empty() {
            db.prepare_cached("INSERT INTO journal VALUES (?, ?)")?
                .execute(params![self.end, entries])?;
        }
        Ok(entries.len() as i64)
    }

    /// Shows the readers a transaction that has succeeded.
    pub fn committed(&mut self, row_length: i64) -> Result<(), StoreError> {
        for game in std::mem::take(&mut self.folded) {
            if let Some(tail) = self.tails.0.lock().remove(&game) {
                self.by_age.remove(&(tail.since, game));
            }
        }
        let mut added = std::mem::take(&mut self.added);
        for (game, run) in added.drain() {
            self.extend(self.end, (game.0, run.first, run.count, &run.bytes))?;
        }
        (self.added, self.end, self.in_sync) = (added, self.end + row_length, true);
        Ok(())
    }

    fn extend(&mut self, since: i64, (game, first, count, bytes): Entry) -> Result<(), StoreError> {
        let mut tails = self.tails.0.lock();
        let tail = tails.entry(GameId(game)).or_insert_with(|| {
            self.by_age.insert((since, GameId(game)));
            Tail { since, run: Run::new(first, &[]) }
        });
        if tail.run.end() != first {
            return Err(StoreError::Damaged("journal"));
        }
        tail.run.extend(count, bytes);
        Ok(())
    }
}

/// `None` if there is no such game.
fn end_of_events(db: &Connection, game: GameId) -> rusqlite::Result<Option<u32>> {
    static SQL: LazyLock<String> =
        LazyLock::new(|| format!("SELECT {FOLDED_LENGTH} FROM (SELECT ? AS id)"));
    db.prepare_cached(&SQL)?.query_row([game.0], |row| row.get(0))
}
