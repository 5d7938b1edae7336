//! The machine lets the server down. Linux can change the limits of a running process.

use super::restarts::{OPENING, clock};
use crate::support::{Peer, Server, Table, until};
use rlimit::{Resource, prlimit};
use serde_json::json;
use tokio::net::TcpStream;

/// Sets the soft limit, and gives the old one.
fn limit(server: &Server, resource: Resource, value: u64) -> u64 {
    let (mut soft, mut hard) = (0, 0);
    prlimit(server.pid(), resource, None, Some((&mut soft, &mut hard))).unwrap();
    prlimit(server.pid(), resource, Some((value, hard)), None).unwrap();
    soft
}

#[tokio::test]
async fn a_full_disk_pauses_play_and_charges_nobody() {
    let server = Server::start("--limits grace=10m").await;
    let mut table = Table::invited(&server, clock(600_000)).await;
    let mut elsewhere = Table::invited(&server, clock(600_000)).await;
    table.play(&OPENING).await;
    elsewhere.play(&OPENING).await;
    let full_time = json!({"x": 600_000, "o": 600_000});
    let third = json!({"type": "move", "room": table.room, "at": [4, 4], "rev": 2});

    let space = limit(&server, Resource::FSIZE, 0);
    table.x.refused(third.clone(), "unavailable").await;
    for peer in [&mut table.x, &mut table.o, &mut elsewhere.x] {
        let paused = peer.expect("room").await;
        assert_eq!((&paused["rev"], &paused["time_ms"]), (&json!(2), &full_time));
        assert!(paused["running"].is_null());
    }
    assert_eq!(server.get("/healthz").await.0, 503);
    assert_eq!(server.metric("store_up").await, 0);
    table.x.refused(third.clone(), "unavailable").await;
    server.player("newcomer").await.refused(json!({"type": "seek"}), "unavailable").await;
    assert_eq!(server.game(&table.room).await["moves"], json!(OPENING));

    limit(&server, Resource::FSIZE, space);
    for peer in [&mut table.x, &mut table.o, &mut elsewhere.x] {
        let resumed = peer.expect("room").await;
        assert_eq!((&resumed["running"], &resumed["time_ms"]), (&json!("x"), &full_time));
    }
    assert_eq!(server.get("/healthz").await.0, 200);
    assert_eq!(table.x.ask(third, "moved").await["time_ms"]["x"], 600_000);
}

#[tokio::test]
async fn a_computer_move_that_met_a_full_disk_is_made_afterwards_unasked() {
    let server = Server::start("--limits idle-room=1ms").await;
    let mut me = server.player("me").await;
    let created = me.ask(json!({"type": "create", "computer": 8, "side": "o"}), "room").await;
    let space = limit(&server, Resource::FSIZE, 0);
    drop(me);
    // On a stalled machine the move can beat the limit.
    let tried =
        async || server.metric("store_up").await == 0 || server.metric("moves_total").await == 1;
    until("the computer's try", tried).await;

    limit(&server, Resource::FSIZE, space);
    server.await_metric("moves_total", 1).await;
    assert_eq!(server.game(created["room"].as_str().unwrap()).await["rev"], 1);
}

#[tokio::test]
async fn health_notices_a_full_disk_with_nobody_playing() {
    let server = Server::start("").await;
    let space = limit(&server, Resource::FSIZE, 0);
    assert_eq!(server.get("/healthz").await.0, 503);
    limit(&server, Resource::FSIZE, space);
    until("health", async || server.get("/healthz").await.0 == 200).await;
}

#[tokio::test]
async fn running_out_of_descriptors_disturbs_no_game() {
    let server = Server::start("").await;
    let mut table = Table::invited(&server, json!({})).await;
    let descriptors = limit(&server, Resource::NOFILE, 40);
    let mut crowd = Vec::new();
    for _ in 0..60 {
        crowd.push(TcpStream::connect(server.address).await.unwrap());
    }
    until("the warning", async || server.log().contains("cannot accept sockets")).await;

    table.play(&OPENING).await;
    table.x.ask(json!({"type": "create"}), "room").await;

    limit(&server, Resource::NOFILE, descriptors);
    Peer::connect(server.address).await.unwrap().hello(json!({})).await;
}
