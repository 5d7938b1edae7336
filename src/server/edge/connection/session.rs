//! One socket's requests: their order and their rate.
//!
//! Requests to rooms that the socket is in may overlap. Any other waits until all before it are
//! answered, and holds back all after it, so that pipelined requests act as if sent one by one. Only
//! a request to another of its rooms goes past it, since a clock may be running there.

use super::parse::Parsed;
use crate::engine::Decision;
use crate::protocol::{
    ErrorCode, Event, Identity, Proposal, Refusal, Request, RoomCode, TournamentCode, clean_chat,
};
use crate::referee::{Command, Person, PlayerId, Time};
use crate::server::actors::{lobby, room};
use crate::server::common::{
    Address, Allowance, Features, Pace, Spent, Work, clock, not_allowed, unavailable,
};
use crate::server::edge::Edge;
use crate::server::edge::cookie::Cookie;
use crate::server::edge::token::RoomSalt;
use crate::server::transport::{
    Client, Delivery, Frame, Kind, Name, Notice, ReplyTo, Ruling, Socket, Tag, encode,
};
use std::pin::Pin;
use std::sync::Arc;
use tokio::time::Sleep;

const MAX_IN_FLIGHT: usize = 16;

type Answer = Box<(Tag, Result<(), Refusal>)>;

/// The one that a socket is from.
pub struct Device {
    pub id: PlayerId,
    pub label: Option<Box<str>>,
    /// What the store has.
    pub seen: Option<Time>,
}

impl Device {
    pub const UNKNOWN: Self = Self { id: PlayerId([0; 16]), label: None, seen: None };
}

pub struct Session<'a> {
    pub socket: Socket<'a>,
    /// To be written ahead of the queue, in which the player's notices may be waiting already.
    pub welcome: Option<Box<Frame>>,
    /// Why the socket is shut out. It is the last thing that is written.
    pub dismissal: Option<Box<Refusal>>,
    /// Until `welcome`.
    pub cookie: Option<Box<Cookie>>,
    pub(super) edge: &'a Edge,
    pub(super) address: Address,
    pub(super) pace: Pace,
    /// Until it comes, nothing is read or started.
    pub(super) turn: Option<Pin<Box<Sleep>>>,
    pub(super) has_moved: bool,
    pub(super) person: Option<Arc<Person>>,
    pub(super) device: Device,
    pub(super) muted: bool,
    /// The notice of that is still to come, and `welcome` has said it all.
    pub(super) renamed_by_hello: bool,
    pub(super) features: Features,
    pub(super) rooms: Vec<RoomCode>,
    pub(super) tournaments: Vec<TournamentCode>,
    /// The player's unfinished games at the time of `hello`.
    pub(super) own_rooms: Box<[RoomCode]>,
    pub(super) room_salt: RoomSalt,
    pub(super) blocked: Box<[PlayerId]>,
    pub(super) hidden: bool,
    pub(super) looking: bool,
    /// Read, with the time of reading, but not yet started.
    held: Option<(Parsed, Time)>,
    in_flight: usize,
    /// A request in flight that is not of those that overlap, with the room that it names.
    exclusive: Option<Option<RoomCode>>,
    /// How many new games the socket is on its way into, and the answer that waits for their `room`.
    referrals: u32,
    late_answer: Option<Answer>,
    requests: Spent,
    /// The lowest seen.
    round_trip_ms: Option<u64>,
    stopping: bool,
}

impl<'a> Session<'a> {
    pub fn new(edge: &'a Edge, address: Address) -> Self {
        Self {
            socket: edge.network.sockets.connect(),
            welcome: None,
            dismissal: None,
            cookie: None,
            edge,
            address,
            pace: edge.paces.of(address),
            turn: None,
            has_moved: false,
            person: None,
            device: Device::UNKNOWN,
            muted: false,
            renamed_by_hello: false,
            features: Features::default(),
            rooms: Vec::new(),
            tournaments: Vec::new(),
            own_rooms: Box::default(),
            room_salt: RoomSalt::default(),
            blocked: Box::default(),
            hidden: false,
            looking: true,
            held: None,
            in_flight: 0,
            exclusive: None,
            referrals: 0,
            late_answer: None,
            requests: Spent::default(),
            round_trip_ms: None,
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
        let stamp = self.book_request(&parsed, now);
        self.held = Some((parsed, stamp));
    }

    pub fn note_round_trip(&mut self, ms: u64) {
        if self.round_trip_ms.is_none_or(|lowest| ms < lowest) {
            self.round_trip_ms = Some(ms);
            self.tell_rooms(&room::Request::RoundTrip(ms));
        }
    }

    /// Gives the request that is held, if its turn has come and it needs more than passing on.
    pub(super) fn take_turn(&mut self) -> Option<(ReplyTo, Result<Request, Refusal>, Time)> {
        let may_start = |_: &_| self.turn.is_none() && !self.socket.outbox.has_ruling();
        let (parsed, stamp) = self.held.as_ref().filter(may_start)?;
        let rate = self.edge.limits.request_rate();
        let is_inside = parsed.tag.room.is_some_and(|room| self.rooms.contains(&room));
        let overlaps = is_inside
            && parsed.request.as_ref().is_ok_and(|request| self.goes_straight_to_room(request))
            && rate.allows(self.requests, *stamp);
        if self.in_flight == 0 {
            self.exclusive = (!overlaps).then_some(parsed.tag.room);
        } else if !overlaps
            || self.exclusive == Some(parsed.tag.room)
            || self.in_flight >= MAX_IN_FLIGHT
        {
            return None;
        }
        let (Parsed { mut tag, request }, stamp) = self.held.take()?;
        self.in_flight += 1;
        // A move from outside is sure to be refused, and must not load rooms free of charge.
        if let (true, &Ok(Request::Move { room, at, rev })) = (is_inside, &request) {
            tag.kind = Kind::Move;
            let reply = ReplyTo::new(self.socket.id, tag);
            self.edge.rooms.send(
                Name::Room(room),
                reply,
                stamp,
                self.a_turn(Decision::Move(at), rev),
            );
        } else if rate.take(&mut self.requests, stamp) {
            return Some((ReplyTo::new(self.socket.id, tag), request, stamp));
        } else {
            self.socket.outbox.answer(tag, Err(self.too_fast()));
        }
        None
    }

    /// Takes note of a delivery, and gives the frame to send for it, if there is one.
    pub fn receive(&mut self, delivery: Delivery) -> Option<Frame> {
        let follows_room = |(tag, outcome): &(Tag, Result<(), Refusal>)| {
            tag.kind == Kind::Rematch || tag.kind == Kind::Lobby && outcome.is_err()
        };
        match delivery {
            Delivery::Frame(frame) => return self.screen(frame),
            Delivery::Done => self.in_flight -= 1,
            // Both kinds run alone, so at most one waits.
            Delivery::Answer(answer) if self.referrals > 0 && follows_room(&answer) => {
                self.late_answer = Some(answer);
            }
            Delivery::Answer(answer) => return self.answer(*answer).as_ref().map(encode),
            Delivery::Referred => self.referrals += 1,
            Delivery::ReferralEnded => {
                self.referrals -= 1;
                let late = self.late_answer.take();
                return self.receive(Delivery::Answer(late?));
            }
            Delivery::Entered(Name::Room(room)) => return self.enter(room).as_ref().map(encode),
            Delivery::Exited(Name::Room(room)) => {
                self.rooms.extract_if(.., |other| *other == room).for_each(|it| self.pace.exit(it));
                return Some(encode(&Event::Left { room }));
            }
            Delivery::Entered(Name::Tournament(code)) => self.tournaments.push(code),
            Delivery::Exited(Name::Tournament(code)) => self.tournaments.retain(|&it| it != code),
            Delivery::Notice(notice) => return self.take_notice(*notice).as_ref().map(encode),
            Delivery::Ruling(ruling) => self.obey(*ruling),
            Delivery::Shutdown => (self.stopping, self.turn) = (true, None),
            Delivery::Entered(_) | Delivery::Exited(_) | Delivery::FellBehind => {}
        }
        None
    }

    pub async fn leave_everything(&mut self) {
        self.socket.close();
        while let Some(delivery) = self.socket.next().await {
            if matches!(delivery, Delivery::Entered(_) | Delivery::Exited(_)) {
                self.receive(delivery);
            }
        }
        for room in self.rooms.drain(..) {
            self.pace.exit(room);
            self.edge.rooms.evict(Name::Room(room), self.socket.id);
        }
        for code in self.tournaments.drain(..) {
            self.edge.tournaments.evict(Name::Tournament(code), self.socket.id);
        }
        if self.has_said_hello() {
            self.edge.lobby.evict(Name::Lobby, self.socket.id);
        }
        if self.socket.outbox.has_fallen_behind() {
            self.edge.metrics.slow_readers.inc();
        }
    }

    pub(super) fn client(&self, person: Arc<Person>) -> Client {
        Client { socket: self.socket.id, person, address: self.address, features: self.features }
    }

    /// Answers a request that needed no actor.
    pub(super) fn done(&self, reply: ReplyTo) -> Result<(), Refusal> {
        self.socket.outbox.answer(reply.tag, Ok(()));
        Ok(())
    }

    pub(super) fn check_may_enter(&self, room: RoomCode) -> Result<(), Refusal> {
        if self.rooms.contains(&room) { Ok(()) } else { self.check_room_to_spare() }
    }

    pub(super) fn a_turn(&self, decision: Decision, rev: Option<u64>) -> room::Request {
        let round_trip_ms = self.round_trip_ms.unwrap_or(0);
        room::Request::Play(Command::of(decision, rev, round_trip_ms))
    }

    pub(super) fn check_room_to_spare(&self) -> Result<(), Refusal> {
        let limit = self.edge.limits.rooms_per_socket;
        if self.rooms.len() as u64 >= limit {
            let message = format!("A socket is in at most {limit} rooms: leave one first.");
            return Err(Refusal::new(ErrorCode::TooMany, message));
        }
        Ok(())
    }

    pub(super) fn check_chat(&self, text: &str) -> Result<String, Refusal> {
        if self.edge.no_chat {
            return Err(not_allowed("Chat is turned off on this server."));
        }
        if self.muted {
            return Err(not_allowed("Whoever runs this server has muted you."));
        }
        self.edge.allowances.check(Allowance::Chat, self.address, clock::now())?;
        clean_chat(text)
            .map_err(|why| Refusal::new(ErrorCode::BadMessage, format!("A chat line {why}.")))
    }

    /// It neither changes this socket's rooms nor is refused here, ahead of earlier answers.
    fn goes_straight_to_room(&self, request: &Request) -> bool {
        match request {
            Request::Leave { .. }
            | Request::Offer { what: Proposal::Rematch, .. }
            | Request::Accept { what: Proposal::Rematch, .. } => false,
            Request::Chat { text, .. } => self.check_chat(text).is_ok(),
            _ => true,
        }
    }

    fn enter(&mut self, room: RoomCode) -> Option<Event> {
        // A pairing or a rematch can come unasked to a socket that is already full.
        let spare = self.check_room_to_spare();
        self.rooms.push(room);
        self.pace.enter(room);
        if let Some(ms) = self.round_trip_ms.filter(|&ms| ms > 0) {
            self.edge.rooms.tell(Name::Room(room), self.socket.id, room::Request::RoundTrip(ms));
        }
        let refusal = spare.err()?;
        self.edge.rooms.evict(Name::Room(room), self.socket.id);
        Some(Event::Error(Refusal { room: Some(room), ..refusal }))
    }

    fn obey(&mut self, ruling: Ruling) {
        match ruling {
            Ruling::Muted(muted) => self.muted = muted,
            Ruling::ShutOut { device, why } if device.is_none_or(|it| it == self.device.id) => {
                (self.dismissal, self.held, self.stopping) = (Some(Box::new(why)), None, true);
            }
            Ruling::ShutOut { .. } => {}
        }
    }

    fn take_notice(&mut self, notice: Notice) -> Option<Event> {
        let person = self.person.as_mut().filter(|_| self.dismissal.is_none())?;
        // A player with a thousand sockets has a thousand of these for each move.
        self.pace.book(Work::SIGNAL, None, clock::now());
        match notice {
            Notice::Renamed(name)
                if name == person.name && std::mem::take(&mut self.renamed_by_hello) =>
            {
                None
            }
            Notice::Renamed(name) => {
                Arc::make_mut(person).name = name;
                let person = Arc::clone(person);
                let for_lobby = lobby::Request::Renamed(Arc::clone(&person));
                self.edge.lobby.tell(Name::Lobby, self.socket.id, for_lobby);
                let player = Identity::new(person.id, &person.name);
                self.tell_rooms(&room::Request::Renamed(person));
                self.send_profile();
                Some(Event::Renamed { player })
            }
            Notice::Preferences(preferences) => {
                let player = person.id;
                self.adopt(&preferences);
                let blocks = lobby::Request::Blocks(player, self.blocked.to_vec());
                self.edge.lobby.tell(Name::Lobby, self.socket.id, blocks);
                self.send_profile();
                Some(Event::Preferences(preferences))
            }
            Notice::Game { room, .. } => {
                let person = Arc::clone(person);
                let glance = room::Request::Glance(self.client(person));
                self.edge.rooms.tell(Name::Room(room), self.socket.id, glance);
                None
            }
        }
    }

    fn tell_rooms(&self, request: &room::Request) {
        for &room in &self.rooms {
            self.edge.rooms.tell(Name::Room(room), self.socket.id, request.clone());
        }
    }

    fn answer(&mut self, (tag, outcome): (Tag, Result<(), Refusal>)) -> Option<Event> {
        self.in_flight -= 1;
        let Err(mut refusal) = outcome else {
            return tag.id.map(|id| Event::Ok { id, room: tag.room });
        };
        self.edge.metrics.requests_refused.inc();
        // `unavailable` says that the move may have been made, which must not be hidden.
        if tag.kind == Kind::Move
            && !self.edge.limits.request_rate().take(&mut self.requests, clock::now())
            && refusal.code != ErrorCode::Unavailable
        {
            refusal = self.too_fast();
        }
        // An earlier request with the same key was under way, and has failed.
        let is_missing =
            matches!(refusal.code, ErrorCode::NoSuchRoom | ErrorCode::NoSuchTournament);
        if tag.kind == Kind::Create && is_missing {
            refusal = unavailable();
        }
        let room = refusal.room.or(tag.room.filter(|_| tag.kind != Kind::Create));
        Some(Event::Error(Refusal { id: tag.id, room, ..refusal }))
    }

    fn too_fast(&self) -> Refusal {
        let (rate, burst) = (self.edge.limits.requests_per_second, self.edge.limits.request_burst);
        let message = format!("A socket may send {rate} requests a second, in bursts of {burst}.");
        Refusal::new(ErrorCode::RateLimited, message)
    }
}
