//! Games against the computer.

use super::helpers::*;
use crate::support::{Peer, until};
use ninefold::engine::Engine;
use serde_json::{Value, json};

fn create(variant: &str, level: u8, side: &str) -> Value {
    json!({"type": "create", "variant": variant, "computer": level, "side": side})
}

/// Answers with the first legal move until the game ends, and gives `ended`.
async fn play_out(peer: &mut Peer, room: &Value) -> Value {
    let mut engine = Engine::new(room["variant"].as_str().unwrap().parse().unwrap());
    let mut event = room.clone();
    while event["type"] != "ended" {
        if event["type"] == "moved" {
            let (major, minor) = serde_json::from_value(event["at"].clone()).unwrap();
            engine.play(major, minor).unwrap();
        }
        if event["turn"] == room["you"] {
            peer.send(play(&code(room), engine.legal_moves()[0].into())).await;
        }
        event = peer.next_but_presence().await;
        assert_ne!(event["type"], "error", "{event}");
    }
    event
}

#[tokio::test]
async fn a_game_is_played_out_and_its_rematch_starts_at_once() {
    let server = server("").await;
    let mut me = server.player("me").await;
    let first = me.ask(create("classic", 8, "x"), "room").await;
    let seat = json!({"name": "Computer 8", "computer": 8, "online": true});
    has(&first, json!({"status": "playing", "you": "x", "rated": false, "players": {"o": seat}}));
    has(&first, json!({"players": {"x": {"name": "me", "computer": null}}}));
    server.player("late").await.refused(to(&code(&first), "join"), "room_full").await;
    play_out(&mut me, &first).await;

    me.ask(with_id(1, about(&code(&first), "offer", "rematch")), "rematch").await;
    let second = me.expect("room").await;
    has(&second, json!({"you": "o", "players": {"x": seat}}));
    me.expect("ok").await;
    assert_ne!(play_out(&mut me, &second).await["result"], "aborted");
}

#[tokio::test]
async fn one_thread_serves_every_kind_of_game_in_turn() {
    let server = server("--computer-threads 1").await;
    let mut me = server.player("me").await;
    for variant in ["ultimate", "gomoku", "1x1", "ultimate5k4:count", "26x26k6:exact", "6x7k4"] {
        me.ask(create(variant, 1, "o"), "room").await;
        has(&me.expect("moved").await, json!({"mark": "x", "rev": 1}));
        if variant == "1x1" {
            me.expect("ended").await;
        }
    }
    assert_eq!(server.metric("panics_total").await, 0);
}

#[tokio::test]
async fn a_level_outside_1_to_8_makes_no_sense() {
    let server = server("").await;
    let mut me = server.player("me").await;
    for level in [json!(0), json!(9), json!(256), json!(-1), json!(1.5), json!("5"), json!(true)] {
        me.refused(json!({"type": "create", "computer": level}), "bad_message").await;
    }
}

#[tokio::test]
async fn it_takes_moves_back_declines_draws_and_cannot_be_claimed_against() {
    let server = server("--limits claim-offline=1ms").await;
    let mut me = server.player("me").await;
    let mut request = create("classic", 1, "x");
    request["clock"] = json!({"initial_ms": 600_000, "increment_ms": 0});
    let room = code(&me.ask(request, "room").await);
    me.ask(play(&room, [1, 1]), "moved").await;
    has(&me.expect("moved").await, json!({"mark": "o", "running": "x", "claim_in_ms": null}));

    me.refused(to(&room, "claim"), "not_allowed").await;
    me.ask(about(&room, "offer", "draw"), "offered").await;
    has(&me.expect("declined").await, json!({"what": "draw", "by": "o"}));
    let undone = me.ask(about(&room, "offer", "undo"), "room").await;
    has(&undone, json!({"moves": [], "rev": 3, "offers": []}));
}

#[tokio::test]
async fn a_move_for_a_position_since_undone_is_never_played() {
    let server = server("").await;
    let mut me = server.player("me").await;
    let room = code(&me.ask(create("ultimate", 8, "x"), "room").await);
    for cell in 0..8 {
        me.pipeline([play(&room, [4, cell]), about(&room, "offer", "undo")]).await;
        has(&me.skip_to(|event| event["type"] == "room").await, json!({"moves": []}));
    }
    me.ask(play(&room, [4, 8]), "moved").await;
    assert_eq!(me.expect("moved").await["at"][0], 8);
    server.await_metric("computer_searches", 0).await;
    me.assert_quiet().await;
}

#[tokio::test]
async fn a_room_stays_for_an_owed_move_and_then_leaves_memory() {
    let server = server("--limits idle-room=1ms").await;
    let mut me = server.player("me").await;
    let room = code(&me.ask(create("ultimate", 8, "o"), "room").await);
    drop(me);
    server.await_metric("moves_total", 1).await;
    server.await_metric("rooms", 0).await;
    has(&server.game(&room).await, json!({"rev": 1, "players": {"x": {"online": true}}}));
}

#[tokio::test]
async fn a_crowd_of_games_is_served_and_only_the_person_has_a_limit() {
    let server = server("--computer-threads 1 --limits games-per-player=20").await;
    let (mut greedy, mut modest) = (server.player("greedy").await, server.player("modest").await);
    greedy.pipeline((0..21).map(|_| create("ultimate", 8, "o"))).await;
    has(&greedy.skip_to(|event| event["type"] == "error").await, json!({"code": "too_many"}));
    modest.ask(create("ultimate", 8, "o"), "room").await;
    modest.expect("moved").await;
    until("every move", async || server.metric("moves_total").await == 21).await;
    server.await_metric("computer_queue", 0).await;
}

#[tokio::test]
async fn starting_one_ends_the_players_seek() {
    let server = server("").await;
    let mut waiting = server.player("me").await;
    waiting.ask(bare("seek"), "seeking").await;
    server.again(&waiting).await.ask(create("classic", 1, "x"), "room").await;
    has(&waiting.expect("cancelled").await, json!({"reason": "playing"}));
}
