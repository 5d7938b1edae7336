//! How rooms ask the pool.

use super::job::{Answer, Job, Site};
use crate::engine::Engine;
use crate::protocol::{ReviewProgress, RoomCode};
use crate::server::common::Address;
use futures::FutureExt;
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::sync::{mpsc, oneshot};

pub enum Request {
    Search(Box<Job>),
    Withdraw(RoomCode),
    Review { room: RoomCode, game: Box<Engine>, site: Site, reply: oneshot::Sender<ReviewProgress> },
}

/// The inbox is unbounded, but a room holds one [`Ticket`] at a time.
pub struct Pool(pub(super) mpsc::UnboundedSender<Request>);

/// Gives the computer's move. Dropping it withdraws the room's job, and stops its search.
pub struct Ticket {
    room: RoomCode,
    rev: u64,
    answer: oneshot::Receiver<Answer>,
    pool: mpsc::UnboundedSender<Request>,
}

impl Pool {
    pub fn search(&self, mut job: Job) -> Ticket {
        let (reply, answer) = oneshot::channel();
        let ticket = Ticket { room: job.room, rev: job.rev, answer, pool: self.0.clone() };
        job.reply = Some(reply);
        _ = self.0.send(Request::Search(Box::new(job)));
        ticket
    }

    /// Has a finished game reviewed and the review stored. `None` if too many wait.
    pub async fn review(
        &self,
        room: RoomCode,
        game: Engine,
        asker: Option<Address>,
    ) -> Option<ReviewProgress> {
        let (reply, progress) = oneshot::channel();
        let site = asker.map(Address::site);
        _ = self.0.send(Request::Review { room, game: Box::new(game), site, reply });
        progress.await.ok()
    }
}

impl Ticket {
    pub fn rev(&self) -> u64 {
        self.rev
    }
}

impl Future for Ticket {
    type Output = Option<Answer>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Answer>> {
        self.answer.poll_unpin(context).map(Result::ok)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        _ = self.pool.send(Request::Withdraw(self.room));
    }
}
