//! The driver's own checks. `tests/server/load.rs` in the root package runs it on the real server.

use futures::{SinkExt, StreamExt};
use std::process::Command;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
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

#[tokio::test]
async fn a_page_must_be_that_of_the_player_asked_for() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        let page = r#"{"id":"ada","games":[{},{}]}"#;
        let answer = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{page}", page.len());
        while let Ok((mut stream, _)) = listener.accept().await {
            while let Ok(1..) = stream.read(&mut [0; 1024]).await {
                _ = stream.write_all(answer.as_bytes()).await;
            }
        }
    });
    for (id, status, said) in [("ada", 0, "2.0 games on a page"), ("bob", 1, "but sent")] {
        let keys = format!("{}/{id}-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
        std::fs::write(&keys, id).unwrap();
        let mut driver = Command::new(env!("CARGO_BIN_EXE_ninefold-load"));
        driver.args([&address, "look-up", "pages", &keys, "--at-once=1", "--duration=200ms"]);
        let output = tokio::task::spawn_blocking(move || driver.output()).await.unwrap().unwrap();
        std::fs::remove_file(keys).unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && text.contains(said), "{text}");
    }
}

#[test]
fn flags_that_a_mode_would_ignore_or_needs_are_named() {
    for (flags, named) in [
        ("--pace 1s pair", "--pace"),
        ("idle", "--pid"),
        ("tournament --format arena --rounds 3", "--rounds"),
        ("tournament --format round_robin --players 4 --crashes 4", "--crashes"),
    ] {
        let mut driver = Command::new(env!("CARGO_BIN_EXE_ninefold-load"));
        // Nothing can listen on port 0.
        let output = driver.arg("127.0.0.1:0").args(flags.split(' ')).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8(output.stderr).unwrap().contains(named));
    }
}

#[test]
fn a_hog_wants_a_loopback_address_and_trusts_no_name() {
    let mut driver = Command::new(env!("CARGO_BIN_EXE_ninefold-load"));
    let output = driver.args(["localhost:0", "hog", "qr"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("127.0.0.1"));
}
