//! Two players and a spectator, who behave as the protocol's manual asks: they repeat what was
//! `unavailable`, and connect again only when their socket closes or their server is out of service.

use super::checker::{Checker, View};
use crate::support::Peer;
use futures::future::select_all;
use futures::{FutureExt, StreamExt};
use rand::prelude::*;
use serde_json::{Value, json};
use std::cell::Cell;
use std::net::SocketAddr;
use std::ops::Range;
use std::time::{Duration, Instant};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;

const RETRY_AFTER: Duration = Duration::from_millis(100);
const CONNECT_WITHIN: Duration = Duration::from_secs(1);
const SPECTATOR: usize = 2;

pub struct World {
    /// `None` while a server is out of service.
    pub addresses: [Cell<Option<SocketAddr>>; 3],
    pub steps: Cell<usize>,
}

pub struct Table {
    number: usize,
    rng: StdRng,
    pub checker: Checker,
    clients: [Client; 3],
    /// With the index of its client. One on a stopped server stays here after its client moves on.
    sockets: Vec<(usize, usize, Peer)>,
    sockets_opened: usize,
    steps_left: usize,
    last_step: Instant,
    /// The gaps between the steps of a game. Those between games are mostly the wait for a rating.
    gaps: Vec<Range<Instant>>,
}

#[derive(Debug, Default)]
struct Client {
    welcome: Value,
    /// Its number, and its server's.
    socket: Option<(usize, usize)>,
    greeted: bool,
    seeking: bool,
    /// The rooms in which it has X.
    first_in: Vec<String>,
    /// With the game as far as anyone had seen it when this was sent.
    asked: Option<(Value, View)>,
    rests_until: Option<Instant>,
}

impl Table {
    pub fn new(number: usize) -> Self {
        let (checker, clients, sockets, sockets_opened, steps_left, gaps) = Default::default();
        let (rng, last_step) = (StdRng::seed_from_u64(number as u64), Instant::now());
        Self { number, rng, checker, clients, sockets, sockets_opened, steps_left, last_step, gaps }
    }

    pub fn player_ids(&self) -> [String; 2] {
        [0, 1].map(|index| self.clients[index].welcome["player"]["id"].as_str().unwrap().to_owned())
    }

    /// A step is a move or a result.
    pub async fn play(&mut self, world: &World, steps: usize) {
        (self.steps_left, self.last_step) = (steps, Instant::now());
        // Each goes back to a server of its own.
        for index in 0..3 {
            let home = (self.number + index) % 3;
            if let Some((number, server)) = self.clients[index].socket
                && server != home
                && world.addresses[home].get().is_some()
            {
                self.lose_socket(number);
            }
        }
        while !self.is_done() {
            for index in 0..3 {
                self.act(world, index).await;
            }
            let reads =
                self.sockets.iter_mut().map(|(_, _, peer)| peer.socket.next().boxed_local());
            let reads = reads.chain([std::future::pending().boxed_local()]);
            let read = select_all(reads).map(|(message, which, _)| (message, which));
            let Ok((message, which)) = timeout(RETRY_AFTER, read).await else { continue };
            let (number, index, _) = self.sockets[which];
            match message {
                Some(Ok(Message::Text(text))) => {
                    self.hear(world, number, index, &serde_json::from_str(&text).unwrap())
                }
                Some(Ok(_)) => {}
                _ => self.lose_socket(number),
            }
        }
    }

    pub fn is_done(&self) -> bool {
        let is_current = |client: &Client| {
            let view = |room| self.checker.view(client.socket?.0, room);
            let last = self.checker.games.last();
            client.asked.is_none()
                && last.is_some_and(|game| view(&game.room) == Some(game.latest()))
        };
        self.steps_left == 0 && self.clients.iter().all(is_current)
    }

    pub fn longest_stall_after(&self, fault: Instant) -> Duration {
        let stalls = self.gaps.iter().map(|gap| gap.end.duration_since(gap.start.max(fault)));
        stalls.max().unwrap_or_default()
    }

    async fn act(&mut self, world: &World, index: usize) {
        if self.clients[index]
            .socket
            .is_none_or(|(_, server)| world.addresses[server].get().is_none())
        {
            self.connect(world, index).await;
        }
        let client = &self.clients[index];
        let is_free = client.asked.is_none()
            && client.rests_until.is_none_or(|until| until <= Instant::now());
        let Some((number, _)) = client.socket.filter(|_| is_free) else { return };
        let Some((mut request, seen)) = self.choose(index, number) else { return };
        request["id"] = 1.into();
        self.clients[index].asked = Some((request.clone(), seen));
        let (_, _, peer) = self.sockets.iter_mut().find(|socket| socket.0 == number).unwrap();
        peer.try_send(request).await;
    }

    fn choose(&mut self, index: usize, socket: usize) -> Option<(Value, View)> {
        let (client, games) = (&self.clients[index], &self.checker.games);
        let plain = |request| Some((request, View::default()));
        if !client.greeted {
            return plain(json!({"type": "hello", "token": client.welcome["token"]}));
        }
        let in_play = games.iter().find(|game| game.end.is_none());
        let mut wanted = in_play.into_iter().chain(games.last());
        if let Some(game) = wanted.find(|game| self.checker.view(socket, &game.room).is_none()) {
            let kind = if index == SPECTATOR { "watch" } else { "join" };
            return Some((json!({"type": kind, "room": game.room}), game.latest()));
        }
        if self.steps_left == 0 || index == SPECTATOR {
            return None;
        }
        let Some(game) = in_play else {
            // No other table has this clock.
            let clock = json!({"initial_ms": 3_600_000 + self.number});
            return plain(json!({"type": "seek", "rated": true, "clock": clock}))
                .filter(|_| !client.seeking);
        };
        let rev = game.moves.len();
        let has_turn = client.first_in.contains(&game.room) == (rev % 2 == 0);
        (has_turn && self.checker.view(socket, &game.room) == Some(game.latest())).then_some(())?;
        plain(if rev >= 2 && self.rng.random_ratio(1, 4) || rev > 12 {
            json!({"type": "resign", "room": game.room})
        } else {
            let at = *game.legal_moves().choose(&mut self.rng)?;
            json!({"type": "move", "room": game.room, "at": at, "rev": rev})
        })
    }

    fn hear(&mut self, world: &World, socket: usize, index: usize, event: &Value) {
        let (kind, room) = (event["type"].as_str().unwrap(), event["room"].as_str());
        if let ("room" | "moved" | "ended", Some(room)) = (kind, room) {
            let before = self.checker.game(room).latest();
            self.checker.observe(socket, event);
            if self.checker.game(room).latest() > before {
                self.steps_left = self.steps_left.saturating_sub(1);
                world.steps.update(|steps| steps + 1);
                let previous = std::mem::replace(&mut self.last_step, Instant::now());
                self.gaps.extend((before.rev > 0).then_some(previous..self.last_step));
            }
        }
        let client = &mut self.clients[index];
        if client.socket.is_none_or(|(current, _)| current != socket) {
            return;
        }
        match kind {
            "welcome" => {
                (client.welcome, client.greeted) = (event.clone(), true);
                for own in event["rooms"].as_array().unwrap() {
                    self.checker.game(own["room"].as_str().unwrap());
                }
            }
            "seeking" | "cancelled" => client.seeking = kind == "seeking",
            "room" => {
                client.seeking &= event["status"] == "over";
                client.first_in.extend(room.filter(|_| event["you"] == "x").map(String::from));
            }
            "ok" => {
                let (request, seen) = client.asked.take().expect("an answer to nothing");
                let shown = room.and_then(|room| self.checker.view(socket, room));
                assert!(shown.unwrap_or_default() >= seen, "{request} lost a move of {seen:?}");
            }
            "error" => {
                match event["code"].as_str().unwrap() {
                    "too_many" => _ = self.checker.game(room.unwrap()),
                    code => {
                        assert!(["unavailable", "stale", "game_over"].contains(&code), "{event}")
                    }
                }
                match event["id"].is_null() {
                    true => client.seeking = false,
                    false => _ = client.asked.take().expect("an answer to nothing"),
                }
                client.rests_until = Some(Instant::now() + RETRY_AFTER);
            }
            _ => {}
        }
    }

    async fn connect(&mut self, world: &World, index: usize) {
        let mut servers = (0..3).map(|step| (self.number + index + step) % 3);
        let (server, address) =
            servers.find_map(|server| Some((server, world.addresses[server].get()?))).unwrap();
        let Ok(Ok(peer)) = timeout(CONNECT_WITHIN, Peer::connect(address)).await else { return };
        self.sockets_opened += 1;
        self.sockets.push((self.sockets_opened, index, peer));
        let client = &mut self.clients[index];
        (client.greeted, client.seeking, client.asked) = (false, false, None);
        client.socket = Some((self.sockets_opened, server));
    }

    fn lose_socket(&mut self, number: usize) {
        self.sockets.retain(|socket| socket.0 != number);
        for client in &mut self.clients {
            client.socket.take_if(|socket| socket.0 == number);
        }
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { steps_left, clients, checker, .. } = self;
        write!(f, "{steps_left} steps left; {clients:?}; {checker:?}")
    }
}
