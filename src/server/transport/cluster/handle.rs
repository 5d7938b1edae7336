//! What this server's tasks may ask of the cluster.

use super::claims::Claims;
use super::links::Links;
use super::packet::{Down, Packet, Payload};
use super::streams::Streams;
use crate::referee::{PlayerId, Time};
use crate::server::common::{Address, Allowance, Allowances, Guess, clock};
use crate::server::transport::message::{Name, Notice};
use crate::store::{Claim, Lease, Leases, Node, Owned, Roster};
use parking_lot::{Mutex, RwLock};
use serde::Serialize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use tokio::sync::Notify;
use tokio::sync::broadcast::error::RecvError;

pub struct Cluster {
    pub node: Node,
    pub(super) leases: Arc<dyn Leases>,
    pub(super) claims: Claims,
    pub(super) view: RwLock<View>,
    pub(super) streams: Mutex<Streams>,
    pub(super) links: Mutex<Links>,
    pub(super) has_mail: Notify,
    pub missed_notices: Notify,
    pub(super) last_number: AtomicU64,
    pub(super) allowances: OnceLock<Arc<Allowances>>,
}

/// What the store last said.
#[derive(Default)]
pub struct View {
    /// With the time until which nobody can have ended it.
    pub lease: Option<(Lease, Time)>,
    pub roster: Roster,
}

impl Cluster {
    /// The lease, if it is sure to stand. Without one, nothing in memory may be shown.
    pub fn lease(&self, now: Time) -> Option<Lease> {
        self.view.read().lease.filter(|&(_, until)| now < until).map(|(lease, _)| lease)
    }

    pub fn has_member(&self, lease: Lease) -> bool {
        self.view.read().roster.leases.contains(&lease)
    }

    /// See [`Links::lag_ms`].
    pub fn lag_ms(&self, server: Option<Node>, now: Time) -> Option<u64> {
        self.links.lock().lag_ms(server, now)
    }

    /// `None` if the owner cannot be known just now.
    pub async fn claim(&self, name: Name, is_new: bool) -> Option<Claim> {
        let claim = self.find_owner(name, is_new).await;
        if claim.is_none() {
            self.missed_notices.notify_one();
        }
        claim
    }

    async fn find_owner(&self, name: Name, is_new: bool) -> Option<Claim> {
        let lease = self.lease(clock::now())?;
        let mine = Claim::Mine { lease, inherited: false };
        let claim = match stored(name) {
            // Storing it makes it this lease's.
            _ if is_new => mine,
            Some(owned) => self.claims.claim(owned).await?,
            // Every renewal offers to take the lobby.
            None => match self.view.read().roster.lobby? {
                holder if holder == lease => mine,
                holder => Claim::Theirs(holder),
            },
        };
        (!matches!(claim, Claim::Mine { lease: under, .. } if under != lease)).then_some(claim)
    }

    pub fn release(&self, name: Name) {
        stored(name).into_iter().for_each(|owned| self.claims.release(owned));
    }

    /// Never gives the same one twice.
    pub fn next_number(&self) -> u64 {
        self.last_number.fetch_add(1, Relaxed) + 1
    }

    /// The bridge sends whatever this leaves to be sent.
    pub fn with_streams(&self, change: impl FnOnce(&mut Streams)) {
        change(&mut self.streams.lock());
        self.has_mail.notify_one();
    }

    pub fn send_down<M: Serialize>(&self, name: Name, node: Node, down: &Down<M>) {
        let payload = Payload::of(down);
        self.with_streams(|streams| streams.send_down(name, node, payload));
    }

    pub fn notify(&self, player: PlayerId, notice: &Notice) {
        let others = self.others();
        self.with_streams(|it| it.send_to_all(others, || Packet::Notice(player, notice.clone())));
    }

    /// From now on, a wrong guess on any server counts on all. The future must be run.
    pub fn share_guesses(
        self: Arc<Self>,
        allowances: &Arc<Allowances>,
    ) -> impl Future<Output = ()> + use<> {
        let mut misses = self.allowances.get_or_init(|| allowances.clone()).misses.subscribe();
        async move {
            loop {
                match misses.recv().await {
                    Ok((guess, address)) => {
                        let others = self.others();
                        self.with_streams(|it| {
                            it.send_to_all(others, || Packet::Missed(guess, address))
                        });
                    }
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                }
            }
        }
    }

    pub(super) fn count_miss(&self, guess: Guess, address: Address) {
        if let Some(allowances) = self.allowances.get() {
            allowances.charge(Allowance::Guesses(guess), address, clock::now());
        }
    }

    pub(super) fn others(&self) -> Vec<Node> {
        let view = self.view.read();
        view.roster.leases.iter().map(|it| it.node).filter(|&node| node != self.node).collect()
    }
}

/// The row that names an actor's owner.
fn stored(name: Name) -> Option<Owned> {
    match name {
        Name::Lobby => None,
        Name::Room(code) => Some(Owned::Game(code)),
        Name::Tournament(code) => Some(Owned::Tournament(code)),
    }
}
