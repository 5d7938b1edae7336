//! A game as it stands, as a file, and as the computer judges it.

use super::{Answer, JSON, body, json};
use crate::protocol::{ErrorCode, Phase, Refusal, RoomCode};
use crate::server::hub::{Hub, unavailable};
use crate::server::room::{self, no_such_room, read_game};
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
    let referee = read_game(&hub, code).await?.ok_or_else(no_such_room)?;
    if referee.phase() != Phase::Over {
        let message = "A game is reviewed once it is over, so that nobody gets help in play.";
        return Err(Refusal::new(ErrorCode::NotAllowed, message).into());
    }
    if hub.uptime.is_down() {
        return Err(unavailable().into());
    }
    let busy = || Refusal::new(ErrorCode::TooMany, "Too many reviews wait; ask again shortly.");
    let progress = hub.pool.review(code, referee.engine().clone()).await.ok_or_else(busy)?;
    Ok((StatusCode::ACCEPTED, json(&progress)).into_response())
}

fn parse(code: &str) -> Result<RoomCode, Refusal> {
    code.parse().map_err(|_| no_such_room())
}
