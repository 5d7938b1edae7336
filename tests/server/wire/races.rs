//! Requests that cross. Each test allows every order that the protocol does, and no other outcome.

use super::helpers::*;
use crate::support::{Peer, Server, Table};
use futures::future::join_all;
use serde_json::{Value, json};

#[tokio::test]
async fn of_twenty_joins_for_one_seat_one_wins() {
    let server = Server::start("").await;
    let mut host = server.player("host").await;
    let mut crowd = join_all((0..20).map(|_| server.player("guest"))).await;
    for _ in 0..5 {
        let room = code(&host.ask(json!({"type": "create", "side": "x"}), "room").await);
        join_all(crowd.iter_mut().map(|peer| peer.send(to(&room, "join")))).await;
        let answers = join_all(crowd.iter_mut().map(Peer::next_but_presence)).await;
        assert_eq!(answers.iter().filter(|answer| answer["code"] == "room_full").count(), 19);
        let winner = answers.iter().position(|answer| answer["you"] == "o").unwrap();
        let seated = json!({"players": {"o": crowd[winner].welcome["player"]}});
        has(&host.expect("room").await, seated);
    }
    host.assert_quiet().await;
}

#[tokio::test]
async fn a_cancel_either_beats_the_pairing_or_follows_its_room() {
    let server = Server::start("--limits off").await;
    for round in 0..60 {
        let (mut a, mut b) = (server.player("a").await, server.player("b").await);
        a.ask(bare("seek"), "seeking").await;
        b.send(bare("seek")).await;
        // In odd rounds the pairing has won, but its room may not be stored yet.
        if round % 2 == 1 {
            b.expect("seeking").await;
        }
        a.send(bare("cancel")).await;
        if round % 2 == 0 {
            b.expect("seeking").await;
        }
        let first = a.next_but_presence().await;
        if first["type"] == "cancelled" && round % 2 == 0 {
            b.ask(bare("cancel"), "cancelled").await;
        } else {
            has(&first, json!({"type": "room", "room": b.expect("room").await["room"]}));
            has(&a.expect("error").await, json!({"code": "not_seeking"}));
        }
        a.assert_quiet().await;
    }
}

/// What a socket is told up to the answer to a `cancel`, which waits for any room being made.
async fn settle(peer: &mut Peer) -> Vec<Value> {
    peer.send(with_id(1, bare("cancel"))).await;
    let mut events = Vec::new();
    while events.last().is_none_or(|last: &Value| last["id"] != 1) {
        events.push(peer.next_but_presence().await);
    }
    events
}

#[tokio::test]
async fn two_sockets_of_one_player_never_meet_and_get_one_game() {
    let server = Server::start("--limits off").await;
    for _ in 0..30 {
        let (mut a, mut rival, mut other_rival) =
            (server.player("a").await, server.player("b").await, server.player("c").await);
        let mut twin = server.again(&a).await;
        rival.ask(bare("seek"), "seeking").await;
        tokio::join!(a.send(bare("seek")), twin.send(bare("seek")));
        let mut answers = [a.next_but_presence().await, twin.next_but_presence().await];
        answers.sort_by_key(|answer| answer["type"] == "error");
        let room = rival.expect("room").await["room"].clone();
        has(&answers[0], json!({"type": "seeking"}));
        has(&answers[1], json!({"code": "too_many", "room": room}));

        let mut its_twin = server.again(&other_rival).await;
        tokio::join!(
            other_rival.ask(bare("seek"), "seeking"),
            its_twin.ask(bare("seek"), "seeking")
        );
        let events = [settle(&mut other_rival).await, settle(&mut its_twin).await].concat();
        assert!(events.iter().all(|event| event["type"] != "room"), "{events:?}");
        assert_eq!(events.iter().filter(|event| event["reason"] == "replaced").count(), 1);
    }
}

#[tokio::test]
async fn a_crowd_that_seeks_at_once_is_paired_off() {
    let server = Server::start("").await;
    let mut crowd = join_all((0..60).map(|_| server.player("seeker"))).await;
    join_all(crowd.iter_mut().map(|peer| peer.ask(bare("seek"), "seeking"))).await;
    let mut seats = join_all(crowd.iter_mut().map(|peer| peer.expect("room"))).await;
    seats.sort_by_key(|start| (code(start), start["you"] == "o"));
    for pair in seats.chunks(2) {
        has(&pair[0], json!({"you": "x"}));
        has(&pair[1], json!({"you": "o", "room": pair[0]["room"]}));
    }
}

#[tokio::test]
async fn two_sockets_on_one_seat_make_one_move() {
    let server = Server::start("").await;
    let Table { room, mut x, mut o } = Table::invited(&server, json!({})).await;
    let mut twin = server.again(&x).await;
    twin.join(&room).await;
    tokio::join!(
        x.send(with_id(1, play(&room, [4, 0]))),
        twin.send(with_id(1, play(&room, [4, 1])))
    );
    all_see([&mut x, &mut twin, &mut o], "moved").await;
    let mut answers = [x.next_but_presence().await, twin.next_but_presence().await];
    answers.sort_by_key(|answer| answer["type"] == "error");
    has(&answers[0], json!({"type": "ok"}));
    has(&answers[1], json!({"code": "not_your_turn"}));
    o.assert_quiet().await;
}

#[tokio::test]
async fn a_spectator_who_joins_a_burst_of_moves_gets_each_exactly_once() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({"variant": "26x26"})).await;
    let (room, moves) = (table.room.clone(), long_game(400));
    let mut scout = spectator(&server, &room).await;
    let mut fans = join_all((0..30).map(|_| server.player("fan"))).await;
    let arrive = async {
        for (index, fan) in fans.iter_mut().enumerate() {
            scout.skip_to(|event| event["rev"] == index * 10 + 1).await;
            fan.send(to(&room, "watch")).await;
        }
    };
    tokio::join!(table.play(&moves), arrive);

    for fan in &mut fans {
        let mut seen = fan.expect("room").await["moves"].as_array().unwrap().clone();
        while seen.len() < moves.len() {
            let moved = fan.expect("moved").await;
            seen.push(moved["at"].clone());
            assert_eq!(moved["rev"], seen.len());
        }
        assert_eq!(json!(seen), json!(moves));
        fan.assert_quiet().await;
    }
}

#[tokio::test]
async fn a_join_that_races_the_unloading_finds_the_game_whole() {
    let server = Server::start("--limits off,idle-room=1ms").await;
    // A long clock makes the room write when it is due as it leaves, which widens the race.
    let terms = json!({"variant": "26x26", "clock": {"initial_ms": 3_600_000}});
    let Table { room, x, o } = Table::invited(&server, terms).await;
    let mut players = [x, o];
    for player in &mut players {
        player.ask(to(&room, "leave"), "left").await;
    }
    for (ply, at) in long_game(150).into_iter().enumerate() {
        let mover = &mut players[ply % 2];
        has(&mover.join(&room).await, json!({"rev": ply}));
        mover.ask(play(&room, at), "moved").await;
        mover.ask(to(&room, "leave"), "left").await;
        // Sweeps the next join across the moment of unloading.
        tokio::time::sleep(std::time::Duration::from_millis(ply as u64 % 4)).await;
        if ply % 5 == 0 {
            has(&server.game(&room).await, json!({"rev": ply + 1}));
        }
    }
    server.await_metric("rooms", 0).await;
    assert_eq!(server.game(&room).await["moves"], json!(long_game(150)));
}
