//! Accepting sockets, and speaking HTTP or HTTPS on them.

mod download;
mod handshake;
mod redirect;

use super::connection::Stream;
use super::gate::{Admission, Full};
use super::{Edge, http};
use crate::server::common::{Pace, Work};
use axum::Router;
use axum::response::IntoResponse;
use futures::FutureExt;
use handshake::{Opened, handshake};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::SockRef;
use std::convert::Infallible;
use std::io;
use std::net::Ipv6Addr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket, TcpStream, lookup_host};
use tokio::sync::Semaphore;
use tokio::task::{JoinSet, yield_now};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tower_service::Service;

/// Every player returns at once after a restart.
const BACKLOG: u32 = 4096;

/// Left alone, the kernel would keep megabytes for each reader that stalls.
const SEND_BUFFER_BYTES: u32 = 64 << 10;

const MAX_HEADER_BYTES: usize = 32 << 10;

/// Telling a socket why it is refused takes a reserved descriptor. Beyond these, it is just closed.
const REFUSALS_AT_ONCE: usize = 12;
const REFUSE_WITHIN: Duration = Duration::from_secs(1);

const ACCEPT_AGAIN_AFTER: Duration = Duration::from_millis(100);

pub async fn bind(address: &str) -> io::Result<TcpListener> {
    let address = lookup_host(address).await?.min().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    if address.ip() == Ipv6Addr::UNSPECIFIED {
        // Systems differ in whether `[::]` takes IPv4 too.
        SockRef::from(&socket).set_only_v6(false)?;
    }
    // On Windows this option would let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// What is spoken on a port.
#[derive(Clone)]
enum Protocol {
    Http(Router),
    Https { acceptor: TlsAcceptor, router: Router, redirect: Router },
}

/// With an `acceptor`, `listener` speaks HTTPS. The `plain` port redirects all but its own routes.
///
/// Never returns. Dropping `tasks` ends every HTTP connection that has not become a WebSocket.
pub async fn serve(
    edge: &Arc<Edge>,
    listener: TcpListener,
    acceptor: Option<TlsAcceptor>,
    plain: Option<(TcpListener, Router)>,
    tasks: &mut JoinSet<()>,
) {
    let refusals = Arc::new(Semaphore::new(REFUSALS_AT_ONCE));
    let redirect = redirect::router(edge.public_url.clone());
    if let Some((plain, routes)) = plain {
        let (edge, refusals) = (edge.clone(), refusals.clone());
        let protocol = Protocol::Http(redirect.clone().merge(routes));
        tasks.spawn(async move {
            accept(&edge, plain, protocol, &refusals, &mut JoinSet::new()).await;
        });
    }
    let protocol = match acceptor {
        Some(acceptor) => {
            let router = http::router::<TlsStream<TcpStream>>(edge);
            Protocol::Https { acceptor, router, redirect }
        }
        None => Protocol::Http(http::router::<TcpStream>(edge)),
    };
    accept(edge, listener, protocol, &refusals, tasks).await;
}

async fn accept(
    edge: &Arc<Edge>,
    listener: TcpListener,
    protocol: Protocol,
    refusals: &Arc<Semaphore>,
    tasks: &mut JoinSet<()>,
) {
    let mut failing = false;
    loop {
        let (stream, address) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            // What Windows says of a peer that gave up while it waited.
            Err(error) if error.kind() == io::ErrorKind::ConnectionReset => continue,
            Err(error) => {
                if !std::mem::replace(&mut failing, true) {
                    tracing::warn!(%error, "cannot accept sockets; games in play go on");
                }
                sleep(ACCEPT_AGAIN_AFTER).await;
                continue;
            }
        };
        failing = false;
        while tasks.try_join_next().is_some() {}
        // A proxy's clients are paced once their requests say who they are.
        let is_proxy = edge.gate.trusts(address.ip());
        let pace = if is_proxy { Pace::default() } else { edge.paces.of(address.ip().into()) };
        match edge.gate.admit(address.ip()) {
            Ok(admission) => {
                _ = stream.set_nodelay(true);
                let edge = Arc::clone(edge);
                match protocol.clone() {
                    Protocol::Http(router) => tasks.spawn(async move {
                        pace.wait_for(Work::CONNECTION).await;
                        speak_http(edge, stream, admission, router).await;
                    }),
                    Protocol::Https { acceptor, router, redirect } => tasks.spawn(speak_https(
                        edge, stream, admission, pace, acceptor, router, redirect,
                    )),
                };
            }
            Err(full) => {
                edge.metrics.sockets_refused.inc();
                if let Ok(permit) = Arc::clone(refusals).try_acquire_owned() {
                    let refusal =
                        timeout(REFUSE_WITHIN, refuse(stream, protocol.clone(), full, pace));
                    tasks.spawn(refusal.map(|_| drop(permit)));
                }
                // Nothing paces these, so moves get a turn after each.
                yield_now().await;
            }
        }
    }
}

async fn speak_https(
    edge: Arc<Edge>,
    stream: TcpStream,
    admission: Admission,
    pace: Pace,
    acceptor: TlsAcceptor,
    router: Router,
    redirect: Router,
) {
    let patience = Duration::from_millis(edge.limits.hello_ms);
    match timeout(patience, handshake(&acceptor, stream, &pace))
        .await
        .unwrap_or_else(|late| Err(late.into()))
    {
        Ok(Opened::Tls(stream)) => speak_http(edge, *stream, admission, router).await,
        Ok(Opened::Plain(stream)) => speak_http(edge, stream, admission, redirect).await,
        Err(error) => tracing::debug!(%error, "a TLS handshake failed"),
    }
}

pub(super) async fn speak_http(
    edge: Arc<Edge>,
    stream: impl Stream,
    admission: Admission,
    router: Router,
) {
    let admission = &admission;
    let service = service_fn(|mut request| {
        edge.gate.notice_proxy(admission.peer.ip, request.headers());
        admission.set_idle(false);
        request.extensions_mut().insert(admission.peer.clone());
        let pace = edge.paces.of(edge.gate.client(admission.peer.ip, request.headers()).into());
        let mut router = router.clone();
        // Boxed, so that an idle connection has no room set aside for it.
        Box::pin(async move {
            pace.wait_for(Work::HTTP).await;
            let response = router.call(request).await;
            admission.set_idle(true);
            response.map(|response| download::paced(response, pace))
        })
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(Duration::from_millis(edge.limits.hello_ms))
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
    );
    let served = tokio::select! {
        biased;
        served = &mut connection => served,
        () = admission.shed.notified() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = served {
        tracing::debug!(%error, "an HTTP connection failed");
    }
}

async fn refuse(stream: TcpStream, protocol: Protocol, full: Full, pace: Pace) {
    let opened = match protocol {
        Protocol::Http(_) => {
            pace.wait_for(Work::CONNECTION).await;
            Ok(Opened::Plain(stream))
        }
        Protocol::Https { acceptor, .. } => handshake(&acceptor, stream, &pace).await,
    };
    match opened {
        Ok(Opened::Tls(stream)) => say_why(*stream, full).await,
        Ok(Opened::Plain(stream)) => say_why(stream, full).await,
        Err(_) => {}
    }
}

async fn say_why(stream: impl Stream, full: Full) {
    let service = service_fn(|_| std::future::ready(Ok::<_, Infallible>(full.into_response())));
    _ = http1::Builder::new()
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
