//! Joining a cluster, and leaving it.

use super::bridge::Bridge;
use super::bus::{Bus, BusError, Incoming};
use super::claims::Claims;
use super::handle::Cluster;
use super::keeper::{Keeper, TERM};
use super::links::Links;
use super::packet::{Packet, StreamEvent, StreamId, VERSION};
use super::post::{self, Post};
use crate::server::common::{Metrics, Uptime, clock};
use crate::server::transport::message::Name;
use crate::server::transport::sockets::Sockets;
use crate::store::{Health, Leases, StoreError};
use futures::StreamExt;
use futures::future::select;
use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::{Arc, Once};
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

/// A server that takes longer to say its version is taken for dead.
const VERSION_WITHIN: Duration = Duration::from_millis(500);

const READY_WITHIN: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error("cannot subscribe on NATS: {0}")]
    Subscribe(BusError),
    #[error("NATS delivers nothing; this user must publish and subscribe on ninefold.>")]
    Deaf,
    #[error("cannot take a lease: {0}")]
    Store(#[from] StoreError),
}

/// A server that has a lease, and has yet to start its work in the cluster.
pub struct Joining {
    pub cluster: Arc<Cluster>,
    post: Post,
    incoming: Incoming,
}

impl Joining {
    /// Waits for as long as any server speaks another version, since their players could not meet.
    pub async fn begin(bus: Arc<dyn Bus>, leases: Arc<dyn Leases>) -> Result<Self, JoinError> {
        let node = leases.join(TERM).await?.node;
        let cluster_name = leases.cluster_name().to_owned();
        let mut incoming =
            bus.subscribe(&cluster_name, node).await.map_err(JoinError::Subscribe)?;
        let (last_echo, nudged, view, streams, has_mail, missed_notices, last_number) =
            Default::default();
        let post = Post { bus, cluster_name, node, last_echo, nudged };
        let warning = Once::new();
        while let Some(theirs) = other_version(&post, &mut incoming, &*leases).await? {
            warning.call_once(|| {
                tracing::warn!(
                    "other servers speak version {theirs} of the cluster's messages, and this one \
                     version {VERSION}; it will start once they have all stopped"
                );
            });
            leases.leave().await?;
            sleep(VERSION_WITHIN).await;
            leases.join(TERM).await?;
        }
        let claims = Claims::start(Arc::clone(&leases));
        let links = Links::new(clock::now()).into();
        let cluster = Arc::new(Cluster {
            node,
            leases,
            claims,
            view,
            streams,
            links,
            has_mail,
            missed_notices,
            last_number,
            allowances: Default::default(),
        });
        Ok(Self { cluster, post, incoming })
    }

    /// Returns once this server can run actors. Awaiting the result leaves the cluster.
    pub async fn finish<D: Fn(Name, StreamEvent) + Send + Sync + 'static>(
        self,
        sockets: Arc<Sockets>,
        uptime: Arc<Uptime>,
        metrics: Arc<Metrics>,
        outage_ms: u64,
        deliver: D,
    ) -> Result<impl Future<Output = ()> + use<D>, JoinError> {
        let Self { cluster, post, incoming } = self;
        uptime.set_cluster(Health::Failing);
        let (watched, (stop, stopped)) = (Arc::clone(&uptime), oneshot::channel::<()>());
        let keeper = tokio::spawn(async move {
            let deliver = |name, event| {
                metrics.streams_lost.inc_by(matches!(event, StreamEvent::Lost(_)).into());
                deliver(name, event);
            };
            let (cluster, post, sockets, uptime, metrics) =
                (&cluster, &post, &sockets, &uptime, &metrics);
            let mut keeper =
                Keeper { cluster, post, sockets, uptime, metrics, outage_ms, steady_since: None };
            let keep = async {
                select(pin!(keeper.run()), stopped).await;
                keeper.hand_over().await;
            };
            let bridge = Bridge::new(cluster, post, sockets, uptime, metrics);
            select(pin!(keep), pin!(bridge.run(incoming, deliver))).await;
        });
        let ready = async {
            while watched.is_down() {
                sleep(Duration::from_millis(20)).await;
            }
        };
        timeout(READY_WITHIN, ready).await.map_err(|_| JoinError::Deaf)?;
        Ok(async move {
            drop(stop);
            _ = keeper.await;
        })
    }
}

/// Any version answers a digest that names a stream which it never opened.
async fn other_version(
    post: &Post,
    incoming: &mut Incoming,
    leases: &dyn Leases,
) -> Result<Option<u32>, StoreError> {
    let roster = leases.renew(TERM, false).await?.unwrap_or_default();
    let mut silent: BTreeSet<_> = roster.leases.iter().map(|lease| lease.node).collect();
    silent.remove(&post.node);
    let probe = Packet::Digest(vec![(Name::Lobby, StreamId(u64::MAX), 0, 0)]);
    post.send(silent.clone(), &probe).await;
    let answers = async {
        while !silent.is_empty() {
            let (from, message) = incoming.next().await?;
            let (version, _) = post::read(&message);
            if silent.remove(&from) && version != VERSION {
                return Some(version);
            }
        }
        None
    };
    Ok(timeout(VERSION_WITHIN, answers).await.unwrap_or(None))
}
