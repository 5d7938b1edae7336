//! Finding players by name, their pages, and the leaderboard.

use super::tournaments::{MOST_LISTED, list};
use super::{Answer, Parameters, json};
use crate::engine::Variant;
use crate::protocol::{
    ErrorCode, Identity, Leader, Leaderboard, Namesakes, PastGame, PlayerPage, RatingGraph,
    RatingPoint, Refusal, RoomCode, Standing, printable, rated_variants, skeleton_field,
};
use crate::referee::{PlayerId, Rating};
use crate::server::common::clock;
use crate::server::edge::token::{Token, check_in_force};
use crate::server::edge::{Edge, bad_message};
use crate::store::{ERASED_NAME, Page, Past, PastEntry, Place, Ranked, StoredPlayer};
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use std::sync::Arc;

const GAMES_BY_DEFAULT: u32 = 20;
const MOST_GAMES: u32 = 50;
const GRAPH_POINTS: u32 = 500;
const LEADERS: u32 = 50;
const NAMESAKES: u32 = 20;

pub async fn namesakes(State(edge): State<Arc<Edge>>, Query(query): Query<Parameters>) -> Answer {
    let asked = query.get("name").ok_or_else(|| bad_message("`name` is a player's name"))?;
    let asked = printable(asked);
    // A name may itself have a `#`. The reading with a tag comes first, so that nobody can crowd a
    // player out by taking their name and tag as a name.
    let tagged = asked.rsplit_once('#').filter(|(_, tag)| !tag.trim().is_empty());
    let mut players = Vec::new();
    for (name, tag) in tagged.into_iter().chain([(asked.as_str(), "")]) {
        let (name, tag) = (name.trim(), tag.trim());
        let found = edge.storage.read(|store| store.named(name, tag, NAMESAKES)).await?;
        players.extend(found.iter().map(|(id, name)| Identity::new(id, name)));
    }
    players.retain(|player| player.name != ERASED_NAME);
    players.truncate(NAMESAKES as usize);
    Ok(json(&Namesakes { players }))
}

pub async fn player(
    State(edge): State<Arc<Edge>>,
    Path(id): Path<String>,
    Query(query): Query<Parameters>,
    headers: HeaderMap,
) -> Answer {
    let before = query.get("before").map_or(Ok(Place::LATEST), str::parse);
    let before = before.map_err(|()| bad_message("`before` is the `next` of an earlier page"))?;
    let limit = query.number("limit")?.unwrap_or(GAMES_BY_DEFAULT).min(MOST_GAMES);
    let viewer = viewer(&edge, &headers).await?;
    let page = Page { player: parse_id(&id)?, viewer, before, limit: limit + 1 };
    let past = edge.storage.read(|store| store.past(page)).await?;
    let Past { id, name, ratings, mut entries } = past.ok_or_else(unknown_player)?;

    let has_more = entries.len() > limit as usize;
    entries.truncate(limit as usize);
    let next = entries.last().filter(|_| has_more).map(|entry| entry.place.to_string());
    let mut games = Vec::with_capacity(entries.len());
    for entry in entries {
        games.extend(past_game(&edge, entry, id).await?);
    }
    let features = query.features();
    games.retain(|game| features.can_read_game(game.variant, game.clock, game.start.as_ref()));
    let ratings = ratings.into_iter().filter(|&(variant, _)| features.can_read(variant, None));
    let now = clock::now();
    let ratings = ratings.map(|(variant, rating)| standing(variant, rating.aged(now))).collect();
    Ok(json(&PlayerPage {
        id: id.to_string(),
        skeleton: skeleton_field(&name),
        name,
        ratings,
        games,
        next,
    }))
}

pub async fn tournaments(
    State(edge): State<Arc<Edge>>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Answer {
    let (viewer, player) = (viewer(&edge, &headers).await?, find(&edge, &id).await?.id);
    let is_own = viewer == Some(player);
    let found = edge.storage.read(|it| it.tournaments_of(player, is_own, MOST_LISTED)).await?;
    Ok(json(&list(found)))
}

pub async fn graph(
    State(edge): State<Arc<Edge>>,
    Path(id): Path<String>,
    Query(query): Query<Parameters>,
) -> Answer {
    let (variant, player) = (rated_variant(&query)?, find(&edge, &id).await?.id);
    let steps = edge.storage.read(|store| store.steps(player, variant, GRAPH_POINTS)).await?;
    // Released clients need some code there, and an unlisted game's own would let anyone in.
    let withheld = RoomCode::from_random([0; 8]);
    let points = steps.into_iter().rev().map(|step| RatingPoint {
        room: if step.is_listed { step.room } else { withheld },
        ended_ms: step.ended.0,
        rating: step.estimate.rounded(),
        provisional: step.estimate.is_provisional(),
    });
    Ok(json(&RatingGraph { variant, points: points.collect() }))
}

pub async fn leaderboard(State(edge): State<Arc<Edge>>, Query(query): Query<Parameters>) -> Answer {
    let variant = rated_variant(&query)?;
    let leader = |Ranked { id, name, rating }| {
        let Standing { rating, deviation, games, .. } = standing(variant, rating);
        Leader {
            id: id.to_string(),
            skeleton: skeleton_field(&name),
            name,
            rating,
            deviation,
            games,
        }
    };
    let (mut lists, now) = ([Vec::new(), Vec::new()], clock::now());
    for (list, bots) in lists.iter_mut().zip([false, true]) {
        let ranked = edge.storage.read(|store| store.leaders(variant, bots, now, LEADERS)).await?;
        list.extend(ranked.into_iter().map(leader));
    }
    let [people, bots] = lists;
    Ok(json(&Leaderboard { variant, people, bots }))
}

pub async fn find(edge: &Edge, id: &str) -> Result<StoredPlayer, Refusal> {
    let id = parse_id(id)?;
    let player = edge.storage.read(|store| store.player(id)).await?;
    player.filter(|player| !player.sanctions.erased).ok_or_else(unknown_player)
}

fn parse_id(id: &str) -> Result<PlayerId, Refusal> {
    id.trim().parse().map_err(|()| unknown_player())
}

fn unknown_player() -> Refusal {
    Refusal::new(ErrorCode::NoSuchPlayer, "Nobody with that id has played here.")
}

pub async fn viewer(edge: &Edge, headers: &HeaderMap) -> Result<Option<PlayerId>, Refusal> {
    let Some(token) = Token::from_bearer(headers)? else { return Ok(None) };
    Ok(holder(edge, &token).await?.map(|player| player.id))
}

pub async fn holder(edge: &Edge, token: &Token) -> Result<Option<StoredPlayer>, Refusal> {
    let player = edge.storage.read(|store| store.player(token.player())).await?;
    player.iter().try_for_each(check_in_force).map(|()| player)
}

/// `None` for a game that is damaged or newer, which must not take the rest of the page with it.
async fn past_game(
    edge: &Edge,
    PastEntry { code, game, .. }: PastEntry,
    id: PlayerId,
) -> Result<Option<PastGame>, Refusal> {
    if !edge.games.in_doubt.contains_key(&code) {
        return Ok(game.and_then(|game| game.show(code, id)));
    }
    // Its end may not have reached the disk, and only a full load knows how much may be shown.
    match edge.games.load(code, edge.uptime.service(clock::now())).await {
        Ok(game) => Ok(game.and_then(|(referee, _)| referee.past_game(referee.seat_of(id)?))),
        Err(error) if error.is_lasting() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

pub fn standing(variant: Variant, Rating { estimate, games, bot, .. }: Rating) -> Standing {
    let (rating, provisional) = (estimate.rounded(), estimate.is_provisional());
    Standing {
        variant,
        rating,
        deviation: estimate.deviation.round() as i32,
        provisional,
        games,
        bot,
    }
}

fn rated_variant(query: &Parameters) -> Result<Variant, Refusal> {
    let asked = query.get("variant").map_or(Some(Variant::default()), |name| name.parse().ok());
    rated_variants().find(|&variant| Some(variant) == asked).ok_or_else(|| {
        let names: Vec<_> = rated_variants().map(|variant| variant.to_string()).collect();
        Refusal::new(ErrorCode::BadVariant, format!("Only these are rated: {}.", names.join(", ")))
    })
}
