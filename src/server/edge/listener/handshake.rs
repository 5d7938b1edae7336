//! The start of a connection to the HTTPS port.

use crate::server::common::{Pace, Work};
use std::io;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

/// The first byte of every TLS connection.
const HANDSHAKE_RECORD: u8 = 22;

pub enum Opened {
    Tls(Box<TlsStream<TcpStream>>),
    /// It does not speak TLS. Nothing has been read from it.
    Plain(TcpStream),
}

/// The caller sets the deadline.
pub async fn handshake(
    acceptor: &TlsAcceptor,
    stream: TcpStream,
    pace: &Pace,
) -> io::Result<Opened> {
    let mut first = [0];
    stream.peek(&mut first).await?;
    if first != [HANDSHAKE_RECORD] {
        pace.wait_for(Work::CONNECTION).await;
        return Ok(Opened::Plain(stream));
    }
    pace.wait_for(Work::HANDSHAKE).await;
    Ok(Opened::Tls(Box::new(acceptor.accept(stream).await?)))
}
