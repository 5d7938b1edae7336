//! Frames out. Events go straight to the stream, because tungstenite's wakers and its buffer for each
//! socket are rarely in the processor's cache. Every write ends on a whole frame, or ends the socket,
//! so the two ways never interleave.

use super::session::Session;
use super::{End, Socket};
use crate::server::hub::Hub;
use crate::server::switchboard::Delivery;
use futures::SinkExt;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::{Bytes, Message};

/// The socket is read again after this much, so that a busy room cannot drown a request.
const BYTES_AT_ONCE: usize = 16 << 10;

const USUAL_BYTES: usize = 512;

/// Sends what is waiting, with one system call.
pub async fn write(
    socket: &mut Socket,
    session: &mut Session<'_>,
    mut next: Option<Delivery>,
) -> Result<(), End> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    let mut outcome = Ok(());
    while let Some(delivery) = next {
        if matches!(delivery, Delivery::FellBehind) {
            outcome = Err(End::Close(CloseCode::Policy, "fell too far behind; connect again"));
            break;
        }
        if let Some(frame) = session.receive(delivery) {
            let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
            header.format(frame.len() as u64, &mut bytes)?;
            bytes.extend_from_slice(frame.as_bytes());
        }
        next = if bytes.len() < BYTES_AT_ONCE { session.line.waiting() } else { None };
    }
    socket.get_mut().write_all(&bytes).await.map_err(|_| End::Broken)?;
    outcome
}

pub async fn ping(socket: &mut Socket) -> Result<(), End> {
    Ok(socket.send(Message::Ping(Bytes::new())).await?)
}

/// tungstenite has queued the answer to a ping. Left to itself, it might send only a part.
pub async fn pong(socket: &mut Socket) -> Result<(), End> {
    Ok(socket.flush().await?)
}

/// A peer that takes nothing for as long as it may stay silent is as good as gone.
pub async fn within_patience(
    hub: &Hub,
    mut work: Pin<&mut impl Future<Output = Result<(), End>>>,
) -> Result<(), End> {
    // Nearly every write is taken at once, and needs no timer.
    if let Poll::Ready(done) = poll_fn(|context| Poll::Ready(work.as_mut().poll(context))).await {
        return done;
    }
    let patience = Duration::from_millis(hub.limits().silence_ms);
    Box::pin(timeout(patience, work)).await.unwrap_or(Err(End::Broken))
}
