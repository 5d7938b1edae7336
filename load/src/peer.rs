//! One socket.

use futures::{SinkExt, StreamExt};
use ninefold::engine::{At, Mark};
use ninefold::protocol::{Hello, Outcome, Request, RoomCode, printable};
use serde::Deserialize;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use url::Url;

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("a socket failed: {0}")]
    Socket(Box<Error>),
    #[error("the server refused: {}\nFor a load test, start it with --limits off.", printable(.0))]
    Refused(String),
    #[error("the server closed a socket")]
    Closed,
    #[error("the server sent nothing for {PATIENCE:?}")]
    Silent,
    #[error("the server should have sent {wanted}, but sent {}", printable(.got))]
    Wrong { wanted: String, got: String },
    #[error("cannot read the server's process: {0}")]
    Process(std::io::Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Http(response) if matches!(response.status().as_u16(), 429 | 503) => {
                Fault::Refused(
                    String::from_utf8_lossy(response.body().as_deref().unwrap_or_default()).into(),
                )
            }
            other => Fault::Socket(other.into()),
        }
    }
}

/// The fields that are checked. Reading only these keeps the driver cheaper than the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Event {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub room: Option<RoomCode>,
    pub rev: Option<usize>,
    pub mark: Option<Mark>,
    pub at: Option<At>,
    pub turn: Option<Mark>,
    pub result: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Welcome,
    Room,
    Moved,
    Ended,
    Left,
    Error,
    /// Such as `presence`, which may come at any time.
    #[default]
    #[serde(other)]
    Other,
}

pub struct Peer(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Peer {
    pub async fn connect(server: &Url) -> Result<Self, Fault> {
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let handshake = Box::pin(connect_async_with_config(server.as_str(), Some(config), true));
        let mut peer = Self(timeout(PATIENCE, handshake).await.map_err(|_| Fault::Silent)??.0);
        peer.send(&Request::Hello(Hello::default())).await?;
        peer.expect(Event { kind: Kind::Welcome, ..Event::default() }).await?;
        Ok(peer)
    }

    pub async fn send(&mut self, request: &Request) -> Result<(), Fault> {
        Ok(self.0.send(Message::text(request.to_json(None))).await?)
    }

    pub async fn next(&mut self) -> Result<Event, Fault> {
        loop {
            let message = timeout(PATIENCE, self.0.next()).await.map_err(|_| Fault::Silent)?;
            let Message::Text(text) = message.ok_or(Fault::Closed)?? else { continue };
            let wrong = |_| Fault::Wrong { wanted: "an event".into(), got: text.to_string() };
            let event: Event = serde_json::from_str(&text).map_err(wrong)?;
            match event.kind {
                Kind::Other => {}
                Kind::Error => return Err(Fault::Refused(text.to_string())),
                _ => return Ok(event),
            }
        }
    }

    pub async fn expect(&mut self, wanted: Event) -> Result<(), Fault> {
        let got = self.next().await?;
        if got == wanted {
            return Ok(());
        }
        Err(Fault::Wrong { wanted: format!("{wanted:?}"), got: format!("{got:?}") })
    }
}
