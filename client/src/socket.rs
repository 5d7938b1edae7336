//! One WebSocket to a server, from the handshake to its end.

use crate::address::Address;
use crate::decode::{self, Decoded, Received};
use crate::transport::{self, Stream, TransportError};
use futures::{SinkExt, StreamExt};
use ninefold::protocol::{self, ErrorCode, Event, Hello, Refusal, Request, Welcome, printable};
use std::io;
use std::time::Duration;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{self, Message, http};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

pub const PATIENCE: Duration = Duration::from_secs(10);
/// The server pings every 20 s, so this is two missed pings.
const SILENCE: Duration = Duration::from_secs(45);
/// After a move, the same wait would cost its player the game.
const SILENCE_AFTER_MOVE: Duration = Duration::from_secs(4);
/// While seconds count, a quiet server is asked whether it is still there. Together these are inside the
/// time for which a cluster stops the clock of a player whose server has frozen.
const PING_IN_PLAY: Duration = Duration::from_secs(3);
const SILENCE_AFTER_PING: Duration = Duration::from_secs(8);
const CLOSING: Duration = Duration::from_millis(200);
const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// Why there is no socket, or no longer one. Text from the server is already printable.
#[derive(Debug, thiserror::Error)]
pub enum SocketError {
    #[error("{0}")]
    Unreachable(io::Error),
    #[error("{0}")]
    Proxy(TransportError),
    #[error("{}", tls_cause(.0))]
    Tls(Box<rustls::Error>),
    #[error("it answered HTTP {status}{}", .reason.as_ref().map_or(String::new(), |r| format!(": {r}")))]
    Http { status: http::StatusCode, reason: Option<String> },
    #[error("it has moved to {0}")]
    Moved(Box<Address>),
    #[error("it refused: {}", printable(&.0.message))]
    Refused(Refusal),
    #[error(
        "it sent a message that this version of ninefold cannot read ({0}), so try upgrading ninefold"
    )]
    Unreadable(String),
    #[error("what it sent is not a whole file")]
    CutShort,
    #[error("it does not answer")]
    Silent,
    #[error("the server is shutting down")]
    ShuttingDown,
    #[error("the connection was closed")]
    Closed,
    #[error("{}", printable(&.0.to_string()))]
    Broken(Box<tungstenite::Error>),
}

impl SocketError {
    pub fn http(status: http::StatusCode, body: &[u8]) -> Self {
        // A proxy's HTML page says no more than its status does.
        let reason = Some(excerpt(&String::from_utf8_lossy(body)));
        Self::Http { status, reason: reason.filter(|r| !r.is_empty() && !r.starts_with('<')) }
    }

    /// A redirect is not followed. One to TLS is named, so that the user can go there directly.
    pub fn moved<T>(server: &Address, response: &http::Response<T>) -> Option<Self> {
        let location = response.headers().get(http::header::LOCATION)?.to_str().ok()?;
        let new = server.moved_to(location).filter(|_| response.status().is_redirection())?;
        Some(Self::Moved(Box::new(new)))
    }

    pub fn unreadable(why: &dyn std::fmt::Display) -> Self {
        Self::Unreadable(excerpt(&why.to_string()))
    }

    /// Whether the server is there and asks for a little patience.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Refused(refusal)
            if matches!(refusal.code, ErrorCode::Unavailable | ErrorCode::RateLimited))
    }

    /// Whether another attempt would only meet the same answer.
    pub fn is_permanent(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Unreadable(_) | Self::Moved(_)) && !self.is_busy()
    }
}

impl From<io::Error> for SocketError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof {
            return Self::Closed;
        }
        error.downcast().map_or_else(Self::Unreachable, |tls| Self::Tls(Box::new(tls)))
    }
}

impl From<TransportError> for SocketError {
    fn from(error: TransportError) -> Self {
        match error {
            TransportError::Io(error) => error.into(),
            other => Self::Proxy(other),
        }
    }
}

impl From<hyper::Error> for SocketError {
    fn from(error: hyper::Error) -> Self {
        if error.is_parse() { Self::unreadable(&error) } else { Self::Closed }
    }
}

impl From<tungstenite::Error> for SocketError {
    fn from(error: tungstenite::Error) -> Self {
        use tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
        match error {
            tungstenite::Error::Io(error) => error.into(),
            tungstenite::Error::Http(response) => {
                Self::http(response.status(), response.body().as_deref().unwrap_or_default())
            }
            tungstenite::Error::Protocol(ResetWithoutClosingHandshake) => Self::Closed,
            other => Self::Broken(Box::new(other)),
        }
    }
}

pub struct Socket {
    stream: WebSocketStream<Stream>,
    /// When it counts as dead, if nothing comes.
    deadline: Instant,
    /// Whether the game that it last heard of has a time limit running.
    is_timed: bool,
    ping_at: Option<Instant>,
}

impl Socket {
    /// Connects, says `hello` and waits for the answer.
    pub async fn open(
        server: &Address,
        mut hello: Hello,
    ) -> Result<(Self, Decoded<Welcome>), SocketError> {
        hello.protocol = Some(protocol::VERSION);
        hello.features = Some(decode::FEATURES.map(str::to_owned).into());
        hello.device = Some(device_label(hello.bot == Some(true)));
        let greeting = async {
            let config = WebSocketConfig::default()
                .read_buffer_size(8 << 10)
                .max_write_buffer_size(MAX_MESSAGE_BYTES)
                .max_frame_size(Some(MAX_MESSAGE_BYTES))
                .max_message_size(Some(MAX_MESSAGE_BYTES));
            let stream = transport::connect(server).await?;
            let handshake = client_async_with_config(server.socket_url(), stream, Some(config));
            let (stream, _) = handshake.await.map_err(|error| match &error {
                tungstenite::Error::Http(response) => {
                    SocketError::moved(server, response).unwrap_or_else(|| error.into())
                }
                _ => error.into(),
            })?;
            let mut socket =
                Self { stream, deadline: Instant::now() + SILENCE, is_timed: false, ping_at: None };
            socket.send(&Request::Hello(hello), None).await?;
            loop {
                let Decoded { value, is_partial } = socket.receive().await?;
                match value {
                    Received::Event(Event::Welcome(value)) => {
                        return Ok((socket, Decoded { value, is_partial }));
                    }
                    Received::Event(Event::Error(refusal)) => {
                        return Err(SocketError::Refused(refusal));
                    }
                    _ => {}
                }
            }
        };
        timeout(PATIENCE, greeting).await.unwrap_or(Err(SocketError::Silent))
    }

    pub async fn send(&mut self, request: &Request, id: Option<i64>) -> Result<(), SocketError> {
        if matches!(request, Request::Move { .. }) {
            self.deadline = self.deadline.min(Instant::now() + SILENCE_AFTER_MOVE);
        }
        let sending = self.stream.send(Message::text(request.to_json(id)));
        Ok(timeout(PATIENCE, sending).await.map_err(|_| SocketError::Silent)??)
    }

    /// The next message. Cancel-safe.
    pub async fn receive(&mut self) -> Result<Decoded<Received>, SocketError> {
        loop {
            let wake_at = self.ping_at.map_or(self.deadline, |at| at.min(self.deadline));
            let Ok(next) = timeout_at(wake_at, self.stream.next()).await else {
                self.ping_at.take().filter(|&at| at < self.deadline).ok_or(SocketError::Silent)?;
                self.deadline = self.deadline.min(Instant::now() + SILENCE_AFTER_PING);
                let pinging = self.stream.send(Message::Ping(Default::default()));
                timeout_at(self.deadline, pinging).await.map_err(|_| SocketError::Silent)??;
                continue;
            };
            let message = next.ok_or(SocketError::Closed)??;
            self.note_life();
            match message {
                Message::Text(text) => {
                    let decoded = decode::message(text.as_bytes());
                    let decoded = decoded.map_err(|why| SocketError::unreadable(&why))?;
                    self.is_timed = is_timed(&decoded.value).unwrap_or(self.is_timed);
                    self.note_life();
                    return Ok(decoded);
                }
                Message::Close(Some(frame)) if frame.code == CloseCode::Away => {
                    return Err(SocketError::ShuttingDown);
                }
                Message::Close(_) => return Err(SocketError::Closed),
                _ => {}
            }
        }
    }

    fn note_life(&mut self) {
        let now = Instant::now();
        (self.deadline, self.ping_at) = (now + SILENCE, self.is_timed.then(|| now + PING_IN_PLAY));
    }

    pub async fn close(mut self) {
        // A courtesy: if it fails, the server sees the socket drop all the same.
        let _ = timeout(CLOSING, self.stream.close(None)).await;
    }
}

/// `None` if the message does not say.
fn is_timed(message: &Received) -> Option<bool> {
    let times = match message {
        Received::Event(Event::Room(room)) => &room.times,
        Received::Event(Event::Moved(moved)) => &moved.times,
        Received::Event(Event::Ended(_) | Event::Left { .. }) => return Some(false),
        _ => return None,
    };
    Some(times.running.is_some() || times.abort_in_ms.is_some())
}

/// What the player's list of devices calls this one. A host name would tell the server too much.
fn device_label(is_bot: bool) -> String {
    let system = match std::env::consts::OS {
        "linux" => "Linux",
        "macos" => "macOS",
        "windows" => "Windows",
        "android" => "Android",
        "freebsd" => "FreeBSD",
        other => other,
    };
    format!("{} on {system}", if is_bot { "Bot" } else { "Terminal" })
}

fn tls_cause(error: &rustls::Error) -> String {
    let detail = excerpt(&error.to_string());
    match error {
        rustls::Error::InvalidCertificate(_) => format!(
            "its certificate is not trusted. SSL_CERT_FILE can name a root to trust.\n{detail}"
        ),
        rustls::Error::InvalidMessage(_) => {
            "it does not speak TLS, so try http in place of https".to_owned()
        }
        _ => format!("TLS failed: {detail}"),
    }
}

fn excerpt(text: &str) -> String {
    printable(text).trim().chars().take(200).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use tungstenite::protocol::Role;

    /// How long a socket waits for a server that freezes after this event.
    async fn patience_after(event: serde_json::Value) -> Duration {
        let (near, far) = tokio::io::duplex(1 << 16);
        let stream =
            WebSocketStream::from_raw_socket(Box::new(near) as Stream, Role::Client, None).await;
        let mut server = WebSocketStream::from_raw_socket(far, Role::Server, None).await;
        let mut socket =
            Socket { stream, deadline: Instant::now() + SILENCE, is_timed: false, ping_at: None };
        server.send(Message::text(event.to_string())).await.unwrap();
        socket.receive().await.unwrap();
        let frozen = Instant::now();
        assert!(matches!(socket.receive().await, Err(SocketError::Silent)));
        frozen.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn a_frozen_server_is_left_sooner_while_a_clock_runs() {
        let mut room: serde_json::Value =
            serde_json::from_str(include_str!("../tests/data/room.json")).unwrap();
        assert_eq!(patience_after(room.clone()).await, SILENCE);
        room["running"] = "o".into();
        assert_eq!(patience_after(room).await, PING_IN_PLAY + SILENCE_AFTER_PING);
    }
}
