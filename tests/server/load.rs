//! The load generator against the real server.

use crate::support::{Server, patiently};
use serde_json::Value;
use std::path::Path;
use std::process::{Output, Stdio};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

fn driver(server: &Server, flags: &str) -> Command {
    let binary = Path::new(env!("CARGO_BIN_EXE_ninefold-server")).with_file_name("ninefold-load");
    let mut driver = Command::new(binary);
    driver.arg(server.address.to_string()).args(flags.split(' '));
    driver.current_dir(&server.folder).kill_on_drop(true);
    driver
}

async fn drive(server: &Server, flags: &str) -> Output {
    let output = patiently("the driver", driver(server, flags).output()).await;
    output.expect("`cargo test --workspace` builds it")
}

/// Reads the report of a run that must succeed.
fn figures(output: Output) -> impl Fn(&str) -> f64 {
    assert!(output.status.success(), "{output:?}");
    let figures: Value = serde_json::from_slice(&output.stdout).unwrap();
    move |name| figures[name].as_f64().unwrap_or_else(|| panic!("no {name} in {figures}"))
}

fn complaint(output: Output) -> String {
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// Kills the server once the driver is ready for that.
async fn return_after_a_crash(server: &mut Server) -> Output {
    let mut driver = driver(server, "return --games 3 --json");
    let mut driver = driver.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(driver.stderr.as_mut().unwrap()).lines();
    while !patiently("seats", log.next_line()).await.unwrap().unwrap().starts_with("seated") {}
    server.kill().await;
    server.restart_in_place().await;
    patiently("the driver", driver.wait_with_output()).await.unwrap()
}

#[tokio::test]
async fn it_counts_the_moves_that_the_server_stored() {
    for pace in ["", " --pace 20ms"] {
        let server = Server::start("--limits off").await;
        let flags = format!("--games 3 --spectators 2 --variant classic --duration 1s{pace}");
        let output = drive(&server, &flags).await;
        assert!(output.status.success(), "{output:?}");
        let moves = server.metric("moves_total").await;
        assert!(
            moves > 0 && output.stdout.starts_with(format!("{moves} moves").as_bytes()),
            "{output:?}"
        );
    }
}

#[tokio::test]
async fn it_says_which_limit_stopped_it() {
    let output = drive(&Server::start("--limits rooms-per-minute=1").await, "--games 2").await;
    let complaint = complaint(output);
    assert!(
        complaint.contains("rooms a minute") && complaint.contains("--limits off"),
        "{complaint}"
    );
}

#[tokio::test]
async fn it_leaves_out_the_warm_up() {
    let server = Server::start("--limits off").await;
    let flags = "--games 1 --pace 50ms --warm-up 1s --duration 50ms --json";
    let figure = figures(drive(&server, flags).await);
    assert!(figure("count") < server.metric("moves_total").await as f64);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn it_reads_the_memory_of_players_who_have_each_moved() {
    let server = Server::start("--limits off").await;
    let flags = format!("idle --games 10 --json --pid {}", server.pid());
    assert!(figures(drive(&server, &flags).await)("socket_kib") > 0.0);
    assert_eq!(server.metric("moves_total").await, 20);
}

#[tokio::test]
async fn it_pairs_beside_seeks_and_followers() {
    let server = Server::start("--limits off").await;
    let flags = "pair --games 2 --seeks 3 --followers 2 --duration 300ms --json";
    assert!(figures(drive(&server, flags).await)("count") > 0.0);
}

#[tokio::test]
async fn it_looks_up_what_is_stored_and_names_what_is_not() {
    let server = Server::start("--limits off").await;
    let mut player = server.player("ada").await;
    player.send(serde_json::json!({"type": "create"})).await;
    let room = player.expect("room").await;
    let look_up = async |what: &str, key: &str| {
        std::fs::write(server.path("keys"), format!("{key}\r\n")).unwrap();
        drive(&server, &format!("look-up {what} keys --at-once 2 --duration 200ms --json")).await
    };
    for (what, key) in [("games", &room["room"]), ("players", &player.welcome["token"])] {
        assert!(figures(look_up(what, key.as_str().unwrap()).await)("count") > 0.0);
    }
    assert!(complaint(look_up("games", "7GQ4M2KD").await).contains("7GQ4M2KD with status 404"));
    assert!(complaint(look_up("players", "abc").await).contains("bad_token"));
    assert!(complaint(look_up("pages", "").await).contains("no keys"));
}

#[tokio::test]
async fn it_moves_in_every_game_after_a_crash() {
    let mut server = Server::start("--limits off").await;
    assert_eq!(figures(return_after_a_crash(&mut server).await)("count"), 3.0);
    assert_eq!(server.metric("moves_total").await, 3);
}

#[tokio::test]
async fn it_notices_games_that_a_crash_lost() {
    let mut server = Server::start("--limits off --store memory").await;
    assert!(complaint(return_after_a_crash(&mut server).await).contains("but sent []"));
}

/// Kills the server whenever the driver asks for that. Returns the driver's output, progress too.
async fn play_tournament(server: &mut Server, flags: &str) -> Output {
    let flags = format!("tournament --variant classic --beside 1 --json {flags}");
    let mut driver = driver(server, &flags);
    let mut driver = driver.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut lines, mut log) = (BufReader::new(driver.stderr.take().unwrap()).lines(), Vec::new());
    while let Some(line) = patiently("progress", lines.next_line()).await.unwrap() {
        if line.starts_with("crash") {
            server.kill().await;
            server.restart_in_place().await;
        }
        log.push(line);
    }
    let output = patiently("the driver", driver.wait_with_output()).await.unwrap();
    Output { stderr: log.join("\n").into(), ..output }
}

#[tokio::test]
async fn it_audits_a_swiss_through_two_crashes() {
    let mut server = Server::start("--limits off").await;
    let flags = "--format swiss --players 13 --rounds 3 --pace 10ms --crashes 2";
    let figure = figures(play_tournament(&mut server, flags).await);
    assert_eq!(["count", "byes", "forfeits", "crashes"].map(&figure), [18.0, 3.0, 0.0, 2.0]);
    assert!(figure("round_3_ms") > 0.0 && figure("update_most_bytes") > 0.0);
}

#[tokio::test]
async fn it_audits_an_arena_through_a_crash() {
    let mut server = Server::start("--limits off").await;
    let flags = "--format arena --players 12 --duration 4s --pace 30ms --crashes 1";
    let figure = figures(play_tournament(&mut server, flags).await);
    assert_eq!(["players", "forfeits", "crashes"].map(&figure), [12.0, 0.0, 1.0]);
    assert!(figure("count") >= 6.0 && figure("beside_most_ms") > 0.0);
}

#[tokio::test]
async fn it_audits_a_round_robin() {
    let mut server = Server::start("--limits off").await;
    let output = play_tournament(&mut server, "--format round_robin --players 3").await;
    assert_eq!(figures(output)("count"), 3.0);
}

#[tokio::test]
async fn it_notices_a_tournament_that_a_crash_lost() {
    let mut server = Server::start("--limits off --store memory").await;
    let output = play_tournament(&mut server, "--players 4 --rounds 1 --crashes 1").await;
    assert!(complaint(output).contains("no_such_tournament"));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_hog_counts_its_refusals_and_uses_up_nothing_of_the_bystanders() {
    let server = Server::start("--store memory --limits qr-codes-per-minute=1").await;
    let hog = figures(drive(&server, "hog qr --duration 1s --json").await);
    assert!(hog("count") <= 1.0 && hog("count") + hog("refused") > 0.0);
    assert_eq!(server.get("/qr.svg?link=http://example.org/r/7GQ4M2KD").await.0, 200);
    let others = figures(drive(&server, "bystand --games 2 --duration 1s --json").await);
    let stored = server.metric("moves_total").await as f64;
    assert!(stored > 0.0 && others("count") + 2.0 * others("replies") == stored);
}
