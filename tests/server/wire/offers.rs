//! Undo, draw and rematch.

use super::helpers::*;
use crate::support::Table;
use serde_json::json;

#[tokio::test]
async fn an_agreed_undo_sends_a_new_room_with_a_higher_rev() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({})).await;
    table.play(&OPENING).await;
    let Table { room, mut x, mut o } = table;
    let mut fan = spectator(&server, &room).await;

    x.send(about(&room, "offer", "undo")).await;
    let offered = all_see([&mut x, &mut o, &mut fan], "offered").await;
    has(&offered, json!({"room": room, "what": "undo", "by": "x", "plies": 2}));
    has(&server.game(&room).await, json!({"offers": [{"what": "undo", "by": "x", "plies": 2}]}));
    x.refused(about(&room, "accept", "undo"), "no_offer").await;
    o.refused(json!({"type": "accept", "room": room, "what": "undo", "rev": 1}), "stale").await;

    o.send(about(&room, "accept", "undo")).await;
    for (peer, you) in [(&mut x, Some("x")), (&mut o, Some("o")), (&mut fan, None)] {
        has(&peer.expect("room").await, json!({"you": you, "rev": 3, "moves": [], "offers": []}));
    }
    x.refused(json!({"type": "move", "room": room, "at": [4, 0], "rev": 0}), "stale").await;
    x.ask(json!({"type": "move", "room": room, "at": [4, 0], "rev": 3}), "moved").await;
}

#[tokio::test]
async fn a_rated_game_has_no_undo() {
    let server = server("").await;
    let terms = json!({"rated": true, "clock": {"initial_ms": 600_000}});
    let mut table = Table::paired(&server, terms).await;
    table.play(&OPENING).await;
    table.x.refused(about(&table.room, "offer", "undo"), "not_allowed").await;
}

#[tokio::test]
async fn a_declined_draw_needs_a_move_and_a_move_cancels_the_other_sides() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({})).await;
    let room = table.room.clone();
    table.x.send(about(&room, "offer", "draw")).await;
    all_see([&mut table.x, &mut table.o], "offered").await;
    table.o.send(about(&room, "decline", "draw")).await;
    let declined = all_see([&mut table.x, &mut table.o], "declined").await;
    has(&declined, json!({"room": room, "what": "draw", "by": "o"}));
    table.x.refused(about(&room, "offer", "draw"), "not_allowed").await;

    table.play(&OPENING[..1]).await;
    table.x.send(about(&room, "offer", "draw")).await;
    all_see([&mut table.x, &mut table.o], "offered").await;
    has(&table.o.ask(play(&room, OPENING[1]), "moved").await, json!({"offers": []}));
    table.o.refused(about(&room, "accept", "draw"), "no_offer").await;
}

#[tokio::test]
async fn a_draw_is_agreed_by_accepting_or_by_crossing_offers() {
    let server = server("").await;
    for answer in ["accept", "offer"] {
        let mut table = Table::invited(&server, json!({})).await;
        table.play(&OPENING).await;
        let Table { room, mut x, mut o } = table;
        x.send(about(&room, "offer", "draw")).await;
        all_see([&mut x, &mut o], "offered").await;
        o.send(about(&room, answer, "draw")).await;
        let ended = all_see([&mut x, &mut o], "ended").await;
        has(&ended, json!({"result": "draw", "reason": "agreement"}));
    }
}

#[tokio::test]
async fn a_rematch_swaps_sides_keeps_the_terms_and_seats_only_the_players() {
    let server = server("").await;
    let clock = json!({"initial_ms": 600_000, "increment_ms": 1_000});
    let table = Table::paired(&server, json!({"variant": "classic", "clock": clock})).await;
    let Table { room, mut x, mut o } = table;
    let mut fan = spectator(&server, &room).await;
    x.refused(about(&room, "offer", "rematch"), "not_allowed").await;
    x.pipeline([to(&room, "resign"), about(&room, "offer", "rematch")]).await;
    all_see([&mut x, &mut o, &mut fan], "ended").await;
    all_see([&mut x, &mut o, &mut fan], "offered").await;

    o.send(about(&room, "decline", "rematch")).await;
    all_see([&mut x, &mut o, &mut fan], "declined").await;
    x.refused(about(&room, "offer", "rematch"), "not_allowed").await;
    o.send(about(&room, "offer", "rematch")).await;
    all_see([&mut x, &mut o, &mut fan], "offered").await;

    x.send(about(&room, "accept", "rematch")).await;
    let next = all_see([&mut x, &mut o, &mut fan], "rematch").await["next"].clone();
    for (peer, you) in [(&mut x, "o"), (&mut o, "x")] {
        let start = peer.expect("room").await;
        has(&start, json!({"room": next, "you": you, "variant": "classic", "clock": clock}));
        has(&peer.refused(bare("seek"), "too_many").await, json!({"room": next}));
    }
    o.ask(play(next.as_str().unwrap(), [1, 1]), "moved").await;
    has(&fan.watch(&room).await, json!({"status": "over", "next": next}));
}
