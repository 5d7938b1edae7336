//! The open tournaments, and one tournament's standings and games.

use super::{Answer, JSON, Parameters, body, json, spreadsheet};
use crate::protocol::{ListedTournament, Refusal, TournamentCode, TournamentPage, Tournaments};
use crate::server::actors::tournament::Request;
use crate::server::common::{Address, Allowance, clock, no_such_tournament, unavailable};
use crate::server::edge::Edge;
use crate::server::transport::{Frame, Name};
use crate::store::Role;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::IntoResponse;
use std::sync::Arc;

pub const MOST_LISTED: u32 = 50;

pub async fn open(State(edge): State<Arc<Edge>>) -> Answer {
    let cards = edge.storage.read(|store| store.open_tournaments(MOST_LISTED / 2)).await?;
    Ok(json(&list(cards.into_iter().map(|card| (card, Role::default())))))
}

/// Leaves out the cards that a newer version wrote.
pub fn list(found: impl IntoIterator<Item = (String, Role)>) -> Tournaments {
    let entry = |(card, Role { organised, entered, place }): (String, Role)| {
        let (rank, points) =
            place.map(|(rank, halves)| (rank as usize, f64::from(halves) / 2.0)).unzip();
        Some(ListedTournament {
            card: serde_json::from_str(&card).ok()?,
            organised,
            entered,
            rank,
            points,
        })
    };
    Tournaments { tournaments: found.into_iter().filter_map(entry).collect() }
}

pub async fn tournament(
    State(edge): State<Arc<Edge>>,
    Path(code): Path<String>,
    Query(query): Query<Parameters>,
) -> Answer {
    let (page, round) = (query.number("page")?.unwrap_or(1), query.number("round")?);
    Ok(body(JSON, ask(&edge, parse(&code)?, Request::Page { page, round }).await?))
}

pub async fn cross_table(
    State(edge): State<Arc<Edge>>,
    Path(code): Path<String>,
    Query(query): Query<Parameters>,
) -> Answer {
    let page = query.number("page")?.unwrap_or(1);
    Ok(body(JSON, ask(&edge, parse(&code)?, Request::CrossTable { page }).await?))
}

pub async fn standings_csv(
    State(edge): State<Arc<Edge>>,
    Extension(address): Extension<Address>,
    Path(code): Path<String>,
) -> Answer {
    let code = parse(&code)?;
    let rows = every_page(&edge, address, code, |page| page.standings).await?;
    csv(code, "standings", edge.chores.run(|| spreadsheet::standings(rows)).await?)
}

pub async fn games_csv(
    State(edge): State<Arc<Edge>>,
    Extension(address): Extension<Address>,
    Path(code): Path<String>,
) -> Answer {
    let code = parse(&code)?;
    let rows = every_page(&edge, address, code, |page| page.games).await?;
    csv(code, "games", edge.chores.run(|| spreadsheet::games(rows)).await?)
}

fn csv(code: TournamentCode, what: &str, file: Vec<u8>) -> Answer {
    let name = [(CONTENT_DISPOSITION, format!("attachment; filename=\"{code}-{what}.csv\""))];
    Ok((name, body("text/csv; charset=utf-8", file)).into_response())
}

/// Each page after the first counts as a request of its own.
async fn every_page<T>(
    edge: &Edge,
    address: Address,
    code: TournamentCode,
    list_of: fn(TournamentPage) -> Vec<T>,
) -> Result<Vec<T>, Refusal> {
    let (mut rows, mut page) = (Vec::new(), 1);
    loop {
        let frame = ask(edge, code, Request::Page { page, round: None }).await?;
        let read = edge.chores.run(move || serde_json::from_str(&frame)).await?;
        let read: TournamentPage = read.map_err(|_| unavailable())?;
        let (next, list) = (read.next, list_of(read));
        let next = next.filter(|_| !list.is_empty());
        rows.extend(list);
        let Some(next) = next else { return Ok(rows) };
        edge.allowances.take(Allowance::Lookups, address, clock::now())?;
        page = next;
    }
}

async fn ask(edge: &Edge, code: TournamentCode, request: Request) -> Result<Frame, Refusal> {
    edge.tournaments.ask(Name::Tournament(code), request).await?.ok_or_else(unavailable)
}

fn parse(code: &str) -> Result<TournamentCode, Refusal> {
    code.parse().map_err(|_| no_such_tournament())
}
