//! The routes beside the WebSocket.

use super::helpers::*;
use crate::support::{Table, http_get};
use serde_json::json;

#[tokio::test]
async fn the_api_shows_a_game_as_a_spectator_sees_it() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({})).await;
    table.play(&OPENING).await;
    let mut fan = server.player("fan").await;
    let seen = fan.watch(&table.room).await;
    assert_eq!(server.game(&table.room.to_lowercase()).await, seen);

    for room in ["7GQ4M2KD", "nonsense!"] {
        let (status, body) = server.get(&format!("/api/games/{room}")).await;
        assert_eq!(status, 404);
        has(&serde_json::from_str(&body).unwrap(), json!({"code": "no_such_room"}));
    }
}

#[tokio::test]
async fn metrics_count_sockets_rooms_moves_and_refusals() {
    let server = server("").await;
    assert_eq!((server.metric("connections").await, server.metric("rooms").await), (0, 0));
    let mut table = Table::invited(&server, json!({})).await;
    table.play(&OPENING).await;
    table.o.refused(play(&table.room, [4, 4]), "not_your_turn").await;
    for (name, value) in [
        ("connections", 2),
        ("rooms", 1),
        ("store_up", 1),
        ("moves_total", 2),
        ("requests_refused_total", 1),
    ] {
        assert_eq!(server.metric(name).await, value, "{name}");
    }
}

#[tokio::test]
async fn every_path_gets_a_fitting_status() {
    let server = server("").await;
    for (path, status) in [
        ("/", 200),
        ("/healthz", 200),
        ("/r/7gq4-m2kd", 200),
        ("/r/7GQ4M2KD/", 303),
        ("/r/%3Cscript%3E", 404),
        ("/assets/main.js", 200),
        ("/assets/..%2Fpackage.json", 404),
        ("/qr.svg?link=http://example.org/r/7GQ4M2KD", 200),
        ("/qr.svg?link=anything", 400),
        ("/api/games/%ff", 400),
        ("/../ninefold.db", 404),
        ("/ws", 426),
    ] {
        let (got, body) = server.get(path).await;
        assert_eq!(got, status, "{path}: {body}");
        assert!(!body.contains("<script>"));
    }
    let old_version = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 8\r\n";
    assert_eq!(http_get(server.address, "/ws", old_version).await.0, 426);
}
