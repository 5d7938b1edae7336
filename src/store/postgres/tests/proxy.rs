//! A network between a store and PostgreSQL that can fail.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

/// What befalls the connections that are open. Later ones work.
#[derive(Clone, Copy)]
pub enum Fault {
    /// The next request arrives, and the store is cut off in place of its answer.
    LoseTheAnswer,
    /// The next request arrives, and the store is cut off at once, unknown to PostgreSQL.
    Abandon,
    /// Nothing passes, and neither end is told.
    Silence,
}

pub struct Proxy {
    pub port: u16,
    faults: watch::Sender<Option<Fault>>,
}

impl Proxy {
    pub async fn to(target: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let proxy = Self { port, faults: watch::Sender::default() };
        let faults = proxy.faults.clone();
        tokio::spawn(async move {
            while let Ok((store, _)) = listener.accept().await {
                let postgres = TcpStream::connect(("127.0.0.1", target)).await.unwrap();
                tokio::spawn(relay(store, postgres, faults.subscribe()));
            }
        });
        proxy
    }

    pub fn cause(&self, fault: Fault) {
        self.faults.send_replace(Some(fault));
    }
}

async fn relay(
    mut store: TcpStream,
    mut postgres: TcpStream,
    mut faults: watch::Receiver<Option<Fault>>,
) -> std::io::Result<()> {
    store.set_nodelay(true)?;
    postgres.set_nodelay(true)?;
    tokio::select! {
        biased;
        _ = faults.changed() => {}
        ended = tokio::io::copy_bidirectional(&mut store, &mut postgres) => return ended.map(drop),
    }
    let (fault, mut bytes) = (*faults.borrow(), [0; 4096]);
    if let Some(Fault::LoseTheAnswer | Fault::Abandon) = fault {
        let length = store.read(&mut bytes).await?;
        postgres.write_all(&bytes[..length]).await?;
        if let Some(Fault::LoseTheAnswer) = fault {
            postgres.read_u8().await?;
        }
        drop(store);
    }
    std::future::pending().await
}
