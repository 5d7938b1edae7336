//! A server packs the finished games that it finds, and shows them as before.

use crate::support::{Server, Table, rated_seek, until};
use rusqlite::{Connection, OpenFlags};
use serde_json::json;

async fn until_the_store_has(server: &Server, rows: &str) {
    let (path, sql) = (server.path("ninefold.db"), format!("SELECT count(*) > 0 FROM {rows}"));
    let store = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    until(rows, async || store.query_row(&sql, [], |row| row.get(0)).unwrap()).await;
}

#[tokio::test]
async fn a_packed_game_and_its_players_page_read_the_same() {
    let mut server = Server::start("--limits idle-room=1ms").await;
    let mut table = Table::paired(&server, rated_seek()).await;
    table.play(&[[4, 0], [0, 4], [4, 1], [1, 4], [4, 8], [8, 8]]).await;
    table.x.ask(json!({"type": "resign", "room": table.room}), "ended").await;
    let (room, game) = (table.room.clone(), server.game(&table.room).await);
    drop(table);
    until_the_store_has(&server, "games WHERE due_ms IS NULL").await;

    let player = format!("/api/players/{}", game["players"]["x"]["id"].as_str().unwrap());
    let shown = async |server: &Server| {
        let graph = server.get(&format!("{player}/ratings")).await;
        (server.get(&player).await, graph, server.game(&room).await)
    };
    let before = shown(&server).await;
    assert!(
        before.0.1.contains(r#""plies":6,"#) && before.0.1.contains(r#""after":1338"#),
        "{before:?}"
    );
    server.kill().await;
    server.restart().await;
    until_the_store_has(&server, "packed").await;
    assert_eq!(shown(&server).await, before);
}
