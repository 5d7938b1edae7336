//! Seats, spectators and moves.

use super::helpers::*;
use crate::support::{Server, Table};
use serde_json::json;

#[tokio::test]
async fn an_invitation_waits_for_whoever_has_its_code() {
    let server = server("").await;
    let (mut host, mut guest) = (server.player("host").await, server.player("guest").await);
    let waiting = host.ask(json!({"type": "create", "side": "o"}), "room").await;
    let room = code(&waiting);
    assert_eq!(room.len(), 8);
    has(&waiting, json!({"status": "waiting", "you": "o", "players": {"x": null}}));
    has(&waiting, json!({"variant": "ultimate", "shape": {"kind": "ultimate", "n": 3, "k": 3}}));
    has(&server.again(&host).await.join(&room).await, json!({"status": "waiting", "you": "o"}));

    let typed = format!("{}-{}", &room[..4], &room[4..]).to_lowercase();
    let start = guest.join(&typed).await;
    has(&start, json!({"room": room, "status": "playing", "you": "x", "turn": "x", "rev": 0}));
    has(&start, json!({"moves": [], "boards": ".........", "next_board": null, "offers": []}));
    has(&start, json!({"players": {"o": {"name": "host", "online": true}}, "rated": false}));
    has(&host.expect("room").await, json!({"you": "o", "players": start["players"]}));
    server.player("late").await.refused(to(&room, "join"), "room_full").await;

    let moved = guest.ask(play(&room, [4, 0]), "moved").await;
    let wanted = json!({"type": "moved", "room": room, "rev": 1, "mark": "x", "at": [4, 0],
        "turn": "o", "next_board": 0, "boards": "........."});
    assert_eq!(moved, wanted);
}

#[tokio::test]
async fn spectators_come_before_during_and_after_the_game() {
    let server = Server::start("--limits idle-room=1ms").await;
    let (mut x, mut o) = (server.player("left").await, server.player("right").await);
    let create = json!({"type": "create", "variant": "classic", "side": "x"});
    let room = code(&x.ask(create, "room").await);
    let mut early = server.player("early").await;
    has(&early.watch(&room).await, json!({"status": "waiting", "you": null, "spectators": 1}));
    o.join(&room).await;
    x.expect("room").await;
    has(&early.expect("room").await, json!({"status": "playing", "you": null}));

    let mut table = Table { room: room.clone(), x, o };
    table.play(&X_WINS[..4]).await;
    let mut midway = server.player("midway").await;
    has(&midway.watch(&room).await, json!({"rev": 4, "moves": X_WINS[..4], "spectators": 2}));
    has(&table.play(&X_WINS[4..]).await, json!({"rev": 5, "turn": null}));
    for at in X_WINS {
        has(&early.expect("moved").await, json!({"at": at}));
    }
    midway.expect("moved").await;
    let ended = all_see([&mut table.x, &mut table.o, &mut early, &mut midway], "ended").await;
    let result =
        json!({"rev": 5, "result": "x", "reason": "line", "line": [[0, 0], [0, 1], [0, 2]]});
    has(&ended, result.clone());

    drop((table, early, midway));
    server.await_metric("rooms", 0).await;
    let archived = server.player("late").await.watch(&room).await;
    has(&archived, json!({"status": "over", "moves": X_WINS, "turn": null}));
    has(&archived, result);
}

#[tokio::test]
async fn a_seat_is_online_while_any_socket_of_its_player_is_in_the_room() {
    let server = server("").await;
    let Table { room, mut x, mut o } = Table::invited(&server, json!({})).await;
    let mut twin = server.again(&x).await;
    has(&twin.join(&room).await, json!({"you": "x"}));
    twin.send(play(&room, [4, 0])).await;
    all_see([&mut twin, &mut x, &mut o], "moved").await;
    x.refused(play(&room, [0, 4]), "not_your_turn").await;

    x.ask(to(&room, "leave"), "left").await;
    has(&server.game(&room).await, json!({"players": {"x": {"online": true}}}));
    drop(twin);
    o.await_online(false, true).await;
    o.ask(play(&room, [0, 4]), "moved").await;

    let mut returned = server.again(&x).await;
    has(&returned.join(&room).await, json!({"you": "x", "moves": OPENING, "next_board": 4}));
    o.await_online(true, true).await;
    returned.ask(play(&room, [4, 4]), "moved").await;
    x.assert_quiet().await;
}

#[tokio::test]
async fn leaving_stops_the_updates_and_resigns_nothing() {
    let server = server("").await;
    let Table { room, mut x, mut o } = Table::invited(&server, json!({})).await;
    has(&o.ask(to(&room, "leave"), "left").await, json!({"room": room}));
    x.ask(play(&room, [4, 0]), "moved").await;
    o.refused(play(&room, [0, 4]), "not_a_player").await;
    o.refused(to(&room, "leave"), "not_allowed").await;
    o.refused(chat(&room, "hi"), "not_allowed").await;
    has(&o.join(&room).await, json!({"status": "playing", "you": "o", "rev": 1}));
}

#[tokio::test]
async fn changes_of_the_spectator_count_are_merged() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({})).await;
    let began = std::time::Instant::now();
    let mut fans = Vec::new();
    for _ in 0..30 {
        fans.push(spectator(&server, &table.room).await);
    }
    let mut told = 1;
    while table.x.expect("presence").await["spectators"] != 30 {
        told += 1;
    }
    assert!(told <= began.elapsed().as_secs() + 2, "{told} counts in {:?}", began.elapsed());
    drop(fans);
    table.x.skip_to(|event| event["spectators"] == 0).await;
}

#[tokio::test]
async fn resigning_loses_once_both_have_moved_and_aborts_before() {
    let server = server("").await;
    for (plies, result) in [(0, "aborted"), (1, "aborted"), (2, "x")] {
        let mut table = Table::invited(&server, json!({})).await;
        table.play(&OPENING[..plies]).await;
        table.o.send(to(&table.room, "resign")).await;
        let ended = all_see([&mut table.x, &mut table.o], "ended").await;
        has(&ended, json!({"result": result, "reason": "resignation", "rev": plies}));
        table.x.refused(to(&table.room, "resign"), "game_over").await;
    }
}
