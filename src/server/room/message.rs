//! What a room can be told.

use crate::engine::{At, ByMark, Mark};
use crate::protocol::{ErrorCode, Event, Refusal, RoomCode};
use crate::referee::{Command, Person, Setup, Time};
use crate::server::cluster::News;
use crate::server::gate::Address;
use crate::server::hub::{Hub, unavailable};
use crate::server::lobby;
use crate::server::switchboard::{Ask, ConnId, encode};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug)]
pub enum Message {
    /// Boxed, since an inbox sets aside room for 32 messages.
    Request(Box<Request>),
    /// Someone in the room has a new name.
    Renamed(Arc<Person>),
    /// Takes a socket out, because it has closed or is in too many rooms.
    Evict(ConnId),
    /// The computer's move for the position `rev`, found at `stamp`.
    Thought { rev: u64, at: At, stamp: Time },
    /// The service has changed.
    Wake,
    /// From another server.
    News(Box<News>),
}

#[derive(Debug)]
pub struct Request {
    pub ask: Ask,
    /// When it was read, which is what a clock is charged by.
    pub stamp: Time,
    pub action: Action,
}

impl Message {
    pub fn request(ask: Ask, stamp: Time, action: Action) -> Self {
        Self::Request(Box::new(Request { ask, stamp, action }))
    }

    pub(super) fn needs_game(&self) -> bool {
        match self {
            Message::News(news) => matches!(**news, News::Attend { .. }),
            other => matches!(other, Message::Request(_)),
        }
    }
}

impl From<News> for Message {
    fn from(news: News) -> Self {
        Self::News(Box::new(news))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    /// `may_sit` matters only if a new seat would be taken.
    Join {
        guest: Guest,
        may_sit: Result<(), Box<Refusal>>,
    },
    Watch(Guest),
    /// Seats the sockets that a stored game was made for.
    Follow(Vec<Guest>),
    Leave,
    Play(Command),
    Chat(String),
    /// One snapshot, without entering.
    Peek,
    /// Starts the review, or tells its progress. Only the owner does, so a cluster works it out once.
    Review,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guest {
    pub conn: ConnId,
    pub person: Arc<Person>,
    /// Carried along, since a new room counts even if the socket has gone by then.
    pub address: Address,
}

/// A room that is to be made: by `create`, which asks, or by the lobby, which does not.
#[derive(Debug)]
pub struct Founding {
    pub setup: Setup,
    pub seats: ByMark<Option<Guest>>,
    pub ask: Option<Ask>,
}

impl Founding {
    pub(super) fn guests(&self) -> impl Iterator<Item = &Guest> {
        Mark::BOTH.into_iter().filter_map(|mark| self.seats[mark].as_ref())
    }

    pub(super) fn succeed(&self, hub: &Hub, room: RoomCode) {
        match self.ask {
            Some(mut ask) => {
                ask.tag.room = Some(room);
                hub.switchboard.answer(ask, Ok(()));
            }
            None => hub.lobby.send(lobby::Message::Opened { room, stored: true }),
        }
    }

    pub(super) fn fail(&self, hub: &Hub, room: RoomCode) {
        match self.ask {
            Some(ask) => hub.switchboard.answer(ask, Err(unavailable())),
            None => {
                let error = encode(&Event::Error(unavailable()));
                self.guests().for_each(|guest| hub.switchboard.send(guest.conn, error.clone()));
                hub.lobby.send(lobby::Message::Opened { room, stored: false });
            }
        }
    }
}

pub fn no_such_room() -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, "No game has that code on this server.")
}
