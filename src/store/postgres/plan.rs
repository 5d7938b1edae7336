//! Decides a batch's writes in order, in memory, and sorts what is left to do by kind.

use crate::protocol::RoomCode;
use crate::referee::{Conclusion, Record};
use crate::store::{
    Append, Conflict, Cursor, GameId, NewGame, Summary, Write, Written, codec, seated,
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Consecutive records of one game, encoded.
pub struct Run {
    pub first: u32,
    pub end: Cursor,
    pub bytes: Vec<u8>,
}

impl Run {
    pub fn new(at: Cursor, records: &[Record]) -> Self {
        let mut run = Self { first: at.seq, end: at, bytes: Vec::new() };
        run.push(records);
        run
    }

    fn push(&mut self, records: &[Record]) {
        self.end = self.end.after(records);
        codec::encode(records, &mut self.bytes);
    }
}

/// What the database holds of the games that a batch names.
#[derive(Default)]
pub struct Survey {
    /// The length and code of each game that this server may change. Their rows are locked.
    pub games: HashMap<GameId, (u32, RoomCode)>,
    pub taken: HashSet<RoomCode>,
    /// One for each new game, the lowest last.
    pub fresh: Vec<GameId>,
}

pub struct Creation<'a> {
    pub game: &'a NewGame,
    pub run: Run,
    /// A rematch is not.
    pub owned: bool,
}

#[derive(Default)]
pub struct Plan<'a> {
    survey: Survey,
    pub runs: BTreeMap<GameId, Run>,
    pub summaries: BTreeMap<GameId, Summary>,
    pub deleted: Vec<GameId>,
    pub created: Vec<Creation<'a>>,
    /// In the order in which to lock them.
    pub people: BTreeMap<[u8; 16], &'a str>,
    pub conclusions: Vec<(GameId, &'a Conclusion)>,
}

impl<'a> Plan<'a> {
    pub fn new(survey: Survey) -> Self {
        Self { survey, ..Self::default() }
    }

    /// Passes over the writes that are not about a game's records.
    pub fn take(&mut self, write: &'a Write) -> Written {
        match write {
            Write::Append(Append { at, .. }) | Write::Delete(at) if !self.is_at_end(*at) => {
                Err(Conflict)
            }
            Write::Create(game) | Write::Append(Append { rematch: Some(game), .. })
                if self.survey.taken.contains(&game.code) =>
            {
                Err(Conflict)
            }
            Write::Create(game) => Ok(Some(self.create(game, true))),
            Write::Append(change) => Ok(Some(self.append(change))),
            Write::Delete(at) => {
                if let Some((_, code)) = self.survey.games.remove(&at.game) {
                    self.survey.taken.remove(&code);
                }
                self.deleted.push(at.game);
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    fn is_at_end(&self, at: Cursor) -> bool {
        self.survey.games.get(&at.game).is_some_and(|&(length, _)| {
            at.seq == self.runs.get(&at.game).map_or(length, |run| run.end.seq)
        })
    }

    fn create(&mut self, game: &'a NewGame, owned: bool) -> Cursor {
        let id = self.survey.fresh.pop().expect("the survey has a key for each new game");
        let run = Run::new(Cursor { game: id, seq: 0 }, &game.records);
        let end = run.end;
        self.survey.taken.insert(game.code);
        self.seat(&game.records);
        self.created.push(Creation { game, run, owned });
        end
    }

    fn append(&mut self, change: &'a Append) -> Cursor {
        let Append { at, records, summary, conclusion, rematch } = change;
        self.runs.entry(at.game).or_insert_with(|| Run::new(*at, &[])).push(records);
        self.seat(records);
        self.summaries.extend(summary.map(|summary| (at.game, summary)));
        self.conclusions.extend(conclusion.as_deref().map(|conclusion| (at.game, conclusion)));
        if let Some(game) = rematch {
            self.create(game, false);
        }
        at.after(records)
    }

    fn seat(&mut self, records: &'a [Record]) {
        for person in seated(records) {
            self.people.entry(person.id.0).or_insert(&person.name);
        }
    }
}
