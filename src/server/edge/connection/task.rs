//! A WebSocket's task: it takes turns at reading, writing and the heartbeat.

use super::heartbeat::{Beat, Heartbeat};
use super::parse;
use super::session::Session;
use super::stream::Stream;
use super::websocket::{End, Reader, Wire, say_goodbye, within_patience, write};
use crate::protocol::Event;
use crate::server::common::clock::{self, Alarm};
use crate::server::common::{Address, Work};
use crate::server::edge::Edge;
use crate::server::edge::cookie::Cookie;
use crate::server::transport::{Delivery, encode};
use futures::{FutureExt, SinkExt};
use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Bytes, Message};

const GOODBYE_WITHIN: Duration = Duration::from_millis(500);

const SOURCES: u8 = 3;

enum Input {
    Message(Result<Message, End>),
    PartOfMessage,
    Turn,
    Delivery(Option<Delivery>),
    Alarm,
}

pub async fn run(
    edge: &Edge,
    socket: &mut Wire<impl Stream>,
    address: Address,
    cookie: Option<Box<Cookie>>,
) {
    let mut session = Session::new(edge, address);
    session.cookie = cookie;
    edge.metrics.connections.inc();

    let end = match AssertUnwindSafe(talk(edge, socket, &mut session)).catch_unwind().await {
        Ok(Err(end)) => end,
        Ok(Ok(())) => End::Close(CloseCode::Away, "this server is stopping or cut off"),
        Err(_) => {
            edge.metrics.panics.inc();
            End::Close(CloseCode::Error, "the server failed")
        }
    };
    session.leave_everything().await;
    edge.metrics.connections.dec();
    _ = Box::pin(timeout(GOODBYE_WITHIN, say_goodbye(socket, end))).await;
}

/// Returns `Ok` once the server is stopping and every request that was read has its answer.
async fn talk(
    edge: &Edge,
    socket: &mut Wire<impl Stream>,
    session: &mut Session<'_>,
) -> Result<(), End> {
    let mut heartbeat = Heartbeat::new(&edge.limits, clock::now());
    heartbeat.excuse(edge.uptime.stalled_ms(clock::now()), clock::now());
    let mut alarm = Alarm::new(Some(heartbeat.next(false)), clock::now());
    let (mut reader, mut source, patience) = (Reader::default(), 0, edge.limits.silence_ms);
    while !session.is_finished() {
        let input = poll_fn(|context| {
            // Each in turn goes first, so that none can starve the others.
            for _ in 0..SOURCES {
                source = (source + 1) % SOURCES;
                let input = match source {
                    0 if session.awaits_turn() => session.poll_turn(context).map(|()| Input::Turn),
                    0 if session.wants_request() => reader
                        .poll(socket, context)
                        .map(|message| message.map_or(Input::PartOfMessage, Input::Message)),
                    1 => session.socket.poll_next(context).map(Input::Delivery),
                    2 => alarm.poll(context).map(|()| Input::Alarm),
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
                if let Some(turn) = session.turn_to_write(first.as_ref()) {
                    turn.await;
                }
                within_patience(patience, pin!(write(socket, session, first))).await?
            }
            Input::PartOfMessage => session.book(Work::KIB_READ, None, clock::now()),
            Input::Turn => {}
            Input::Message(message) => {
                let now = clock::now();
                heartbeat.heard(now);
                if let Ok(Message::Ping(_) | Message::Pong(_)) = message {
                    session.book(Work::SIGNAL, None, now);
                }
                match message? {
                    Message::Text(text) => session.hold(parse::text(&text), now),
                    Message::Binary(_) => session.hold(parse::binary(), now),
                    Message::Pong(_) => {
                        if let Some(round_trip_ms) = heartbeat.pong(now) {
                            session.note_round_trip(round_trip_ms);
                        }
                    }
                    Message::Close(_) => return Err(End::ClosedByPeer),
                    // tungstenite has queued the answer. Left to itself, it might send only a part.
                    Message::Ping(_) => within_patience(patience, pin!(socket.flush())).await?,
                    Message::Frame(_) => {}
                }
            }
            Input::Alarm => {
                let now = clock::now();
                heartbeat.excuse(edge.uptime.stalled_ms(now), now);
                // Nothing is read while a request waits.
                if !session.wants_request() {
                    heartbeat.heard(now);
                }
                match heartbeat.check(now, session.has_said_hello()) {
                    Some(Beat::Ping) => {
                        within_patience(patience, pin!(socket.send(Message::Ping(Bytes::new()))))
                            .await?
                    }
                    Some(Beat::NoHello) => {
                        return Err(End::Close(CloseCode::Policy, "no hello in time"));
                    }
                    Some(Beat::Silent) => {
                        return Err(End::Close(CloseCode::Policy, "silent for too long"));
                    }
                    None => {}
                }
                alarm.ring_by(Some(heartbeat.next(session.has_said_hello())), now);
            }
        }
        if session.start_held().await {
            heartbeat.heard(clock::now());
        }
        if let Some(welcome) = session.welcome.take() {
            let first = Some(Delivery::Frame(*welcome));
            within_patience(patience, pin!(write(socket, session, first))).await?;
            // The first ping measures the round trip before any clock runs.
            alarm.ring_by(Some(heartbeat.next(true)), clock::now());
        }
    }
    let Some(why) = session.dismissal.take() else { return Ok(()) };
    let last = Message::Text(encode(&Event::Error(*why)));
    within_patience(patience, pin!(socket.send(last))).await?;
    Err(End::Close(CloseCode::Policy, "shut out"))
}
