//! Many games through many `kill -9`s. NINEFOLD_SOAK_KILLS sets how many.

use crate::support::{Peer, Server, Table, patiently};
use futures::future::join_all;
use ninefold::engine::{Engine, Mark, Status};
use rand::prelude::*;
use serde_json::{Value, json};
use std::cell::Cell;
use std::net::SocketAddr;
use tokio::sync::Notify;

const GAMES: usize = 200;

struct Game {
    room: String,
    tokens: [Value; 2],
    /// Every move that either socket has been told of.
    seen: Engine,
    rng: StdRng,
}

/// Rings when so many more moves have been seen, while the other games are in mid-move.
struct Fuse {
    moves_left: Cell<usize>,
    burnt: Notify,
}

impl Game {
    async fn open(server: &Server, seed: u64) -> Self {
        let Table { room, x, o } = Table::invited(server, json!({})).await;
        let tokens = [x, o].map(|peer| peer.welcome["token"].clone());
        let (seen, rng) = (Engine::new(Default::default()), StdRng::seed_from_u64(seed));
        Self { room, tokens, seen, rng }
    }

    /// Takes both seats again, and checks that nothing seen is missing.
    async fn resume(&mut self, address: SocketAddr) -> [Peer; 2] {
        let mut peers = Vec::new();
        for token in &self.tokens {
            let mut peer = Peer::connect(address).await.unwrap();
            peer.hello(json!({"token": token})).await;
            let room = peer.join(&self.room).await;
            let stored: Vec<(usize, usize)> =
                serde_json::from_value(room["moves"].clone()).unwrap();
            let unseen = stored.strip_prefix(self.seen.moves()).expect("a move was lost");
            assert!(unseen.len() <= 1, "only one move can have been under way");
            unseen.iter().for_each(|at| _ = self.seen.play(at.0, at.1).unwrap());
            assert_eq!(room["result"], self.result(), "{room}");
            peers.push(peer);
        }
        peers.try_into().ok().unwrap()
    }

    /// Returns when the game ends or the server dies.
    async fn play(&mut self, mut peers: [Peer; 2], fuse: &Fuse) -> Option<()> {
        while let Some(&at) = self.seen.legal_moves().choose(&mut self.rng) {
            let (mover, rev) = (usize::from(self.seen.turn() == Mark::O), self.seen.moves().len());
            let request = json!({"type": "move", "room": self.room, "at": at, "rev": rev});
            peers[mover].try_send(request).await?;
            let mut told = 0;
            for peer in &mut peers {
                told += usize::from(hears_of(peer, at).await.is_some());
            }
            if told > 0 {
                self.seen.play(at.0, at.1).unwrap();
            }
            (told == 2).then_some(())?;
            fuse.moves_left.set(fuse.moves_left.get().saturating_sub(1));
            if fuse.moves_left.get() == 0 {
                fuse.burnt.notify_one();
            }
        }
        Some(())
    }

    fn result(&self) -> Value {
        match self.seen.status() {
            Status::InProgress => Value::Null,
            Status::Won(mark) => json!(mark),
            Status::Draw => json!("draw"),
        }
    }
}

async fn hears_of(peer: &mut Peer, at: (usize, usize)) -> Option<()> {
    loop {
        let event = peer.try_next().await?;
        assert_ne!(event["type"], "error", "{event}");
        if event["type"] == "moved" {
            assert_eq!(event["at"], json!(at));
            return Some(());
        }
    }
}

#[tokio::test]
async fn every_move_that_a_socket_saw_survives_and_every_game_finishes() {
    rlimit::increase_nofile_limit(8_192).unwrap();
    let kills = std::env::var("NINEFOLD_SOAK_KILLS").map_or(10, |kills| kills.parse().unwrap());
    let mut server = Server::start("--limits off").await;
    let mut rng = StdRng::seed_from_u64(9);
    let mut games = join_all((0..GAMES as u64).map(|seed| Game::open(&server, seed))).await;
    let mut finished = Vec::new();

    for round in 0..=kills {
        let tables = join_all(games.iter_mut().map(|game| game.resume(server.address))).await;
        let fuse = Fuse { moves_left: rng.random_range(1..4 * GAMES).into(), burnt: Notify::new() };
        let play = join_all(games.iter_mut().zip(tables).map(|(game, t)| game.play(t, &fuse)));
        if round == kills {
            assert!(play.await.iter().all(Option::is_some));
            break;
        }
        let kill = async {
            patiently("moves", fuse.burnt.notified()).await;
            server.kill().await;
        };
        tokio::join!(play, kill);
        server.restart().await;
        for game in games.iter_mut().filter(|game| game.seen.status().is_over()) {
            finished.push(std::mem::replace(game, Game::open(&server, rng.random()).await));
        }
    }

    server.kill().await;
    server.restart().await;
    finished.append(&mut games);
    for game in &finished {
        let stored = server.game(&game.room).await;
        assert_eq!(stored["status"], "over");
        assert_eq!(
            (&stored["moves"], &stored["result"]),
            (&json!(game.seen.moves()), &game.result())
        );
    }
    let moves: usize = finished.iter().map(|game| game.seen.moves().len()).sum();
    println!("{kills} kills, {} games, {moves} moves, none lost", finished.len());
}
