//! One move to find.

use crate::computer::{Budget, Level};
use crate::engine::{Decision, Engine};
use crate::protocol::RoomCode;
use crate::referee::{OwedMove, PlayerId, Referee, Time};
use crate::server::common::Address;
use std::time::Duration;
use tokio::sync::oneshot;

/// Whose share of the pool a job comes out of. A game that was loaded with nobody in it has no
/// address, and all such games have one share between them.
pub type Site = Option<Address>;

/// The computer's move for the position `rev`, found at `stamp`.
pub struct Answer {
    pub rev: u64,
    pub decision: Decision,
    pub stamp: Time,
}

pub struct Job {
    pub room: RoomCode,
    pub rev: u64,
    pub opponent: PlayerId,
    pub site: Site,
    pub level: Level,
    pub engine: Engine,
    /// When the computer's time runs out, if its clock runs from the asking.
    pub flag: Option<Time>,
    pub increment_ms: u64,
    pub reply: Option<oneshot::Sender<Answer>>,
}

impl Job {
    pub fn new(referee: &Referee, owed: OwedMove, address: Option<Address>, now: Time) -> Self {
        Self {
            room: referee.code(),
            rev: owed.rev,
            opponent: owed.opponent,
            site: address.map(Address::site),
            level: owed.level,
            engine: referee.engine().clone(),
            flag: owed.left_ms.map(|left_ms| now + left_ms),
            increment_ms: (referee.setup().clock)
                .map_or(0, |clock| clock.per_move_ms.unwrap_or(clock.increment_ms)),
            reply: None,
        }
    }

    /// For a search that starts `now`, so the wait in the queue is already off the clock.
    pub fn budget(&self, now: Time) -> Budget {
        let increment = Duration::from_millis(self.increment_ms);
        let clock = self.flag.map(|flag| (Duration::from_millis(flag.since(now)), increment));
        Budget::for_move(&self.engine, clock)
    }
}
