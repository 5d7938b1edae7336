//! The server: a lobby actor, a task for each room and for each socket, and HTTP on the same port.
//! `docs/architecture.md` shows how they fit together.

mod api;
mod cluster;
mod connection;
mod gate;
mod http;
mod hub;
mod limits;
mod listener;
mod lobby;
mod metrics;
mod options;
mod pool;
mod rate;
mod room;
mod signals;
mod switchboard;
mod time;
mod token;
mod uptime;
mod web;

use crate::store::{Backend, Leases, Memory, OpenError, Sqlite};
#[cfg(feature = "cluster")]
use crate::store::{Postgres, PostgresError, Sharing};
use clap::Parser;
use futures::FutureExt;
use futures::future::BoxFuture;
use hub::Hub;
use options::{Options, StoreChoice};
use signals::Signals;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

/// Together these stay under the 2 s in which the server promises to exit.
const CLOSE_SOCKETS_WITHIN: Duration = Duration::from_millis(1_000);
const CLOSE_STORE_WITHIN: Duration = Duration::from_millis(700);

/// Time for the requests that were read to be served here. Slow goodbyes hold up no room.
const HAND_OVER_AFTER: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
enum StartError {
    #[error("cannot open the store {}: {cause}", path.display())]
    Store { path: PathBuf, cause: OpenError },
    #[cfg(feature = "cluster")]
    #[error("cannot open the PostgreSQL store: {0}")]
    Postgres(#[from] PostgresError),
    #[cfg(feature = "cluster")]
    #[error(transparent)]
    Cluster(#[from] cluster::JoinError),
    #[cfg(not(feature = "cluster"))]
    #[error("this build has no PostgreSQL or NATS; build the server with --features cluster")]
    NotBuilt,
    #[error("--nats needs a store that servers can share: add --store postgres://…")]
    NatsWithoutPostgres,
    #[cfg(feature = "cluster")]
    #[error(transparent)]
    Copy(#[from] crate::store::CopyError),
    #[error("--copy-from needs a store to copy into: add --store postgres://…")]
    CopyWithoutPostgres,
    #[error("cannot listen on {address}: {cause}; --listen picks another address")]
    Listen { address: String, cause: io::Error },
    #[error("cannot start: {0}")]
    System(#[from] io::Error),
}

/// All of `ninefold-server`: reads the flags, and serves until it is told to stop.
pub fn main() -> ExitCode {
    let options = Options::parse();
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_max_level(options.log)
        .with_target(false)
        // Reporting a failed log write would panic, and the log may be on the disk that is full.
        .log_internal_errors(false)
        .init();
    let served = runtime().map_err(StartError::from).and_then(|runtime| {
        let served = match &options.copy_from {
            Some(source) => runtime.block_on(copy(source, &options.store)),
            None => runtime.block_on(serve(options)),
        };
        // A thread may be stuck on a hung disk.
        runtime.shutdown_background();
        served
    });
    match served {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "ninefold-server: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg_attr(not(feature = "cluster"), allow(unused_variables))]
async fn copy(source: &Path, target: &StoreChoice) -> Result<(), StartError> {
    match target {
        #[cfg(feature = "cluster")]
        StoreChoice::Postgres(url) => {
            let copied = crate::store::copy_to_postgres(source, url).await?;
            _ = writeln!(io::stdout(), "{copied}");
            Ok(())
        }
        #[cfg(not(feature = "cluster"))]
        StoreChoice::Postgres(_) => Err(StartError::NotBuilt),
        _ => Err(StartError::CopyWithoutPostgres),
    }
}

/// On one core, sharing tasks between threads only costs.
fn runtime() -> io::Result<Runtime> {
    let one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    let mut builder =
        if one_core { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    builder.enable_all().build()
}

/// The leases come with `--nats`.
async fn open_store(
    options: &Options,
) -> Result<(Arc<dyn Backend>, Option<Arc<dyn Leases>>), StartError> {
    match &options.store {
        #[cfg(feature = "cluster")]
        StoreChoice::Postgres(url) => {
            let sharing = if options.nats.is_some() { Sharing::Cluster } else { Sharing::Alone };
            let store = Arc::new(Postgres::open(url, sharing).await?);
            Ok((store.clone(), (sharing == Sharing::Cluster).then_some(store as Arc<dyn Leases>)))
        }
        #[cfg(not(feature = "cluster"))]
        StoreChoice::Postgres(_) => Err(StartError::NotBuilt),
        _ if options.nats.is_some() => Err(StartError::NatsWithoutPostgres),
        StoreChoice::Memory => Ok((Arc::new(Memory::default()), None)),
        StoreChoice::File(path) => match Sqlite::open(path) {
            Ok(store) => Ok((Arc::new(store), None)),
            Err(cause) => Err(StartError::Store { path: path.clone(), cause }),
        },
    }
}

async fn serve(options: Options) -> Result<(), StartError> {
    let mut signals = Signals::catch()?;
    let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
    let listener = listener::bind(&options.listen)
        .await
        .map_err(|cause| StartError::Listen { address: options.listen.clone(), cause })?;
    let address = listener.local_addr()?;
    let (backend, leases) = open_store(&options).await?;
    let (hub, leave_cluster): (_, BoxFuture<()>) = match options.nats.clone().zip(leases) {
        #[cfg(feature = "cluster")]
        Some((nats, leases)) => {
            let hub = |cluster| Hub::without_lobby(options, backend, descriptors, Some(cluster));
            let (hub, membership) = cluster::join(&nats, leases, hub).await?;
            (hub, membership.leave().boxed())
        }
        _ => (Hub::start(options, backend, descriptors)?, async {}.boxed()),
    };

    _ = writeln!(io::stdout(), "listening on http://{address}");
    if address.ip().is_loopback() && hub.options.public_url.is_none() {
        let port = address.port();
        tracing::info!("only this machine can connect; --listen 0.0.0.0:{port} lets others in");
    }
    tokio::select! {
        () = listener::serve(&hub, listener) => {}
        () = signals.stop() => {}
    }

    tracing::info!("stopping");
    let close_sockets = hub.switchboard.close_all().shared();
    let hand_over = async {
        _ = timeout(HAND_OVER_AFTER, close_sockets.clone()).await;
        leave_cluster.await;
    };
    _ = timeout(CLOSE_SOCKETS_WITHIN, async { tokio::join!(close_sockets.clone(), hand_over) })
        .await;
    if !matches!(timeout(CLOSE_STORE_WITHIN, hub.store.close()).await, Ok(Ok(()))) {
        tracing::warn!("the store was not closed; the next start recovers it");
    }
    Ok(())
}
