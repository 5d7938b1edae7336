//! This server's sockets and, in a cluster, the other servers. Code above this layer cannot tell
//! whether there are any.

use super::cluster::Cluster;
use super::message::{Name, Notice, Referral, SocketId};
use super::sockets::Sockets;
use crate::protocol::Refusal;
use crate::referee::{PlayerId, Time};
use crate::server::common::{
    Metrics, Turnstile, Uptime, clock, no_such_room, no_such_tournament, unavailable,
};
use crate::store::{Claim, Lease, Node};
use std::sync::Arc;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

pub struct Network {
    pub sockets: Arc<Sockets>,
    /// For whatever opens, enters or leaves a room.
    pub turnstile: Turnstile,
    pub(super) cluster: Option<Arc<Cluster>>,
    pub(super) uptime: Arc<Uptime>,
    pub(super) metrics: Arc<Metrics>,
    pub(super) referrals: UnboundedSender<Referral>,
}

/// For how long, in all, sockets could not be heard or told through no fault of their own.
#[derive(Clone, Copy)]
pub struct Lag {
    /// Whose sockets. `None` is any server's.
    pub server: Option<Node>,
    total_ms: u64,
    /// Whether the total is of this server's stalls alone.
    is_own: bool,
}

impl Lag {
    pub fn since(self, earlier: Self) -> u64 {
        if self.is_own == earlier.is_own {
            self.total_ms.saturating_sub(earlier.total_ms)
        } else {
            0
        }
    }
}

pub enum Owner {
    /// `inherited` from a server that has gone. A lone server needs no lease.
    Here {
        lease: Option<Lease>,
        inherited: bool,
    },
    Elsewhere(Arc<Cluster>, Lease),
}

impl Network {
    /// Also gives the referrals of this server's sockets, for someone to carry out.
    pub fn new(
        cluster: Option<Arc<Cluster>>,
        uptime: Arc<Uptime>,
        metrics: Arc<Metrics>,
    ) -> (Arc<Self>, UnboundedReceiver<Referral>) {
        let node = cluster.as_ref().map_or(Node(0), |cluster| cluster.node);
        let (sockets, (referrals, to_seat)) = (Arc::new(Sockets::new(node)), unbounded_channel());
        (
            Arc::new(Self {
                sockets,
                turnstile: Turnstile::new(),
                cluster,
                uptime,
                metrics,
                referrals,
            }),
            to_seat,
        )
    }

    /// Reaches the player's sockets on every server, but may be lost on the way to another.
    pub fn notify(&self, player: PlayerId, notice: Notice) {
        self.sockets.notify(player, &notice);
        if let Some(cluster) = &self.cluster {
            cluster.notify(player, &notice);
        }
    }

    /// Whether actors can run, and sockets be, on other servers.
    pub fn is_shared(&self) -> bool {
        self.cluster.is_some()
    }

    pub fn lag(&self, server: Option<Node>, now: Time) -> Lag {
        // A stall here shows in the way to every other server too.
        let way = self.cluster.as_ref().filter(|cluster| Some(cluster.node) != server);
        let of_way = way.and_then(|cluster| cluster.lag_ms(server, now));
        let total_ms = of_way.unwrap_or_else(|| self.uptime.stalled_ms(now));
        Lag { server, total_ms, is_own: of_way.is_none() }
    }

    /// Returns once a notice may have been lost on its way here, or to the room that it names.
    pub async fn missed_notices(&self) {
        match &self.cluster {
            Some(cluster) => cluster.missed_notices.notified().await,
            None => std::future::pending().await,
        }
    }

    /// Leaves an actor that was run here to whichever server wants it next.
    pub(super) fn release(&self, name: Name) {
        if let Some(cluster) = &self.cluster {
            cluster.release(name);
        }
    }

    /// Takes the actor unless another server has it. A new one is its maker's.
    pub(super) async fn claim(&self, name: Name, is_new: bool) -> Result<Owner, Refusal> {
        let Some(cluster) = &self.cluster else {
            return Ok(Owner::Here { lease: None, inherited: false });
        };
        let claim = Box::pin(self.uptime.wait_for_store(Box::pin(cluster.claim(name, is_new))));
        match claim.await.ok_or_else(unavailable)? {
            Claim::Mine { lease, inherited } => {
                self.metrics.rooms_inherited.inc_by(inherited.into());
                Ok(Owner::Here { lease: Some(lease), inherited })
            }
            Claim::Theirs(lease) => Ok(Owner::Elsewhere(Arc::clone(cluster), lease)),
            Claim::NoSuchRoom if matches!(name, Name::Tournament(_)) => Err(no_such_tournament()),
            Claim::NoSuchRoom => Err(no_such_room()),
        }
    }

    /// Whether what was claimed under `lease` is sure to be this server's still.
    pub(super) fn holds(&self, lease: Option<Lease>) -> bool {
        self.cluster.as_ref().is_none_or(|cluster| cluster.lease(clock::now()) == lease)
    }

    /// The cluster, if the socket is another server's.
    pub(super) fn remote(&self, socket: SocketId) -> Option<&Cluster> {
        self.cluster.as_deref().filter(|cluster| cluster.node != socket.node())
    }
}
