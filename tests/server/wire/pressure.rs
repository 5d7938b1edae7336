//! Readers who stall and sockets that vanish must cost nothing for long.

use super::helpers::*;
use crate::support::{Peer, Server, Table, patiently};
use futures::future::{join, join_all};
use futures::{SinkExt, StreamExt};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::net::TcpSocket;
use tokio::time::timeout;
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::{Bytes, Message};

/// Its receive buffer is fixed, or the kernel might take megabytes on its behalf.
async fn narrow_player(server: &Server) -> Peer {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(128 << 10).unwrap();
    let stream = socket.connect(server.address).await.unwrap();
    let handshake = client_async(format!("ws://{}/ws", server.address), stream);
    let socket = patiently("the handshake", handshake).await.unwrap().0;
    let mut peer = Peer { socket, welcome: Value::Null };
    peer.hello(json!({})).await;
    peer
}

#[tokio::test]
async fn a_spectator_who_stops_reading_delays_nobody_and_is_kept_a_bounded_backlog() {
    // The wait for a stalled reader is longer than the test's, so a room that waited would fail it.
    let server = server("--limits off,ping=1h,silence=2h").await;
    let mut table = Table::invited(&server, json!({"variant": "26x26"})).await;
    let room = table.room.clone();
    let mut stalled = narrow_player(&server).await;
    stalled.watch(&room).await;
    let mut talker = spectator(&server, &room).await;

    // Nearly 4 MB in all.
    let line = |number: usize| format!("{number:04}{}", "🎲".repeat(196));
    for (round, moves) in long_game(200).chunks(2).enumerate() {
        let numbers = round * 40..(round + 1) * 40;
        talker.pipeline(numbers.clone().map(|number| chat(&room, &line(number)))).await;
        table.play(moves).await;
        talker.skip_to(|event| event["text"] == line(numbers.end - 1)).await;
    }

    let (mut lines, mut rev) = (0, 0);
    while let Some(event) = stalled.try_next().await {
        if event["type"] == "chat" {
            assert_eq!(event["text"], line(lines));
            lines += 1;
        } else if event["type"] == "moved" {
            rev += 1;
            assert_eq!(event["rev"], rev);
        }
    }
    assert!((1..2_500).contains(&lines), "{lines} lines were kept");
    server.await_metric("slow_readers_total", 1).await;
    has(&server.again(&stalled).await.watch(&room).await, json!({"rev": 200}));
}

#[tokio::test]
async fn pongs_that_nobody_reads_neither_pile_up_nor_cut_into_an_event() {
    let server = server("--limits off,ping=1h,silence=2h").await;
    let mut peer = narrow_player(&server).await;
    let payload = Bytes::from(vec![b'?'; 125]);
    let mut owed = 0;
    // On a slow machine this gives up early, which only makes the test milder.
    let taken = Duration::from_millis(200);
    while let Ok(sent) = timeout(taken, peer.socket.feed(Message::Ping(payload.clone()))).await {
        sent.unwrap();
        owed += 1;
        assert!(owed < 400_000, "the server has taken 50 MB");
    }

    let (mut sink, mut stream) = peer.socket.split();
    let ask = sink.send(Message::text(bare("ping").to_string()));
    let read = async {
        loop {
            match stream.next().await.unwrap().unwrap() {
                Message::Pong(echo) if echo == payload => owed -= 1,
                Message::Ping(_) => {}
                other => return other,
            }
        }
    };
    let (asked, answer) = patiently("the pongs", join(ask, read)).await;
    asked.unwrap();
    assert_eq!((owed, answer), (0, Message::text(bare("pong").to_string())));
}

#[tokio::test]
async fn a_socket_that_keeps_writing_and_never_reads_is_dropped() {
    let server = server("--limits ping=1s,silence=2s").await;
    let mut deaf = narrow_player(&server).await;
    let request = bare(&"?".repeat(300));
    patiently("the drop", async { while deaf.try_send(request.clone()).await.is_some() {} }).await;
    server.await_metric("connections", 0).await;
}

/// Does a few things without waiting, and goes at some point of their answers.
async fn visit(server: &Server, tables: &[Table], random: &mut StdRng) {
    let table = &tables[random.random_range(0..tables.len())];
    let room = &table.room;
    let token = [&table.x.welcome["token"], &table.o.welcome["token"], &Value::Null, &Value::Null];
    let choices = [
        to(room, "join"),
        to(room, "join"),
        to(room, "watch"),
        to(room, "watch"),
        to(room, "leave"),
        to("7GQ4M2KD", "watch"),
        play(room, [random.random_range(0..26), random.random_range(0..26)]),
        bare("create"),
        bare("seek"),
        json!({"type": "list", "follow": true}),
    ];
    let mut requests = vec![json!({"type": "hello", "token": token[random.random_range(0..4)]})];
    requests.extend((0..3).map(|_| choices[random.random_range(0..choices.len())].clone()));

    let mut peer = server.stranger().await;
    peer.pipeline((1..).zip(requests).map(|(id, request)| with_id(id, request))).await;
    let answers = random.random_range(0..=4);
    for _ in 0..answers {
        peer.skip_to(|event| event["id"].is_number()).await;
    }
    if random.random() {
        _ = peer.socket.close(None).await;
    }
}

#[tokio::test]
async fn the_gauges_return_to_zero_after_thousands_of_visits() {
    let server = server("--limits off,idle-room=1ms,first-move=100ms").await;
    let mut tables = Vec::new();
    for _ in 0..8 {
        let mut table = Table::invited(&server, json!({"variant": "26x26"})).await;
        table.x.ask(to(&table.room, "leave"), "left").await;
        table.o.ask(to(&table.room, "leave"), "left").await;
        tables.push(table);
    }
    let visitor = async |seed| {
        let mut random = StdRng::seed_from_u64(seed);
        for _ in 0..125 {
            visit(&server, &tables, &mut random).await;
        }
    };
    join_all((0..16).map(visitor)).await;
    drop(tables);

    for gauge in ["connections", "rooms", "seeks", "panics_total"] {
        server.await_metric(gauge, 0).await;
    }
    let list = server.player("last").await.ask(bare("list"), "lobby").await;
    has(&list, json!({"online": 1, "seeks": [], "rooms": []}));
}
