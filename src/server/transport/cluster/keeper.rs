//! Keeps this server's lease, and ends those of servers that have stopped keeping theirs.

use super::handle::{Cluster, View};
use super::packet::Packet;
use super::post::Post;
use crate::referee::Time;
use crate::server::common::{Metrics, Uptime, clock};
use crate::server::transport::sockets::Sockets;
use crate::store::{Health, Roster, StoreError};
use std::time::Duration;
use tokio::time::timeout;

pub const TERM: Duration = Duration::from_secs(3);

/// How long after asking for a renewal it is relied on. The rest of the term allows for clocks that
/// run at different rates.
const TRUST_MS: u64 = 2_800;

const RENEW_EVERY: Duration = Duration::from_millis(500);
const RETRY_EVERY: Duration = Duration::from_millis(100);
const RENEW_WITHIN: Duration = Duration::from_secs(2);

pub struct Keeper<'a> {
    pub cluster: &'a Cluster,
    pub post: &'a Post,
    pub sockets: &'a Sockets,
    pub uptime: &'a Uptime,
    pub metrics: &'a Metrics,
    /// How long sockets are kept while this server is cut off.
    pub outage_ms: u64,
    /// Since when every renewal has worked, and come in time.
    pub steady_since: Option<Time>,
}

#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error("NATS does not answer")]
    Bus,
    #[error("PostgreSQL does not answer")]
    Silence,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Keeper<'_> {
    /// Never returns.
    pub async fn run(&mut self) {
        let mut served_until = clock::now();
        loop {
            let pause = if self.steady_since.is_some() { RENEW_EVERY } else { RETRY_EVERY };
            _ = timeout(pause, self.post.nudged.notified()).await;
            let asked = clock::now();
            match timeout(RENEW_WITHIN, self.renew(asked)).await.unwrap_or(Err(Trouble::Silence)) {
                Ok(roster) => self.note(asked, roster),
                Err(trouble) => {
                    if self.steady_since.take().is_some() {
                        tracing::error!(%trouble, "cannot keep the lease; play is paused here");
                        self.uptime.set_cluster(Health::Failing);
                    }
                }
            }
            // The others may be playing on, and only a new socket can reach them.
            if !self.uptime.is_down() {
                served_until = asked;
            } else if asked.since(served_until) >= self.outage_ms {
                self.sockets.send_everyone_away();
                served_until = asked;
            }
        }
    }

    /// Lets the others take this server's rooms, and the lobby, at once.
    pub async fn hand_over(&self) {
        self.cluster.view.write().lease = None;
        if let Err(error) = self.cluster.leases.leave().await {
            tracing::warn!(%error, "cannot give up the lease; it runs out by itself");
        }
        self.post.send(self.cluster.others(), &Packet::Nudge).await;
    }

    async fn renew(&mut self, now: Time) -> Result<Roster, Trouble> {
        // A server that the others cannot reach must lose its rooms.
        if !self.post.works(now) {
            return Err(Trouble::Bus);
        }
        // After an outage every lease is overdue, so the others get a whole term to come back.
        let reap = self.cluster.lease(now).is_some()
            && self.steady_since.is_some_and(|since| now.since(since) >= TERM.as_millis() as u64);
        let silent = if reap { self.cluster.links.lock().silent(now) } else { Vec::new() };
        for node in silent {
            self.cluster.leases.end_if_disconnected(node).await?;
        }
        loop {
            if let Some(roster) = self.cluster.leases.renew(TERM, reap).await? {
                return Ok(roster);
            }
            tracing::warn!("the lease was lost, and with it every room; taking a new one");
            self.cluster.view.write().lease = None;
            self.cluster.leases.join(TERM).await?;
        }
    }

    fn note(&mut self, asked: Time, roster: Roster) {
        // From the roster, since a `join` whose answer came too late has still taken effect.
        let lease = roster.leases.iter().copied().find(|lease| lease.node == self.cluster.node);
        let unbroken = self.steady_since.is_some() && self.cluster.lease(clock::now()).is_some();
        self.metrics.servers.set(roster.leases.len() as i64);
        self.metrics.lobby_here.set((roster.lobby == lease).into());
        let view = View { lease: lease.map(|lease| (lease, asked + TRUST_MS)), roster };
        let old = std::mem::replace(&mut *self.cluster.view.write(), view).roster;
        let someone_left = old.leases.iter().any(|&lease| !self.cluster.has_member(lease));
        if !unbroken {
            tracing::info!(node = self.cluster.node.0, "in the cluster; play goes on");
            self.steady_since = Some(asked);
            self.uptime.set_cluster(Health::Working);
            self.cluster.missed_notices.notify_one();
        }
        if someone_left {
            self.uptime.announce();
        }
    }
}
