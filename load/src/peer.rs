//! One socket.

use crate::dial::dial;
use crate::fault::{Fault, check, parse, patiently};
use crate::plan::Plan;
use futures::{SinkExt, StreamExt};
use ninefold::engine::{At, Mark};
use ninefold::protocol::{Hello, Outcome, Request, RoomCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, client_async_tls_with_config};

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

impl Event {
    pub fn of(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// The `room` of a game that has just begun.
    pub fn start(room: RoomCode) -> Self {
        Self { room: Some(room), rev: Some(0), turn: Some(Mark::X), ..Self::of(Kind::Room) }
    }

    pub fn code(self) -> Result<RoomCode, Fault> {
        self.room.ok_or_else(|| Fault::Wrong { wanted: "a room".into(), got: format!("{self:?}") })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Welcome,
    Seeking,
    Cancelled,
    Lobby,
    Room,
    Moved,
    Ended,
    Left,
    Tournament,
    Error,
    /// Such as `presence`, which may come at any time.
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Welcome {
    pub player: Player,
    pub token: String,
    pub rooms: Vec<Unfinished>,
}

#[derive(Default, Deserialize)]
pub struct Player {
    pub id: String,
}

#[derive(Deserialize)]
pub struct Unfinished {
    pub room: RoomCode,
}

pub struct Peer {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub welcome: Welcome,
}

impl Peer {
    /// With no token, it is a new player.
    pub async fn connect(plan: &Plan, token: Option<&str>) -> Result<Self, Fault> {
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let (url, stream) = (plan.server.as_str(), patiently(dial(plan)).await??);
        let handshake = Box::pin(client_async_tls_with_config(url, stream, Some(config), None));
        let mut peer = Self { socket: patiently(handshake).await??.0, welcome: Welcome::default() };
        let mut hello = Hello::default();
        hello.token = token.map(String::from);
        peer.send(&Request::Hello(hello)).await?;
        peer.welcome = peer.expect_more(Event::of(Kind::Welcome)).await?;
        if token.is_some_and(|token| !token.eq_ignore_ascii_case(&peer.welcome.token)) {
            return Err(Fault::Wrong { wanted: "the same token".into(), got: "another".into() });
        }
        Ok(peer)
    }

    pub async fn send(&mut self, request: &Request) -> Result<(), Fault> {
        self.send_frame(Message::text(request.to_json(None))).await
    }

    pub async fn send_frame(&mut self, frame: Message) -> Result<(), Fault> {
        Ok(self.socket.send(frame).await?)
    }

    /// The next event, unread. Nothing is lost if this is cancelled.
    pub async fn text(&mut self) -> Result<Utf8Bytes, Fault> {
        loop {
            let message = patiently(self.socket.next()).await?;
            if let Message::Text(text) = message.ok_or(Fault::Closed)?? {
                return Ok(text);
            }
        }
    }

    async fn receive(&mut self) -> Result<(Event, Utf8Bytes), Fault> {
        loop {
            let text = self.text().await?;
            let event: Event = parse("an event", &text)?;
            match event.kind {
                Kind::Other => {}
                Kind::Error => return Err(Fault::Refused(text.to_string())),
                _ => return Ok((event, text)),
            }
        }
    }

    pub async fn next(&mut self) -> Result<Event, Fault> {
        Ok(self.receive().await?.0)
    }

    pub async fn expect(&mut self, wanted: Event) -> Result<(), Fault> {
        check(wanted, self.next().await?)
    }

    /// Also reads fields that [`Event`] leaves out.
    pub async fn expect_more<T: DeserializeOwned>(&mut self, wanted: Event) -> Result<T, Fault> {
        let (event, text) = self.receive().await?;
        check(wanted, event)?;
        parse("a whole event", &text)
    }

    /// Answers pings until the server hangs up.
    pub async fn closed(&mut self) {
        while let Some(Ok(_)) = self.socket.next().await {}
    }
}

pub async fn ask_all(peers: &mut [Peer], request: &Request, answer: Event) -> Result<(), Fault> {
    for peer in &mut *peers {
        peer.send(request).await?;
    }
    for peer in peers {
        peer.expect(answer).await?;
    }
    Ok(())
}

pub async fn leave_all(peers: &mut [Peer], room: RoomCode) -> Result<(), Fault> {
    ask_all(peers, &Request::leave(room), Event { room: Some(room), ..Event::of(Kind::Left) }).await
}
