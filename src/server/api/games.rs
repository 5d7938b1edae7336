//! A game as it stands, as a file, and as the computer judges it.

use super::{Answer, JSON, body};
use crate::protocol::{Refusal, RoomCode};
use crate::server::hub::{Hub, unavailable};
use crate::server::room::{self, Action, no_such_room, read_game};
use crate::server::time;
use crate::transcript::Transcript;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use std::sync::Arc;

pub async fn game(State(hub): State<Arc<Hub>>, Path(code): Path<String>) -> Answer {
    Ok(body(JSON, room::peek(&hub, parse(&code)?).await?))
}

pub async fn export(State(hub): State<Arc<Hub>>, Path(code): Path<String>) -> Answer {
    let code = parse(&code)?;
    let referee = read_game(&hub, code).await?.ok_or_else(no_such_room)?;
    let text = Transcript::from(&referee.snapshot(time::now(), None, 0)).to_string();
    let name = [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{code}.txt\""))];
    Ok((name, body("text/plain; charset=utf-8", text)).into_response())
}

pub async fn review(State(hub): State<Arc<Hub>>, Path(code): Path<String>) -> Answer {
    let code = parse(&code)?;
    if let Some(stored) = hub.read(|store| store.review(code)).await? {
        return Ok(body(JSON, stored));
    }
    let progress = room::ask(&hub, code, Action::Review).await?.ok_or_else(unavailable)?;
    Ok((StatusCode::ACCEPTED, body(JSON, progress)).into_response())
}

fn parse(code: &str) -> Result<RoomCode, Refusal> {
    code.parse().map_err(|_| no_such_room())
}
