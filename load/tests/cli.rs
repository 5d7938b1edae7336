//! The driver's own checks. `tests/server/load.rs` in the root package runs it on the real server.

use futures::{SinkExt, StreamExt};
use std::process::Command;
use tokio::net::TcpListener;

/// Seats both players of any game, and then reports a move that was not made.
async fn lie(listener: TcpListener) {
    let mut sockets = Vec::new();
    for _ in 0..2 {
        let stream = listener.accept().await.unwrap().0;
        let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
        let room = r#"{"type":"room","room":"7GQ4M2KD","rev":0,"turn":"x"}"#;
        let moved =
            r#"{"type":"moved","room":"7GQ4M2KD","rev":1,"mark":"x","at":[9,9],"turn":"o"}"#;
        for event in [r#"{"type":"welcome"}"#, room, if sockets.is_empty() { room } else { moved }]
        {
            socket.send(event.into()).await.unwrap();
        }
        sockets.push(socket);
    }
    while let Some(Ok(_)) = sockets[0].next().await {}
}

#[tokio::test]
async fn a_wrong_event_fails_the_run() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut driver = Command::new(env!("CARGO_BIN_EXE_ninefold-load"));
    driver.args([&listener.local_addr().unwrap().to_string(), "--games", "1"]);
    tokio::spawn(lie(listener));
    let output = tokio::task::spawn_blocking(move || driver.output()).await.unwrap().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(complaint.contains("but sent") && complaint.contains("(9, 9)"), "{complaint}");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
}
