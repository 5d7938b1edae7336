//! All that is stored about one player, for that player. Games are read only as fast as they are taken.

use super::players::{holder, standing};
use super::tournaments::list;
use super::{Answer, JSON, stream};
use crate::protocol::{ErrorCode, Identity, Refusal, RoomCode};
use crate::referee::PlayerId;
use crate::server::common::{Address, Allowance, clock};
use crate::server::edge::Edge;
use crate::server::edge::token::Token;
use crate::store::{Page, Place, Report, Sanctions, StoreError, StoredPlayer};
use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::sync::Arc;

const CODES_AT_ONCE: u32 = 1_000;
const MOST_TOURNAMENTS: u32 = 10_000;

pub async fn download(
    State(edge): State<Arc<Edge>>,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
) -> Answer {
    let message = "Say who you are, with `Authorization: Bearer TOKEN`.";
    let token = Token::from_bearer(&headers)?.ok_or(Refusal::new(ErrorCode::BadToken, message))?;
    edge.allowances.take(Allowance::Downloads, address, clock::now())?;
    let (id, about, rooms) = match holder(&edge, &token).await? {
        Some(player) => (player.id, about(&edge, &player).await?, rooms(&edge, &player).await?),
        None => (token.player(), json!({"id": token.player().to_string()}), Vec::new()),
    };
    let start =
        edge.chores.run(move || format!("{{\n\"player\": {about:#},\n\"games\": [")).await?;
    let games = stream::iter(rooms).then(move |room| {
        let edge = Arc::clone(&edge);
        async move { edge.paces.of(address).look_up(game(&edge, room, id)).await }
    });
    let games = games.try_filter_map(async |game| Ok(game)).enumerate().map(|(index, game)| {
        game.map(|game| format!("{}\n{game}", if index > 0 { "," } else { "" }))
    });
    // A failure cuts the answer short, which a client sees.
    let text = stream::iter([Ok(start)]).chain(games).chain(stream::iter([Ok("\n]}\n".into())]));
    let name =
        [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"ninefold-{id}.json\""))];
    Ok((name, stream(JSON, Body::from_stream(text))).into_response())
}

async fn about(edge: &Edge, player: &StoredPlayer) -> Result<Value, StoreError> {
    let (storage, id) = (&edge.storage, player.id);
    let ratings =
        player.ratings.iter().map(|&(variant, it)| standing(variant, it.aged(clock::now())));
    let devices = storage.read(|store| store.devices(id)).await?;
    let blocked = storage.read(|store| store.blocked(id)).await?;
    let subscriptions = storage.read(|store| store.subscriptions(id)).await?;
    let seek = storage.read(|store| store.seeks()).await?.into_iter().find(|it| it.person.id == id);
    let tournaments =
        storage.read(|store| store.tournaments_of(id, true, MOST_TOURNAMENTS)).await?;
    let reports = storage.read(|store| store.reports()).await?;
    let reports = reports.into_iter().map(|(_, report)| report).filter(|it| it.by.id == id);
    let Sanctions { muted, banned, delisted, name_locked, .. } = player.sanctions;
    Ok(json!({
        "id": id.to_string(),
        "name": player.name,
        "ratings": Vec::from_iter(ratings),
        "devices": Vec::from_iter(devices.devices.iter().map(|it| {
            json!({"id": it.id.to_string(), "label": it.label, "seen_ms": it.seen.map(|at| at.0)})
        })),
        "recovery_ms": devices.recovery.map(|made| made.0),
        "hidden": player.hidden,
        "blocked": Vec::from_iter(blocked.iter().map(|(id, name)| Identity::new(id, name))),
        "push_endpoints": Vec::from_iter(subscriptions.iter().map(|it| &it.endpoint)),
        "seek": seek.map(|it| {
            json!({"variant": it.variant, "per_move_ms": it.per_move_ms, "rated": it.rated})
        }),
        "aborts_in_a_row": player.aborts.count,
        "sanctions": {"muted": muted, "banned": banned, "delisted": delisted, "name_locked": name_locked},
        "reports": Vec::from_iter(reports.map(report)),
        "tournaments": list(tournaments).tournaments,
    }))
}

fn report(Report { about, line, made, .. }: Report) -> Value {
    let (room, text) = line.map(|line| (line.room, line.text)).unzip();
    let player = Identity::new(about.id, &about.name);
    json!({"player": player, "room": room, "text": text, "made_ms": made.0})
}

/// Those in play, then those that were won or drawn, and then the aborted ones that have chat.
async fn rooms(edge: &Edge, player: &StoredPlayer) -> Result<Vec<RoomCode>, StoreError> {
    let (mut rooms, id) = (Vec::from_iter(player.games.iter().map(|&(room, _)| room)), player.id);
    let mut page =
        Page { player: id, viewer: Some(id), before: Place::LATEST, limit: CODES_AT_ONCE };
    loop {
        let places = edge.storage.read(|store| store.history(page)).await?;
        let Some(&(last, _)) = places.last() else { break };
        page.before = last;
        rooms.extend(places.into_iter().map(|(_, room)| room));
    }
    rooms.extend(edge.storage.read(|store| store.chatted_in(id)).await?);
    let mut seen = HashSet::new();
    rooms.retain(|&room| seen.insert(room));
    Ok(rooms)
}

/// `None` for one that has been deleted since. One that cannot be read is still named.
async fn game(edge: &Edge, room: RoomCode, id: PlayerId) -> Result<Option<String>, Refusal> {
    let (referee, checkpoint) = match edge.games.load(room, edge.uptime.service(clock::now())).await
    {
        Ok(Some(loaded)) => loaded,
        Ok(None) => return Ok(None),
        Err(error) if error.is_lasting() => {
            return Ok(Some(json!({"room": room, "error": error.to_string()}).to_string()));
        }
        Err(error) => return Err(error.into()),
    };
    let lines = edge.games.chat(room, &checkpoint).await?.into_iter();
    let write = move || {
        let mut game = json!(referee.snapshot(clock::now(), referee.participant_seat(id), 0));
        game["ended_ms"] = json!(referee.verdict().map(|verdict| verdict.ended.0));
        game["your_chat"] = lines.filter(|line| line.author == id).map(|line| line.text).collect();
        Some(game.to_string())
    };
    edge.chores.run(write).await
}
