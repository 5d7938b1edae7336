//! A referee, and its place in the store.
//!
//! After any error here the referee may be ahead of the store, so the caller drops the game.

use crate::engine::ByMark;
use crate::protocol::{Phase, RoomCode};
use crate::referee::{BadHistory, Fact, Record, Referee, Service, Time, Wait};
use crate::server::hub::Hub;
use crate::server::time;
use crate::store::{Cursor, NewGame, StoreError, Summary, Write};

/// The `due` of a game whose deadline shifts with every move, so that moves need not rewrite it.
const AT_ONCE: Option<Time> = Some(Time(0));

pub struct Game {
    pub referee: Referee,
    /// As the referee was last told.
    pub service: Service,
    end: Cursor,
    stored: Summary,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    History(#[from] BadHistory),
}

impl Game {
    pub async fn create(hub: &Hub, mut referee: Referee) -> Result<Self, StoreError> {
        let service = hub.uptime.service(time::now());
        let new = new_game(&mut referee);
        let stored = new.summary;
        let end = write(hub, Write::Create(new)).await?;
        referee.set_service(service);
        referee.told(time::now());
        Ok(Self { referee, service, end, stored })
    }

    pub async fn load(hub: &Hub, code: RoomCode) -> Result<Option<Self>, LoadError> {
        // Asked first: a write that an outage left in doubt may land until the outage ends.
        let service = hub.uptime.service(time::now());
        let Some(game) = hub.read(|store| store.game(code)).await? else { return Ok(None) };
        let policy = hub.limits().policy;
        let referee = Referee::replay(code, &game.records, policy, service, time::now())?;
        Ok(Some(Self { referee, service, end: game.end, stored: game.summary }))
    }

    /// Stores what the referee has decided, and gives it back to be told.
    pub async fn commit(&mut self, hub: &Hub) -> Result<Vec<Record>, StoreError> {
        let records = self.referee.take_records();
        let Some(last) = records.last() else { return Ok(records) };
        let rematch = match last.fact {
            Fact::Rematched { .. } => self.referee.open_rematch(last.at),
            _ => None,
        };
        let rematch = rematch.map(|mut next| new_game(&mut next));
        let summary = Some(summarise(&self.referee)).filter(|new| outdates(new, &self.stored));
        let append = Write::Append { at: self.end, records: records.clone(), summary, rematch };
        self.end = write(hub, append).await?;
        self.stored = summary.unwrap_or(self.stored);
        self.referee.told(time::now());
        Ok(records)
    }

    /// Notes when the game must be loaded again. If that fails, an earlier time stands.
    pub async fn park(&mut self, hub: &Hub) -> Result<(), StoreError> {
        let parked = Summary { due: self.referee.deadline(), ..self.stored };
        if parked != self.stored && self.service != Service::Down {
            let (at, summary) = (self.end, Some(parked));
            write(hub, Write::Append { at, records: Vec::new(), summary, rematch: None }).await?;
            self.stored = parked;
        }
        Ok(())
    }

    pub async fn delete(self, hub: &Hub) -> Result<(), StoreError> {
        hub.store.write(Write::Delete(self.end)).await.map(drop)
    }
}

async fn write(hub: &Hub, write: Write) -> Result<Cursor, StoreError> {
    hub.store.write(write).await?.ok_or(StoreError::Damaged("game"))
}

fn new_game(referee: &mut Referee) -> Box<NewGame> {
    let (code, variant) = (referee.code(), referee.setup().variant);
    Box::new(NewGame {
        code,
        variant,
        summary: summarise(referee),
        records: referee.take_records(),
    })
}

fn summarise(referee: &Referee) -> Summary {
    // After a crash, any game against the computer that was in memory may be owed a move.
    let ticking = matches!(referee.wait(), Some(Wait::FirstMove | Wait::Flag))
        || referee.setup().computer.is_some() && referee.phase() == Phase::Playing;
    Summary {
        phase: referee.phase(),
        players: ByMark::from_fn(|mark| referee.person(mark).map(|person| person.id)),
        result: referee.result(),
        due: if ticking { AT_ONCE } else { referee.deadline() },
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
