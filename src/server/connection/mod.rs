//! One WebSocket: frames in and out, the heartbeat and the closing handshake.

mod heartbeat;
mod identity;
mod parse;
mod session;
mod starting;
#[cfg(test)]
mod tests;
mod writing;

pub use parse::bad_message;

use super::gate::Address;
use super::hub::Hub;
use super::switchboard::Delivery;
use super::time;
use futures::{FutureExt, SinkExt, StreamExt};
use heartbeat::{Beat, Heartbeat};
use session::Session;
use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::net::TcpStream;
use tokio::time::{sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use writing::{ping, pong, within_patience, write};

const MAX_REQUEST_BYTES: usize = 16 << 10;

const GOODBYE_WITHIN: Duration = Duration::from_millis(500);

pub type Socket = WebSocketStream<TcpStream>;

const SOURCES: u8 = 3;

enum Input {
    Message(Result<Message, End>),
    Delivery(Option<Delivery>),
    Alarm,
}

/// Asks tungstenite for a message only when there may be one. Asking in vain is not cheap.
#[derive(Default)]
struct Reader {
    drained: bool,
}

impl Reader {
    fn poll(&mut self, socket: &mut Socket, context: &mut Context) -> Poll<Result<Message, End>> {
        if self.drained && socket.get_ref().poll_read_ready(context).is_pending() {
            return Poll::Pending;
        }
        let message = socket.poll_next_unpin(context);
        self.drained = message.is_pending();
        message.map(|message| Ok(message.ok_or(End::Broken)??))
    }
}

/// How a connection ends.
enum End {
    Close(CloseCode, &'static str),
    /// The peer sent a close frame, and tungstenite has queued the reply.
    ClosedByPeer,
    Broken,
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        match error {
            Error::Capacity(_) => End::Close(CloseCode::Size, "a request has at most 16 KiB"),
            Error::Utf8(_) => End::Close(CloseCode::Invalid, "text must be UTF-8"),
            Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => End::Broken,
            Error::Protocol(_) => End::Close(CloseCode::Protocol, "that frame breaks RFC 6455"),
            _ => End::Broken,
        }
    }
}

/// For a socket that has just been upgraded. `early` is what came after the HTTP headers.
pub async fn open(stream: TcpStream, early: &[u8]) -> Socket {
    // The defaults are a buffer of 128 KiB, and messages of 64 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(512)
        .max_message_size(Some(MAX_REQUEST_BYTES))
        .max_frame_size(Some(MAX_REQUEST_BYTES));
    Socket::from_partially_read(stream, early.to_vec(), Role::Server, Some(config)).await
}

pub async fn run(hub: &Hub, socket: &mut Socket, address: Address) {
    let mut session = Session::new(hub, address);
    hub.metrics.connections.inc();

    let end = match AssertUnwindSafe(talk(hub, socket, &mut session)).catch_unwind().await {
        Ok(Err(end)) => end,
        Ok(Ok(())) => End::Close(CloseCode::Away, "this server is stopping or cut off"),
        Err(_) => {
            hub.metrics.panics.inc();
            End::Close(CloseCode::Error, "the server failed")
        }
    };
    session.leave_everything().await;
    hub.metrics.connections.dec();
    _ = Box::pin(timeout(GOODBYE_WITHIN, say_goodbye(socket, end))).await;
}

/// Returns `Ok` once the server is stopping and every request that was read has its answer.
async fn talk(hub: &Hub, socket: &mut Socket, session: &mut Session<'_>) -> Result<(), End> {
    let mut heartbeat = Heartbeat::new(hub.limits(), time::now());
    let mut alarm = pin!(sleep_until(time::alarm(Some(heartbeat.next(false)), time::now())));
    let (mut reader, mut source) = (Reader::default(), 0);
    while !session.is_finished() {
        let input = poll_fn(|context| {
            // Each in turn goes first, so that none can starve the others.
            for _ in 0..SOURCES {
                source = (source + 1) % SOURCES;
                let input = match source {
                    0 if session.wants_request() => {
                        reader.poll(socket, context).map(Input::Message)
                    }
                    1 => session.line.poll_next(context).map(Input::Delivery),
                    2 => alarm.as_mut().poll(context).map(|()| Input::Alarm),
                    _ => Poll::Pending,
                };
                if input.is_ready() {
                    return input;
                }
            }
            Poll::Pending
        });
        match input.await {
            Input::Delivery(first) => {
                within_patience(hub, pin!(write(socket, session, first))).await?
            }
            Input::Message(message) => {
                let now = time::now();
                heartbeat.heard(now);
                match message? {
                    Message::Text(text) => session.hold(parse::text(&text), now),
                    Message::Binary(_) => session.hold(parse::binary(), now),
                    Message::Pong(_) => {
                        if let Some(round_trip_ms) = heartbeat.pong(now) {
                            session.line.outbox.note_round_trip(round_trip_ms);
                        }
                    }
                    Message::Close(_) => return Err(End::ClosedByPeer),
                    Message::Ping(_) => within_patience(hub, pin!(pong(socket))).await?,
                    Message::Frame(_) => {}
                }
            }
            Input::Alarm => {
                let now = time::now();
                match heartbeat.check(now, session.has_said_hello()) {
                    Some(Beat::Ping) => within_patience(hub, pin!(ping(socket))).await?,
                    Some(Beat::NoHello) => {
                        return Err(End::Close(CloseCode::Policy, "no hello in time"));
                    }
                    Some(Beat::Silent) => {
                        return Err(End::Close(CloseCode::Policy, "silent for too long"));
                    }
                    None => {}
                }
                alarm
                    .as_mut()
                    .reset(time::alarm(Some(heartbeat.next(session.has_said_hello())), now));
            }
        }
        let was_stranger = !session.has_said_hello();
        session.start_held().await;
        if was_stranger && session.has_said_hello() {
            // The first ping measures the round trip before any clock runs.
            alarm.as_mut().reset(time::alarm(Some(heartbeat.next(true)), time::now()));
        }
    }
    Ok(())
}

async fn say_goodbye(socket: &mut Socket, end: End) -> Result<(), Error> {
    match end {
        End::Close(code, reason) => {
            socket.close(Some(CloseFrame { code, reason: reason.into() })).await?;
        }
        End::ClosedByPeer => return socket.flush().await,
        End::Broken => return Ok(()),
    }
    // Closing with input unread sends a reset, which could overtake the close frame.
    socket.get_mut().shutdown().await?;
    copy(socket.get_mut(), &mut sink()).await?;
    Ok(())
}
