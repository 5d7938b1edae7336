//! The routes.

use super::connection::{self, Stream, Wire};
use super::gate::{Full, Peer};
use super::{Edge, api, cookie, web};
use crate::server::common::clock;
use crate::store::Write;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

/// Anyone may ask for the health, so the disk is tried no more often than this.
const PROBE_EVERY_MS: u64 = 1_000;

/// For connections over an `S`.
pub fn router<S: Stream>(edge: &Arc<Edge>) -> Router {
    web::routes()
        .route("/ws", get(upgrade::<S>))
        .route("/cookie", get(cookie::check).post(cookie::set))
        .merge(api::routes(edge))
        .route("/healthz", get(health).layer(Extension(Arc::new(LastProbe::default()))))
        .route("/metrics", get(metrics))
        .fallback(web::not_found)
        .with_state(Arc::clone(edge))
}

async fn upgrade<S: Stream>(
    State(edge): State<Arc<Edge>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
) -> Response {
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        let wanted = [("upgrade", "websocket"), ("sec-websocket-version", "13")];
        let why = "This address takes WebSockets. A proxy must pass on the Upgrade header.\n";
        return (StatusCode::UPGRADE_REQUIRED, wanted, why).into_response();
    };
    let (address, client_pass) = match edge.gate.admit_websocket(peer.ip, request.headers()) {
        Ok(admitted) => admitted,
        Err(full) => {
            edge.metrics.sockets_refused.inc();
            return full.into_response();
        }
    };
    let cookie = cookie::of_socket(&edge, request.headers());
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let _passes = (peer.pass, client_pass);
        let Some(mut socket) = Box::pin(take_socket::<S>(upgraded)).await else { return };
        connection::run(&edge, &mut socket, address, cookie).await;
    });
    response
}

/// Taking the bare stream back frees hyper's buffers.
async fn take_socket<S: Stream>(upgraded: OnUpgrade) -> Option<Box<Wire<S>>> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<S>>().ok()?;
    Some(Box::new(connection::open(parts.io.into_inner(), &parts.read_buf).await))
}

#[derive(Default)]
struct LastProbe(AtomicU64);

async fn health(
    State(edge): State<Arc<Edge>>,
    Extension(last_probe): Extension<Arc<LastProbe>>,
) -> (StatusCode, &'static str) {
    let now = clock::now().0;
    let due = |last| (now >= last + PROBE_EVERY_MS).then_some(now);
    if last_probe.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, due).is_ok() {
        _ = edge.storage.write(Write::Probe).await;
    }
    if edge.uptime.is_down() || edge.network.sockets.is_closing() {
        (StatusCode::SERVICE_UNAVAILABLE, "moves cannot be stored\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn metrics(
    State(edge): State<Arc<Edge>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> Response {
    if (edge.has_tls || edge.club.is_some()) && !peer.is_local(&headers) {
        let why = "This server's metrics are private: ask from its own machine, at a loopback \
            address and through no proxy.\n";
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    edge.metrics.rooms.set(edge.rooms.len() as i64);
    edge.metrics.tournaments.set(edge.tournaments.len() as i64);
    edge.metrics.store_up.set((!edge.uptime.is_down()).into());
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(CONTENT_TYPE, kind)], edge.metrics.to_text()).into_response()
}

impl IntoResponse for Full {
    fn into_response(self) -> Response {
        let status = match self {
            Full::Server(_) => StatusCode::SERVICE_UNAVAILABLE,
            Full::Sockets(_) | Full::Connections(_) => StatusCode::TOO_MANY_REQUESTS,
        };
        (status, [(RETRY_AFTER, "5")], format!("{self}\n")).into_response()
    }
}
