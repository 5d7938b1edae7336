//! The page in `web/`, which is compiled into the binary.

use crate::protocol::RoomCode;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, RawQuery};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use flate2::Compression;
use flate2::read::GzEncoder;
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::Read;
use std::sync::LazyLock;

/// Nothing is loaded from elsewhere, nothing inline runs, and no string can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

const SVG: &str = "image/svg+xml";

/// Drawing a QR code costs more the longer its text is.
const LONGEST_LINK: usize = 150;

macro_rules! embed {
    ($($kind:expr, $folder:literal: $($name:literal)+;)+) => {
        [$($(($name, Asset::new($kind, include_str!(concat!("../../web/", $folder, $name))))),+),+]
    };
}

static ASSETS: LazyLock<HashMap<&str, Asset>> = LazyLock::new(|| {
    HashMap::from(embed! {
        SVG, "": "icon.svg";
        "text/css; charset=utf-8", "": "board.css" "page.css" "records.css";
        "text/javascript; charset=utf-8", "js/":
            "api.js" "board.js" "chart.js" "connection.js" "dom.js" "game.js" "identity.js"
            "invitation.js" "leaderboard.js" "lobby.js" "main.js" "names.js" "panel.js" "player.js"
            "review.js" "room.js" "rules.js" "storage.js" "study.js" "words.js";
    })
});

static FRONT_PAGE: LazyLock<Asset> = LazyLock::new(|| page("./"));
static INNER_PAGE: LazyLock<Asset> = LazyLock::new(|| page("../"));

/// Every address in the page is relative, so that a proxy may put it under any sub-path.
fn page(root: &str) -> Asset {
    let html = include_str!("../../web/index.html").replace("{root}", root);
    Asset::new("text/html; charset=utf-8", html)
}

struct Asset {
    kind: &'static str,
    plain: Bytes,
    gzipped: Bytes,
    tag: String,
}

impl Asset {
    fn new(kind: &'static str, text: impl Into<Bytes>) -> Self {
        let (plain, mut gzipped) = (text.into(), Vec::new());
        let mut encoder = GzEncoder::new(&plain[..], Compression::best());
        encoder.read_to_end(&mut gzipped).expect("reading memory cannot fail");
        let tag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&plain)[..8]));
        Self { kind, plain, gzipped: gzipped.into(), tag }
    }

    fn serve(&self, request: &HeaderMap) -> Response {
        let lists = |name, wanted: &str| {
            let lines = request.get_all(name).iter().filter_map(|line| line.to_str().ok());
            lines.flat_map(|line| line.split(',')).any(|item| item.trim() == wanted)
        };
        // Always asking again means that an upgrade never mixes old files with new.
        let caching = [
            (header::CACHE_CONTROL, "no-cache"),
            (header::ETAG, &self.tag),
            (header::VARY, "accept-encoding"),
        ];
        let headers = (guarded(self.kind), caching);
        if lists(header::IF_NONE_MATCH, &self.tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if lists(header::ACCEPT_ENCODING, "gzip") {
            let gzip = [(header::CONTENT_ENCODING, "gzip")];
            (headers.0, headers.1, gzip, self.gzipped.clone()).into_response()
        } else {
            (headers.0, headers.1, self.plain.clone()).into_response()
        }
    }
}

fn guarded(kind: &'static str) -> [(header::HeaderName, &'static str); 4] {
    [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ]
}

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new()
        .route("/", get(async |request: HeaderMap| FRONT_PAGE.serve(&request)))
        .route("/r/{room}", get(room))
        .route("/r/{room}/", get(async |Path(typed): Path<String>| tidy_link("../", &typed)))
        .route("/p/{id}", get(player))
        .route("/p/{id}/", get(async |Path(typed): Path<String>| tidy_player_link("../", &typed)))
        .route("/assets/{name}", get(asset))
        .route("/qr.svg", get(qr_code))
}

/// Serving the page takes no seat: only its script, over the WebSocket, can.
async fn room(Path(typed): Path<String>, request: HeaderMap) -> Response {
    if typed.parse::<RoomCode>().is_ok() {
        INNER_PAGE.serve(&request)
    } else {
        tidy_link("./", &typed)
    }
}

/// Forgives a link that has gained a slash, or the full stop of the sentence that it stood in.
fn tidy_link(folder: &str, typed: &str) -> Response {
    match typed.trim_end_matches(|c: char| c.is_ascii_punctuation()).parse::<RoomCode>() {
        Ok(code) => Redirect::to(&format!("{folder}{code}")).into_response(),
        Err(why) => {
            (StatusCode::NOT_FOUND, format!("That is not a game's link: {why}.\n")).into_response()
        }
    }
}

async fn player(Path(typed): Path<String>, request: HeaderMap) -> Response {
    if is_player_id(&typed) { INNER_PAGE.serve(&request) } else { tidy_player_link("./", &typed) }
}

fn tidy_player_link(folder: &str, typed: &str) -> Response {
    let id = typed.trim_end_matches(|c: char| c.is_ascii_punctuation());
    if is_player_id(id) {
        Redirect::to(&format!("{folder}{id}")).into_response()
    } else {
        let why = "That is not a player's link: an id is 32 hexadecimal digits.\n";
        (StatusCode::NOT_FOUND, why).into_response()
    }
}

fn is_player_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

async fn asset(Path(name): Path<String>, request: HeaderMap) -> Result<Response, StatusCode> {
    Ok(ASSETS.get(&*name).ok_or(StatusCode::NOT_FOUND)?.serve(&request))
}

/// The page supplies the link, since only it knows the address by which it was reached.
async fn qr_code(RawQuery(query): RawQuery) -> Response {
    let query = query.unwrap_or_default();
    let link = url::form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "link");
    let is_of_a_game = |link: &str| {
        link.rsplit_once("/r/").is_some_and(|(_, code)| code.parse::<RoomCode>().is_ok())
    };
    let link = link.filter(|(_, link)| link.len() <= LONGEST_LINK && is_of_a_game(link));
    match link.and_then(|(_, link)| QrCode::with_error_correction_level(&*link, EcLevel::L).ok()) {
        Some(code) => (guarded(SVG), code.render::<svg::Color>().build()).into_response(),
        None => {
            let why = format!("`link` must be a game's link of at most {LONGEST_LINK} bytes.\n");
            (StatusCode::BAD_REQUEST, why).into_response()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_page_is_under_60_kb_compressed() {
        let bytes: usize = ASSETS.values().chain([&*INNER_PAGE]).map(|a| a.gzipped.len()).sum();
        assert!(bytes < 60_000, "{bytes} bytes");
    }
}
