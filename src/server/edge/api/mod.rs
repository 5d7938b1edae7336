//! The routes under `/api`. They answer in JSON, and refuse with an `error` message.

mod export;
mod games;
mod me;
mod players;
mod schema;
mod spreadsheet;
mod tournaments;

use super::gate::Peer;
use super::{Edge, PASS_HEADER, bad_message};
use crate::protocol::{ErrorCode, Event, Refusal};
use crate::server::club::Credentials;
use crate::server::common::{Allowance, Features, clock};
use crate::server::transport::encode;
use axum::body::{Body, Bytes};
use axum::extract::{Query, Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Arc;

const JSON: &str = "application/json";

type Answer = Result<Response, Refused>;

pub struct Refused(Refusal);

#[derive(Deserialize)]
#[serde(transparent)]
struct Parameters(HashMap<String, String>);

pub fn routes(edge: &Arc<Edge>) -> Router<Arc<Edge>> {
    Router::new()
        .route("/api/games/{room}", get(games::game))
        .route("/api/games/{room}/export", get(export::game))
        .route("/api/games/{room}/review", get(games::review))
        .route("/api/me", get(me::download))
        .route("/api/players", get(players::namesakes))
        .route("/api/players/{id}", get(players::player))
        .route("/api/players/{id}/export", get(export::player))
        .route("/api/players/{id}/ratings", get(players::graph))
        .route("/api/players/{id}/tournaments", get(players::tournaments))
        .route("/api/tournaments", get(tournaments::open))
        .route("/api/tournaments/{code}", get(tournaments::tournament))
        .route("/api/tournaments/{code}/crosstable", get(tournaments::cross_table))
        .route("/api/tournaments/{code}/standings.csv", get(tournaments::standings_csv))
        .route("/api/tournaments/{code}/games.csv", get(tournaments::games_csv))
        .route("/api/leaderboard", get(players::leaderboard))
        .route("/api/schema", get(schema))
        .route_layer(from_fn_with_state(Arc::clone(edge), admit))
}

async fn admit(
    State(edge): State<Arc<Edge>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Answer {
    let address = edge.gate.client(peer.ip, request.headers()).into();
    // It comes first, so that strangers do not use up the lookups of members at their address.
    if let Some(club) = &edge.club {
        let pass = pass_of(&request);
        club.admit(address, Credentials { password: None, pass: pass.as_deref() }).await?;
    }
    edge.allowances.take(Allowance::Lookups, address, clock::now())?;
    request.extensions_mut().insert(address);
    Ok(edge.paces.of(address).look_up(next.run(request)).await)
}

async fn schema(State(edge): State<Arc<Edge>>) -> Answer {
    Ok(body("application/schema+json", edge.chores.run(|| schema::TEXT.as_str()).await?))
}

/// A download link can set no header.
fn pass_of(request: &Request) -> Option<String> {
    match request.headers().get(PASS_HEADER) {
        Some(header) => Some(String::from_utf8_lossy(header.as_bytes()).into_owned()),
        None => Query::<Parameters>::try_from_uri(request.uri()).ok()?.get("pass").map(Into::into),
    }
}

fn body(kind: &'static str, bytes: impl Into<Bytes>) -> Response {
    stream(kind, bytes.into().into())
}

fn stream(kind: &'static str, body: Body) -> Response {
    let headers =
        [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-store"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (headers, body).into_response()
}

fn json(answer: &impl Serialize) -> Response {
    body(JSON, serde_json::to_vec(answer).expect("answers are plain data"))
}

impl<E: Into<Refusal>> From<E> for Refused {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let Self(refusal) = self;
        let status = match refusal.code {
            ErrorCode::NoSuchRoom | ErrorCode::NoSuchPlayer | ErrorCode::NoSuchTournament => {
                StatusCode::NOT_FOUND
            }
            ErrorCode::BadToken | ErrorCode::PasswordNeeded | ErrorCode::BadPassword => {
                StatusCode::UNAUTHORIZED
            }
            ErrorCode::NotAllowed => StatusCode::CONFLICT,
            ErrorCode::RateLimited | ErrorCode::TooMany => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        let wait_s = refusal.retry_in_ms.map_or(1, |ms| ms.div_ceil(1_000));
        let challenge = match refusal.code {
            ErrorCode::BadToken => r#"Bearer error="invalid_token""#,
            _ => "Ninefold-Pass",
        };
        let mut response = (status, body(JSON, encode(&Event::Error(refusal)))).into_response();
        if matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(wait_s));
        }
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static(challenge));
        }
        response
    }
}

impl Parameters {
    /// One that is empty counts as absent.
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// A whole number from 1.
    fn number(&self, name: &str) -> Result<Option<u32>, Refusal> {
        let read = |text: &str| text.parse().ok().filter(|&number| number > 0);
        let bad = || bad_message(&format!("`{name}` is a whole number from 1"));
        self.get(name).map(|text| read(text).ok_or_else(bad)).transpose()
    }

    fn features(&self) -> Features {
        Features::named(self.get("features").unwrap_or_default().split(','))
    }
}
