//! Everything that depends on the time. It is all derived from when the turn began, since when the
//! server has been up, and how long it has stalled.

use super::{BySeat, Referee, Seat, Service, Time};
use crate::protocol::{Outcome, Phase, Reason};

/// What a match is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// A first move that has a deadline.
    FirstMove,
    /// The mover's flag.
    Flag,
    /// The next move of an untimed game that others wait on.
    Stall,
    /// Any move at all, in a game with no running clock.
    Neglect,
    /// The deletion of an aborted game with no moves. The driver carries it out.
    Deletion,
}

impl Referee {
    /// What the match is waiting for, if anything.
    pub fn wait(&self) -> Option<Wait> {
        match self.phase() {
            Phase::Over | Phase::Unknown => {
                let empty =
                    self.result() == Some(Outcome::Aborted) && self.has_moved.0 == [false; 2];
                empty.then_some(Wait::Deletion)
            }
            Phase::Playing if self.clocks_run() => Some(Wait::Flag),
            Phase::Playing if !self.both_have_moved() && self.first_move_ms().is_some() => {
                Some(Wait::FirstMove)
            }
            Phase::Playing if self.setup.terms().binding => Some(Wait::Stall),
            Phase::Playing | Phase::Waiting => Some(Wait::Neglect),
        }
    }

    /// When that wait ends. No wait ends while the server is down.
    pub fn deadline(&self) -> Option<Time> {
        let up_since = self.up_since()?;
        let mover = self.mover();
        Some(match self.wait()? {
            Wait::FirstMove => self.waiting_since(up_since) + self.first_move_ms()?,
            Wait::Flag => {
                self.clock_start()?
                    + self.clocks.as_ref()?.left_ms[mover]
                    + self.allowance_ms[mover]
            }
            Wait::Stall => self.waiting_since(up_since) + self.policy.claim_idle_ms,
            Wait::Neglect => self.turn_began + self.policy.expiry_ms,
            Wait::Deletion => self.finish?.at + self.policy.expiry_ms,
        })
    }

    /// Ends the match if its deadline has come.
    pub fn expire(&mut self, now: Time) {
        if self.deadline().is_none_or(|deadline| now < deadline) {
            return;
        }
        match self.wait() {
            Some(Wait::Flag | Wait::FirstMove) => self.run_out_of_time(now),
            Some(Wait::Stall) => {
                self.end(now, self.win_for(self.mover().other()), Reason::Abandoned)
            }
            Some(Wait::Neglect) => self.end(now, Outcome::Aborted, Reason::Abandoned),
            Some(Wait::Deletion) | None => {}
        }
    }

    /// When the match must next be looked at, though nobody asks for it.
    pub fn due(&self, now: Time) -> Option<Time> {
        self.reminder().filter(|&reminder| reminder > now).or(self.deadline())
    }

    /// Whether a slow game's turn began before the present service did.
    pub fn needs_uptime(&self) -> bool {
        self.setup.is_slow()
            && self.phase() == Phase::Playing
            && self.up_since().is_some_and(|since| self.turn_began < since)
    }

    /// A slow game's run from the start, and the others' once both sides have moved.
    pub(super) fn clocks_run(&self) -> bool {
        self.clocks.is_some() && (self.both_have_moved() || self.setup.is_slow())
    }

    /// The time for each first move, if it is limited.
    fn first_move_ms(&self) -> Option<u64> {
        let usual = self.policy.first_move_ms;
        if self.setup.terms().first_move_deadline {
            return Some(usual);
        }
        Some(self.setup.clock?.per_move_ms?.max(usual))
    }

    /// When the mover's clock started or will start, if it runs.
    pub(super) fn clock_start(&self) -> Option<Time> {
        let up_since = self.up_since().filter(|_| self.wait() == Some(Wait::Flag))?;
        let start = if self.setup.is_slow() {
            self.turn_began + self.uptime.downtime_ms(self.turn_began, up_since)
        } else if self.last_turn_began < up_since {
            // Each side has the grace, since one may be back and move before the other is.
            self.turn_began.max(up_since + self.policy.grace_ms)
        } else {
            self.turn_began
        };
        Some(start + self.excused_ms)
    }

    /// From when a wait for the mover counts, if it is not the clock's.
    fn waiting_since(&self, up_since: Time) -> Time {
        self.turn_began.max(up_since) + self.excused_ms
    }

    pub(super) fn time_left(&self, now: Time) -> Option<BySeat<u64>> {
        let mut left = self.clocks.as_ref()?.left_ms;
        if let Some(start) = self.clock_start() {
            let mover = self.mover();
            left[mover] = left[mover].saturating_sub(now.since(start));
        }
        Some(left)
    }

    pub(super) fn is_claimable(&self) -> bool {
        self.phase() == Phase::Playing
            && self.setup.computer.is_none()
            && !self.setup.is_slow()
            && (self.setup.terms().always_claimable || self.clocks.is_some())
    }

    /// From when `seat` may claim the game, if nothing changes.
    pub(super) fn claim_from(&self, seat: Seat) -> Option<Time> {
        let up_since = self.up_since().filter(|_| self.is_claimable())?;
        let opponent = seat.other();
        let offline = self.offline_since[opponent]
            .map(|since| since.max(up_since) + self.policy.claim_offline_ms);
        let idle = (self.clocks.is_none() && self.mover() == opponent)
            .then(|| self.waiting_since(up_since) + self.policy.claim_idle_ms);
        offline.into_iter().chain(idle).min()
    }

    fn up_since(&self) -> Option<Time> {
        match self.service {
            Service::UpSince(since) => Some(since),
            Service::Down => None,
        }
    }
}
