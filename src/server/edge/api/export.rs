//! Games as files: one, or all of a player's, which are read only as fast as they are taken.

use super::games::{ask, parse};
use super::players::{find, viewer};
use super::{Answer, body, stream};
use crate::protocol::{Refusal, Room, RoomCode};
use crate::referee::Referee;
use crate::server::actors::room::Request;
use crate::server::common::{Address, Allowance, Features, clock, unavailable};
use crate::server::edge::Edge;
use crate::store::{Page, Place};
use crate::transcript::Transcript;
use axum::Extension;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use futures::stream;
use std::sync::Arc;
use tokio::task::yield_now;

const TEXT: &str = "text/plain; charset=utf-8";
const GAMES_AT_ONCE: u32 = 50;

pub async fn game(State(edge): State<Arc<Edge>>, Path(code): Path<String>) -> Answer {
    let code = parse(&code)?;
    // The store may hold a move that is not yet safe. The room shows none.
    let snapshot = ask(&edge, code, Request::Peek(Features::ALL)).await?;
    let room: Room = serde_json::from_str(&snapshot).map_err(|_| unavailable())?;
    let stored = if room.result.is_some() { load(&edge, code).await? } else { None };
    let text = edge.chores.run(move || file(&room, stored.as_ref())).await?;
    Ok(attachment(code.as_str(), body(TEXT, text)))
}

pub async fn player(
    State(edge): State<Arc<Edge>>,
    Extension(address): Extension<Address>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Answer {
    let (viewer, player) = (viewer(&edge, &headers).await?, find(&edge, &id).await?.id);
    edge.allowances.take(Allowance::Exports, address, clock::now())?;
    let first = Page { player, viewer, before: Place::LATEST, limit: GAMES_AT_ONCE };
    // A failure cuts the answer short, before its last line.
    let pieces = stream::try_unfold(Some((first, 0)), move |next| {
        let edge = Arc::clone(&edge);
        async move { edge.paces.of(address).look_up(piece(&edge, next)).await }
    });
    Ok(attachment(&format!("ninefold-{player}"), stream(TEXT, Body::from_stream(pieces))))
}

/// The page to read, and how many games came before it.
type Next = Option<(Page, usize)>;

async fn piece(edge: &Edge, next: Next) -> Result<Option<(String, Next)>, Refusal> {
    let Some((page, mut count)) = next else { return Ok(None) };
    let places = edge.storage.read(|store| store.history(page)).await?;
    let Some(&(before, _)) = places.last() else {
        return Ok(Some((format!("# End of the export. Games: {count}\n"), None)));
    };
    let mut games = Vec::new();
    for (_, code) in places {
        games.push((code, load(edge, code).await?));
        // The memory store answers at once.
        yield_now().await;
    }
    count += games.iter().filter(|(_, game)| game.is_some()).count();
    let write = |(code, game): (RoomCode, Option<Referee>)| match game {
        Some(referee) => file(&referee.snapshot(clock::now(), None, 0), Some(&referee)) + "\n",
        None => format!("# Left out, since this server cannot read it: {code}\n\n"),
    };
    let text = edge.chores.run(move || games.into_iter().map(write).collect()).await?;
    Ok(Some((text, Some((Page { before, ..page }, count)))))
}

/// `None` for a game that is gone, damaged or newer, which must not take the others with it.
async fn load(edge: &Edge, code: RoomCode) -> Result<Option<Referee>, Refusal> {
    match edge.games.load(code, edge.uptime.service(clock::now())).await {
        Ok(game) => Ok(game.map(|(referee, _)| referee)),
        Err(error) if error.is_lasting() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// A game that is not over has today's date.
fn file(room: &Room, stored: Option<&Referee>) -> String {
    let date = stored.and_then(Referee::verdict).map_or_else(clock::now, |verdict| verdict.ended);
    Transcript::from(room).dated(date.0).to_string()
}

fn attachment(name: &str, response: Response) -> Response {
    let disposition = format!("attachment; filename=\"{name}.txt\"");
    ([(header::CONTENT_DISPOSITION, disposition)], response).into_response()
}
