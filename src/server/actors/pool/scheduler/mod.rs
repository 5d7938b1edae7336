//! Which job each thread works on, and for how long.
//!
//! There is one thread more than may think at a time. On it, a move begins at once beside another
//! address's search, which then need not be waited for or cut short.

#[cfg(test)]
mod tests;

use super::handle::{Pool, Request};
use super::job::{Answer, Site};
use super::lines::{Lines, SHARES};
use super::reviews::Reviews;
use super::worker::{self, Finished, Found, Search, Work};
use crate::protocol::RoomCode;
use crate::referee::Time;
use crate::server::common::{Metrics, Storage, clock, priority};
use crate::store::Write;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::{io, thread};
use tokio::sync::{mpsc, oneshot};
use tokio::time::sleep_until;

#[derive(Default)]
pub struct Scheduler {
    lines: Lines,
    reviews: Reviews,
    /// Until then, reviews have had their share of a pool that moves could fill.
    reviews_rest_until: Option<Time>,
    /// The last is the spare one.
    workers: Vec<Worker>,
}

struct Worker {
    searches: Sender<Work>,
    running: Option<Running>,
    /// The game whose tree it holds.
    last_room: Option<RoomCode>,
}

struct Running {
    /// The room, its `rev` and its ticket, unless the job was withdrawn or is a review's.
    wanted_by: Option<(RoomCode, u64, oneshot::Sender<Answer>)>,
    /// `None` for a review.
    site: Option<Site>,
    began: Time,
    stop: Arc<AtomicBool>,
}

impl Scheduler {
    /// By default one core is left to the rest of the server. The future must be run.
    pub fn start(
        threads: Option<u16>,
        review_effort: u8,
        storage: Arc<Storage>,
        metrics: Arc<Metrics>,
    ) -> io::Result<(Pool, impl Future<Output = ()>)> {
        let spare_cores = || thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
        let ((pool, requests), (done, finished)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let mut scheduler = Self::default();
        let threads = threads.map_or_else(spare_cores, usize::from).max(1);
        for index in 0..=threads {
            let niceness = if index < threads { priority::LOW } else { priority::LESS_LOW };
            let searches = worker::spawn(index, niceness, done.clone())?;
            scheduler.workers.push(Worker { searches, running: None, last_room: None });
        }
        Ok((Pool(pool), scheduler.run(requests, finished, review_effort, storage, metrics)))
    }

    async fn run(
        mut self,
        mut requests: mpsc::UnboundedReceiver<Request>,
        mut finished: mpsc::UnboundedReceiver<Finished>,
        review_effort: u8,
        storage: Arc<Storage>,
        metrics: Arc<Metrics>,
    ) {
        let (storage, mut storing) = (&storage, FuturesUnordered::new());
        let store =
            |room, json| async move { (room, storage.write(Write::Review(room, json)).await) };
        loop {
            let now = clock::now();
            self.start_work(now);
            metrics.computer_queue.set(self.lines.len() as i64);
            metrics.computer_searches.set(self.running().count() as i64);
            let wake =
                self.cut_searches_short(now).into_iter().chain(self.lines.next_turn(now)).min();
            tokio::select! {
                Some(request) = requests.recv() => self.take(request, review_effort),
                Some(finished) = finished.recv() => {
                    let review = self.finish(finished, clock::now(), &metrics);
                    storing.extend(review.map(|(room, json)| store(room, json)));
                }
                Some((room, stored)) = storing.next() => {
                    if stored.is_err() {
                        self.reviews.forget(room);
                    }
                }
                () = sleep_until(clock::instant(wake, now)) => {}
            }
        }
    }

    fn take(&mut self, request: Request, review_effort: u8) {
        match request {
            Request::Search(job) => self.lines.push(*job, clock::now()),
            Request::Withdraw(room) => self.withdraw(room),
            Request::Review { room, game, site, reply } => {
                _ = self.reviews.ask(room, site, &game, review_effort).map(|it| reply.send(it));
            }
        }
    }

    fn start_work(&mut self, now: Time) {
        while self.running().count() < self.threads() {
            let is_rested = self.reviews_rest_until.is_none_or(|until| until <= now);
            let is_reviews_turn = self.lines.len() == 0 || is_rested && self.lines.are_ahead(now);
            if !(is_reviews_turn && self.start_review(now) || self.start_search(now, |_, _| true)) {
                break;
            }
        }
        if self.running().count() == self.threads() {
            let turns: Vec<_> = self
                .running()
                .map(|it| (it.site, it.site.map_or(now, |site| self.lines.turn(site).max(now))))
                .collect();
            self.start_search(now, |site, turn| {
                turns.iter().any(|&(other, theirs)| other != Some(site) && turn <= theirs)
            });
        }
        self.lines.tidy(now);
    }

    /// Starts the next job of an address that `may_start`, given its turn. Tells whether there was one.
    fn start_search(&mut self, now: Time, may_start: impl Fn(Site, Time) -> bool) -> bool {
        let Some(job) = self.lines.pop(now, may_start) else { return false };
        let stop = Arc::new(AtomicBool::new(false));
        let budget = job.budget(now).shared_by(self.lines.sharers(job.site, self.threads(), now));
        let budget = budget.or_until(Arc::clone(&stop));
        let wanted_by = job.reply.map(|reply| (job.room, job.rev, reply));
        let running = Running { wanted_by, site: Some(job.site), began: now, stop };
        let search = Search { level: job.level, engine: job.engine, budget };
        self.assign(Some(job.room), running, Work::Move(Box::new(search)));
        true
    }

    fn start_review(&mut self, now: Time) -> bool {
        let Some((room, reviewer)) = self.reviews.lend() else { return false };
        let running = Running { wanted_by: None, site: None, began: now, stop: Arc::default() };
        self.assign(None, running, Work::Review(room, reviewer));
        true
    }

    /// To the idle thread that holds the game's tree, and to the spare one only if it must be.
    fn assign(&mut self, room: Option<RoomCode>, running: Running, work: Work) {
        let spare = self.threads();
        let idle = self.workers.iter_mut().enumerate().filter(|(_, it)| it.running.is_none());
        let best = idle.min_by_key(|(index, worker)| (*index == spare, worker.last_room != room));
        if let Some((_, worker)) = best {
            (worker.last_room, worker.running) = (room, Some(running));
            _ = worker.searches.send(work);
        }
    }

    /// A search that began in a quiet moment must not hold up the crowd that came after it. Tells
    /// when to look again.
    fn cut_searches_short(&self, now: Time) -> Option<Time> {
        let still_to_cut = self.running().filter_map(|running| {
            let cut_off = self.lines.cut_off(running.site?, running.began, self.threads(), now)?;
            running.stop.fetch_or(cut_off <= now, Relaxed);
            (cut_off > now).then_some(cut_off)
        });
        still_to_cut.min()
    }

    fn withdraw(&mut self, room: RoomCode) {
        self.lines.remove(room);
        for running in self.workers.iter_mut().filter_map(|worker| worker.running.as_mut()) {
            if running.wanted_by.take_if(|(asker, ..)| *asker == room).is_some() {
                running.stop.store(true, Relaxed);
            }
        }
    }

    /// Gives a review that is now whole, as JSON.
    fn finish(
        &mut self,
        finished: Finished,
        now: Time,
        metrics: &Metrics,
    ) -> Option<(RoomCode, String)> {
        match finished {
            Finished::Search { worker, found: Found { decision, panicked } } => {
                if panicked {
                    tracing::error!("a search panicked, so a random move stands in for it");
                    metrics.panics.inc();
                }
                let Running { wanted_by, site, began, .. } = self.workers[worker].running.take()?;
                let has_more = self.running().any(|other| other.site == site);
                self.lines.charge(site?, began..now, has_more, self.threads());
                let (_, rev, reply) = wanted_by?;
                _ = reply.send(Answer { rev, decision: decision?, stamp: now });
                None
            }
            Finished::ReviewStep { worker, room, reviewer } => {
                let took_ms = now.since(self.workers[worker].running.take()?.began);
                self.reviews_rest_until = Some(now + took_ms * (SHARES - 1));
                let Some(reviewer) = reviewer else {
                    tracing::error!(%room, "a review panicked");
                    metrics.panics.inc();
                    self.reviews.forget(room);
                    return None;
                };
                let review = self.reviews.take_back(room, reviewer)?;
                metrics.reviews.inc();
                Some((room, serde_json::to_string(&review).expect("it is plain data")))
            }
        }
    }

    /// How many may think at a time, for one address.
    fn threads(&self) -> usize {
        self.workers.len() - 1
    }

    fn running(&self) -> impl Iterator<Item = &Running> {
        self.workers.iter().filter_map(|worker| worker.running.as_ref())
    }
}
