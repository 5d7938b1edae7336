//! Group commit, and knowing whether the back end works.

use super::{Answer, Backend, Conflict, Cursor, GameId, Reader, StoreError, Write, Written};
use futures::FutureExt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};
use tokio::task::yield_now;
use tokio::time::{Instant, sleep, sleep_until, timeout};

const MAX_BATCH: usize = 4096;

/// How often a batch that is still growing lets every other task run before it is committed.
const GATHERING_TURNS: usize = 8;

/// A commit costs as much as ten moves, so a steady trickle of them is committed this often.
const PERIOD: Duration = Duration::from_millis(10);

/// A batch this large has little to gain from waiting.
const FULL_ENOUGH: usize = 24;

/// A commit that takes this long counts as an outage, so that nobody waits on a hung disk.
const STALL: Duration = Duration::from_secs(3);

const RETRY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Working,
    /// Writes are refused at once, until a probe succeeds.
    Failing,
}

/// Dropping the reply tells the caller that the store is unavailable.
type Job = (Write, oneshot::Sender<Written>);

/// The way to a back end. Callers await each write, which bounds the queue.
pub struct Store {
    backend: Arc<dyn Backend>,
    jobs: mpsc::UnboundedSender<Job>,
}

impl Store {
    /// Starts the writer. `on_change` hears of an outage before any write is refused, and of its
    /// end before any is taken.
    pub fn start(
        backend: Arc<dyn Backend>,
        on_change: impl Fn(Health) + Send + Sync + 'static,
    ) -> Self {
        let (jobs, queue) = mpsc::unbounded_channel();
        let writer = Writer { backend: Arc::clone(&backend), queue, on_change };
        tokio::spawn(writer.run());
        Self { backend, jobs }
    }

    /// Returns once the write is durable, with the game's new end after `Create` and `Append`.
    pub async fn write(&self, write: Write) -> Result<Option<Cursor>, StoreError> {
        let written = match self.backend.commit_at_once(write) {
            Ok(written) => written,
            Err(write) => {
                let (reply, written) = oneshot::channel();
                self.jobs.send((write, reply)).map_err(|_| StoreError::Unavailable)?;
                written.await.map_err(|_| StoreError::Unavailable)?
            }
        };
        written.map_err(|Conflict| StoreError::Conflict)
    }

    pub fn read(&self) -> &dyn Reader {
        self.backend.reader()
    }

    pub fn scrub(&self) -> Answer<bool> {
        self.backend.scrub()
    }

    /// Stores what is waiting, and closes the back end.
    pub async fn close(&self) -> Result<(), StoreError> {
        self.write(Write::Probe).await?;
        self.backend.close().await
    }
}

struct Writer<F> {
    backend: Arc<dyn Backend>,
    queue: mpsc::UnboundedReceiver<Job>,
    on_change: F,
}

#[derive(Default)]
struct LastCommit {
    began: Option<Instant>,
    games: Vec<GameId>,
}

impl LastCommit {
    /// Only moves wait. A game that is back already is one of programs, whose pace a wait would set.
    fn worth_waiting_for(&self, jobs: &[Job]) -> Option<Instant> {
        let can_wait = |(write, _): &Job| match write {
            Write::Append(append) => {
                append.summary.is_none() && !self.games.contains(&append.at.game)
            }
            _ => false,
        };
        let period_end = self.began? + PERIOD;
        (jobs.len() < FULL_ENOUGH && Instant::now() < period_end && jobs.iter().all(can_wait))
            .then_some(period_end)
    }
}

impl<F: Fn(Health)> Writer<F> {
    async fn run(mut self) {
        let (mut jobs, mut last) = (Vec::new(), LastCommit::default());
        while self.queue.recv_many(&mut jobs, MAX_BATCH).await > 0 {
            if let Some(period_end) = last.worth_waiting_for(&jobs) {
                sleep_until(period_end).await;
            }
            self.gather(&mut jobs).await;
            last.began = Some(Instant::now());
            let (writes, replies): (Vec<_>, Vec<_>) = jobs.drain(..).unzip();
            let mut commit = commit(&self.backend, writes);
            let stalled = match timeout(STALL, &mut commit).await {
                Ok(Ok(written)) => {
                    last.games.clear();
                    last.games.extend(written.iter().filter_map(|&end| Some(end.ok()??.game)));
                    for (reply, written) in replies.into_iter().zip(written) {
                        _ = reply.send(written);
                    }
                    continue;
                }
                Ok(Err(error)) => {
                    tracing::error!(%error, "the store failed; play is paused");
                    None
                }
                Err(_) => {
                    tracing::error!("the store does not answer; play is paused");
                    Some(commit)
                }
            };
            (self.on_change)(Health::Failing);
            drop(replies);

            let backend = &self.backend;
            let recovery = async {
                if let Some(commit) = stalled {
                    _ = commit.await;
                }
                probe_until_working(backend).await;
            };
            tokio::select! {
                biased;
                () = recovery => {}
                () = async { while self.queue.recv().await.is_some() {} } => return,
            }
            tracing::info!("the store works again; play resumes");
            (self.on_change)(Health::Working);
        }
    }

    /// Lets requests that have already arrived reach the queue, since a commit costs far more than a
    /// write in it. An idle server waits for nothing.
    async fn gather(&mut self, jobs: &mut Vec<Job>) {
        for _ in 0..GATHERING_TURNS {
            yield_now().await;
            if self.queue.is_empty() || jobs.len() == MAX_BATCH {
                return;
            }
            self.queue.recv_many(jobs, MAX_BATCH - jobs.len()).await;
        }
    }
}

/// A panic counts as a failure: were it to end the writer, play would stop for good, unreported.
fn commit(backend: &Arc<dyn Backend>, writes: Vec<Write>) -> Answer<Vec<Written>> {
    let backend = Arc::clone(backend);
    AssertUnwindSafe(async move { backend.commit(writes).await })
        .catch_unwind()
        .map(|done| done.unwrap_or_else(|_| Err(StoreError::Backend("a commit panicked".into()))))
        .boxed()
}

/// A slow probe is awaited and then discounted, since only one commit may run at a time.
async fn probe_until_working(backend: &Arc<dyn Backend>) {
    loop {
        sleep(RETRY).await;
        let began = Instant::now();
        if commit(backend, vec![Write::Probe]).await.is_ok() && began.elapsed() < STALL {
            return;
        }
    }
}

#[cfg(test)]
mod tests;
