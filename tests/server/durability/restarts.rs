use crate::support::{Server, Table, until};
use serde_json::{Value, json};

pub const OPENING: [[usize; 2]; 2] = [[4, 0], [0, 4]];

pub fn clock(initial_ms: u64) -> Value {
    json!({"clock": {"initial_ms": initial_ms, "increment_ms": 0}})
}

/// Shows, on a server that stays up, that the wait is long enough to lose a game with this clock.
async fn a_flag_falls_elsewhere(initial_ms: u64) {
    let control = Server::start("--store memory").await;
    let mut table = Table::invited(&control, clock(initial_ms)).await;
    table.play(&OPENING).await;
    assert_eq!(table.x.expect("ended").await["reason"], "timeout");
}

#[tokio::test]
async fn a_token_a_name_an_offer_and_a_seat_survive_a_crash() {
    let mut server = Server::start("").await;
    let mut table = Table::invited(&server, json!({})).await;
    table.play(&OPENING).await;
    table.o.ask(json!({"type": "offer", "room": table.room, "what": "undo"}), "offered").await;
    server.kill().await;
    server.restart().await;

    let mut x = server.again(&table.x).await;
    assert_eq!(x.welcome["player"], table.x.welcome["player"]);
    let [own] = &x.welcome["rooms"].as_array().unwrap()[..] else { panic!("{}", x.welcome) };
    let fields = ["room", "variant", "you", "status"].map(|field| &own[field]);
    assert_eq!(fields, [table.room.as_str(), "ultimate", "x", "playing"]);
    assert_eq!(x.join(&table.room).await["moves"], json!(OPENING));
    let undone = x.ask(json!({"type": "accept", "room": table.room, "what": "undo"}), "room").await;
    assert_eq!((&undone["moves"], &undone["rev"]), (&json!([[4, 0]]), &json!(3)));
}

#[tokio::test]
async fn the_store_and_the_log_hold_no_token_and_no_visitor() {
    let mut server = Server::start("--log debug").await;
    let mut table = Table::invited(&server, json!({})).await;
    let mut visitor = server.player("mere visitor").await;
    visitor.watch(&table.room).await;
    table.play(&OPENING).await;
    server.kill().await;

    let files = ["ninefold.db", "ninefold.db-wal", "log"];
    let bytes: Vec<u8> =
        files.iter().flat_map(|f| std::fs::read(server.path(f)).unwrap()).collect();
    let holds = |needle: &[u8]| bytes.windows(needle.len()).any(|window| window == needle);
    assert!(holds(b"left") && !holds(b"mere visitor"));
    let secret = &table.x.welcome["token"].as_str().unwrap()[..32];
    assert!(!holds(secret.as_bytes()) && !holds(&hex::decode(secret).unwrap()));
}

#[tokio::test]
async fn a_timed_game_outlasts_an_outage_longer_than_the_movers_time() {
    let mut server = Server::start("--limits grace=10m").await;
    let mut table = Table::invited(&server, clock(3_000)).await;
    assert_eq!(table.play(&OPENING).await["running"], "x");
    server.kill().await;
    a_flag_falls_elsewhere(3_000).await;
    server.restart().await;

    let mut x = server.again(&table.x).await;
    let room = x.join(&table.room).await;
    assert_eq!(room["time_ms"], json!({"x": 3_000, "o": 3_000}));
    assert!(room["starts_in_ms"].as_u64().unwrap() > 0);
    let moved = x.ask(json!({"type": "move", "room": table.room, "at": [4, 4]}), "moved").await;
    assert_eq!((&moved["time_ms"]["x"], &moved["running"]), (&json!(3_000), &json!("o")));
}

#[tokio::test]
async fn a_frozen_server_charges_no_clock() {
    let server = Server::start("--limits grace=10m").await;
    let mut table = Table::invited(&server, clock(3_000)).await;
    table.play(&OPENING).await;
    server.signal("STOP").await;
    a_flag_falls_elsewhere(3_000).await;
    server.signal("CONT").await;
    let room = table.x.expect("room").await;
    assert_eq!((&room["status"], &room["time_ms"]["x"]), (&json!("playing"), &json!(3_000)));
}

#[tokio::test]
async fn a_server_that_stutters_for_longer_than_a_clock_lasts_fells_no_flag() {
    let server = Server::start("").await;
    let mut table = Table::invited(&server, clock(4_000)).await;
    table.play(&OPENING).await;
    for _ in 0..4 {
        server.signal("STOP").await;
        a_flag_falls_elsewhere(1_100).await;
        server.signal("CONT").await;
        assert_eq!(table.x.expect("room").await["status"], "playing");
    }
    assert!(server.metric("stalled_milliseconds_total").await >= 4_400);
}

#[tokio::test]
async fn after_a_restart_a_flag_falls_with_nobody_asking() {
    let mut server = Server::start("--limits grace=1ms").await;
    let mut table = Table::invited(&server, clock(2_000)).await;
    table.play(&OPENING).await;
    server.kill().await;
    server.restart().await;
    server.await_metric("games_ended_total", 1).await;
    let game = server.game(&table.room).await;
    assert_eq!((&game["result"], &game["reason"]), (&json!("o"), &json!("timeout")));
}

#[tokio::test]
async fn a_seek_repeated_after_a_crash_starts_no_second_game() {
    let mut server = Server::start("").await;
    let table = Table::paired(&server, json!({})).await;
    server.kill().await;
    server.restart().await;
    let error = server.again(&table.o).await.refused(json!({"type": "seek"}), "too_many").await;
    assert_eq!(error["room"], table.room);
}

#[tokio::test]
async fn a_neglected_invitation_is_aborted_and_then_deleted() {
    let server = Server::start("--limits expiry=500ms").await;
    let mut host = server.player("host").await;
    let room = host.ask(json!({"type": "create"}), "room").await["room"].clone();
    assert_eq!(host.expect("ended").await["result"], "aborted");
    host.expect("left").await;
    host.refused(json!({"type": "watch", "room": room}), "no_such_room").await;
}

#[tokio::test]
async fn a_stop_answers_what_was_read_closes_with_1001_and_leaves_one_file() {
    let only_on_windows = ["QUIT", "HUP"].into_iter().filter(|_| cfg!(windows));
    for signal in ["TERM", "INT"].into_iter().chain(only_on_windows) {
        let mut server = Server::start("").await;
        let mut table = Table::invited(&server, json!({})).await;
        let mut stranger = server.stranger().await;
        table.x.send(json!({"type": "move", "room": table.room, "at": [4, 0]})).await;
        server.signal(signal).await;
        let mut seen = Vec::new();
        while let Some(event) = table.x.try_next().await {
            seen.extend((event["type"] == "moved").then(|| event["at"].clone()));
        }
        assert_eq!(table.o.close_code().await, Some(1001));
        assert_eq!(stranger.close_code().await, Some(1001));
        assert!(server.exit_status().await.success());
        // On a very slow disk the server keeps its promise to exit, and says what it left.
        assert!(!server.path("ninefold.db-wal").exists() || server.log().contains("not closed"));
        server.restart().await;
        let stored = server.game(&table.room).await;
        assert!(stored["moves"].as_array().unwrap().starts_with(&seen));
    }
}

#[tokio::test]
async fn a_store_that_is_in_use_or_foreign_is_refused_with_the_cause() {
    let server = Server::start("").await;
    std::fs::write(server.path("notes.txt"), "milk, eggs\n".repeat(100)).unwrap();
    for (store, cause) in [("ninefold.db", "another server"), ("notes.txt", "not a Ninefold")] {
        let mut second = Server::command(&server.folder);
        let output = second.args(["--listen", "127.0.0.1:0", "--store", store]).output().await;
        let output = output.unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(store) && message.contains(cause), "{message}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    }
    until("health", async || server.get("/healthz").await.0 == 200).await;
}
