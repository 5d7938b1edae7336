//! NATS as the bus. A message's subject is `ninefold.{cluster}.{to}.{from}`.

use super::bus::{Bus, BusError, Incoming};
use crate::store::Node;
use async_nats::connection::State;
use async_nats::{Client, ConnectError, ConnectOptions, Message, ServerAddr};
use bytes::Bytes;
use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use percent_encoding::percent_decode_str;
use std::time::Duration;

const RECONNECT_EVERY: Duration = Duration::from_millis(200);

/// Bounds how long a connection that has silently died is kept.
const PING_EVERY: Duration = Duration::from_secs(2);

/// Neither shows the address, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum NatsError {
    #[error("--nats takes addresses such as nats://10.0.0.5:4222, with commas between them")]
    Address,
    #[error("cannot connect to NATS: {0}")]
    Connect(#[from] ConnectError),
}

pub struct Nats(Client);

impl Nats {
    pub async fn connect(addresses: &str) -> Result<Self, NatsError> {
        let servers = addresses.split(',').map(|address| address.trim().parse::<ServerAddr>());
        let servers: Vec<_> = servers.collect::<Result<_, _>>().map_err(|_| NatsError::Address)?;
        let options = ConnectOptions::new()
            .name("ninefold")
            .ping_interval(PING_EVERY)
            .reconnect_delay_callback(|tries| RECONNECT_EVERY * u32::from(tries > 1));
        let decode = |text| {
            percent_decode_str(text).decode_utf8().map(String::from).or(Err(NatsError::Address))
        };
        let options = match servers.first().map(|first| (first.username(), first.password())) {
            Some((Some(user), Some(password))) => {
                options.user_and_password(decode(user)?, decode(password)?)
            }
            Some((Some(token), None)) => options.token(decode(token)?),
            _ => options,
        };
        Ok(Self(options.connect(servers).await?))
    }
}

impl Bus for Nats {
    fn subscribe(&self, cluster: &str, node: Node) -> BoxFuture<'_, Result<Incoming, BusError>> {
        let subject = format!("ninefold.{cluster}.{}.*", node.0);
        let with_sender = |message: Message| async move {
            Some((Node(message.subject.rsplit_once('.')?.1.parse().ok()?), message.payload))
        };
        async move { Ok(self.0.subscribe(subject).await?.filter_map(with_sender).boxed()) }.boxed()
    }

    fn publish(&self, cluster: &str, from: Node, to: Node, message: Bytes) -> BoxFuture<'_, ()> {
        let subject = format!("ninefold.{cluster}.{}.{}", to.0, from.0);
        self.0.publish(subject, message).map(drop).boxed()
    }

    fn flush(&self) -> BoxFuture<'_, ()> {
        self.0.flush().map(drop).boxed()
    }

    fn is_connected(&self) -> bool {
        self.0.connection_state() == State::Connected
    }
}
