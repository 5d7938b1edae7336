//! Learning who is on a socket.

use crate::protocol::{ErrorCode, Hello, Identity, Refusal, VERSION, Welcome, clean_name};
use crate::referee::{Person, PlayerId};
use crate::server::hub::{Hub, unavailable};
use crate::server::token::Token;
use crate::store::{StoredPlayer, Write};

pub async fn greet(hub: &Hub, hello: Hello) -> Result<(Person, Welcome), Refusal> {
    if hello.protocol.is_some_and(|protocol| protocol != VERSION) {
        let message = format!("This server speaks protocol {VERSION}.");
        return Err(Refusal::new(ErrorCode::UnsupportedProtocol, message));
    }
    let name = hello.name.as_deref().map(clean_name).transpose();
    let name = name.map_err(|why| Refusal::new(ErrorCode::BadName, format!("A name {why}.")))?;
    let (token, stored) = match hello.token {
        None => (Token::random(), None),
        Some(text) => {
            let token: Token = text.parse().map_err(|_| {
                let message = "That is not a token that a Ninefold server gave out.";
                Refusal::new(ErrorCode::BadToken, message)
            })?;
            let stored = stored_player(hub, token.player()).await?;
            (token, stored)
        }
    };
    let id = token.player();
    let (stored_name, rooms) = stored.map(|stored| (stored.name, stored.unfinished)).unzip();
    if let Some((name, _)) = name.as_ref().zip(stored_name.as_ref()).filter(|(new, old)| new != old)
    {
        // If this fails, the name still holds on this socket, and the next `hello` tries again.
        _ = hub.store.write(Write::Rename(id, name.clone())).await;
    }
    let name = name.or(stored_name).unwrap_or_else(|| format!("guest-{}", hex::encode(&id.0[..2])));
    let welcome = Welcome {
        protocol: VERSION,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        player: Identity { id: id.to_string(), name: name.clone() },
        token: token.reveal(),
        url: hub.options.public_url.clone(),
        rooms: rooms.unwrap_or_default(),
    };
    Ok((Person { id, name, bot: hello.bot.unwrap_or(false) }, welcome))
}

pub async fn stored_player(hub: &Hub, id: PlayerId) -> Result<Option<StoredPlayer>, Refusal> {
    hub.read(|store| store.player(id)).await.map_err(|error| {
        tracing::error!(%error, "cannot read a player");
        unavailable()
    })
}
