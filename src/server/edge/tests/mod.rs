//! The whole server in this process, for what the tests of the real binary cannot provoke or see.
//! Sockets here are not TCP, and hold back what is written until it is flushed, as TLS does.

mod faults;
mod features;
mod slow;
mod tournaments;

use super::connection::Stream;
use super::{Edge, http, listener};
use crate::server::wiring::{Options, Parts};
use crate::store::Backend;
use clap::Parser;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{BufStream, DuplexStream, duplex};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{WebSocketStream, client_async};

/// Only a failing test waits this long. It is less than the time between pings, which flush too.
const PATIENCE: Duration = Duration::from_secs(18);

type Buffered = BufStream<DuplexStream>;

impl Stream for Buffered {}

pub fn start(flags: &str, backend: Arc<dyn Backend>) -> Parts {
    let options = Options::parse_from(format!("server {flags}").split_whitespace());
    let mut parts = Parts::start(&options, backend, None).unwrap();
    parts.start_upkeep();
    parts
}

pub fn accept(edge: &Arc<Edge>, stream: DuplexStream) {
    let peer = edge.gate.admit(IpAddr::from([192, 0, 2, 1])).unwrap();
    let router = http::router::<Buffered>(edge);
    tokio::spawn(listener::speak_http(edge.clone(), BufStream::new(stream), peer, router));
}

/// A player's token and id.
pub fn credentials() -> (String, crate::referee::PlayerId) {
    let token = super::token::Token::random();
    (token.reveal(), token.player())
}

/// The body of a successful answer.
async fn get(edge: &Arc<Edge>, path: &str) -> axum::body::Bytes {
    let peer = edge.gate.admit(IpAddr::from([192, 0, 2, 1])).unwrap().peer.clone();
    let request = axum::http::Request::get(path).extension(peer).body(axum::body::Body::empty());
    let mut router = http::router::<Buffered>(edge);
    let response = tower_service::Service::call(&mut router, request.unwrap()).await.unwrap();
    assert_eq!(response.status(), 200);
    axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap()
}

struct Peer(WebSocketStream<DuplexStream>);

impl Peer {
    async fn hello(edge: &Arc<Edge>, mut fields: Value) -> (Self, Value) {
        let (near, far) = duplex(1 << 16);
        accept(edge, far);
        let mut peer = Self(client_async("ws://test/ws", near).await.unwrap().0);
        fields["type"] = "hello".into();
        let welcome = peer.ask(fields).await;
        (peer, welcome)
    }

    async fn new(edge: &Arc<Edge>) -> Self {
        Self::hello(edge, json!({})).await.0
    }

    async fn ask(&mut self, request: Value) -> Value {
        self.0.send(Message::text(request.to_string())).await.unwrap();
        self.next().await
    }

    /// The next event but for `presence` and `game`.
    async fn next(&mut self) -> Value {
        loop {
            let message = timeout(PATIENCE, self.0.next()).await.expect("no event came");
            let Message::Text(text) = message.unwrap().unwrap() else { continue };
            let event: Value = serde_json::from_str(&text).unwrap();
            if event["type"] != "presence" && event["type"] != "game" {
                return event;
            }
        }
    }
}
