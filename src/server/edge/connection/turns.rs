//! A socket's turns at its address's pace. A frame is read and stamped at once. If the address is
//! over its pace, the request then waits and nothing more is read, while events still go out.

use super::parse::Parsed;
use super::session::Session;
use crate::protocol::{Proposal, Refusal, Request, RoomCode};
use crate::referee::{Referee, Time};
use crate::server::common::{Work, clock};
use crate::server::transport::Delivery;
use crate::store::{Answer, Reader, StoreError};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;
use tokio::time::{Instant, Sleep, sleep};

/// A move, and anything else that a game tells but `room`, is shorter.
const SHORT_EVENT_BYTES: usize = 1 << 10;

/// A longer wait comes off the mover's clock, or a flood of their own would buy them time to think.
const FREE_WAIT: Duration = Duration::from_millis(250);

impl Session<'_> {
    pub fn awaits_turn(&self) -> bool {
        self.turn.is_some()
    }

    pub fn poll_turn(&mut self, context: &mut Context) -> Poll<()> {
        if let Some(turn) = &mut self.turn {
            ready!(turn.as_mut().poll(context));
        }
        self.turn = None;
        Poll::Ready(())
    }

    pub fn book(&mut self, work: Work, room: Option<RoomCode>, now: Time) {
        self.turn = self.pace.book(work, room, now).map(|wait| Box::pin(sleep(wait)));
    }

    /// Gives its stamp.
    pub(super) fn book_request(&mut self, Parsed { tag, request }: &Parsed, now: Time) -> Time {
        use Request::*;
        let is_inside = tag.room.is_some_and(|room| self.rooms.contains(&room));
        let (work, told) = match request {
            Ok(Move { .. }) if is_inside => (Work::MOVE, tag.room),
            Ok(Offer { what: Proposal::Rematch, .. } | Accept { what: Proposal::Rematch, .. }) => {
                (Work::REQUEST, tag.room)
            }
            Ok(
                Choose { .. }
                | Offer { .. }
                | Accept { .. }
                | Decline { .. }
                | Resign { .. }
                | Claim { .. },
            ) if is_inside => (Work::ACT, tag.room),
            Ok(Chat { .. }) if is_inside => (Work::REQUEST, tag.room),
            Ok(Ping | Attention { .. }) => (Work::SIGNAL, None),
            Ok(Join { .. }) => (Work::REQUEST, tag.room),
            Ok(Leave { .. }) if is_inside => (Work::LIGHT, None),
            Ok(List { .. } | Cancel) | Err(_) => (Work::LIGHT, None),
            Ok(_) => (Work::REQUEST, None),
        };
        self.has_moved |= is_inside && matches!(request, Ok(Move { .. }));
        self.book(work, told, now);
        let wait = self.turn.as_ref().map(|turn| turn.deadline() - Instant::now());
        now + wait.map_or(0, |wait| wait.saturating_sub(FREE_WAIT).as_millis() as u64)
    }

    /// A player is told of moves at once, since their clock may be running.
    pub fn turn_to_write(&self, delivery: Option<&Delivery>) -> Option<Pin<Box<Sleep>>> {
        match delivery? {
            Delivery::Frame(frame) if !self.has_moved || frame.len() > SHORT_EVENT_BYTES => {
                self.pace.spread(frame.len(), clock::now()).map(|wait| Box::pin(sleep(wait)))
            }
            _ => None,
        }
    }

    pub(super) async fn read<T>(
        &self,
        query: impl FnOnce(&dyn Reader) -> Answer<T>,
    ) -> Result<T, StoreError> {
        self.pace.read(self.edge.storage.read(query)).await
    }

    /// From the store, since loading its room would cost far more. A game that is damaged or
    /// newer counts as absent, so that it shuts nobody out.
    pub(super) async fn replay(&self, room: RoomCode) -> Result<Option<Referee>, Refusal> {
        let load =
            async { self.edge.games.load(room, self.edge.uptime.service(clock::now())).await };
        match self.pace.read(load).await {
            Err(error) if error.is_lasting() => Ok(None),
            loaded => Ok(loaded?.map(|(referee, _)| referee)),
        }
    }
}
