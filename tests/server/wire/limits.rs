//! The limits on one socket, one player and one game. Sizes are in `frames.rs` and `chat.rs`.

use super::helpers::*;
use crate::support::{Peer, Table, patiently};
use futures::StreamExt;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// Pipelines `count` copies, and gives the one answer that each gets.
async fn flood(peer: &mut Peer, request: Value, count: usize) -> Vec<Value> {
    peer.pipeline(vec![request; count]).await;
    let mut answers = Vec::new();
    for _ in 0..count {
        answers.push(peer.next_but_presence().await);
    }
    answers
}

fn first_limited(answers: &[Value]) -> usize {
    answers.iter().position(|answer| answer["code"] == "rate_limited").expect("no limit")
}

#[tokio::test]
async fn a_socket_gets_a_burst_of_a_hundred_requests_and_is_then_slowed() {
    let server = server("").await;
    let (mut greedy, mut other) = (server.player("greedy").await, server.player("other").await);
    let answers = flood(&mut greedy, bare("ping"), 1_000).await;
    // `hello` was the first.
    assert!(first_limited(&answers) >= 99);
    mentions(&answers[first_limited(&answers)], "20 requests a second");
    other.assert_quiet().await;
    let recovered =
        async { while flood(&mut greedy, bare("ping"), 1).await[0]["type"] != "pong" {} };
    patiently("the rate to recover", recovered).await;
}

#[tokio::test]
async fn refused_moves_count_against_the_rate_and_accepted_ones_do_not() {
    let server = server("--limits requests-per-second=1,request-burst=5").await;
    let mut table = Table::invited(&server, json!({"variant": "26x26"})).await;
    let answers = flood(&mut table.o, play(&table.room, [0, 0]), 100).await;
    assert_eq!(answers[0]["code"], "not_your_turn");
    assert!(first_limited(&answers) >= 3);

    table.play(&long_game(100)).await;
    table.x.assert_quiet().await;
}

#[tokio::test]
async fn a_player_has_fifty_unfinished_games() {
    let server = server("").await;
    let mut host = server.player("host").await;
    let invitation = code(&host.ask(bare("create"), "room").await);
    let mut busy = server.player("busy").await;
    let own = flood(&mut busy, bare("create"), 50).await;
    assert!(own.iter().all(|answer| answer["type"] == "room"));

    let mut busy = server.again(&busy).await;
    for request in [bare("create"), bare("seek"), to(&invitation, "join")] {
        mentions(&busy.refused(request, "too_many").await, "50");
    }
    busy.join(&code(&own[0])).await;
    busy.ask(to(&code(&own[0]), "resign"), "ended").await;
    has(&busy.join(&invitation).await, json!({"status": "playing"}));
}

#[tokio::test]
async fn a_socket_is_in_a_hundred_rooms() {
    let server = server("--limits games-per-player=off,request-burst=off").await;
    let elsewhere = code(&server.player("host").await.ask(bare("create"), "room").await);
    let mut peer = server.player("busy").await;
    let own = flood(&mut peer, bare("create"), 100).await;
    assert!(own.iter().all(|answer| answer["type"] == "room"));

    for request in [bare("create"), bare("seek"), to(&elsewhere, "join"), to(&elsewhere, "watch")] {
        mentions(&peer.refused(request, "too_many").await, "100");
    }
    peer.join(&code(&own[0])).await;
    peer.ask(to(&code(&own[0]), "leave"), "left").await;
    peer.watch(&elsewhere).await;
}

#[tokio::test]
async fn a_pairing_cannot_push_a_socket_past_its_rooms() {
    let server = server("--limits rooms-per-socket=1").await;
    let (mut full, mut other) = (server.player("full").await, server.player("other").await);
    full.ask(bare("seek"), "seeking").await;
    full.ask(bare("create"), "room").await;
    other.ask(bare("seek"), "seeking").await;
    let room = code(&other.expect("room").await);
    has(&full.expect("error").await, json!({"code": "too_many", "room": room}));
    full.skip_to(|event| event["type"] == "left" && event["room"] == room).await;
    has(&server.again(&full).await.join(&room).await, json!({"status": "playing"}));
}

#[tokio::test]
async fn a_game_has_two_hundred_undos() {
    let server = server("--limits request-burst=off").await;
    let mut table = Table::invited(&server, json!({})).await;
    let room = table.room.clone();
    for _ in 0..200 {
        table.play(&OPENING[..1]).await;
        table.x.ask(about(&room, "offer", "undo"), "offered").await;
        table.o.expect("offered").await;
        table.o.ask(about(&room, "accept", "undo"), "room").await;
        table.x.expect("room").await;
    }
    table.play(&OPENING[..1]).await;
    mentions(&table.x.refused(about(&room, "offer", "undo"), "too_many").await, "200");
}

#[tokio::test]
async fn hello_and_http_headers_must_come_in_time() {
    let server = server("--limits hello=3s").await;
    let mut greeted = server.player("prompt").await;
    let mut stranger = server.stranger().await;
    stranger.refused(bare("ping"), "hello_first").await;
    let mut streams = Vec::new();
    for sent in ["", "GET / HTTP/1.1\r\nHost: te", "GET / HTTP/1.1\r\nHost: test\r\n\r\n"] {
        let mut stream = TcpStream::connect(server.address).await.unwrap();
        stream.write_all(sent.as_bytes()).await.unwrap();
        streams.push(stream);
    }

    assert_eq!(stranger.close_code().await, Some(1008));
    for mut stream in streams {
        patiently("a hang-up", stream.read_to_end(&mut Vec::new())).await.unwrap();
    }
    greeted.assert_quiet().await;
}

#[tokio::test]
async fn a_socket_that_answers_pings_stays_and_a_silent_one_is_dropped() {
    let server = server("--limits ping=50ms,silence=3s").await;
    let Table { mut x, o: _silent, .. } = Table::invited(&server, json!({})).await;
    // Reading answers the pings, and X sends nothing else. It has been quiet for longer than O.
    let mut pings = 0;
    while patiently("a frame", x.socket.next()).await.unwrap().unwrap().is_ping() {
        pings += 1;
    }
    assert!(pings >= 2);
    server.await_metric("connections", 1).await;
    x.assert_quiet().await;
}
