//! `id`, `ok`, and requests that are sent without waiting for answers.

use super::helpers::*;
use crate::support::{Peer, Server, Table};
use serde_json::{Value, json};

/// Numbers the requests from 1, pipelines them, and describes all up to the last one's answer.
async fn transcript(peer: &mut Peer, requests: Vec<Value>) -> String {
    let last = requests.len();
    peer.pipeline((1..).zip(requests).map(|(id, request)| with_id(id, request))).await;
    let mut words = Vec::new();
    loop {
        let event = peer.next_but_presence().await;
        let word = event["code"].as_str().or(event["type"].as_str()).unwrap();
        words.push(event["id"].as_i64().map_or(word.to_owned(), |id| format!("{word}:{id}")));
        if event["id"] == last {
            return words.join(" ");
        }
    }
}

#[tokio::test]
async fn a_whole_visit_may_be_sent_at_once() {
    let server = Server::start("").await;
    let mut host = server.player("host").await;
    let room = code(&host.ask(json!({"type": "create", "side": "o"}), "room").await);
    let requests = vec![
        bare("hello"),
        bare("seek"),
        bare("cancel"),
        to(&room, "join"),
        play(&room, [4, 0]),
        play(&room, [0, 4]),
        bare("teleport"),
        chat(&room, "bye"),
        to(&room, "leave"),
        to(&room, "resign"),
        bare("list"),
        bare("ping"),
    ];
    assert_eq!(
        transcript(&mut server.stranger().await, requests).await,
        "welcome ok:1 seeking ok:2 cancelled ok:3 room ok:4 moved ok:5 not_your_turn:6 \
         bad_message:7 chat ok:8 left ok:9 not_a_player:10 lobby ok:11 pong ok:12"
    );
    for kind in ["room", "moved", "chat"] {
        has(&host.expect(kind).await, json!({"id": null}));
    }
    host.assert_quiet().await;
}

#[tokio::test]
async fn ok_follows_every_event_that_its_request_caused() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({"variant": "classic"})).await;
    let room = table.room.clone();
    table.play(&X_WINS[..4]).await;
    let requests = vec![play(&room, X_WINS[4]), about(&room, "offer", "rematch")];
    assert_eq!(transcript(&mut table.x, requests).await, "moved ended ok:1 offered ok:2");
    table.o.skip_to(|event| event["type"] == "offered").await;
    let requests = vec![about(&room, "accept", "rematch"), to(&room, "leave")];
    assert_eq!(transcript(&mut table.o, requests).await, "rematch room ok:1 left ok:2");
}

#[tokio::test]
async fn ok_and_error_repeat_the_id_and_name_the_room() {
    let server = server("").await;
    let mut peer = server.player("left").await;
    let room = code(&peer.ask(with_id(i64::MIN, bare("create")), "room").await);
    assert_eq!(peer.expect("ok").await, json!({"type": "ok", "id": i64::MIN, "room": room}));
    peer.ask(with_id(0, to(&room, "ping")), "pong").await;
    assert_eq!(peer.expect("ok").await, json!({"type": "ok", "id": 0}));
    let error = peer.refused(with_id(i64::MAX, to(&room, "move")), "bad_message").await;
    has(&error, json!({"id": i64::MAX, "room": room}));
    peer.assert_quiet().await;
}

#[tokio::test]
async fn a_refusal_does_not_overtake_an_earlier_answer_from_its_room() {
    let server = Server::start("").await;
    let Table { room, mut x, .. } = Table::invited(&server, json!({})).await;
    let requests = vec![play(&room, [4, 0]), chat(&room, ""), chat(&room, "hi")];
    assert_eq!(transcript(&mut x, requests).await, "moved ok:1 bad_message:2 chat ok:3");
}

#[tokio::test]
async fn a_long_pipeline_to_two_rooms_keeps_each_rooms_order() {
    let server = server("--limits off").await;
    let mut peer = server.player("left").await;
    let mut rooms = Vec::new();
    for _ in 0..2 {
        rooms.push(code(&peer.ask(bare("create"), "room").await));
    }
    peer.pipeline((0..200).map(|n| with_id(n, chat(&rooms[n as usize % 2], &n.to_string())))).await;

    let (mut said, mut answered) = ([0, 1], [0, 1]);
    while answered != [200, 201] {
        let event = peer.next_but_presence().await;
        let room = rooms.iter().position(|room| event["room"] == *room).unwrap();
        if said[room] == answered[room] {
            has(&event, json!({"type": "chat", "text": said[room].to_string()}));
            said[room] += 2;
        } else {
            has(&event, json!({"type": "ok", "id": answered[room]}));
            answered[room] += 2;
        }
    }
    peer.assert_quiet().await;
}
