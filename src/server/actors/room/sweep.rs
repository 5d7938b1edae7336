//! Loading the games that must act, or be told of, although nobody has asked for them.

use super::Rooms;
use super::request::Request;
use crate::referee::{PlayerId, Time};
use crate::server::actors::games::AHEAD_MS;
use crate::server::common::{Features, Storage, clock};
use crate::server::transport::{Name, Network, Notice};
use crate::store::StoreError;
use futures::{StreamExt, TryStreamExt, stream};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;

const LOADS_AT_ONCE: usize = 64;
const PLAYERS_AT_ONCE: usize = 2;
const REPEAT_AFTER: Duration = Duration::from_secs(2);

/// Loads the games that are due within 25 s.
pub async fn load_due(storage: &Storage, rooms: &Arc<Rooms>) {
    load(storage, rooms, clock::now() + AHEAD_MS).await;
}

/// Loads the games that were in memory when the server stopped. After days of downtime, far more are due.
pub async fn load_unparked(storage: &Storage, rooms: &Arc<Rooms>) {
    load(storage, rooms, Time(0)).await;
}

async fn load(storage: &Storage, rooms: &Arc<Rooms>, by: Time) {
    let due = storage.read(|store| store.due(by)).await.unwrap_or_default();
    let names = due.into_iter().map(Name::Room).filter(|&name| !rooms.contains(name));
    let load = async |name| _ = rooms.ask(name, Request::Peek(Features::ALL)).await;
    stream::iter(names).for_each_concurrent(LOADS_AT_ONCE, load).await;
}

/// Never returns. A notice from another server may be lost, and a challenge with it. After any such loss,
/// each player here is told again of the games that await them or have lately changed.
pub async fn repeat_missed_news(storage: &Storage, network: &Network) {
    let repeat = async |id: PlayerId| {
        let games =
            storage.read(|store| store.player(id)).await?.into_iter().flat_map(|it| it.games);
        for (room, _) in games.filter(|(_, it)| it.awaits == Some(id) || it.due == Some(Time(0))) {
            network.sockets.notify(id, &Notice::Game { room, inside: None });
        }
        Ok::<_, StoreError>(())
    };
    let players = || stream::iter(network.sockets.players()).map(Ok);
    loop {
        network.missed_notices().await;
        // By then the games that were interrupted are back in play, and the store has time for this.
        sleep(REPEAT_AFTER).await;
        while players().try_for_each_concurrent(PLAYERS_AT_ONCE, repeat).await.is_err() {
            sleep(REPEAT_AFTER).await;
        }
    }
}
