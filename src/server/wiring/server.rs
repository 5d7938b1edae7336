//! A server's life, from opening its store to closing it.

use super::error::{Error, StartError};
use super::https::{self, Https};
use super::options::Options;
use super::parts::Parts;
use crate::server::common::StoreChoice;
use crate::server::edge;
use crate::store::{Backend, Memory, Sqlite};
use clap::Parser;
use futures::FutureExt;
use futures::future::BoxFuture;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::time::timeout;

/// Together these stay under the 2 s in which the server promises to exit.
const CLOSE_SOCKETS_WITHIN: Duration = Duration::from_millis(1_000);
const CLOSE_STORE_WITHIN: Duration = Duration::from_millis(700);

/// Time for the requests that were read to be served here. Slow goodbyes hold up no room.
const HAND_OVER_AFTER: Duration = Duration::from_millis(50);

/// A server inside your own program or test.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
/// let shutdown = tokio::task::yield_now();
/// ninefold::server::Server::new(["--store", "memory"])?.run(listener, shutdown).await?;
/// # Ok(()) }
/// ```
pub struct Server(Options);

impl Server {
    /// Takes the flags and the variables of `ninefold-server`. Those that concern its process,
    /// `--listen`, `--log` and `--copy-from`, have no effect. With `--domain` or `--tls-cert`, the
    /// listener that is given to [`run`](Self::run) speaks HTTPS.
    pub fn new<'a>(flags: impl IntoIterator<Item = &'a str>) -> Result<Self, Error> {
        let options = Options::try_parse_from(["ninefold-server"].into_iter().chain(flags));
        let options = options.map_err(StartError::from)?;
        https::check(&options)?;
        Ok(Self(options))
    }

    /// Serves until `shutdown` completes. It then answers what it has read, and closes its sockets
    /// and its store. It raises the process's soft limit on descriptors to the hard one.
    pub async fn run(
        self,
        listener: TcpListener,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), Error> {
        Ok(serve(self.0, listener, || {}, shutdown).await?)
    }
}

pub(super) async fn serve(
    mut options: Options,
    listener: TcpListener,
    ready: impl FnOnce(),
    shutdown: impl Future<Output = ()>,
) -> Result<(), StartError> {
    let mut shutdown = pin!(shutdown);
    options.public_url = https::public_url(&options, listener.local_addr()?.port());
    let Https { acceptor, plain, renew } = https::prepare(&options).await?;
    let (mut parts, leave_cluster) = tokio::select! {
        biased;
        started = start(&options) => started?,
        () = &mut shutdown => return Ok(()),
    };
    parts.follow_orders().await?;
    parts.start_upkeep();
    // Only now, so that a server which keeps failing to start orders no certificates.
    if let Some(renew) = renew {
        parts.tasks.spawn(renew);
    }
    ready();
    tokio::select! {
        () = edge::serve(&parts.edge, listener, acceptor, plain, &mut parts.tasks) => {}
        () = shutdown => {}
    }
    stop(&parts, leave_cluster).await;
    Ok(())
}

pub async fn stop(parts: &Parts, leave_cluster: BoxFuture<'static, ()>) {
    tracing::info!("stopping");
    let close_sockets = parts.edge.network.sockets.close_all().shared();
    let hand_over = async {
        _ = timeout(HAND_OVER_AFTER, close_sockets.clone()).await;
        leave_cluster.await;
    };
    let close = async { tokio::join!(close_sockets.clone(), hand_over) };
    _ = timeout(CLOSE_SOCKETS_WITHIN, close).await;
    if !matches!(timeout(CLOSE_STORE_WITHIN, parts.edge.storage.close()).await, Ok(Ok(()))) {
        tracing::warn!("the store was not closed; the next start recovers it");
    }
}

/// Also gives the way to leave the cluster.
async fn start(options: &Options) -> Result<(Parts, BoxFuture<'static, ()>), StartError> {
    let backend: Arc<dyn Backend> = match (&options.store, &options.nats) {
        #[cfg(feature = "cluster")]
        (StoreChoice::Postgres(url), Some(nats)) => {
            let store = crate::store::Postgres::open(url, crate::store::Sharing::Cluster).await?;
            let bus = crate::server::transport::cluster::Nats::connect(nats).await?;
            return super::cluster::join(options, Arc::new(store), Arc::new(bus)).await;
        }
        #[cfg(feature = "cluster")]
        (StoreChoice::Postgres(url), None) => {
            Arc::new(crate::store::Postgres::open(url, crate::store::Sharing::Alone).await?)
        }
        #[cfg(not(feature = "cluster"))]
        (StoreChoice::Postgres(_), _) => return Err(StartError::NotBuilt),
        (_, Some(_)) => return Err(StartError::NatsWithoutPostgres),
        (StoreChoice::Memory, None) => Arc::new(Memory::default()),
        (StoreChoice::File(path), None) => {
            let store = Sqlite::open(path);
            Arc::new(store.map_err(|cause| StartError::Store { path: path.clone(), cause })?)
        }
    };
    Ok((Parts::start(options, backend, None)?, async {}.boxed()))
}
