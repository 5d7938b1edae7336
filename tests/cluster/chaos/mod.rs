//! 200 tables of rated games on three servers, through every fault in turn.
//!
//! Each round lets every table make a few more moves, and the fault strikes in the middle of them.
//! A round ends only when all three sockets of every table have caught up, unasked.

mod checker;
mod table;

use crate::fleet::Fleet;
use crate::support::{Server, recompute_ratings, until};
use futures::future::join_all;
use std::cell::Cell;
use std::time::{Duration, Instant};
use table::{Table, World};
use tokio::time::timeout;

const TABLES: usize = 200;
const STEPS_A_ROUND: usize = 4;

/// Only a test that is failing waits this long.
const ROUND_WITHIN: Duration = Duration::from_secs(120);

/// Prints the longest that any game stood still after the fault.
async fn round(name: &str, tables: &mut [Table], world: &World, fault: impl Future<Output = ()>) {
    world.steps.set(0);
    let struck = Cell::new(None);
    let play = join_all(tables.iter_mut().map(|table| table.play(world, STEPS_A_ROUND)));
    let strike = async {
        until("play", async || world.steps.get() >= TABLES).await;
        struck.set(Some(Instant::now()));
        fault.await;
    };
    let ended = timeout(ROUND_WITHIN, async { tokio::join!(play, strike) }).await;
    let stuck: Vec<_> = tables.iter().filter(|table| !table.is_done()).collect();
    assert!(
        ended.is_ok(),
        "{name}: {} tables are stuck, such as {:#?}",
        stuck.len(),
        stuck.first()
    );
    let stall = tables.iter().map(|table| table.longest_stall_after(struck.get().unwrap())).max();
    println!("{name}: the longest stall was {:.2?}", stall.unwrap());
}

/// Waits until the server is in the cluster, and lets the load balancer know.
async fn put_in_service(world: &World, index: usize, server: &Server) {
    until("health", async || server.get("/healthz").await.0 == 200).await;
    world.addresses[index].set(Some(server.address));
}

#[tokio::test]
async fn no_seen_move_is_lost_no_game_forks_and_no_result_counts_twice() {
    rlimit::increase_nofile_limit(8_192).unwrap();
    let mut fleet = Fleet::new().await;
    let mut servers = fleet.three().await;
    let addresses = servers.each_ref().map(|server| Some(server.address).into());
    let world = &World { addresses, steps: 0.into() };
    let tables = &mut (0..TABLES).map(Table::new).collect::<Vec<_>>();
    round("no fault", tables, world, async {}).await;

    round("kill -9", tables, world, async {
        world.addresses[0].set(None);
        servers[0].kill().await;
    })
    .await;
    servers[0].restart().await;
    put_in_service(world, 0, &servers[0]).await;

    // Moves wait in the stopped server's sockets, while their players make others elsewhere.
    round("SIGSTOP", tables, world, async {
        servers[1].signal("STOP").await;
        servers[2].await_metric("servers", 2).await;
        world.addresses[1].set(None);
    })
    .await;
    round("SIGCONT", tables, world, servers[1].signal("CONT")).await;
    put_in_service(world, 1, &servers[1]).await;

    round("NATS restarts", tables, world, async {
        fleet.nats.stop().await;
        servers[2].await_metric("store_up", 0).await;
        fleet.nats.start().await;
    })
    .await;
    round("PostgreSQL restarts", tables, world, async {
        fleet.postgres.stop().await;
        servers[2].await_metric("store_up", 0).await;
        fleet.postgres.start().await;
    })
    .await;
    round("SIGTERM", tables, world, async {
        world.addresses[2].set(None);
        servers[2].signal("TERM").await;
    })
    .await;
    assert!(servers[2].exit_status().await.success());

    let audits = tables.iter().zip([&servers[0], &servers[1]].into_iter().cycle());
    let audits = audits.map(async |(table, server)| {
        let rated = recompute_ratings(server.address, &table.player_ids()).await;
        table.checker.audit(server, &rated).await
    });
    let (games, moves): (Vec<_>, Vec<_>) = join_all(audits).await.into_iter().unzip();
    let [games, moves] = [games, moves].map(|counts| counts.into_iter().sum::<usize>());
    println!("{games} games ended and {moves} moves were seen; all are stored once");
    assert!(games >= TABLES * 2);
    for server in &servers[..2] {
        assert_eq!(server.metric("panics_total").await, 0);
    }
}
