//! Packs finished games in the background.
//!
//! A sweep walks the games that have records as they were written, a batch at a time. It keeps nothing
//! but its place, so a crash costs nothing, and what earlier versions stored is packed like the rest.

use super::{Backend, GameId};
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

const LEAST_REST: Duration = Duration::from_secs(10);

/// Between sweeps, for each game that was passed over. It makes looking a constant share of the time.
const REST_A_GAME: Duration = Duration::from_millis(5);

/// After a batch it rests this many times as long as that took, so a busy store gets fewer.
const REST_A_BATCH: u32 = 3;

/// An outage is logged by whoever notices it, so only a failure that lasts is worth a word.
const WARN_AT_FAILURE: u32 = 3;

const REPORT_EVERY: u64 = 100_000;

/// What one batch did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swept {
    pub packed: u32,
    /// Those that are still in use, or cannot be read.
    pub passed: u32,
    /// What the next batch comes after, or `None` at the end of a sweep.
    pub last: Option<GameId>,
}

/// Dropping it stops the packing.
pub struct Packer(JoinHandle<()>);

impl Packer {
    pub fn start(backend: &Arc<dyn Backend>) -> Self {
        Self(tokio::spawn(run(Arc::downgrade(backend))))
    }

    /// A batch that has begun is still made whole or not at all.
    pub fn stop(&self) {
        self.0.abort();
    }
}

impl Drop for Packer {
    fn drop(&mut self) {
        self.stop();
    }
}

async fn run(backend: Weak<dyn Backend>) {
    let (mut after, mut packed, mut passed, mut failures) = (None, 0, 0, 0);
    loop {
        let Some(batch) = backend.upgrade().and_then(|backend| backend.pack(after)) else { return };
        let began = Instant::now();
        let rest = match batch.await {
            Ok(swept) => {
                let reported = packed / REPORT_EVERY;
                (after, failures) = (swept.last, 0);
                (packed, passed) = (packed + u64::from(swept.packed), passed + swept.passed);
                if packed / REPORT_EVERY > reported {
                    tracing::info!("packing finished games: {packed} so far");
                }
                if after.is_some() {
                    began.elapsed() * REST_A_BATCH
                } else {
                    packed = 0;
                    LEAST_REST.max(REST_A_GAME * std::mem::take(&mut passed))
                }
            }
            Err(error) => {
                failures += 1;
                if failures == WARN_AT_FAILURE {
                    tracing::warn!(%error, "cannot pack finished games; trying on");
                }
                LEAST_REST
            }
        };
        sleep(rest).await;
    }
}
