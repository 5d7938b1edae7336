//! A thread for drawing images and writing out files, so that no move waits for any of that.

use super::metrics::Metrics;
use super::{priority, unavailable};
use crate::protocol::Refusal;
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::{io, thread};
use tokio::sync::oneshot;

type Chore = Box<dyn FnOnce() + Send>;

/// First come, first served. That is fair because an address has one lookup going at a time.
pub struct Chores {
    /// The thread starts with the first chore.
    thread: Mutex<Option<Sender<Chore>>>,
    metrics: Arc<Metrics>,
}

impl Chores {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        Self { thread: Mutex::default(), metrics }
    }

    /// Work that nobody waits for any more is skipped.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let (reply, done) = oneshot::channel();
        let chore = move || {
            if !reply.is_closed() {
                _ = reply.send(catch_unwind(AssertUnwindSafe(work)));
            }
        };
        self.send(Box::new(chore)).map_err(|_| unavailable())?;
        done.await.map_err(|_| unavailable())?.map_err(|_| {
            self.metrics.panics.inc();
            unavailable()
        })
    }

    fn send(&self, chore: Chore) -> io::Result<()> {
        let mut thread = self.thread.lock();
        let thread = match &mut *thread {
            Some(thread) => thread,
            none => none.insert(spawn()?),
        };
        _ = thread.send(chore);
        Ok(())
    }
}

fn spawn() -> io::Result<Sender<Chore>> {
    let (sender, chores) = channel::<Chore>();
    thread::Builder::new().name("chores".into()).spawn(move || {
        priority::lower(priority::LOW);
        chores.into_iter().for_each(|chore| chore());
    })?;
    Ok(sender)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_chore_that_panics_costs_only_itself() {
        let chores = Chores::new(Arc::new(Metrics::new()));
        assert_eq!(
            chores.run(|| panic!("this panic is on purpose")).await,
            Err::<(), _>(unavailable())
        );
        let name = chores.run(|| thread::current().name().map(String::from)).await;
        assert_eq!((name.unwrap().as_deref(), chores.metrics.panics.get()), (Some("chores"), 1));
    }
}
