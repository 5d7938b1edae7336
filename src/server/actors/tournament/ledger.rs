//! A director's way into the store and out of it.
//!
//! After any error here the director may be ahead of the store, so the caller drops it.

use crate::director::{BadHistory, Director, Policy};
use crate::protocol::{Phase, Refusal, TournamentCode};
use crate::referee::{Person, PlayerId, Time};
use crate::server::common::{Storage, machine, no_such_tournament};
use crate::store::{Role, StoreError, TournamentAppend, TournamentSummary, Write};
use std::collections::HashMap;

/// The `due` of a tournament that must be loaded as soon as possible after a crash.
const AT_ONCE: Option<Time> = Some(Time(0));

/// What the store has of one tournament.
pub struct Ledger<'a> {
    storage: &'a Storage,
    batches: u32,
    due: Option<Time>,
}

impl<'a> Ledger<'a> {
    pub fn new(storage: &'a Storage) -> Self {
        Self { storage, batches: 0, due: None }
    }

    pub async fn load(
        storage: &'a Storage,
        code: TournamentCode,
        policy: Policy,
    ) -> Result<(Self, Director), Refusal> {
        let stored = storage.read(|store| store.tournament(code)).await?;
        let stored = stored.ok_or_else(no_such_tournament)?;
        let ledger =
            Self { storage, batches: stored.batches.len() as u32, due: stored.summary.due };
        let replay = move || {
            let names: HashMap<_, _> = stored.roles.into_iter().map(|it| (it.0, it.1)).collect();
            let name_of = |id| names.get(&id).cloned().unwrap_or_default();
            Director::replay(code, &stored.batches, name_of, policy)
        };
        let replayed = machine::on_a_thread(replay).await.or(Err(StoreError::Unavailable))?;
        let director = replayed.map_err(|error| {
            tracing::error!(tournament = %code, %error, "cannot load a tournament");
            match error {
                BadHistory::Newer => StoreError::Newer,
                BadHistory::Damaged => StoreError::Damaged("tournament"),
            }
        });
        Ok((ledger, director?))
    }

    /// Whether it was in memory at a crash, so that games which it had paired may be missing.
    pub fn is_unparked(&self) -> bool {
        self.due == AT_ONCE
    }

    /// Stores whatever the director has decided.
    pub async fn commit(&mut self, director: &mut Director) -> Result<(), StoreError> {
        let Some(batch) = director.take_batch() else { return Ok(()) };
        let roles = changed_roles(director, self.batches == 0);
        self.append(append(director, self.batches, Some(batch), roles, AT_ONCE)).await
    }

    /// Notes when a tournament that leaves memory must be loaded again. If that fails, an earlier
    /// time stands.
    pub async fn park(&mut self, director: &mut Director) {
        let due = director.due();
        if due != self.due {
            _ = self.append(append(director, self.batches, None, Vec::new(), due)).await;
        }
    }

    async fn append(&mut self, append: TournamentAppend) -> Result<(), StoreError> {
        (self.batches, self.due) =
            (append.seq + u32::from(append.batch.is_some()), append.summary.due);
        self.storage.write(Write::Tournament(Box::new(append))).await.map(drop)
    }
}

fn append(
    director: &Director,
    seq: u32,
    batch: Option<String>,
    roles: Vec<(Person, Role)>,
    due: Option<Time>,
) -> TournamentAppend {
    let card = director.card();
    let summary = TournamentSummary {
        card: serde_json::to_string(&card).expect("cards are plain data"),
        unlisted: card.unlisted,
        is_over: card.status == Phase::Over,
        players: card.players as u32,
        due,
    };
    TournamentAppend { code: card.tournament, seq, batch, summary, roles }
}

fn changed_roles(director: &mut Director, is_new: bool) -> Vec<(Person, Role)> {
    let (organiser, mut roles) = (director.organiser().clone(), HashMap::<PlayerId, _>::new());
    let mut set = |person: Person, entered, place| {
        let role = Role { organised: person.id == organiser.id, entered, place };
        roles.insert(person.id, (person, role));
    };
    if is_new {
        set(organiser.clone(), false, None);
    }
    director.take_entries().into_iter().for_each(|(person, entered)| set(person, entered, None));
    // A result that comes late may still change the places.
    if director.phase() == Phase::Over {
        director.places().into_iter().for_each(|(person, place)| set(person, true, place));
    }
    roles.into_values().collect()
}
