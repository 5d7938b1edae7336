//! A long answer goes out in pieces, each at its address's pace.

use crate::server::common::{Pace, Work};
use axum::body::{Body, Bytes, HttpBody};
use axum::http::header::CONTENT_LENGTH;
use axum::response::Response;
use futures::{TryStreamExt, stream};

const PIECE_BYTES: usize = 64 << 10;

pub fn paced(mut response: Response, pace: Pace) -> Response {
    match response.body().size_hint().exact() {
        Some(bytes) if bytes <= PIECE_BYTES as u64 => return response,
        Some(bytes) => _ = response.headers_mut().insert(CONTENT_LENGTH, bytes.into()),
        None => {}
    }
    let split = |mut rest: Bytes| {
        stream::iter(std::iter::from_fn(move || {
            let piece = rest.split_to(rest.len().min(PIECE_BYTES));
            (!piece.is_empty()).then_some(Ok::<_, axum::Error>(piece))
        }))
    };
    let in_turn = move |piece: Bytes| {
        let pace = pace.clone();
        async move {
            pace.wait_for(Work::download(piece.len())).await;
            Ok(piece)
        }
    };
    response.map(|body| {
        Body::from_stream(body.into_data_stream().map_ok(split).try_flatten().and_then(in_turn))
    })
}
