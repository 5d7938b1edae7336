//! The page in `web/`, which is compiled into the binary.

use super::api::Refused;
use super::gate::Peer;
use super::{Edge, PASS_HEADER};
use crate::protocol::RoomCode;
use crate::server::common::{Allowance, clock};
use axum::body::Bytes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use flate2::Compression;
use flate2::read::GzEncoder;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use http_encoding_headers::{AcceptEncoding, Encoding};
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};
use rust_embed::Embed;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, LazyLock};
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

/// Nothing is loaded from elsewhere, nothing inline runs, and no string can become markup.
/// The image that comes as data is the tab's icon, with a count on it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; worker-src 'self'; manifest-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// A worker obeys the policy that came with its own script, so only the engine's may compile WebAssembly.
const ENGINE_POLICY: &str = "default-src 'none'; script-src 'wasm-unsafe-eval'; connect-src 'self'";

/// The screens that need no connection, and nothing but their names in their paths.
const SOLO_SCREENS: [&str; 4] = ["analysis", "lessons", "local", "puzzles"];

/// Drawing a QR code costs more the longer its text is.
const LONGEST_LINK: usize = 150;
pub const LONGEST_PASS: usize = 64;

#[derive(Embed)]
#[folder = "web/dist"]
struct Bundle;

/// Each is compressed when it is first asked for.
static ASSETS: LazyLock<HashMap<String, OnceCell<Asset>>> =
    LazyLock::new(|| Bundle::iter().map(|name| (name.into(), OnceCell::new())).collect());

const NEEDS_SCRIPT: &str = "Ninefold needs JavaScript. In a terminal, give this page’s address \
    to the <code>ninefold</code> command.";

static FRONT_PAGE: LazyLock<Asset> =
    LazyLock::new(|| Asset::new("text/html", page("./", NEEDS_SCRIPT)));
static INNER_PAGE: LazyLock<Asset> =
    LazyLock::new(|| Asset::new("text/html", page("../", NEEDS_SCRIPT)));

/// Every address in the page is relative, so that a proxy may put it under any sub-path.
/// `note` is markup, for a browser that runs no script.
fn page(root: &str, note: &str) -> String {
    let html = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/index.html"));
    html.replace("{note}", note).replace("{root}", root)
}

struct Asset {
    kind: String,
    plain: Bytes,
    gzipped: Bytes,
    tag: ETag,
    policy: &'static str,
    caching: &'static str,
}

impl Asset {
    fn new(kind: &str, content: impl Into<Bytes>) -> Self {
        let (plain, mut gzipped) = (content.into(), Vec::new());
        let mut encoder = GzEncoder::new(&plain[..], Compression::best());
        encoder.read_to_end(&mut gzipped).expect("reading memory cannot fail");
        let tag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&plain)[..8]));
        let tag = tag.parse().expect("hexadecimal digits make a valid tag");
        let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
        let (kind, gzipped) = (format!("{kind}{charset}"), gzipped.into());
        // Always asking again means that an upgrade never mixes old files with new.
        Self { kind, plain, gzipped, tag, policy: POLICY, caching: "no-cache" }
    }

    fn bundled(name: &str) -> Self {
        let file = Bundle::get(name).expect("the name is one of the bundle's");
        let mut asset = Self::new(file.metadata.mimetype(), file.data.to_vec());
        // As in `local.TBECTLOA.js`, whose middle is a hash of what is in it.
        if let [stem, _, _] = name.split('.').collect::<Vec<_>>()[..] {
            asset.caching = "max-age=31536000, immutable";
            asset.policy = if stem == "engine" { ENGINE_POLICY } else { POLICY };
        }
        asset
    }

    fn serve(&self, request: &HeaderMap) -> Response {
        let has_it = |known: IfNoneMatch| !known.precondition_passes(&self.tag);
        let prefers_gzip = |accepted: AcceptEncoding| {
            let offered = [Encoding::Gzip, Encoding::Identity];
            accepted.preferred_allowed(offered.iter()) == Some(&Encoding::Gzip)
        };
        let mut response = if request.typed_get().is_some_and(has_it) {
            StatusCode::NOT_MODIFIED.into_response()
        } else if request.typed_get().is_some_and(prefers_gzip) {
            ([(header::CONTENT_ENCODING, "gzip")], self.gzipped.clone()).into_response()
        } else {
            self.plain.clone().into_response()
        };
        response.headers_mut().typed_insert(self.tag.clone());
        let own = [
            (header::CACHE_CONTROL, self.caching),
            (header::CONTENT_SECURITY_POLICY, self.policy),
            (header::VARY, "accept-encoding"),
        ];
        (guarded(&self.kind), own, response).into_response()
    }
}

fn guarded(kind: &str) -> [(header::HeaderName, &str); 4] {
    [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ]
}

pub fn routes() -> Router<Arc<Edge>> {
    let front_page = get(async |request: HeaderMap| FRONT_PAGE.serve(&request));
    let solo_screens = SOLO_SCREENS.into_iter().fold(Router::new(), |router, name| {
        let without_slash = async move |uri: Uri| {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            Redirect::to(&format!("../{name}{query}"))
        };
        router
            .route(&format!("/{name}"), front_page.clone())
            .route(&format!("/{name}/"), get(without_slash))
    });
    solo_screens
        .route("/", front_page)
        .route("/r/{room}", get(room))
        .route("/r/{room}/", get(room))
        .route("/t/{code}", get(tournament))
        .route("/t/{code}/", get(tournament))
        .route("/p/{id}", get(player))
        .route("/p/{id}/", get(player))
        .route("/assets/{*name}", get(asset))
        // A service worker serves only the folder that it comes from.
        .route("/worker.js", get(|uri, request| asset(Path("worker.js".into()), uri, request)))
        .route("/qr.svg", get(qr_code))
}

/// The end of a link. It is an error if it is not UTF-8.
type Typed = Result<Path<String>, PathRejection>;

/// Serving the page takes no seat: only its script, over the WebSocket, can.
async fn room(typed: Typed, uri: Uri, request: HeaderMap) -> Response {
    let why = "That is not a game's link: a game's code is 8 letters and digits.";
    inner_page(typed, &uri, &request, read_code).unwrap_or_else(|| missing(why, &uri, &request))
}

async fn tournament(typed: Typed, uri: Uri, request: HeaderMap) -> Response {
    let why = "That is not a tournament's link: its code is 8 letters and digits.";
    inner_page(typed, &uri, &request, read_code).unwrap_or_else(|| missing(why, &uri, &request))
}

fn read_code(text: &str) -> Option<String> {
    text.parse::<RoomCode>().ok().map(|code| code.to_string())
}

async fn player(typed: Typed, uri: Uri, request: HeaderMap) -> Response {
    let why = "That is not a player's link: an id is 32 hexadecimal digits.";
    let read = |text: &str| is_player_id(text).then(|| text.to_owned());
    inner_page(typed, &uri, &request, read).unwrap_or_else(|| missing(why, &uri, &request))
}

/// Forgives a link that has gained a slash, or the full stop of the sentence that it stood in.
fn inner_page(
    typed: Typed,
    uri: &Uri,
    request: &HeaderMap,
    read: impl Fn(&str) -> Option<String>,
) -> Option<Response> {
    let (Path(typed), has_slash) = (typed.ok()?, uri.path().ends_with('/'));
    if !has_slash && read(&typed).is_some() {
        return Some(INNER_PAGE.serve(request));
    }
    let name = read(typed.trim_end_matches(|c: char| c.is_ascii_punctuation()))?;
    let folder = if has_slash { "../" } else { "./" };
    Some(Redirect::to(&format!("{folder}{name}")).into_response())
}

pub async fn not_found(uri: Uri, request: HeaderMap) -> Response {
    missing("There is nothing at this address.", &uri, &request)
}

/// A browser gets the page, which has a screen for this. A program gets one line.
fn missing(why: &'static str, uri: &Uri, request: &HeaderMap) -> Response {
    let accepted = request.get(header::ACCEPT).and_then(|kinds| kinds.to_str().ok());
    let response = if accepted.is_some_and(|kinds| kinds.contains("text/html")) {
        let depth = uri.path().matches('/').count().saturating_sub(1);
        let root = format!("./{}", "../".repeat(depth));
        let note = format!("{why} <a href=\"{root}\">Go to the lobby</a>");
        (guarded("text/html; charset=utf-8"), page(&root, &note)).into_response()
    } else {
        format!("{why}\n").into_response()
    };
    (StatusCode::NOT_FOUND, [(header::VARY, "accept")], response).into_response()
}

fn is_player_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

async fn asset(Path(name): Path<String>, uri: Uri, request: HeaderMap) -> Response {
    let Some(slot) = ASSETS.get(&name) else { return not_found(uri, request).await };
    if let Some(asset) = slot.get() {
        return asset.serve(&request);
    }
    // Compressing the engine takes long enough to delay the moves that share this thread. It is no
    // chore, since a busy machine must still serve the page. In a task of its own it is done once,
    // on one thread, however many ask or hang up.
    let compress = slot.get_or_try_init(|| spawn_blocking(move || Asset::bundled(&name)));
    match tokio::spawn(compress).await {
        Ok(Ok(asset)) => asset.serve(&request),
        _ => StatusCode::SERVICE_UNAVAILABLE.into_response(),
    }
}

/// The page supplies the link, since only it knows the address by which it was reached. A
/// club's pass comes apart from it, and is drawn unchecked, so this tells nobody whether it is right.
async fn qr_code(
    State(edge): State<Arc<Edge>>,
    Extension(peer): Extension<Peer>,
    Query(query): Query<HashMap<String, String>>,
    request: HeaderMap,
) -> Result<Response, Refused> {
    let address = edge.gate.client(peer.ip, &request).into();
    edge.allowances.take_or_name_wait(Allowance::QrCodes, address, clock::now())?;
    let ending = match request.get(PASS_HEADER).map(|pass| pass.to_str()) {
        None => String::new(),
        Some(Ok(pass)) if pass.len() <= LONGEST_PASS => format!("#pass={pass}"),
        Some(_) => return Ok((StatusCode::BAD_REQUEST, "That is not a pass.\n").into_response()),
    };
    let is_ours = |link: &str| {
        ["/r/", "/t/"]
            .iter()
            .any(|&kind| read_code(link.rsplit_once(kind).unwrap_or_default().1).is_some())
    };
    let link = query.get("link").filter(|link| link.len() <= LONGEST_LINK && is_ours(link));
    let link = link.map(|link| format!("{link}{ending}"));
    let draw = || {
        let code = QrCode::with_error_correction_level(link?, EcLevel::L).ok()?;
        Some(code.render::<svg::Color>().build())
    };
    Ok(match edge.paces.of(address).look_up(edge.chores.run(draw)).await? {
        Some(image) => {
            // A shared cache must not hand one with a pass to a stranger.
            let caching = (!ending.is_empty()).then_some([(header::CACHE_CONTROL, "no-store")]);
            (guarded("image/svg+xml"), caching, image).into_response()
        }
        None => {
            let why = format!(
                "`link` must be a game's or a tournament's link of at most {LONGEST_LINK} bytes.\n"
            );
            (StatusCode::BAD_REQUEST, why).into_response()
        }
    })
}
