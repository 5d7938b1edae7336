//! The only place where the stored part of a match changes.

use super::{Fact, Finish, Record, Referee, Seat, Time};
use crate::protocol::{Phase, Proposal};

impl Referee {
    /// `None` if the record cannot follow those before it.
    pub(super) fn apply(&mut self, record: &Record) -> Option<()> {
        match (&record.fact, self.phase()) {
            (Fact::Seated { seat, person }, Phase::Waiting) if self.seats[*seat].is_none() => {
                (self.seats[*seat], self.invited) = (Some(person.clone()), None);
                self.begin_turn(record.at);
                // Nobody has been away from a game that had not begun.
                for since in &mut self.offline_since.0 {
                    *since = since.map(|_| record.at);
                }
            }
            (Fact::Reserved { seat, person }, Phase::Waiting)
                if self.free_seat() == Some(*seat) =>
            {
                self.invited = Some(Box::new(person.clone()));
            }
            (Fact::SetOut(start), Phase::Waiting) if start.variant() == self.setup.variant => {
                self.engine = start.into();
            }
            (&Fact::Alerted { time_is_short }, _) => self.alerted = Some(time_is_short),
            (&Fact::Moved { at, left_ms }, Phase::Playing) => {
                let seat = self.mover();
                self.engine.play(at.0, at.1).ok()?;
                self.end_turn(seat, left_ms, record.at);
            }
            (&Fact::Chose { choice, left_ms }, Phase::Playing) => {
                let seat = self.mover();
                self.engine.choose(choice).ok()?;
                self.end_turn(seat, left_ms, record.at);
            }
            (&Fact::Undone { plies }, Phase::Playing) => {
                for _ in 0..plies {
                    self.engine.undo()?;
                    let seat = self.mover();
                    if let Some(clocks) = &mut self.clocks {
                        clocks.undo(seat);
                    }
                }
                self.offers.close_all();
                self.undos += 1;
                self.rev += 1;
                self.begin_turn(record.at);
            }
            (&Fact::Offered { what, by }, phase) => {
                self.offers.offer(what, by);
                if phase == Phase::Over {
                    (self.rematch_offered, self.alerted) = (record.at, None);
                }
            }
            (Fact::Declined { what: Proposal::Challenge, .. }, Phase::Waiting) => {}
            (&Fact::Declined { what, by }, _) => self.offers.decline(what, by),
            (&Fact::Ended { result, reason, time_ms }, Phase::Waiting | Phase::Playing) => {
                if let Some((clocks, time_ms)) = self.clocks.as_mut().zip(time_ms) {
                    clocks.left_ms = time_ms;
                }
                self.offers.close_all();
                self.finish = Some(Finish { result, reason, at: record.at });
                self.alerted = None;
            }
            (&Fact::Rematched { next }, Phase::Over) => {
                self.offers.close_all();
                self.next = Some(next);
            }
            _ => return None,
        }
        Some(())
    }

    fn end_turn(&mut self, seat: Seat, left_ms: u64, at: Time) {
        if let Some(clocks) = &mut self.clocks {
            clocks.moved(seat, left_ms);
        }
        self.has_moved[seat] = true;
        self.move_changed_offers = self.offers.moved(seat);
        self.rev += 1;
        self.begin_turn(at);
    }

    fn begin_turn(&mut self, at: Time) {
        self.last_turn_began = std::mem::replace(&mut self.turn_began, at);
        self.untold_turn = true;
        self.alerted = None;
    }
}
