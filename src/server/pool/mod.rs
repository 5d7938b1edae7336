//! The threads on which the computer thinks, and the actor that shares them out.
//!
//! The actor owns the queue, so no room waits for a lock that a thread of low priority holds.

mod job;
mod queue;
mod reviews;
#[cfg(test)]
mod tests;
mod worker;

pub use job::Job;

use super::hub::Hub;
use super::{room, time};
use crate::engine::Engine;
use crate::protocol::{ReviewProgress, RoomCode};
use crate::referee::Time;
use crate::review::Reviewer;
use crate::store::Write;
use queue::Queue;
use reviews::Reviews;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::{io, thread};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::time::timeout_at;
use worker::{Found, Search, Work};

enum Message {
    Ask(Box<Job>),
    Withdraw(RoomCode),
    Done {
        worker: usize,
        found: Found,
    },
    Review {
        room: RoomCode,
        game: Box<Engine>,
        reply: oneshot::Sender<ReviewProgress>,
    },
    /// With no reviewer if the step panicked.
    Stepped {
        worker: usize,
        room: RoomCode,
        reviewer: Option<Box<Reviewer>>,
    },
    NotStored(RoomCode),
}

/// The inbox is unbounded, but a room holds one [`Ticket`] at a time.
pub struct Handle(UnboundedSender<Message>);

/// Dropping it withdraws the room's job, and stops its search.
pub struct Ticket {
    room: RoomCode,
    pool: UnboundedSender<Message>,
}

pub struct Pool {
    inbox: UnboundedReceiver<Message>,
    queue: Queue,
    reviews: Reviews,
    workers: Vec<Worker>,
}

struct Worker {
    searches: Sender<Work>,
    running: Option<Running>,
    /// The game whose tree it holds.
    last_room: Option<RoomCode>,
}

struct Running {
    /// The room and its `rev`, unless the job was withdrawn or is a review's.
    wanted_by: Option<(RoomCode, u64)>,
    began: Time,
    stop: Arc<AtomicBool>,
}

/// By default one core is left to the rest of the server.
pub fn start(threads: Option<u16>) -> io::Result<(Handle, Pool)> {
    let spare_cores = || thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
    let (sender, inbox) = mpsc::unbounded_channel();
    let mut workers = Vec::new();
    for index in 0..threads.map_or_else(spare_cores, usize::from).max(1) {
        let searches = worker::spawn(index, sender.clone())?;
        workers.push(Worker { searches, running: None, last_room: None });
    }
    Ok((
        Handle(sender),
        Pool { inbox, queue: Queue::default(), reviews: Reviews::default(), workers },
    ))
}

impl Handle {
    /// The room is answered with a [`room::Message::Thought`].
    pub fn ask(&self, job: Job) -> Ticket {
        let ticket = Ticket { room: job.room, pool: self.0.clone() };
        _ = self.0.send(Message::Ask(Box::new(job)));
        ticket
    }

    /// Has a finished game reviewed and the review stored. `None` if too many wait.
    pub async fn review(&self, room: RoomCode, game: Engine) -> Option<ReviewProgress> {
        let (reply, progress) = oneshot::channel();
        _ = self.0.send(Message::Review { room, game: Box::new(game), reply });
        progress.await.ok()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        _ = self.pool.send(Message::Withdraw(self.room));
    }
}

impl Pool {
    pub async fn run(mut self, hub: Arc<Hub>) {
        loop {
            let now = time::now();
            self.start_searches(now);
            self.start_reviews(now);
            let alarm = time::alarm(self.cut_searches_short(now), now);
            hub.metrics.computer_queue.set(self.queue.len() as i64);
            hub.metrics.computer_searches.set(self.running().count() as i64);
            match timeout_at(alarm, self.inbox.recv()).await {
                Ok(Some(Message::Ask(job))) => self.queue.push(*job),
                Ok(Some(Message::Withdraw(room))) => self.withdraw(room),
                Ok(Some(Message::Done { worker, found })) => self.finish(&hub, worker, &found),
                Ok(Some(Message::Review { room, game, reply })) => {
                    _ = self.reviews.ask(room, &game).map(|progress| reply.send(progress));
                }
                Ok(Some(Message::Stepped { worker, room, reviewer })) => {
                    self.workers[worker].running = None;
                    self.finish_step(&hub, room, reviewer);
                }
                Ok(Some(Message::NotStored(room))) => self.reviews.forget(room),
                Ok(None) => return,
                Err(_) => {}
            }
        }
    }

    fn start_searches(&mut self, now: Time) {
        let threads = self.workers.len();
        while self.running().count() < threads
            && let Some(job) = self.queue.pop(now)
        {
            let idle = self.workers.iter_mut().filter(|worker| worker.running.is_none());
            let best = idle.min_by_key(|worker| worker.last_room != Some(job.room));
            let Some(worker) = best else { return };
            let stop = Arc::new(AtomicBool::new(false));
            let budget = job.budget(now).shared_by(self.queue.sharers(threads));
            let budget = budget.or_until(Arc::clone(&stop));
            worker.last_room = Some(job.room);
            worker.running =
                Some(Running { wanted_by: Some((job.room, job.rev)), began: now, stop });
            let search = Search { level: job.level, engine: job.engine, budget };
            _ = worker.searches.send(Work::Move(Box::new(search)));
        }
    }

    /// A thread is idle here only if no live move waits.
    fn start_reviews(&mut self, now: Time) {
        for worker in self.workers.iter_mut().filter(|worker| worker.running.is_none()) {
            let Some((room, reviewer)) = self.reviews.lend() else { return };
            worker.last_room = None;
            worker.running = Some(Running { wanted_by: None, began: now, stop: Arc::default() });
            _ = worker.searches.send(Work::Review(room, reviewer));
        }
    }

    fn finish_step(&mut self, hub: &Arc<Hub>, room: RoomCode, reviewer: Option<Box<Reviewer>>) {
        let Some(reviewer) = reviewer else {
            tracing::error!(%room, "a review panicked");
            hub.metrics.panics.inc();
            return self.reviews.forget(room);
        };
        let Some(review) = self.reviews.take_back(room, reviewer) else { return };
        hub.metrics.reviews.inc();
        let (hub, json) =
            (Arc::clone(hub), serde_json::to_string(&review).expect("it is plain data"));
        tokio::spawn(async move {
            if hub.store.write(Write::Review(room, json)).await.is_err() {
                _ = hub.pool.0.send(Message::NotStored(room));
            }
        });
    }

    /// A search that began in a quiet moment must not hold up the crowd that came after it. Tells
    /// when to look again.
    fn cut_searches_short(&self, now: Time) -> Option<Time> {
        let still_to_cut = self.running().filter_map(|running| {
            let cut_off = self.queue.cut_off(running.began, self.workers.len())?;
            running.stop.fetch_or(cut_off <= now, Relaxed);
            (cut_off > now).then_some(cut_off)
        });
        still_to_cut.min()
    }

    fn withdraw(&mut self, room: RoomCode) {
        self.queue.remove(room);
        for running in self.workers.iter_mut().filter_map(|worker| worker.running.as_mut()) {
            if running.wanted_by.take_if(|&mut (asker, _)| asker == room).is_some() {
                running.stop.store(true, Relaxed);
            }
        }
    }

    fn finish(&mut self, hub: &Hub, worker: usize, found: &Found) {
        if found.panicked {
            tracing::error!("a search panicked, so a random move stands in for it");
            hub.metrics.panics.inc();
        }
        let wanted_by = self.workers[worker].running.take().and_then(|running| running.wanted_by);
        if let Some(((room, rev), at)) = wanted_by.zip(found.at) {
            hub.rooms.send(room, room::Message::Thought { rev, at, stamp: time::now() });
        }
    }

    fn running(&self) -> impl Iterator<Item = &Running> {
        self.workers.iter().filter_map(|worker| worker.running.as_ref())
    }
}
