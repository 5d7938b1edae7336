//! What happens by itself as time passes, and claims.

use super::helpers::*;
use crate::support::{Table, until};
use serde_json::json;

#[tokio::test]
async fn clocks_start_once_both_have_moved_and_later_moves_earn_the_increment() {
    let server = server("").await;
    let clock = json!({"initial_ms": 600_000, "increment_ms": 180_000});
    let mut table = Table::invited(&server, json!({"clock": clock})).await;
    let untouched = json!({"x": 600_000, "o": 600_000});
    has(&table.play(&OPENING[..1]).await, json!({"time_ms": untouched, "running": null}));
    table.o.send(play(&table.room, OPENING[1])).await;
    let second = all_see([&mut table.x, &mut table.o], "moved").await;
    has(&second, json!({"time_ms": {"o": 600_000}, "running": "x"}));

    let third = table.play(&[[4, 4]]).await;
    assert_eq!(third["running"], "o");
    assert!((600_001..=780_000).contains(&third["time_ms"]["x"].as_u64().unwrap()), "{third}");
}

#[tokio::test]
async fn a_flag_falls_unasked() {
    let server = server("").await;
    let mut table = Table::invited(&server, json!({"clock": {"initial_ms": 1_000}})).await;
    table.play(&OPENING).await;
    let ended = all_see([&mut table.x, &mut table.o], "ended").await;
    has(&ended, json!({"result": "o", "reason": "timeout", "time_ms": {"x": 0, "o": 1_000}}));
    table.x.refused(play(&table.room, [4, 4]), "game_over").await;
}

#[tokio::test]
async fn a_flag_falls_with_nobody_connected() {
    let server = server("--limits idle-room=1ms").await;
    let mut table = Table::invited(&server, json!({"clock": {"initial_ms": 1_000}})).await;
    table.play(&OPENING).await;
    let room = table.room.clone();
    drop(table);
    // Asking for the game would make the flag fall too.
    server.await_metric("games_ended_total", 1).await;
    server.await_metric("rooms", 0).await;
    has(&server.game(&room).await, json!({"result": "o", "reason": "timeout"}));
}

#[tokio::test]
async fn a_paired_game_with_no_first_move_is_aborted() {
    let server = server("--limits first-move=200ms").await;
    let (mut a, mut b) = (server.player("a").await, server.player("b").await);
    a.ask(bare("seek"), "seeking").await;
    b.ask(bare("seek"), "seeking").await;
    for peer in [&mut a, &mut b] {
        assert!(peer.expect("room").await["abort_in_ms"].as_u64().unwrap() <= 200);
        has(&peer.expect("ended").await, json!({"result": "aborted", "reason": "abandoned"}));
    }
    a.ask(bare("seek"), "seeking").await;
}

#[tokio::test]
async fn a_neglected_invitation_is_aborted_and_then_deleted() {
    let server = server("--limits expiry=200ms").await;
    let mut host = server.player("host").await;
    let room = code(&host.ask(bare("create"), "room").await);
    has(&host.expect("ended").await, json!({"result": "aborted", "reason": "abandoned"}));
    host.expect("left").await;
    host.refused(to(&room, "join"), "no_such_room").await;
}

#[tokio::test]
async fn a_claim_is_refused_until_the_opponent_has_been_away_long_enough() {
    let server = server("--limits claim-offline=1h").await;
    let mut table = Table::invited(&server, json!({"clock": {"initial_ms": 600_000}})).await;
    table.play(&OPENING).await;
    let Table { room, mut x, o } = table;
    x.refused(to(&room, "claim"), "not_allowed").await;
    drop(o);
    let wait = x.await_online(true, false).await["claim_in_ms"].clone();
    assert!(wait["x"].as_u64().unwrap() > 3_000_000 && wait["o"].is_null(), "{wait}");
    x.refused(to(&room, "claim"), "not_allowed").await;
}

#[tokio::test]
async fn a_paired_game_is_claimed_from_an_opponent_who_is_offline_or_idle() {
    for (limit, goes_offline) in [("claim-offline", true), ("claim-idle", false)] {
        let server = server(&format!("--limits {limit}=100ms")).await;
        let mut table = Table::paired(&server, json!({})).await;
        table.play(&[[4, 0], [0, 4], [4, 4]]).await;
        let Table { room, mut x, mut o } = table;
        if goes_offline {
            o.ask(to(&room, "leave"), "left").await;
        }
        until(limit, async || server.game(&room).await["claim_in_ms"]["x"] == 0).await;
        let ended = x.ask(to(&room, "claim"), "ended").await;
        has(&ended, json!({"result": "x", "reason": "abandoned"}));
    }
}
