//! One run: its machines, its players and its faults, which all follow from a seed.

use super::checker;
use super::faults::{self, MOST_SKEW_MS};
use super::journal::{Journal, Ms};
use super::machine::{Balancer, Machine, Site, paused_runtime};
use super::network::Network;
use super::player::{Player, Role, live};
use crate::protocol::chance::SEEDED;
use crate::server::edge;
use crate::server::wiring::Options;
use crate::store::stand_in::{Database, Flaw};
use clap::Parser;
use parking_lot::Mutex;
use rand::prelude::*;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// Each machine runs for this long in its turn, so it is also about what a message takes.
const TURN_MS: Ms = 5;

const FAULTS_MS: Range<Ms> = 3_000..90_000;

/// By then everything must have come to its end.
const LAST_MS: Ms = FAULTS_MS.end + 150_000;

/// For the last results to reach their tournaments.
const SETTLE_MS: Ms = 3_000;

/// Short waits bring more of them into a run.
const FLAGS: &str =
    "server --computer-threads 1 --limits off,idle-room=300ms,ping=4s,silence=9s,hello=5s";

#[derive(Debug, Default)]
pub struct Report {
    pub violations: Vec<String>,
    pub digest: u64,
    pub faults: usize,
    pub games: usize,
    pub moves: usize,
    pub tournaments: usize,
    pub seconds: u64,
}

/// Every fourth seed has one server, and the others three.
pub fn run(seed: u64, flaw: Option<Flaw>, is_verbose: bool) -> Report {
    let (mut rng, servers) =
        (StdRng::seed_from_u64(seed), if seed.is_multiple_of(4) { 1 } else { 3 });
    SEEDED.set(Some(StdRng::from_rng(&mut rng)));
    let site = Arc::new(Site {
        options: Options::parse_from(FLAGS.split(' ')),
        is_cluster: servers > 1,
        network: Network::new(rng.random()),
        database: Database::with(flaw),
    });
    let most_skew_ms = *[1, 1, 500, MOST_SKEW_MS].choose(&mut rng).unwrap();
    let machine = |number| Machine::new(number, rng.random_range(-most_skew_ms..most_skew_ms));
    let mut machines = Vec::from_iter((0..servers).map(machine));
    let mut blows = faults::plan(&mut rng, servers, FAULTS_MS);
    let (faults, event_interval) = (blows.len(), *[1, 7, 61].choose(&mut rng).unwrap());
    let calm_from = blows.iter().map(|blow| blow.at + blow.lasts).max().unwrap_or(0);

    let journal = Arc::new(Mutex::new(Journal { is_verbose, ..Journal::default() }));
    let (outside, balancer) = (paused_runtime(61), Arc::<Balancer>::default());
    let credentials = [(); 16].map(|()| edge::tests::credentials());
    let cast = Role::cast(&credentials.each_ref().map(|&(_, id)| id)).into_iter().zip(credentials);
    let players = Vec::from_iter(cast.zip(0..).map(|(((name, role), credentials), number)| {
        let player = Player::new(format!("{name}{number}"), credentials, role, rng.random());
        live(player, journal.clone(), balancer.clone())
    }));
    // One task polls them in order. A dying runtime closes their sockets in an order of its own.
    let players = outside.spawn(futures::future::join_all(players));

    let (mut now, mut busy_until, mut order) = (0, calm_from, Vec::from_iter(0..servers));
    while now < (busy_until + SETTLE_MS).min(LAST_MS) {
        let mut book = journal.lock();
        (book.now, book.is_closing) = (now, now >= FAULTS_MS.end);
        busy_until = if book.waits.is_empty() { busy_until } else { busy_until.max(now) };
        while blows.front().is_some_and(|blow| blow.at <= now) {
            let blow = blows.pop_front().unwrap();
            book.note("FAULT", &format!("{blow:?}"));
            blow.strike(&mut machines, &site.network);
        }
        drop(book);
        order.shuffle(&mut rng);
        for &number in &order {
            machines[number].run(&site, (now, now + TURN_MS), event_interval);
        }
        *balancer.0.lock() = machines.iter().filter_map(|it| it.healthy_port(now)).collect();
        outside.block_on(async {
            site.network.advance(now);
            tokio::time::sleep(Duration::from_millis(TURN_MS)).await;
        });
        now += TURN_MS;
    }

    machines.iter_mut().for_each(|machine| machine.kill(0));
    site.network.dismantle();
    SEEDED.set(None);
    let mut journal = journal.lock();
    if machines.iter().any(|it| it.panics > 0) || players.is_finished() {
        journal.violate("panic: a server or a player has panicked".into());
    }
    Report {
        violations: [journal.violations.clone(), checker::check(&journal, &site.database)].concat(),
        digest: journal.digest(),
        faults,
        games: journal.games.len(),
        moves: journal.games.values().map(|game| game.moves.len()).sum(),
        tournaments: journal.tournaments.len(),
        seconds: now / 1_000,
    }
}
