//! One socket's requests: their order and their rate.
//!
//! Requests to rooms that the socket is in may overlap. Any other waits until all before it are
//! answered, and holds back all after it, so that pipelined requests act as if sent one by one.

use super::parse::Parsed;
use crate::engine::At;
use crate::protocol::{ErrorCode, Event, Refusal, Request, RoomCode};
use crate::referee::{Command, Person, Time};
use crate::server::gate::Address;
use crate::server::hub::Hub;
use crate::server::rate::{Rate, Spent};
use crate::server::room::{self, Action};
use crate::server::switchboard::{Ask, Delivery, Frame, Line, Tag, encode};
use crate::server::{lobby, time};
use std::sync::Arc;

const MAX_IN_FLIGHT: usize = 16;

pub struct Session<'a> {
    pub line: Line<'a>,
    pub(super) hub: &'a Hub,
    pub(super) address: Address,
    pub(super) person: Option<Arc<Person>>,
    pub(super) rooms: Vec<RoomCode>,
    /// The player's unfinished games at the time of `hello`.
    pub(super) own_rooms: Box<[RoomCode]>,
    /// Read, with the time of reading, but not yet started.
    held: Option<(Parsed, Time)>,
    in_flight: usize,
    /// The request in flight allows no other beside it.
    exclusive: bool,
    requests: Spent,
    stopping: bool,
}

impl<'a> Session<'a> {
    pub fn new(hub: &'a Hub, address: Address) -> Self {
        Self {
            line: hub.switchboard.connect(),
            hub,
            address,
            person: None,
            rooms: Vec::new(),
            own_rooms: Box::default(),
            held: None,
            in_flight: 0,
            exclusive: false,
            requests: Spent::default(),
            stopping: false,
        }
    }

    pub fn has_said_hello(&self) -> bool {
        self.person.is_some()
    }

    pub fn wants_request(&self) -> bool {
        self.held.is_none() && !self.stopping
    }

    pub fn is_finished(&self) -> bool {
        self.stopping && self.held.is_none() && self.in_flight == 0
    }

    pub fn hold(&mut self, parsed: Parsed, now: Time) {
        self.held = Some((parsed, now));
    }

    /// Starts the request that is held, if its turn has come.
    pub async fn start_held(&mut self) {
        let Some((parsed, stamp)) = &self.held else { return };
        let overlaps = parsed.tag.room.is_some_and(|room| self.rooms.contains(&room))
            && parsed.request.as_ref().is_ok_and(|request| self.goes_straight_to_room(request))
            && self.rate().allows(self.requests, *stamp);
        let may_overlap = overlaps && !self.exclusive && self.in_flight < MAX_IN_FLIGHT;
        if self.in_flight > 0 && !may_overlap {
            return;
        }
        let Some((Parsed { mut tag, request }, stamp)) = self.held.take() else { return };
        self.in_flight += 1;
        self.exclusive = !overlaps;
        // A move from outside is sure to be refused, and must not load rooms free of charge.
        tag.is_move &= tag.room.is_some_and(|room| self.rooms.contains(&room));
        let ask = Ask { conn: self.line.conn, tag };
        if let (true, &Ok(Request::Move { room, at, rev })) = (tag.is_move, &request) {
            let request = room::Message::request(ask, stamp, self.a_move(at, rev));
            return self.hub.rooms.send(room, request);
        }
        let started = if self.rate().take(&mut self.requests, stamp) {
            // Boxed, so that an idle socket's task has no room set aside for it.
            Box::pin(self.start(ask, request, stamp)).await
        } else {
            Err(self.too_fast())
        };
        if let Err(refusal) = started {
            self.line.outbox.answer(tag, Err(refusal));
        }
    }

    /// Takes note of a delivery, and gives the frame to send for it, if there is one.
    pub fn receive(&mut self, delivery: Delivery) -> Option<Frame> {
        match delivery {
            Delivery::Frame(frame) => return Some(frame),
            Delivery::Done => self.in_flight -= 1,
            Delivery::Answer(answer) => {
                let (tag, outcome) = *answer;
                self.in_flight -= 1;
                return self.answer(tag, outcome).as_ref().map(encode);
            }
            Delivery::Entered(room) => {
                // A pairing or a rematch can come unasked to a socket that is already full.
                let full = self.check_room_to_spare();
                self.rooms.push(room);
                if let Err(refusal) = full {
                    self.hub.rooms.send(room, room::Message::Evict(self.line.conn));
                    return Some(encode(&Event::Error(Refusal { room: Some(room), ..refusal })));
                }
            }
            Delivery::Exited(room) => self.rooms.retain(|&other| other != room),
            Delivery::Shutdown => self.stopping = true,
            Delivery::FellBehind => {}
        }
        None
    }

    pub async fn leave_everything(&mut self) {
        self.line.close();
        while let Some(delivery) = self.line.next().await {
            if matches!(delivery, Delivery::Entered(_) | Delivery::Exited(_)) {
                self.receive(delivery);
            }
        }
        let conn = self.line.conn;
        for room in self.rooms.drain(..) {
            self.hub.rooms.send(room, room::Message::Evict(conn));
        }
        if let Some(person) = &self.person {
            self.hub.lobby.send(lobby::Message::Departed { conn, player: person.id });
        }
        if self.line.outbox.has_fallen_behind() {
            self.hub.metrics.slow_readers.inc();
        }
    }

    fn answer(&mut self, tag: Tag, outcome: Result<(), Refusal>) -> Option<Event> {
        let Err(mut refusal) = outcome else {
            return tag.id.map(|id| Event::Ok { id, room: tag.room });
        };
        self.hub.metrics.requests_refused.inc();
        // `unavailable` says that the move may have been made, which must not be hidden.
        if tag.is_move
            && !self.rate().take(&mut self.requests, time::now())
            && refusal.code != ErrorCode::Unavailable
        {
            refusal = self.too_fast();
        }
        Some(Event::Error(Refusal { id: tag.id, room: refusal.room.or(tag.room), ..refusal }))
    }

    pub(super) fn a_move(&self, at: At, rev: Option<u64>) -> Action {
        Action::Play(Command::Move { at, rev, round_trip_ms: self.line.outbox.round_trip_ms() })
    }

    pub(super) fn check_room_to_spare(&self) -> Result<(), Refusal> {
        let limit = self.hub.limits().rooms_per_socket;
        if self.rooms.len() as u64 >= limit {
            let message = format!("A socket is in at most {limit} rooms: leave one first.");
            return Err(Refusal::new(ErrorCode::TooMany, message));
        }
        Ok(())
    }

    fn rate(&self) -> Rate {
        self.hub.limits().request_rate()
    }

    fn too_fast(&self) -> Refusal {
        let limits = self.hub.limits();
        let (rate, burst) = (limits.requests_per_second, limits.request_burst);
        let message = format!("A socket may send {rate} requests a second, in bursts of {burst}.");
        Refusal::new(ErrorCode::RateLimited, message)
    }
}
