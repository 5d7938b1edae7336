//! Servers that share a PostgreSQL and a NATS, and a tap for one server's line to NATS.

use crate::services::{Nats, Postgres};
use crate::support::{Server, Table};
use serde_json::Value;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

pub struct Fleet {
    pub postgres: Postgres,
    pub nats: Nats,
}

/// Sits between a server and NATS, and watches what NATS delivers.
#[derive(Default)]
pub struct Tap {
    pub moves_seen: AtomicUsize,
    pub drop_next_move: AtomicBool,
    pub drop_reports: AtomicBool,
    pub cut: watch::Sender<bool>,
}

impl Fleet {
    pub async fn new() -> Self {
        let (postgres, nats) = tokio::join!(Postgres::new(), Nats::new());
        Self { postgres, nats }
    }

    /// The first to start holds the lobby.
    pub async fn server(&self) -> Server {
        self.server_at(&self.nats.url(), "").await
    }

    pub async fn three(&self) -> [Server; 3] {
        let servers = [self.server().await, self.server().await, self.server().await];
        for server in &servers {
            server.await_metric("servers", 3).await;
        }
        servers
    }

    pub async fn tapped_server(&self, limits: &str) -> (Server, Arc<Tap>) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("nats://{}", listener.local_addr().unwrap());
        let (tap, port) = (Arc::new(Tap::default()), self.nats.port());
        let shared = Arc::clone(&tap);
        tokio::spawn(async move {
            while let Ok((mut server, _)) = listener.accept().await {
                let mut nats = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
                let ((up, to_server), (down, to_nats)) = (server.split(), nats.split());
                tokio::select! {
                    _ = shared.pass_up(up, to_nats) => {}
                    _ = shared.filter(down, to_server) => {}
                }
            }
        });
        (self.server_at(&url, limits).await, tap)
    }

    async fn server_at(&self, nats: &str, limits: &str) -> Server {
        let limits = format!("off,grace=10m,first-move=10m,outage=10m,{limits}");
        Server::start(&format!("--store {} --nats {nats} --limits {limits}", self.postgres.url()))
            .await
    }
}

impl Tap {
    /// While the line is cut, what NATS sends is lost and what the server sends waits.
    async fn pass_up(
        &self,
        mut server: impl AsyncRead + Unpin,
        mut nats: impl AsyncWrite + Unpin,
    ) -> Option<()> {
        let mut bytes = [0; 4096];
        loop {
            let length = server.read(&mut bytes).await.ok().filter(|&length| length > 0)?;
            _ = self.cut.subscribe().wait_for(|&cut| !cut).await;
            nats.write_all(&bytes[..length]).await.ok()?;
        }
    }

    async fn filter(
        &self,
        nats: impl AsyncRead + Unpin,
        mut server: impl AsyncWrite + Unpin,
    ) -> Option<()> {
        let mut nats = BufReader::new(nats);
        loop {
            let mut line = String::new();
            nats.read_line(&mut line).await.ok().filter(|&length| length > 0)?;
            if line.starts_with("MSG ") {
                let mut payload =
                    vec![0; line.split_whitespace().last()?.parse::<usize>().ok()? + 2];
                nats.read_exact(&mut payload).await.ok()?;
                line += str::from_utf8(&payload).ok()?;
                let moves = line.matches(r#"\"type\":\"moved\""#).count();
                self.moves_seen.fetch_add(moves, SeqCst);
                if *self.cut.borrow()
                    || moves > 0 && self.drop_next_move.swap(false, SeqCst)
                    || line.contains(r#""Report""#) && self.drop_reports.load(SeqCst)
                {
                    continue;
                }
            }
            server.write_all(line.as_bytes()).await.ok()?;
        }
    }
}

/// A game that `owner` runs, with its players' sockets on the other two. `fields` go into `create`.
pub async fn table(owner: &Server, [x, o]: [&Server; 2], mut fields: Value) -> Table {
    (fields["type"], fields["side"]) = ("create".into(), "x".into());
    let mut creator = owner.player("left").await;
    let room = creator.ask(fields, "room").await["room"].as_str().unwrap().to_owned();
    let (mut x, mut o) = (x.again(&creator).await, o.player("right").await);
    x.join(&room).await;
    o.join(&room).await;
    x.expect("room").await;
    creator.send(serde_json::json!({"type": "leave", "room": room})).await;
    creator.skip_to(|event| event["type"] == "left").await;
    Table { room, x, o }
}
