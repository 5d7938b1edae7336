//! The routes.

use super::gate::{Full, Pass};
use super::hub::Hub;
use super::{connection, room, time, web};
use crate::protocol::{ErrorCode, Event, Refusal};
use crate::store::Write;
use axum::body::{Body, Bytes};
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER, X_CONTENT_TYPE_OPTIONS};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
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
        .route("/api/games/{room}", get(game))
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
        // Taking the bare socket back frees hyper's buffers.
        let Ok(Ok(parts)) = upgraded.await.map(|io| io.downcast::<TokioIo<TcpStream>>()) else {
            return;
        };
        connection::run(&hub, parts.io.into_inner(), parts.read_buf.into(), address).await;
    });
    response
}

async fn game(State(hub): State<Arc<Hub>>, Path(code): Path<String>) -> Response {
    let snapshot = match code.parse() {
        Ok(code) => room::peek(&hub, code).await,
        Err(_) => Err(room::no_such_room()),
    };
    let (status, json) = match snapshot {
        Ok(frame) => (StatusCode::OK, frame),
        Err(refusal) => (status_of(&refusal), super::switchboard::encode(&Event::Error(refusal))),
    };
    let headers = [
        (CONTENT_TYPE, "application/json"),
        (CACHE_CONTROL, "no-store"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (status, headers, Bytes::from(json)).into_response()
}

fn status_of(refusal: &Refusal) -> StatusCode {
    match refusal.code {
        ErrorCode::NoSuchRoom => StatusCode::NOT_FOUND,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    }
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
