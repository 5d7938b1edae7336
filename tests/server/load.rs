//! The load generator against the real server.

use crate::support::{Server, patiently};
use std::path::Path;
use std::process::Output;
use tokio::process::Command;

async fn drive(server: &Server, flags: &str) -> Output {
    let binary = Path::new(env!("CARGO_BIN_EXE_ninefold-server")).with_file_name("ninefold-load");
    let mut driver = Command::new(binary);
    driver.arg(server.address.to_string()).args(flags.split(' ')).kill_on_drop(true);
    patiently("the driver", driver.output()).await.expect("`cargo test --workspace` builds it")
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
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(
        complaint.contains("rooms a minute") && complaint.contains("--limits off"),
        "{complaint}"
    );
    assert_eq!(output.status.code(), Some(1));
}
