//! Joining a cluster, and leaving it.

use super::Cluster;
use super::agent::Agent;
use super::bridge::{Bridge, Bus};
use super::host::Host;
use super::keeper::{Keeper, TERM};
use crate::server::hub::Hub;
use crate::server::{lobby, room};
use crate::store::{Health, Leases, StoreError};
use async_nats::{ConnectError, ConnectOptions, ServerAddr, SubscribeError};
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc::unbounded_channel;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

const RECONNECT_EVERY: Duration = Duration::from_millis(200);

/// Bounds how long a connection that has silently died is kept.
const PING_EVERY: Duration = Duration::from_secs(2);

const READY_WITHIN: Duration = Duration::from_secs(20);

/// None shows the address, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error("--nats takes addresses such as nats://10.0.0.5:4222, with commas between them")]
    Address,
    #[error("cannot connect to NATS: {0}")]
    Connect(#[from] ConnectError),
    #[error("cannot subscribe on NATS: {0}")]
    Subscribe(#[from] SubscribeError),
    #[error("NATS delivers nothing; this user must publish and subscribe on ninefold.>")]
    Deaf,
    #[error("cannot take a lease: {0}")]
    Store(#[from] StoreError),
    #[error(transparent)]
    System(#[from] io::Error),
}

pub struct Membership {
    stop: oneshot::Sender<()>,
    keeper: JoinHandle<()>,
}

/// Returns once this server can run rooms.
pub async fn join(
    nats: &str,
    leases: Arc<dyn Leases>,
    start_hub: impl FnOnce(Arc<Cluster>) -> io::Result<(Arc<Hub>, lobby::Inbox)>,
) -> Result<(Arc<Hub>, Membership), JoinError> {
    let client = connect(nats).await?;
    let lease = leases.join(TERM).await?;
    let prefix = format!("ninefold.{}", leases.cluster_name());
    let incoming = client.subscribe(format!("{prefix}.{}.*", lease.node.0)).await?;
    let bus = Arc::new(Bus { client, prefix, last_echo: 0.into(), nudged: Default::default() });

    let ((errands, to_do), (agent, for_agent), (host, for_host)) =
        (unbounded_channel(), unbounded_channel(), unbounded_channel());
    let (standing, last_stream) = Default::default();
    let cluster = Arc::new(Cluster { node: lease.node, leases, standing, errands, last_stream });
    let (hub, for_lobby) = start_hub(Arc::clone(&cluster))?;
    hub.uptime.set_cluster(Health::Failing);

    tokio::spawn(Agent::new(hub.clone(), cluster.clone(), agent.clone()).run(for_lobby, for_agent));
    tokio::spawn(Host::new(hub.clone(), cluster.clone(), host.clone()).run(for_host));
    let bridge = Bridge {
        hub: hub.clone(),
        cluster: cluster.clone(),
        bus: bus.clone(),
        agent: agent.clone(),
        host,
        ledger: Default::default(),
        outgoing: Default::default(),
    };
    tokio::spawn(bridge.run(to_do, incoming));
    let mut keeper = Keeper { hub: hub.clone(), cluster, bus, agent, steady_since: None };
    let (stop, stopped) = oneshot::channel();
    let keeper = tokio::spawn(async move {
        let hub = Arc::clone(&keeper.hub);
        tokio::select! {
            () = keeper.run() => {}
            () = room::sweep(&hub) => {}
            _ = stopped => {}
        }
        keeper.hand_over().await;
    });
    let ready = async {
        while hub.uptime.is_down() {
            sleep(Duration::from_millis(20)).await;
        }
    };
    timeout(READY_WITHIN, ready).await.map_err(|_| JoinError::Deaf)?;
    Ok((hub, Membership { stop, keeper }))
}

impl Membership {
    pub async fn leave(self) {
        _ = self.stop.send(());
        _ = self.keeper.await;
    }
}

async fn connect(nats: &str) -> Result<async_nats::Client, JoinError> {
    let servers = nats.split(',').map(|address| address.trim().parse::<ServerAddr>());
    let servers: Vec<_> = servers.collect::<Result<_, _>>().map_err(|_| JoinError::Address)?;
    let options = ConnectOptions::new()
        .name("ninefold")
        .ping_interval(PING_EVERY)
        .reconnect_delay_callback(|tries| RECONNECT_EVERY * u32::from(tries > 1));
    let options = match servers.first().map(|first| (first.username(), first.password())) {
        Some((Some(user), Some(password))) => {
            options.user_and_password(user.into(), password.into())
        }
        Some((Some(token), None)) => options.token(token.into()),
        _ => options,
    };
    Ok(options.connect(servers).await?)
}
