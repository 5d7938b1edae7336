//! The routes.

use super::gate::{Full, Pass};
use super::hub::Hub;
use super::{api, connection, time, web};
use crate::store::Write;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

/// Anyone may ask for the health, so the disk is tried no more often than this.
const PROBE_EVERY_MS: u64 = 1_000;

/// The other end of the socket that a request came on.
#[derive(Clone)]
pub struct Peer {
    pub ip: IpAddr,
    pub pass: Arc<Pass>,
}

pub fn router(hub: &Arc<Hub>) -> Router {
    web::routes()
        .route("/ws", get(upgrade))
        .merge(api::routes(hub))
        .route("/healthz", get(health).layer(Extension(Arc::new(LastProbe::default()))))
        .route("/metrics", get(metrics))
        .fallback(async || (StatusCode::NOT_FOUND, "There is nothing at this address.\n"))
        .with_state(Arc::clone(hub))
}

async fn upgrade(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
) -> Response {
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        let wanted = [("upgrade", "websocket"), ("sec-websocket-version", "13")];
        let why = "This address takes WebSockets. A proxy must pass on the Upgrade header.\n";
        return (StatusCode::UPGRADE_REQUIRED, wanted, why).into_response();
    };
    let (address, client_pass) = match hub.gate.admit_client(peer.ip, request.headers()) {
        Ok(admitted) => admitted,
        Err(full) => {
            hub.metrics.sockets_refused.inc();
            return full.into_response();
        }
    };
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let _passes = (peer.pass, client_pass);
        let Some(mut socket) = Box::pin(take_socket(upgraded)).await else { return };
        connection::run(&hub, &mut socket, address).await;
    });
    response
}

/// Taking the bare socket back frees hyper's buffers.
async fn take_socket(upgraded: OnUpgrade) -> Option<Box<connection::Socket>> {
    let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    Some(Box::new(connection::open(parts.io.into_inner(), &parts.read_buf).await))
}

#[derive(Default)]
struct LastProbe(AtomicU64);

async fn health(
    State(hub): State<Arc<Hub>>,
    Extension(last_probe): Extension<Arc<LastProbe>>,
) -> (StatusCode, &'static str) {
    let now = time::now().0;
    let due = |last| (now >= last + PROBE_EVERY_MS).then_some(now);
    if last_probe.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, due).is_ok() {
        _ = hub.store.write(Write::Probe).await;
    }
    if hub.uptime.is_down() || hub.switchboard.is_closing() {
        (StatusCode::SERVICE_UNAVAILABLE, "moves cannot be stored\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn metrics(State(hub): State<Arc<Hub>>) -> impl IntoResponse {
    hub.metrics.rooms.set(hub.rooms.len() as i64);
    hub.metrics.store_up.set((!hub.uptime.is_down()).into());
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], hub.metrics.to_text())
}

impl IntoResponse for Full {
    fn into_response(self) -> Response {
        let status = match self {
            Full::Server(_) => StatusCode::SERVICE_UNAVAILABLE,
            Full::Address(_) => StatusCode::TOO_MANY_REQUESTS,
        };
        (status, [(RETRY_AFTER, "5")], format!("{self}\n")).into_response()
    }
}
