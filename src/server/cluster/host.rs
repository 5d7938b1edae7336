//! Runs the lobby for the whole cluster, while this server's lease holds it.

use super::{Cluster, Down, Topic, Up};
use crate::protocol::{Event, RoomCode};
use crate::referee::{PlayerId, Setup, Time};
use crate::server::hub::{Hub, unavailable};
use crate::server::lobby::{Effect, Lobby, Message, Report, draw_sides};
use crate::server::room::{Game, Guest};
use crate::server::switchboard::{ConnId, Frame, encode};
use crate::server::time;
use crate::store::{Lease, Node};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::timeout_at;

/// A new game that no server has reported by then is over, and the news of it was lost.
pub const REPORT_WITHIN_MS: u64 = 20_000;

pub enum Input {
    Up(Node, Up),
    Gone(Node),
    Stored { room: RoomCode, guests: [Guest; 2], stored: bool },
}

pub struct Host {
    hub: Arc<Hub>,
    cluster: Arc<Cluster>,
    inputs: UnboundedSender<Input>,
    /// The lease under which the rest was learned.
    lease: Option<Lease>,
    lobby: Lobby,
    /// What to take back when a server goes, or starts again from the beginning.
    sockets: HashMap<Node, HashMap<ConnId, PlayerId>>,
    reporters: HashMap<RoomCode, Node>,
    new_games: VecDeque<(Time, RoomCode)>,
}

impl Host {
    pub fn new(hub: Arc<Hub>, cluster: Arc<Cluster>, inputs: UnboundedSender<Input>) -> Self {
        let (lobby, sockets, reporters, new_games) = Default::default();
        Self { hub, cluster, inputs, lease: None, lobby, sockets, reporters, new_games }
    }

    pub async fn run(mut self, mut inputs: UnboundedReceiver<Input>) {
        loop {
            let input = timeout_at(time::alarm(self.lobby.deadline(), time::now()), inputs.recv());
            let (input, now) = (input.await.ok().flatten(), time::now());
            self.check_lease(now);
            self.forget_unreported(now);
            match input {
                Some(Input::Up(node, letter)) => self.read(node, letter, now),
                Some(Input::Gone(node)) => self.forget(node, now),
                Some(Input::Stored { room, guests, stored }) => {
                    self.seat(room, guests, stored, now)
                }
                None => {}
            }
            self.lobby.advance(now);
            self.hub.metrics.seeks.set(self.lobby.seeks() as i64);
            self.carry_out_effects();
        }
    }

    /// A server that was paused must not pair people who have since been paired elsewhere.
    fn check_lease(&mut self, now: Time) {
        let holder = self.cluster.standing().roster.lobby;
        let lease = self.cluster.lease(now).filter(|&lease| Some(lease) == holder);
        if lease != self.lease {
            self.sockets.drain().for_each(|(node, _)| self.cluster.disown(Topic::Lobby, node));
            self.reporters.clear();
            (self.lease, self.lobby) = (lease, Lobby::new(self.hub.limits().bot_wait_ms));
        }
    }

    fn read(&mut self, node: Node, letter: Up, now: Time) {
        match (letter, self.sockets.get_mut(&node)) {
            (Up::Greeting(stream, _), _) if self.lease.is_some() => {
                self.forget(node, now);
                self.sockets.insert(node, HashMap::new());
                self.cluster.send_down(Topic::Lobby, node, Down::Greeted(stream));
            }
            (Up::Lobby(message), Some(sockets)) => {
                match &message {
                    &Message::Arrived { conn, player } => _ = sockets.insert(conn, player),
                    Message::Departed { conn, .. } => _ = sockets.remove(conn),
                    Message::Report(room, report) if **report != Report::default() => {
                        self.reporters.insert(*room, node);
                    }
                    // A room's last owner may speak after its new one.
                    Message::Report(room, _)
                        if self.reporters.get(room).is_some_and(|&by| by != node) =>
                    {
                        return;
                    }
                    Message::Report(room, _) => _ = self.reporters.remove(room),
                    _ => {}
                }
                self.lobby.handle(now, message);
            }
            _ => self.cluster.disown(Topic::Lobby, node),
        }
    }

    fn forget(&mut self, node: Node, now: Time) {
        for (conn, player) in self.sockets.remove(&node).into_iter().flatten() {
            self.lobby.handle(now, Message::Departed { conn, player });
        }
        for (room, _) in self.reporters.extract_if(|_, &mut by| by == node) {
            self.lobby.handle(now, Message::Report(room, Box::default()));
        }
    }

    /// Otherwise their players would owe a first move for ever.
    fn forget_unreported(&mut self, now: Time) {
        while let Some(&(_, room)) = self.new_games.front().filter(|(due, _)| *due <= now) {
            self.new_games.pop_front();
            if !self.reporters.contains_key(&room) {
                self.lobby.handle(now, Message::Report(room, Box::default()));
            }
        }
    }

    fn carry_out_effects(&mut self) {
        // The list goes to all followers in a row, and crosses to each server once.
        let mut run: Option<(Frame, BTreeMap<Node, Vec<ConnId>>)> = None;
        for effect in self.lobby.take_effects().collect::<Vec<_>>() {
            let goes_on = |frame: &Frame| matches!(&effect, Effect::Send(_, next) if next.as_ptr() == frame.as_ptr());
            self.send_run(run.take_if(|(frame, _)| !goes_on(frame)));
            match effect {
                Effect::Send(conn, frame) => {
                    let (_, to) = run.get_or_insert((frame, BTreeMap::new()));
                    to.entry(conn.node()).or_default().push(conn);
                }
                Effect::Answer(ask, outcome) => self.cluster.answer(Topic::Lobby, ask, outcome),
                Effect::SeekEnded(conn) => {
                    self.cluster.send_down(Topic::Lobby, conn.node(), Down::SeekEnded(conn))
                }
                Effect::Open { room, setup, guests } => self.store(room, setup, guests),
            }
        }
        self.send_run(run);
    }

    fn send_run(&self, run: Option<(Frame, BTreeMap<Node, Vec<ConnId>>)>) {
        if let Some((frame, to)) = run {
            to.values().for_each(|to| self.cluster.send_frame(Topic::Lobby, to, &frame));
        }
    }

    /// The game is left to whichever player's server asks first, or this one would own them all.
    fn store(&self, room: RoomCode, setup: Setup, guests: [Guest; 2]) {
        let (hub, leases) = (Arc::clone(&self.hub), Arc::clone(&self.cluster.leases));
        let inputs = self.inputs.clone();
        tokio::spawn(async move {
            let stored = Game::create(&hub, room, setup, &draw_sides(guests.clone())).await.is_ok();
            _ = leases.release(room).await;
            _ = inputs.send(Input::Stored { room, guests, stored });
        });
    }

    fn seat(&mut self, room: RoomCode, guests: [Guest; 2], stored: bool, now: Time) {
        for (guest, pays) in guests.into_iter().zip([false, true]) {
            let (conn, node) = (guest.conn, guest.conn.node());
            if stored {
                self.cluster.send_down(Topic::Lobby, node, Down::Seat { room, guest, pays });
            } else {
                self.cluster.send_down(Topic::Lobby, node, Down::SeekEnded(conn));
                self.cluster.send_frame(
                    Topic::Lobby,
                    &[conn],
                    &encode(&Event::Error(unavailable())),
                );
            }
        }
        self.new_games.push_back((now + REPORT_WITHIN_MS, room));
        self.lobby.handle(now, Message::Opened { room, stored });
    }
}
