//! The limits on sockets in all and on one address, and proxies.

use super::helpers::*;
use crate::support::{Peer, Server, Table, http_get, until};
use futures::SinkExt;
use futures::future::join_all;
use serde_json::json;
use tokio_tungstenite::tungstenite::{Error, Message};

#[track_caller]
fn assert_turned_away(attempt: Result<Peer, Error>, status: u16) {
    match attempt {
        Err(Error::Http(response)) => assert_eq!(response.status(), status),
        other => panic!("wanted {status}, got {:?}", other.map(|_| "a socket")),
    }
}

#[tokio::test]
async fn one_address_has_only_so_many_sockets_and_still_gets_the_page() {
    let server = server("--limits sockets-per-address=256").await;
    let mut table = Table::invited(&server, json!({})).await;
    let mut crowd = Vec::new();
    for _ in 2..256 {
        crowd.push(server.player("pupil").await);
    }
    assert_turned_away(Peer::connect(server.address).await, 429);
    assert_eq!(server.get("/").await.0, 200);
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
        Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    let (status, why) = http_get(server.address, "/ws", upgrade).await;
    assert!(status == 429 && why.contains("256"), "{why}");
    table.play(&OPENING).await;
    crowd.pop();
    until("a free place", async || Peer::connect(server.address).await.is_ok()).await;
}

#[cfg(unix)]
#[tokio::test]
async fn sockets_stop_short_of_the_descriptor_limit() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = tokio::process::Command::new("/bin/sh");
    let script = r#"ulimit -n 100 && exec "$0" --listen 127.0.0.1:0 --limits off --log off"#;
    command.args(["-c", script, env!("CARGO_BIN_EXE_ninefold-server")]);
    let (_child, address) = launch(command.env_clear().current_dir(&folder)).await;
    let mut crowd = Vec::new();
    let refusal = loop {
        let Ok(mut peer) = Peer::connect(address).await else { break Peer::connect(address).await };
        peer.hello(json!({})).await;
        crowd.push(peer);
    };
    assert_turned_away(refusal, 503);
    assert!((50..100).contains(&crowd.len()), "{} sockets", crowd.len());

    // The reserve keeps the store working.
    let room = code(&crowd[0].ask(json!({"type": "create", "side": "o"}), "room").await);
    crowd[1].join(&room).await;
    crowd[1].ask(play(&room, [4, 0]), "moved").await;
    crowd.pop();
    until("a free place", async || Peer::connect(address).await.is_ok()).await;
}

#[tokio::test]
async fn behind_a_trusted_proxy_the_forwarded_address_counts() {
    let server = server("--trusted-proxy 127.0.0.0/8 --limits sockets-per-address=1").await;
    let mut admitted = Vec::new();
    for hops in ["192.0.2.1", "192.0.2.2", "2001:db8:0:1::1", "2001:db8:0:2::1"] {
        admitted.push(forwarded(&server, hops).await.unwrap());
    }
    for hops in ["192.0.2.1", "203.0.113.9, 192.0.2.1", "2001:db8:0:1::2"] {
        assert_turned_away(forwarded(&server, hops).await, 429);
    }
    assert_eq!(server.metric("sockets_refused_total").await, 3);
    assert!(!server.log().contains("--trusted-proxy"));
    admitted.swap_remove(0);
    until("a free place", async || forwarded(&server, "192.0.2.1").await.is_ok()).await;
}

#[tokio::test]
async fn an_untrusted_proxy_is_one_address_and_is_warned_of_once() {
    let server = server("--limits sockets-per-address=2").await;
    let _first = forwarded(&server, "192.0.2.1").await.unwrap();
    let _second = forwarded(&server, "192.0.2.2").await.unwrap();
    assert_turned_away(forwarded(&server, "192.0.2.3").await, 429);
    assert_eq!(server.log().matches("--trusted-proxy").count(), 1);
}

#[tokio::test]
async fn a_forwarded_request_for_a_page_is_warned_of_too() {
    let server = server("").await;
    http_get(server.address, "/healthz", "X-Forwarded-For: 192.0.2.1\r\n").await;
    assert_eq!(server.log().matches("--trusted-proxy").count(), 1);
}

#[tokio::test]
async fn one_address_opens_600_rooms_a_minute() {
    let limits = "games-per-player=off,rooms-per-socket=off,request-burst=off";
    let server = server(&format!("--trusted-proxy 127.0.0.1 --limits {limits}")).await;
    let mut greedy = forwarded(&server, "192.0.2.1").await.unwrap();
    // The allowance grows back meanwhile, and on a busy machine that can be by hundreds.
    greedy.pipeline(vec![bare("create"); 2_400]).await;
    for _ in 0..600 {
        greedy.expect("room").await;
    }
    let error = greedy.skip_to(|event| event["type"] == "error").await;
    assert_eq!(error["code"], "rate_limited");
    mentions(&error, "600");
    forwarded(&server, "192.0.2.2").await.unwrap().ask(bare("create"), "room").await;
}

#[tokio::test]
async fn sockets_that_create_at_once_share_one_allowance() {
    let server = Server::start("--limits rooms-per-minute=1").await;
    let mut crowd = join_all((0..20).map(|_| server.player("pupil"))).await;
    join_all(crowd.iter_mut().map(|peer| peer.send(bare("create")))).await;
    let answers = join_all(crowd.iter_mut().map(Peer::next_but_presence)).await;
    assert_eq!(answers.iter().filter(|answer| answer["code"] == "rate_limited").count(), 19);
}

#[tokio::test]
async fn a_room_counts_even_if_its_socket_hangs_up_at_once() {
    let server = Server::start("--limits rooms-per-minute=1").await;
    let mut peer = server.player("sly").await;
    peer.socket.feed(Message::text(bare("create").to_string())).await.unwrap();
    peer.socket.close(None).await.unwrap();
    until("the room", async || server.again(&peer).await.welcome["rooms"] != json!([])).await;
    server.player("sly").await.refused(bare("create"), "rate_limited").await;
}

#[tokio::test]
async fn a_pairing_counts_against_the_later_seeker() {
    let server = server("--trusted-proxy 127.0.0.1 --limits rooms-per-minute=1").await;
    let mut first = forwarded(&server, "192.0.2.1").await.unwrap();
    let mut second = forwarded(&server, "192.0.2.2").await.unwrap();
    for peer in [&mut first, &mut second] {
        peer.ask(bare("seek"), "seeking").await;
    }
    for peer in [&mut first, &mut second] {
        peer.expect("room").await;
    }
    second.refused(bare("create"), "rate_limited").await;
    first.ask(bare("create"), "room").await;
}

#[tokio::test]
async fn a_rematch_counts_against_whoever_agrees_to_it() {
    let server = server("--trusted-proxy 127.0.0.1 --limits rooms-per-minute=2").await;
    let mut offerer = server.player("offerer").await;
    let room = code(&offerer.ask(bare("create"), "room").await);
    let mut accepter = forwarded(&server, "192.0.2.2").await.unwrap();
    accepter.join(&room).await;
    offerer.pipeline([to(&room, "resign"), about(&room, "offer", "rematch")]).await;
    accepter.expect("ended").await;
    accepter.expect("offered").await;
    accepter.ask(about(&room, "accept", "rematch"), "rematch").await;
    accepter.expect("room").await;

    accepter.ask(bare("create"), "room").await;
    accepter.refused(bare("create"), "rate_limited").await;
}
