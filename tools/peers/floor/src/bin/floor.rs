//! The floor: a relay with no rules, parsing or storage, and a task and a queue for each socket.
//! A socket joins the room named by its URL's path, and each text frame goes to every member, the
//! sender included. It is no design to copy: it does not cope with a slow reader.

use futures::{SinkExt, StreamExt};
use std::{cell::RefCell, collections::HashMap, rc::Rc};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::mpsc;
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::{Message, Result, protocol::WebSocketConfig};

const BUFFER_BYTES: usize = 4096;

type Room = RefCell<Vec<mpsc::UnboundedSender<Message>>>;
type Rooms = Rc<RefCell<HashMap<String, Rc<Room>>>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let listener = socket.listen(4096)?;
    println!("listening on http://{}", listener.local_addr()?);

    let rooms = Rooms::default();
    let accept = async {
        loop {
            let (tcp, _) = listener.accept().await?;
            tokio::task::spawn_local(relay(tcp, rooms.clone()));
        }
    };
    tokio::task::LocalSet::new().run_until(accept).await
}

async fn relay(tcp: TcpStream, rooms: Rooms) -> Result<()> {
    tcp.set_nodelay(true)?;
    let config =
        WebSocketConfig::default().read_buffer_size(BUFFER_BYTES).write_buffer_size(BUFFER_BYTES);
    let (mut ws, room) = {
        let mut path = String::new();
        #[allow(clippy::result_large_err, reason = "tungstenite chooses the type")]
        let note_path = |request: &Request, response: Response| {
            path = request.uri().path().to_owned();
            Ok(response)
        };
        // Boxed, so that the handshake's state is freed instead of sizing the task.
        let ws = Box::pin(accept_hdr_async_with_config(tcp, note_path, Some(config))).await?;
        (ws, rooms.borrow_mut().entry(path).or_default().clone())
    };
    let (tx, mut rx) = mpsc::unbounded_channel();
    room.borrow_mut().push(tx);
    loop {
        tokio::select! {
            biased;
            Some(frame) = rx.recv() => ws.send(frame).await?,
            frame = ws.next() => match frame.transpose()? {
                // Sending also sweeps out the members that have left.
                Some(text @ Message::Text(_)) => {
                    room.borrow_mut().retain(|member| member.send(text.clone()).is_ok())
                }
                Some(_) => {}
                None => return Ok(()),
            },
        }
    }
}
