//! Starting as one server of a cluster.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

use super::error::StartError;
use super::options::Options;
use super::parts::Parts;
use crate::server::edge::Edge;
use crate::server::transport::Name;
use crate::server::transport::cluster::{Bus, Joining};
use crate::store::{Backend, Leases};
use futures::FutureExt;
use futures::future::BoxFuture;
use std::sync::Arc;

/// Also gives the way to leave the cluster.
pub async fn join(
    options: &Options,
    store: Arc<impl Backend + Leases>,
    bus: Arc<dyn Bus>,
) -> Result<(Parts, BoxFuture<'static, ()>), StartError> {
    let joining = Joining::begin(bus, store.clone()).await?;
    let parts = Parts::start(options, store, Some(joining.cluster.clone()))?;
    let Edge { lobby, rooms, network, uptime, metrics, limits, .. } = &*parts.edge;
    let (lobby, rooms, sockets) = (lobby.clone(), rooms.clone(), network.sockets.clone());
    let tournaments = parts.edge.tournaments.clone();
    let deliver = move |name, event| match name {
        Name::Lobby => lobby.receive(name, event),
        Name::Room(_) => rooms.receive(name, event),
        Name::Tournament(_) => tournaments.receive(name, event),
    };
    let leave = joining.finish(sockets, uptime.clone(), metrics.clone(), limits.outage_ms, deliver);
    let leave = leave.await?.boxed();
    Ok((parts, leave))
}
