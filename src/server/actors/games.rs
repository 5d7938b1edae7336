//! A referee's way into the store and out of it.
//!
//! After any error here the referee may be ahead of the store, so the caller drops it.

use crate::protocol::{Phase, Refusal, RoomCode};
use crate::referee::{
    BadHistory, BySeat, Fact, Origin, Policy, Rating, Record, Referee, Seat, Service, Stakes, Time,
};
use crate::server::common::{Storage, clock, unavailable};
use crate::store::{Append, Cursor, KeptLine, NewGame, StoreError, StoredGame, Summary, Write};
use dashmap::DashMap;
use std::ops::Range;
use std::sync::Arc;

/// An actor stays in memory for a deadline this near.
pub const NEAR_MS: u64 = 30_000;

/// How far ahead a sweep looks. It is less, so that no sweep finds an actor due as it leaves.
pub const AHEAD_MS: u64 = NEAR_MS - 5_000;

/// The `due` of a game that must be loaded as soon as possible after a crash.
const AT_ONCE: Option<Time> = Some(Time(0));

#[derive(Clone)]
pub struct Games {
    pub storage: Arc<Storage>,
    pub policy: Policy,
    /// Games whose last commit has no known outcome. Until the outage ends, the store may show a commit
    /// that has not reached its disk or its standby.
    pub in_doubt: Arc<DashMap<RoomCode, Doubt>>,
}

pub struct Doubt {
    since: Time,
    /// The numbers of the records that the commit adds.
    records: Range<usize>,
}

/// What the store has of one game.
pub struct Checkpoint {
    end: Cursor,
    records: usize,
    summary: Summary,
    has_chat: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    History(#[from] BadHistory),
}

impl LoadError {
    /// Trying again will not help.
    pub fn is_lasting(&self) -> bool {
        matches!(self, Self::History(_) | Self::Store(StoreError::Damaged(_) | StoreError::Newer))
    }
}

impl From<LoadError> for Refusal {
    fn from(error: LoadError) -> Self {
        if let LoadError::Store(error) = error { error.into() } else { unavailable() }
    }
}

impl Checkpoint {
    /// Whether the game is over, and whoever made it may not have heard.
    pub fn owes_conclusion(&self, referee: &Referee) -> bool {
        referee.phase() == Phase::Over && self.is_unparked()
    }

    /// Whether the game is new, or was in memory at a crash, so that its latest news may be untold.
    pub fn is_unparked(&self) -> bool {
        self.summary.due == AT_ONCE
    }
}

impl Games {
    pub async fn create(&self, referee: &mut Referee) -> Result<Checkpoint, StoreError> {
        let mut new = new_game(referee);
        // In one step, so that no crash can pair a stored seek twice.
        new.ends_seeks = referee.setup().origin == Origin::Lobby && referee.setup().is_slow();
        // It is left to whichever player's server asks first, or one server would own all that it pairs.
        new.unowned = referee.setup().origin != Origin::Invitation;
        new.paired = referee.setup().origin == Origin::Lobby;
        let (records, summary) = (new.records.len(), new.summary);
        let end = self.write(Write::Create(new)).await?;
        referee.told(clock::now());
        Ok(Checkpoint { end, records, summary, has_chat: false })
    }

    /// `service` is from before the read: a write that an outage left in doubt may land until the
    /// outage ends.
    pub async fn load(
        &self,
        code: RoomCode,
        service: Service,
    ) -> Result<Option<(Referee, Checkpoint)>, LoadError> {
        let Some(mut game) = self.storage.read(|store| store.game(code)).await? else {
            return Ok(None);
        };
        // After any recovery, another server may have shown it, and gone on from there.
        let is_settled =
            |doubt: &Doubt| service != Service::Down || doubt.since < self.storage.last_recovery();
        self.in_doubt.remove_if(&code, |_, doubt| is_settled(doubt));
        if let Some(doubt) =
            self.in_doubt.get(&code).filter(|it| it.records.end == game.records.len())
        {
            game.records.truncate(doubt.records.start);
            let has_ended = game.records.iter().any(|it| matches!(it.fact, Fact::Ended { .. }));
            game.changes = game.changes.filter(|_| has_ended);
        }
        let mut referee = Referee::replay(code, &game.records, self.policy, service, clock::now())?;
        if let Some(stakes) = self.open_stakes(&referee).await? {
            referee.set_stakes(stakes);
        } else if let Some(changes) = game.changes {
            referee.set_stakes(Stakes::Settled(changes));
        }
        if referee.needs_uptime() {
            let spans = self.storage.read(|store| store.uptime()).await?;
            referee.set_uptime(spans.into_iter().map(|span| span.from..span.to).collect());
        }
        let StoredGame { end, records, summary, has_chat, .. } = game;
        Ok(Some((referee, Checkpoint { end, records: records.len(), summary, has_chat })))
    }

    pub async fn chat(
        &self,
        code: RoomCode,
        checkpoint: &Checkpoint,
    ) -> Result<Vec<KeptLine>, StoreError> {
        if checkpoint.has_chat { self.storage.read(|it| it.chat(code)).await } else { Ok(vec![]) }
    }

    pub async fn keep(&self, checkpoint: &Checkpoint, line: KeptLine) -> Result<(), StoreError> {
        self.storage.write(Write::Chat(checkpoint.end, line)).await.map(drop)
    }

    /// Stores what the referee has decided. Gives the ratings, if that put them at stake or settled them.
    pub async fn commit(
        &self,
        checkpoint: &mut Checkpoint,
        referee: &Referee,
        records: &[Record],
    ) -> Result<Option<Stakes>, StoreError> {
        let summary = Some(summarise(referee)).filter(|new| outdates(new, &checkpoint.summary));
        let mut append = Append::new(checkpoint.end, records.to_vec(), summary);
        match records.last() {
            Some(Record { fact: Fact::Ended { .. }, .. }) => {
                append.conclusion = referee.conclusion().map(Box::new);
                append.conduct = referee.conduct();
            }
            Some(&Record { fact: Fact::Rematched { .. }, at }) => {
                append.rematch = referee.open_rematch(at).map(|mut next| new_game(&mut next));
            }
            _ => {}
        }
        let rated = append.conclusion.as_ref().is_some_and(|conclusion| conclusion.for_points);
        checkpoint.summary = summary.unwrap_or(checkpoint.summary);
        let written = self.write(Write::Append(append)).await;
        if let Err(StoreError::Unavailable) = written {
            let records = checkpoint.records..checkpoint.records + records.len();
            self.in_doubt.insert(referee.code(), Doubt { since: clock::now(), records });
        }
        (checkpoint.end, checkpoint.records) = (written?, checkpoint.records + records.len());
        if let Some(Record { fact: Fact::Seated { .. }, .. }) = records.last() {
            return Box::pin(self.open_stakes(referee)).await;
        }
        if !rated {
            return Ok(None);
        }
        let stored = Box::pin(self.storage.read(|store| store.game(referee.code()))).await?;
        let changes = stored.and_then(|game| game.changes).ok_or(StoreError::Damaged("game"))?;
        Ok(Some(Stakes::Settled(changes)))
    }

    /// Notes when a game that leaves memory must be loaded again. If that fails, an earlier time
    /// stands.
    pub async fn park(&self, checkpoint: &Checkpoint, due: Option<Time>) {
        if due != checkpoint.summary.due {
            let parked = Append::new(
                checkpoint.end,
                Vec::new(),
                Some(Summary { due, ..checkpoint.summary }),
            );
            _ = self.write(Write::Append(parked)).await;
        }
    }

    pub async fn delete(&self, checkpoint: &Checkpoint) -> Result<(), StoreError> {
        self.storage.write(Write::Delete(checkpoint.end)).await.map(drop)
    }

    async fn open_stakes(&self, referee: &Referee) -> Result<Option<Stakes>, StoreError> {
        if referee.phase() != Phase::Playing || !referee.setup().is_for_points() {
            return Ok(None);
        }
        let (mut ratings, variant) = (BySeat::<Rating>::default(), referee.setup().variant);
        for seat in Seat::BOTH {
            let Some(id) = referee.person(seat).map(|person| person.id) else { continue };
            let player = self.storage.read(|store| store.player(id)).await?;
            ratings[seat] =
                player.and_then(|it| it.rating(variant, clock::now())).unwrap_or_default();
        }
        Ok(Some(Stakes::Open(BySeat::from_fn(|seat| ratings[seat].estimate))))
    }

    async fn write(&self, write: Write) -> Result<Cursor, StoreError> {
        self.storage.write(write).await?.ok_or(StoreError::Damaged("game"))
    }
}

fn new_game(referee: &mut Referee) -> Box<NewGame> {
    let (code, setup, summary) = (referee.code(), referee.setup(), summarise(referee));
    let (variant, records) = (setup.variant, referee.take_records());
    Box::new(NewGame {
        code,
        variant,
        summary,
        records,
        ends_seeks: false,
        unowned: false,
        paired: false,
    })
}

fn summarise(referee: &Referee) -> Summary {
    let (setup, awaited) = (referee.setup(), referee.awaited());
    let at_once = match referee.phase() {
        // A move, an alert or a flag may be owed, and each shifts with every move.
        Phase::Playing => true,
        // Someone must hear of it. This is written with the result, so no crash comes between.
        Phase::Over if setup.origin != Origin::Invitation || setup.is_slow() => true,
        _ => awaited.is_some(),
    };
    Summary {
        phase: referee.phase(),
        players: referee.player_ids(),
        result: referee.result(),
        awaits: awaited.and_then(|seat| referee.participant(seat)).map(|person| person.id),
        due: if at_once { AT_ONCE } else { referee.deadline() },
    }
}

/// A `due` that is merely early may stay, which spares ordinary moves a second row.
fn outdates(new: &Summary, stored: &Summary) -> bool {
    let due_holds = match (stored.due, new.due) {
        (stored, new) if stored == AT_ONCE => new == AT_ONCE,
        (Some(stored), Some(new)) => stored <= new,
        (stored, new) => stored == new,
    };
    !due_holds || Summary { due: stored.due, ..*new } != *stored
}
