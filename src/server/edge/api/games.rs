//! A game as it stands, and as the computer judges it.

use super::{Answer, JSON, Parameters, body};
use crate::protocol::{Refusal, RoomCode};
use crate::server::actors::room::Request;
use crate::server::common::{Address, no_such_room, unavailable};
use crate::server::edge::Edge;
use crate::server::transport::{Frame, Name};
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use std::sync::Arc;

pub async fn game(
    State(edge): State<Arc<Edge>>,
    Path(code): Path<String>,
    Query(query): Query<Parameters>,
) -> Answer {
    Ok(body(JSON, ask(&edge, parse(&code)?, Request::Peek(query.features())).await?))
}

pub async fn review(
    State(edge): State<Arc<Edge>>,
    Extension(address): Extension<Address>,
    Path(code): Path<String>,
) -> Answer {
    let code = parse(&code)?;
    if let Some(stored) = edge.storage.read(|store| store.review(code)).await? {
        return Ok(body(JSON, stored));
    }
    let progress = ask(&edge, code, Request::ReviewFor(address)).await?;
    Ok((StatusCode::ACCEPTED, body(JSON, progress)).into_response())
}

pub async fn ask(edge: &Edge, code: RoomCode, request: Request) -> Result<Frame, Refusal> {
    edge.rooms.ask(Name::Room(code), request).await?.ok_or_else(unavailable)
}

pub fn parse(code: &str) -> Result<RoomCode, Refusal> {
    code.parse().map_err(|_| no_such_room())
}
