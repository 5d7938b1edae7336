//! Connecting to the server's port.

use crate::plan::{Mode, Plan};
use std::io;
use tokio::net::{TcpSocket, TcpStream};
use url::{Host, Position};

/// Once half of Linux's 28,000 ports are taken, each `connect` searches for a millisecond or more,
/// which would be measured as the server's time. Beyond this many, sockets on the loopback come
/// from several of its addresses, each with its own ports.
const SOCKETS_FROM_ONE_ADDRESS: u64 = 10_000;

pub async fn dial(plan: &Plan) -> io::Result<TcpStream> {
    let port = plan.server.port_or_known_default().expect("ws and wss have a default port");
    let port = plan.also.get(rand::random_range(0..=plan.also.len())).copied().unwrap_or(port);
    let crowded = cfg!(target_os = "linux") && plan.sockets() > SOCKETS_FROM_ONE_ADDRESS;
    let is_hog = matches!(plan.mode, Some(Mode::Hog { .. }));
    let stream = match plan.server.host() {
        Some(Host::Ipv4(ip)) if ip.is_loopback() && (crowded || is_hog) => {
            let source = if is_hog { 2 } else { rand::random_range(2..10) };
            let socket = TcpSocket::new_v4()?;
            socket.bind(([127, 0, 0, source], 0).into())?;
            socket.connect((ip, port).into()).await?
        }
        _ => {
            let host = &plan.server[Position::BeforeHost..Position::AfterHost];
            TcpStream::connect(format!("{host}:{port}")).await?
        }
    };
    stream.set_nodelay(true)?;
    Ok(stream)
}
