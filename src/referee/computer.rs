//! The computer's seat. The referee says when a move is owed; finding it is the driver's work.

use super::{PlayerId, Referee, Time};
use crate::computer::Level;
use crate::engine::Mark;
use crate::protocol::{Phase, Seat};

/// A move that the computer must make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwedMove {
    pub mark: Mark,
    /// The move must carry this, so that it is refused as stale after an undo.
    pub rev: u64,
    pub level: Level,
    pub opponent: PlayerId,
    /// What the computer's clock shows, in a timed game.
    pub left_ms: Option<u64>,
}

impl Referee {
    /// The move stays owed while the server is down.
    pub fn owed_move(&self, now: Time) -> Option<OwedMove> {
        let mark = self.engine.turn();
        Some(OwedMove {
            mark,
            rev: self.rev,
            level: self.computer(mark).filter(|_| self.phase() == Phase::Playing)?,
            opponent: self.person(mark.other())?.id,
            left_ms: self.time_left(now).map(|left| left[mark]),
        })
    }

    pub(super) fn is_computer(&self, mark: Mark) -> bool {
        self.computer(mark).is_some()
    }

    pub(super) fn computer_seat(&self, mark: Mark) -> Option<Seat> {
        self.computer(mark).map(Level::get).map(|level| Seat {
            id: format!("computer-{level}"),
            name: format!("Computer {level}"),
            online: true,
            bot: false,
            computer: Some(level),
            rating: None,
            provisional: false,
        })
    }

    fn computer(&self, mark: Mark) -> Option<Level> {
        let faces_person = self.seats[mark].is_none() && self.seats[mark.other()].is_some();
        self.setup.computer.filter(|_| faces_person)
    }
}
