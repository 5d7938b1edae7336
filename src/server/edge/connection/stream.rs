//! What the edge needs of a connection.

use std::task::Context;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;

/// What HTTP and WebSockets are spoken over. It may buffer, as TLS does.
pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {
    /// False only if a read is sure to wait, and the task will be woken when it would not.
    fn may_be_readable(&self, _: &mut Context) -> bool {
        true
    }
}

impl Stream for TcpStream {
    fn may_be_readable(&self, context: &mut Context) -> bool {
        self.poll_read_ready(context).is_ready()
    }
}

impl Stream for TlsStream<TcpStream> {}
