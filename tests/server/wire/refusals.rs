//! A bad request gets one error, which goes to its sender alone and changes nothing.

use super::helpers::*;
use crate::support::Table;
use futures::SinkExt;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

#[tokio::test]
async fn nonsense_is_a_bad_message_and_the_game_goes_on() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({})).await;
    let room = table.room.clone();
    let mut fan = spectator(&server, &room).await;

    let whole = ["", "{", "null", "7", r#""ping""#, r#"["ping"]"#, "{}", r#"{"type":7}"#];
    let mut texts: Vec<String> = whole.map(String::from).into();
    texts.extend(["[".repeat(10_000), r#"{"type":"ping"}{"type":"ping"}"#.into()]);
    for fields in [
        r#""type":"teleport""#,
        r#""type":"\u001b[2J\u202e""#,
        r#""type":"ping","id":"one""#,
        r#""type":"ping","id":1.5"#,
        r#""type":"ping","id":99999999999999999999"#,
        r#""type":"move""#,
        r#""type":"move","at":"d4""#,
        r#""type":"move","at":[4]"#,
        r#""type":"move","at":[4,0,0]"#,
        r#""type":"move","at":[-1,0]"#,
        r#""type":"move","at":[4,0.5]"#,
        r#""type":"move","at":[4,99999999999999999999]"#,
        r#""type":"move","at":[4,1e999]"#,
        r#""type":"move","at":[4,0],"rev":-1"#,
        r#""type":"offer","what":"tea""#,
        r#""type":"chat","text":"\ud800""#,
        r#""type":"create","side":"both""#,
        r#""type":"seek","clock":{"initial_ms":-1}"#,
        r#""type":"list","follow":"yes""#,
    ] {
        texts.push(format!(r#"{{"room":"{room}",{fields}}}"#));
    }
    let binary = Message::binary(play(&room, [4, 0]).to_string());
    for message in texts.into_iter().map(Message::text).chain([binary]) {
        table.x.socket.send(message.clone()).await.unwrap();
        let error = table.x.expect("error").await;
        assert_eq!(error["code"], "bad_message", "{message:?}");
        assert!(!error["message"].as_str().unwrap().contains(['\u{1b}', '\u{202e}']));
    }

    has(&table.play(&OPENING[..1]).await, json!({"rev": 1}));
    fan.expect("moved").await;
    assert_eq!(server.metric("panics_total").await, 0);
}

#[tokio::test]
async fn a_move_is_checked_in_the_documented_order() {
    let server = server("").await;
    let (mut x, mut o) = (server.player("left").await, server.player("right").await);
    let room = code(&x.ask(json!({"type": "create", "side": "x"}), "room").await);
    let mut fan = spectator(&server, &room).await;
    let worst = json!({"type": "move", "room": room, "at": [9, 9], "rev": u64::MAX});
    fan.refused(worst.clone(), "not_a_player").await;
    has(&x.refused(worst.clone(), "not_started").await, json!({"room": room}));

    o.join(&room).await;
    x.expect("room").await;
    let mut table = Table { room: room.clone(), x, o };
    table.o.refused(worst.clone(), "stale").await;
    table.o.refused(play(&room, [9, 9]), "not_your_turn").await;
    table.play(&[[4, 0], [0, 4]]).await;
    for at in [[9, 0], [0, 9], [usize::MAX, usize::MAX]] {
        table.x.refused(play(&room, at), "out_of_range").await;
    }
    table.x.refused(play(&room, [0, 4]), "wrong_board").await;
    table.x.refused(play(&room, [4, 0]), "cell_taken").await;
    let moved = table.play(&[[4, 1], [1, 4], [4, 2], [2, 4]]).await;
    has(&moved, json!({"rev": 6, "boards": "....x....", "next_board": null}));
    table.x.refused(play(&room, [4, 0]), "board_closed").await;

    table.x.ask(to(&room, "resign"), "ended").await;
    table.x.refused(worst, "game_over").await;
}

#[tokio::test]
async fn only_a_seated_socket_acts_in_a_game() {
    let server = server("").await;
    let mut table = Table::paired(&server, json!({})).await;
    let room = table.room.clone();
    let mut watching_own = server.again(&table.x).await;
    watching_own.watch(&room).await;
    let outside = server.again(&table.x).await;
    for mut peer in [spectator(&server, &room).await, watching_own, outside] {
        let offers = ["offer", "accept", "decline"].map(|kind| about(&room, kind, "draw"));
        let others = [play(&room, [4, 0]), to(&room, "resign"), to(&room, "claim")];
        for request in offers.into_iter().chain(others) {
            peer.refused(request, "not_a_player").await;
        }
    }
    has(&table.play(&OPENING).await, json!({"rev": 2}));
}

#[tokio::test]
async fn unknown_rooms_variants_and_clocks_are_named_as_such() {
    let server = server("").await;
    let mut peer = server.player("left").await;
    for room in ["7GQ4M2KD", "", "../../x", "ééééé"] {
        for request in [to(room, "join"), to(room, "watch"), to(room, "leave"), play(room, [0, 0])]
        {
            peer.refused(request, "no_such_room").await;
        }
    }
    for kind in ["seek", "create"] {
        let long = "\u{1b}[2J".repeat(1_000);
        for variant in ["chess", "27x27", "6x7", "ultimate6", "99999999999999999999x3k3", &long] {
            let error =
                peer.refused(json!({"type": kind, "variant": variant}), "bad_variant").await;
            let message = error["message"].as_str().unwrap();
            assert!(message.len() < 500 && !message.contains('\u{1b}'), "{message}");
        }
        for (initial, increment) in [(999, 0), (10_800_001, 0), (1_000, 180_001), (u64::MAX, 0)] {
            let clock = json!({"initial_ms": initial, "increment_ms": increment});
            peer.refused(json!({"type": kind, "clock": clock}), "bad_clock").await;
        }
    }
    peer.refused(json!({"type": "seek", "rated": true}), "bad_clock").await;
    server.await_metric("rooms", 0).await;
}
