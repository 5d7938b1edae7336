//! How long a move takes to reach a person's opponent, with the computer idle and with it busy.
//!
//! `cargo bench --bench busy_pool`. The store is an SQLite file in the temporary folder.

#[expect(dead_code, unused_imports)]
#[path = "../tests/server/support/mod.rs"]
mod support;

use futures::future::join_all;
use ninefold::engine::{At, Engine, Mark, Variant};
use rand::prelude::*;
use serde_json::{Value, json};
use std::time::Duration;
use support::{Server, Table};
use tokio::time::{Instant, sleep, sleep_until};

const COMPUTER_GAMES: u64 = 50;
const PEOPLES_GAMES: u64 = 10;
/// The mean pause before a person's move.
const PACE: Duration = Duration::from_millis(50);
const WARM_UP: Duration = Duration::from_secs(3);
const PHASE: Duration = Duration::from_secs(13);
const TARGET_P99: Duration = Duration::from_millis(20);

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let server = Server::start("--limits off").await;
    let idle = people(&server, Instant::now() + PHASE).await;

    let from = Instant::now() + WARM_UP;
    let until = from + PHASE;
    let opponents = (0..COMPUTER_GAMES).map(|seed| face_computer(&server, seed, from, until));
    let (replies, busy, owed) = tokio::join!(
        join_all(opponents),
        async {
            sleep_until(from).await;
            people(&server, until).await
        },
        async {
            sleep_until(from + PHASE / 2).await;
            (server.metric("computer_searches").await, server.metric("computer_queue").await)
        },
    );
    assert_eq!(server.metric("panics_total").await, 0);

    println!("{:<32}{:>8}{:>10}{:>10}{:>10}", "", "moves", "p50 ms", "p99 ms", "max ms");
    report("move to opponent, pool idle", idle);
    let p99 = report("move to opponent, pool busy", busy);
    report(&format!("level 8 reply, {COMPUTER_GAMES} games"), replies.concat());
    println!("Half way through: {} searching, {} queued.", owed.0, owed.1);
    let verdict = if p99 < TARGET_P99 { "met" } else { "missed" };
    println!("The target, a p99 under {TARGET_P99:?} with the pool busy, is {verdict}.");
}

async fn people(server: &Server, until: Instant) -> Vec<Duration> {
    join_all((0..PEOPLES_GAMES).map(|seed| pair(server, seed, until))).await.concat()
}

/// Two sockets play random games. Gives each time from sending a move to the other's reading it.
async fn pair(server: &Server, seed: u64, until: Instant) -> Vec<Duration> {
    let (mut rng, mut times) = (StdRng::seed_from_u64(seed), Vec::new());
    while Instant::now() < until {
        let Table { room, mut x, mut o } = Table::invited(server, json!({})).await;
        let mut engine = Engine::new(Variant::default());
        while Instant::now() < until
            && let Some(&at) = engine.legal_moves().choose(&mut rng)
        {
            // Uneven, so that the games do not fall into step and share their commits.
            sleep(PACE.mul_f64(rng.random_range(0.5..1.5))).await;
            let (mover, opponent) =
                if engine.turn() == Mark::X { (&mut x, &mut o) } else { (&mut o, &mut x) };
            let sent = Instant::now();
            mover.send(json!({"type": "move", "room": room, "at": at})).await;
            opponent.expect("moved").await;
            times.push(sent.elapsed());
            follow(&mut engine, &mover.expect("moved").await);
        }
    }
    times
}

/// Replies at once, at random, game after game. Gives each time from sending a move to the answer.
async fn face_computer(server: &Server, seed: u64, from: Instant, until: Instant) -> Vec<Duration> {
    let (mut rng, mut times) = (StdRng::seed_from_u64(seed), Vec::new());
    let mut peer = server.player("script").await;
    while Instant::now() < until {
        let create = json!({"type": "create", "computer": 8, "side": "x"});
        let room = peer.ask(create, "room").await["room"].clone();
        let mut engine = Engine::new(Variant::default());
        while let Some(&at) = engine.legal_moves().choose(&mut rng) {
            let sent = Instant::now();
            if sent >= until {
                return times;
            }
            let request = json!({"type": "move", "room": room, "at": at});
            follow(&mut engine, &peer.ask(request, "moved").await);
            if engine.ending().is_none() {
                follow(&mut engine, &peer.expect("moved").await);
                times.extend((sent >= from).then(|| sent.elapsed()));
            }
        }
        peer.expect("ended").await;
        peer.ask(json!({"type": "leave", "room": room}), "left").await;
    }
    times
}

fn follow(engine: &mut Engine, moved: &Value) {
    let (board, cell): At = serde_json::from_value(moved["at"].clone()).expect("a move");
    engine.play(board, cell).expect("the server tells only legal moves");
}

/// Prints one row, and gives its p99.
fn report(name: &str, mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    let rank = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
    let [p50, p99, max] = [50, 99, 100].map(|percent| rank(percent).as_secs_f64() * 1e3);
    println!("{name:<32}{:>8}{p50:>10.2}{p99:>10.2}{max:>10.2}", times.len());
    rank(99)
}
