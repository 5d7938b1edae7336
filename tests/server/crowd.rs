//! One address over its pace waits for its turn, and nobody waits for it.

use crate::support::{Peer, Server, Table, http_get, http_response, patiently, until};
use futures::SinkExt;
use futures::future::join_all;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

const HOG: &str = "192.0.2.1";

/// At this pace a burst is served, and then a few requests a second.
async fn slow_server() -> Server {
    Server::start("--store memory --trusted-proxy 127.0.0.1 --limits work-per-second=1,hello=10m")
        .await
}

async fn stranger_at(server: &Server, address: &str) -> Peer {
    let mut request = format!("ws://{}/ws", server.address).into_client_request().unwrap();
    request.headers_mut().insert("x-forwarded-for", address.parse().unwrap());
    let stream = TcpStream::connect(server.address).await.unwrap();
    let socket = patiently("the handshake", client_async(request, stream)).await.unwrap().0;
    Peer { socket, welcome: Value::Null }
}

async fn player_at(server: &Server, address: &str) -> Peer {
    let mut peer = stranger_at(server, address).await;
    peer.hello(json!({})).await;
    peer
}

async fn until_it_waits(server: &Server) {
    until("a wait", async || server.metric("waits_total").await > 0).await;
}

#[tokio::test]
async fn requests_over_the_pace_wait_behind_other_addresses_and_their_own_addresss_moves() {
    let server = slow_server().await;
    let (mut hog, mut classmate) = (player_at(&server, HOG).await, player_at(&server, HOG).await);
    let create = json!({"type": "create", "side": "x", "computer": 1});
    let room = classmate.ask(create, "room").await["room"].clone();
    // These would take ten minutes.
    for _ in 0..5_000 {
        hog.socket.feed(Message::text("?")).await.unwrap();
    }
    hog.socket.flush().await.unwrap();
    until_it_waits(&server).await;

    classmate.ask(json!({"type": "move", "room": room, "at": [4, 4]}), "moved").await;
    Table::invited(&server, json!({})).await.play(&[[4, 0], [0, 4]]).await;
    assert!(server.metric("requests_refused_total").await < 5_000);
}

#[tokio::test]
async fn a_message_that_never_ends_is_read_only_in_turns() {
    let server = slow_server().await;
    let mut hog = player_at(&server, HOG).await;
    let frame = |opcode: u8| [opcode, 0x80, 0, 0, 0, 0];
    let fragments = [frame(1).to_vec(), frame(0).repeat(50_000)].concat();
    let send = async {
        hog.socket.get_mut().write_all(&fragments).await.unwrap();
        std::future::pending().await
    };
    tokio::select! {
        () = send => {}
        () = until_it_waits(&server) => {}
    }
}

#[tokio::test]
async fn every_route_is_paced_and_for_its_own_address_alone() {
    let check = async |path: &str| {
        let server = slow_server().await;
        let request =
            format!("GET {path} HTTP/1.1\r\nHost: test\r\nX-Forwarded-For: {HOG}\r\n\r\n");
        let (mut answers, mut requests) =
            TcpStream::connect(server.address).await.unwrap().into_split();
        requests.write_all(request.repeat(200).as_bytes()).await.unwrap();
        tokio::spawn(async move { tokio::io::copy(&mut answers, &mut tokio::io::sink()).await });
        // Each look is from a new address, so that it cannot be what waits.
        let mut looks = 0_u32;
        until(path, async || {
            looks += 1;
            let from = format!("X-Forwarded-For: 2001:db8:{looks:x}::1\r\n");
            !http_get(server.address, "/metrics", &from).await.1.contains("waits_total 0\n")
        })
        .await;
        assert_ne!(server.get(path).await.0, 429);
    };
    let qr = "/qr.svg?link=http://example.org/r/7GQ4M2KD";
    let paths = ["/assets/main.js", "/nothing", "/healthz", "/ws", "/api/leaderboard", qr];
    join_all(paths.map(check)).await;
}

#[tokio::test]
async fn a_long_answer_comes_whole_and_says_its_length() {
    let server = Server::start("--store memory").await;
    let script = http_response(server.address, "/assets/main.js", "").await;
    assert!(script.body().len() > 128 << 10);
    assert_eq!(script.headers()["content-length"], script.body().len().to_string());
    assert_eq!(script.body(), include_bytes!("../../web/dist/main.js"));
}

#[tokio::test]
async fn one_address_has_only_so_many_qr_codes_drawn() {
    let flags = "--store memory --trusted-proxy 127.0.0.1 --limits qr-codes-per-minute=1";
    let server = Server::start(flags).await;
    let (qr, hog) =
        ("/qr.svg?link=http://example.org/r/7GQ4M2KD", format!("X-Forwarded-For: {HOG}"));
    assert_eq!(http_get(server.address, qr, &hog).await.0, 200);
    let refused = http_response(server.address, qr, &hog).await;
    assert!(refused.status() == 429 && refused.headers().contains_key("retry-after"));
    assert_eq!(server.get(qr).await.0, 200);
}

#[tokio::test]
async fn wrong_codes_from_one_ipv6_48_count_together() {
    let flags = "--store memory --trusted-proxy 127.0.0.1 --limits guesses-per-minute=1";
    let server = Server::start(flags).await;
    let code = server.player("owner").await.ask(json!({"type": "transfer"}), "transfer").await;
    let hello = json!({"type": "hello", "code": code["code"]});
    server.stranger().await.ask(hello.clone(), "welcome").await;
    for (address, error) in [("2001:db8:1:1::1", "bad_code"), ("2001:db8:1:2::1", "rate_limited")] {
        stranger_at(&server, address).await.refused(hello.clone(), error).await;
    }
}
