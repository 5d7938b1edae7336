//! Decides a batch's writes in order, in memory, and sorts what is left to do by kind.

use crate::protocol::RoomCode;
use crate::referee::Time;
use crate::store::codec::Run;
use crate::store::rules::{Games, rematch_offered};
use crate::store::sql::writes::Lines;
use crate::store::sql::{Values, summary_and, values};
use crate::store::{Append, GameId, KeptLine, NewGame, Summary};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::Infallible;

#[derive(Default)]
pub struct Plan {
    /// The lease that new games belong to, unless they are unowned.
    pub owner: Option<i64>,
    /// The length and code of each game that the batch names and may change. Their rows are locked.
    pub locked: HashMap<GameId, (u32, String)>,
    /// Those of the batch's new codes that are in use, or that this server may not use.
    pub taken: HashSet<String>,
    /// One for each new game, the lowest last.
    pub new_keys: Vec<GameId>,

    // What is left to do.
    pub runs: BTreeMap<GameId, Run>,
    /// With the time of any new offer of a rematch.
    pub summaries: BTreeMap<GameId, (Summary, Option<Time>)>,
    pub deleted: Vec<i64>,
    /// The summary, and then the key, code, variant, length, owner and records.
    pub created: Vec<Values>,
    pub lines: Lines,
}

impl Games for Plan {
    type Error = Infallible;

    fn length(&self, game: GameId) -> Result<Option<u32>, Infallible> {
        let stored = self.locked.get(&game);
        Ok(stored.map(|&(length, _)| self.runs.get(&game).map_or(length, Run::end)))
    }

    fn is_taken(&self, code: RoomCode) -> Result<bool, Infallible> {
        Ok(self.taken.contains(code.as_str()))
    }

    fn create(&mut self, new: &NewGame, unowned: bool) -> Result<GameId, Infallible> {
        let game = self.new_keys.pop().expect("there is a key for each new game");
        let (run, owner) = (Run::new(0, &new.records), self.owner.filter(|_| !unowned));
        let (code, variant) = (new.code.to_string(), new.variant.to_string());
        self.taken.insert(code.clone());
        let row = values![game.0, code, variant, run.count, owner, run.bytes];
        self.created.push(summary_and(&new.summary, row));
        Ok(game)
    }

    fn append(&mut self, Append { at, records, summary, .. }: &Append) -> Result<(), Infallible> {
        self.runs.entry(at.game).or_insert(Run::new(at.seq, &[])).push(records);
        if let Some(summary) = summary {
            let earlier = self.summaries.get(&at.game).and_then(|&(_, offered)| offered);
            self.summaries.insert(at.game, (*summary, rematch_offered(records).or(earlier)));
        }
        Ok(())
    }

    fn delete(&mut self, game: GameId) -> Result<(), Infallible> {
        if let Some((_, code)) = self.locked.remove(&game) {
            self.taken.remove(&code);
        }
        self.deleted.push(game.0);
        self.lines.forget(game);
        Ok(())
    }

    fn keep_line(&mut self, game: GameId, line: &KeptLine) -> Result<(), Infallible> {
        self.lines.add(game, line);
        Ok(())
    }
}
