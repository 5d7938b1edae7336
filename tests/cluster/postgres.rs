//! One server on PostgreSQL.

use crate::services::{PASSWORD, Postgres};
use crate::support::{Server, Table, patiently, until};
use serde_json::json;
use tempfile::TempDir;

/// What a server that refuses to start says.
async fn refusal(flags: &str) -> String {
    let folder = TempDir::new().unwrap();
    let mut command = Server::command(&folder);
    command.args(["--listen", "127.0.0.1:0"]).args(flags.split(' '));
    let output = patiently("a refusal", command.output()).await.unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && !said.contains(PASSWORD), "{said}");
    said
}

#[tokio::test]
async fn play_pauses_while_postgres_is_away_and_resumes_by_itself() {
    let mut postgres = Postgres::new().await;
    let server = Server::start(&format!("--store {} --log debug", postgres.url())).await;
    let mut table = Table::invited(&server, json!({"variant": "classic"})).await;
    table.play(&[[0, 0], [1, 1]]).await;

    postgres.stop().await;
    let request = json!({"type": "move", "room": table.room, "at": [2, 2]});
    table.x.send(request).await;
    assert_eq!(table.x.skip_to(|event| event["type"] == "error").await["code"], "unavailable");

    postgres.start().await;
    until("play to resume", async || server.log().contains("play resumes")).await;
    for peer in [&mut table.x, &mut table.o] {
        let room = peer.skip_to(|event| event["type"] == "room").await;
        assert_eq!(room["moves"], json!([[0, 0], [1, 1]]));
    }
    table.x.send(json!({"type": "move", "room": table.room, "at": [0, 1]})).await;
    assert_eq!(table.o.skip_to(|event| event["type"] == "moved").await["at"], json!([0, 1]));
    assert!(!server.log().contains(PASSWORD));
}

#[tokio::test]
async fn a_server_that_cannot_start_says_why_and_keeps_the_password() {
    let mut postgres = Postgres::new().await;
    let store = format!("--store {}", postgres.url());
    let _first = Server::start(&store).await;
    for (flags, why) in [
        (store.clone(), "another server is using it"),
        (store.replace(PASSWORD, "hunter2x"), "password authentication failed"),
        (store.replace(PASSWORD, "a@hunter2"), "%40"),
        (format!("{store}?sslcert=a"), "sslcert"),
        (format!("--nats nats://a:{PASSWORD}@127.0.0.1:{}", postgres.port()), "--nats needs"),
    ] {
        let said = refusal(&flags).await;
        assert!(said.contains(why), "{said}");
    }
    postgres.stop().await;
    assert!(refusal(&store).await.contains("Connection refused"));
}

#[tokio::test]
async fn a_game_begun_on_sqlite_goes_on_after_a_copy() {
    let postgres = Postgres::new().await;
    let mut old = Server::start("").await;
    let mut table = Table::invited(&old, json!({"variant": "classic"})).await;
    table.play(&[[0, 0], [1, 1]]).await;
    let source = format!("--copy-from {}", old.path("ninefold.db").display());
    let flags = format!("--store {} {source}", postgres.url());
    assert!(refusal(&source).await.contains("--copy-from needs"));
    assert!(refusal(&flags).await.contains("another server is using it"));

    old.kill().await;
    let output = Server::command(&old.folder).args(flags.split(' ')).output().await.unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("players 2, games 1,"), "{output:?}");

    let new = Server::start(&format!("--store {}", postgres.url())).await;
    let mut x = new.again(&table.x).await;
    assert_eq!(x.join(&table.room).await["moves"], json!([[0, 0], [1, 1]]));
    x.ask(json!({"type": "move", "room": table.room, "at": [2, 2]}), "moved").await;
}
