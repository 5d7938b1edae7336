//! Frames in and out of any stream.
//!
//! Events go straight to the stream, because tungstenite's wakers and its buffer for each socket are
//! rarely in the processor's cache. Every write ends on a whole frame, or ends the socket, so the two
//! ways never interleave.

use super::ration::Rationed;
use super::session::Session;
use super::stream::Stream;
use crate::server::transport::Delivery;
use futures::{SinkExt, StreamExt};
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

const MAX_REQUEST_BYTES: usize = 16 << 10;

/// The socket is read again after this much, so that a busy room cannot drown a request.
const BYTES_AT_ONCE: usize = 16 << 10;

const USUAL_BYTES: usize = 512;

/// A longer message takes a turn for each this much of it.
const BYTES_IN_A_TURN: usize = 1 << 10;

/// What is read and dropped while a socket closes.
const LAST_BYTES: usize = 1 << 20;

pub type Wire<S> = WebSocketStream<Rationed<S>>;

/// Asks tungstenite for a message only when there may be one. Asking in vain is not cheap.
#[derive(Default)]
pub struct Reader {
    drained: bool,
    /// Whole, and to be given after one more turn, so that many cannot be parsed at one moment.
    long: Option<Box<Message>>,
}

impl Reader {
    /// `None` if the message goes on, and the rest of it needs a turn.
    pub fn poll(
        &mut self,
        socket: &mut Wire<impl Stream>,
        context: &mut Context,
    ) -> Poll<Option<Result<Message, End>>> {
        if let Some(long) = self.long.take() {
            return Poll::Ready(Some(Ok(*long)));
        }
        if self.drained && !socket.get_ref().may_be_readable(context) {
            return Poll::Pending;
        }
        let message = socket.poll_next_unpin(context);
        self.drained = message.is_pending() && socket.get_ref().left > 0;
        if self.drained {
            return Poll::Pending;
        }
        socket.get_mut().left = BYTES_IN_A_TURN;
        Poll::Ready(match message {
            Poll::Pending => None,
            Poll::Ready(Some(Ok(message))) if message.len() > BYTES_IN_A_TURN => {
                self.long = Some(Box::new(message));
                None
            }
            Poll::Ready(Some(message)) => Some(message.map_err(End::from)),
            Poll::Ready(None) => Some(Err(End::Broken)),
        })
    }
}

/// How a connection ends.
pub enum End {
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
pub async fn open<S: Stream>(stream: S, early: &[u8]) -> Wire<S> {
    // The defaults are a buffer of 128 KiB, and messages of 64 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(512)
        .max_message_size(Some(MAX_REQUEST_BYTES))
        .max_frame_size(Some(MAX_REQUEST_BYTES));
    let stream = Rationed::new(stream, BYTES_IN_A_TURN);
    WebSocketStream::from_partially_read(stream, early.to_vec(), Role::Server, Some(config)).await
}

/// Sends what is waiting, with one system call.
pub async fn write(
    socket: &mut Wire<impl Stream>,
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
        next = if bytes.len() < BYTES_AT_ONCE { session.socket.waiting() } else { None };
    }
    socket.get_mut().write_all(&bytes).await.map_err(|_| End::Broken)?;
    socket.get_mut().flush().await.map_err(|_| End::Broken)?;
    outcome
}

/// A peer that takes nothing for as long as it may stay silent is as good as gone.
pub async fn within_patience(
    patience_ms: u64,
    mut work: Pin<&mut impl Future<Output = Result<(), impl Into<End>>>>,
) -> Result<(), End> {
    // Nearly every write is taken at once, and needs no timer.
    if let Poll::Ready(done) = poll_fn(|context| Poll::Ready(work.as_mut().poll(context))).await {
        return done.map_err(Into::into);
    }
    Box::pin(timeout(Duration::from_millis(patience_ms), work))
        .await
        .map_err(|_| End::Broken)?
        .map_err(Into::into)
}

pub async fn say_goodbye(socket: &mut Wire<impl Stream>, end: End) -> Result<(), Error> {
    match end {
        End::Close(code, reason) => {
            socket.close(Some(CloseFrame { code, reason: reason.into() })).await?;
        }
        End::ClosedByPeer => return socket.flush().await,
        End::Broken => return Ok(()),
    }
    // Closing with input unread sends a reset, which could overtake the close frame.
    socket.get_mut().shutdown().await?;
    socket.get_mut().left = LAST_BYTES;
    copy(socket.get_mut(), &mut sink()).await?;
    Ok(())
}
