//! A move that the computer owes outlives the process.

use crate::support::Server;
use rusqlite::{Connection, OpenFlags};
use serde_json::json;

/// Asks the file, since asking a server would load the game. A journal row is one move here.
fn stored_records(server: &Server) -> u32 {
    let path = server.path("ninefold.db");
    let store = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    let sql = "SELECT sum(count) + (SELECT count(*) FROM journal) FROM events";
    store.query_row(sql, [], |row| row.get(0)).unwrap()
}

/// Stops a server while the computer thinks, and gives it with the room. The game had left memory
/// before the person moved, so its row had no near `due`.
async fn stopped_with_a_move_owed(signal: &str) -> (Server, String) {
    for _ in 0..10 {
        let mut server = Server::start("--limits idle-room=1ms").await;
        let mut me = server.player("me").await;
        let created = me.ask(json!({"type": "create", "computer": 8, "side": "x"}), "room").await;
        let room = created["room"].as_str().unwrap().to_owned();
        me.ask(json!({"type": "leave", "room": room}), "left").await;
        server.await_metric("rooms", 0).await;
        me.join(&room).await;
        me.ask(json!({"type": "move", "room": room, "at": [4, 0]}), "moved").await;
        server.signal(signal).await;
        me.close_code().await;
        drop(me);
        assert_eq!(server.exit_status().await.success(), signal == "TERM");
        // Opened, seated and moved. On a stalled machine the reply can beat the signal.
        if stored_records(&server) == 3 {
            return (server, room);
        }
    }
    panic!("the computer always replied before the signal");
}

#[tokio::test]
async fn after_a_crash_or_a_stop_the_owed_move_is_made_unasked() {
    for signal in ["KILL", "TERM"] {
        let (mut server, room) = stopped_with_a_move_owed(signal).await;
        server.restart().await;
        server.await_metric("moves_total", 1).await;
        let game = server.game(&room).await;
        assert_eq!((&game["rev"], &game["players"]["o"]["computer"]), (&json!(2), &json!(8)));
    }
}
