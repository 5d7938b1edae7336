//! The lobby: one actor that pairs seeks into rooms and lists what is going on. It never waits for
//! a room, a socket or the store, and moves never pass through it.

mod listing;
mod seeks;
mod state;
#[cfg(test)]
mod tests;

pub use seeks::{Terms, Wish};
pub use state::{Effect, Lobby};

use super::hub::Hub;
use super::room::{Founding, Guest};
use super::switchboard::{Ask, ConnId};
use super::time;
use crate::engine::ByMark;
use crate::protocol::{ListedRoom, RoomCode, Side};
use crate::referee::{Person, PlayerId};
use serde::{Deserialize, Serialize};
use std::pin::pin;
use std::sync::Arc;
use tokio::sync::mpsc;
use tokio::time::sleep_until;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    Arrived {
        conn: ConnId,
        player: PlayerId,
    },
    Renamed(Arc<Person>),
    Departed {
        conn: ConnId,
        player: PlayerId,
    },
    Seek {
        ask: Ask,
        wish: Wish,
    },
    Cancel {
        ask: Ask,
        player: PlayerId,
    },
    List {
        ask: Ask,
        follow: bool,
    },
    /// A room that the lobby asked for has told both sockets, of the game or of its failure.
    Opened {
        room: RoomCode,
        stored: bool,
    },
    /// The player has a new game, by invitation or rematch.
    Playing(PlayerId),
    Report(RoomCode, Box<Report>),
}

/// What the lobby must know of a room. The default is nothing: it is not in play, or not in memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub owe_first_move: [Option<PlayerId>; 2],
    pub listed: Option<ListedRoom>,
}

pub struct Handle(mpsc::UnboundedSender<Message>);

pub type Inbox = mpsc::UnboundedReceiver<Message>;

pub fn channel() -> (Handle, Inbox) {
    let (sender, inbox) = mpsc::unbounded_channel();
    (Handle(sender), inbox)
}

impl Handle {
    pub fn send(&self, message: Message) {
        _ = self.0.send(message);
    }
}

pub async fn run(hub: &Hub, mut inbox: Inbox) {
    let mut lobby = Lobby::new(hub.limits().bot_wait_ms);
    // The games that were recovered at start-up overtake the seeks that came meanwhile.
    let mut early: Vec<_> = std::iter::from_fn(|| inbox.try_recv().ok()).collect();
    early.sort_by_key(|message| !matches!(message, Message::Report(..)));
    early.into_iter().for_each(|message| lobby.handle(time::now(), message));
    let mut alarm = pin!(sleep_until(time::alarm(None, time::now())));
    loop {
        let now = time::now();
        lobby.advance(now);
        hub.metrics.seeks.set(lobby.seeks() as i64);
        lobby.take_effects().for_each(|effect| carry_out(hub, effect));
        alarm.as_mut().reset(time::alarm(lobby.deadline(), now));
        tokio::select! {
            Some(message) = inbox.recv() => lobby.handle(time::now(), message),
            () = &mut alarm => {}
        }
    }
}

fn carry_out(hub: &Hub, effect: Effect) {
    match effect {
        Effect::Send(conn, frame) => hub.switchboard.send(conn, frame),
        Effect::Answer(ask, outcome) => hub.switchboard.answer(ask, outcome),
        Effect::SeekEnded(_) => {}
        Effect::Open { room, setup, guests } => {
            // Not whoever was waiting, or strangers could use up a resident bot's allowance.
            hub.gate.charge_new_room(guests[1].address, time::now());
            hub.rooms.found(room, Founding { setup, seats: draw_sides(guests), ask: None });
        }
    }
}

pub fn draw_sides([first, second]: [Guest; 2]) -> ByMark<Option<Guest>> {
    let (mut seats, side) = (ByMark::default(), Side::Random.choose());
    seats[side] = Some(first);
    seats[side.other()] = Some(second);
    seats
}
