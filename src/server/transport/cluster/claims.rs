//! Claims and releases, in batches and in order. When a server dies, thousands come at once.

use crate::store::{Claim, Leases, Owned};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

const MOST_AT_ONCE: usize = 500;
const RELEASE_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// With no reply it is a release. Dropping the reply says that the owner is unknown.
type Wish = (Owned, Option<oneshot::Sender<Claim>>);

/// Each name has one task, which waits for its claim, so the queue is bounded.
pub struct Claims(mpsc::UnboundedSender<Wish>);

impl Claims {
    pub fn start(leases: Arc<dyn Leases>) -> Self {
        let (sender, wishes) = mpsc::unbounded_channel();
        tokio::spawn(run(leases, wishes));
        Self(sender)
    }

    pub async fn claim(&self, what: Owned) -> Option<Claim> {
        let (reply, claim) = oneshot::channel();
        self.0.send((what, Some(reply))).ok()?;
        claim.await.ok()
    }

    /// It is tried until it is known to have worked, or `what` is claimed again.
    pub fn release(&self, what: Owned) {
        _ = self.0.send((what, None));
    }
}

async fn run(leases: Arc<dyn Leases>, mut queue: mpsc::UnboundedReceiver<Wish>) {
    let (mut wishes, mut unwanted) = (Vec::new(), BTreeSet::new());
    loop {
        let patience = if unwanted.is_empty() { Duration::MAX } else { RELEASE_AGAIN_AFTER };
        if timeout(patience, queue.recv_many(&mut wishes, MOST_AT_ONCE)).await == Ok(0) {
            return;
        }
        let (mut wanted, mut replies) = (Vec::new(), Vec::new());
        for (what, reply) in wishes.drain(..) {
            if let Some(reply) = reply {
                unwanted.remove(&what);
                wanted.push(what);
                replies.push(reply);
            } else {
                unwanted.insert(what);
            }
        }
        if !wanted.is_empty() {
            let claims = leases.claim(wanted).await.unwrap_or_default();
            replies.into_iter().zip(claims).for_each(|(reply, claim)| _ = reply.send(claim));
        }
        if !unwanted.is_empty() && leases.release(unwanted.iter().copied().collect()).await.is_ok()
        {
            unwanted.clear();
        }
    }
}
