//! One socket's requests: their order, their limits, and where each goes.
//!
//! Requests to rooms that the socket is in may overlap. Any other waits until all before it are
//! answered, and holds back all after it, so that pipelined requests act as if sent one by one.

use super::hello;
use super::parse::{Parsed, bad_message};
use crate::computer::Level;
use crate::engine::{ByMark, Variant};
use crate::protocol::{
    Clock, Create, ErrorCode, Event, Proposal, Refusal, Request, RoomCode, Seek, clean_chat,
    parse_variant,
};
use crate::referee::{Command, Person, Setup, Time};
use crate::server::gate::Address;
use crate::server::hub::{Hub, unavailable};
use crate::server::rate::{Rate, Spent};
use crate::server::room::{self, Action, Founding, Guest};
use crate::server::switchboard::{Ask, Delivery, Frame, Line, Tag, encode};
use crate::server::{lobby, time};
use std::sync::Arc;

const MAX_IN_FLIGHT: usize = 16;

pub struct Session<'a> {
    pub line: Line<'a>,
    hub: &'a Hub,
    address: Address,
    person: Option<Arc<Person>>,
    rooms: Vec<RoomCode>,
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
        let started = if tag.is_move || self.rate().take(&mut self.requests, stamp) {
            self.start(Ask { conn: self.line.conn, tag }, request, stamp).await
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
            Delivery::Answer(tag, outcome) => {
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

    fn answer(&mut self, tag: Tag, outcome: Result<(), Box<Refusal>>) -> Option<Event> {
        let Err(mut refusal) = outcome else {
            return tag.id.map(|id| Event::Ok { id, room: tag.room });
        };
        self.hub.metrics.requests_refused.inc();
        // `unavailable` says that the move may have been made, which must not be hidden.
        if tag.is_move
            && !self.rate().take(&mut self.requests, time::now())
            && refusal.code != ErrorCode::Unavailable
        {
            *refusal = self.too_fast();
        }
        Some(Event::Error(Refusal { id: tag.id, room: refusal.room.or(tag.room), ..*refusal }))
    }

    /// After `Ok`, someone else owes the answer.
    async fn start(
        &mut self,
        ask: Ask,
        request: Result<Request, Refusal>,
        stamp: Time,
    ) -> Result<(), Refusal> {
        let Some(person) = &self.person else {
            return Box::pin(self.start_as_stranger(ask, request)).await;
        };
        let round_trip_ms = self.line.outbox.round_trip_ms();
        let play = Action::Play;
        let (room, action) = match request? {
            Request::Hello(_) => return Err(not_allowed("This socket has already said hello.")),
            Request::Rename { .. } | Request::Transfer => return Err(bad_message("unknown type")),
            Request::Ping => {
                self.reply(ask, &Event::Pong);
                return Ok(());
            }
            Request::Seek(seek) => return Box::pin(self.seek(ask, person, seek)).await,
            Request::Create(create) => return Box::pin(self.create(ask, person, create)).await,
            Request::Cancel => {
                self.hub.lobby.send(lobby::Message::Cancel { ask, player: person.id });
                return Ok(());
            }
            Request::List { follow } => {
                self.hub.lobby.send(lobby::Message::List { ask, follow: follow == Some(true) });
                return Ok(());
            }
            Request::Join { room } => {
                self.check_may_enter(room)?;
                let may_sit = Box::pin(self.check_games(person)).await.map_err(Box::new);
                (room, Action::Join { guest: self.guest(person), may_sit })
            }
            Request::Watch { room } => {
                self.check_may_enter(room)?;
                (room, Action::Watch(self.guest(person)))
            }
            Request::Leave { room } => (room, Action::Leave),
            Request::Move { room, at, rev } => {
                (room, play(Command::Move { at, rev, round_trip_ms }))
            }
            Request::Offer { room, what, rev } => (room, play(Command::Offer { what, rev })),
            Request::Accept { room, what, rev } => (room, play(Command::Accept { what, rev })),
            Request::Decline { room, what } => (room, play(Command::Decline { what })),
            Request::Resign { room } => (room, play(Command::Resign)),
            Request::Claim { room } => (room, play(Command::Claim)),
            Request::Chat { room, text } => (room, Action::Chat(self.check_chat(&text)?)),
        };
        if let Action::Play(
            Command::Offer { what: Proposal::Rematch, .. }
            | Command::Accept { what: Proposal::Rematch, .. },
        ) = action
        {
            Box::pin(self.check_new_game(person)).await?;
        }
        self.hub.rooms.send(room, room::Message::Request { ask, stamp, action });
        Ok(())
    }

    async fn start_as_stranger(
        &mut self,
        ask: Ask,
        request: Result<Request, Refusal>,
    ) -> Result<(), Refusal> {
        let (person, welcome) = match request {
            Ok(Request::Hello(hello)) => hello::greet(self.hub, hello).await?,
            Err(refusal) if refusal.code == ErrorCode::BadMessage => return Err(refusal),
            _ => return Err(Refusal::new(ErrorCode::HelloFirst, "Send `hello` first.")),
        };
        self.hub.lobby.send(lobby::Message::Arrived(person.id));
        self.person = Some(Arc::new(person));
        self.reply(ask, &Event::Welcome(welcome));
        Ok(())
    }

    async fn seek(&self, ask: Ask, person: &Arc<Person>, seek: Seek) -> Result<(), Refusal> {
        let (variant, clock) = rules(seek.variant.as_deref(), seek.clock)?;
        let rated = seek.rated == Some(true);
        if rated && clock.is_none() && !person.bot {
            return Err(Refusal::new(ErrorCode::BadClock, "A rated game needs a clock."));
        }
        self.check_new_game(person).await?;
        let terms = lobby::Terms { variant, rated, clock };
        let guest = self.guest(person);
        self.hub.lobby.send(lobby::Message::Seek { ask, guest, terms, bots: seek.bots });
        Ok(())
    }

    async fn create(&self, ask: Ask, person: &Arc<Person>, create: Create) -> Result<(), Refusal> {
        let (variant, clock) = rules(create.variant.as_deref(), create.clock)?;
        let computer = create.computer.map(Level::new).transpose();
        let computer = computer.map_err(|_| bad_message("`computer` is a level from 1 to 8"))?;
        self.check_new_game(person).await?;
        if !self.hub.gate.take_new_room(self.address, time::now()) {
            return Err(self.too_many_new_rooms());
        }
        let unlisted = create.unlisted == Some(true);
        let mut seats = ByMark::default();
        seats[create.side.unwrap_or_default().choose()] = Some(self.guest(person));
        let setup = Setup { variant, clock, unlisted, computer, ..Setup::default() };
        self.hub.rooms.found(RoomCode::random(), Founding { setup, seats, ask: Some(ask) });
        Ok(())
    }

    fn guest(&self, person: &Arc<Person>) -> Guest {
        Guest { conn: self.line.conn, person: Arc::clone(person), address: self.address }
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

    fn reply(&self, ask: Ask, event: &Event) {
        self.line.outbox.send(encode(event));
        self.line.outbox.answer(ask.tag, Ok(()));
    }

    fn check_chat(&self, text: &str) -> Result<String, Refusal> {
        if self.hub.options.no_chat {
            return Err(not_allowed("Chat is turned off on this server."));
        }
        clean_chat(text)
            .map_err(|why| Refusal::new(ErrorCode::BadMessage, format!("A chat line {why}.")))
    }

    async fn check_new_game(&self, person: &Person) -> Result<(), Refusal> {
        if self.hub.uptime.is_down() {
            return Err(unavailable());
        }
        self.check_room_to_spare()?;
        if !self.hub.gate.allows_new_room(self.address, time::now()) {
            return Err(self.too_many_new_rooms());
        }
        self.check_games(person).await
    }

    async fn check_games(&self, person: &Person) -> Result<(), Refusal> {
        let limit = self.hub.limits().games_per_player;
        let stored = hello::stored_player(self.hub, person.id).await?;
        if stored.is_some_and(|stored| stored.unfinished.len() as u64 >= limit) {
            let message = format!("A player has at most {limit} unfinished games: end one first.");
            return Err(Refusal::new(ErrorCode::TooMany, message));
        }
        Ok(())
    }

    fn check_may_enter(&self, room: RoomCode) -> Result<(), Refusal> {
        if self.rooms.contains(&room) { Ok(()) } else { self.check_room_to_spare() }
    }

    fn check_room_to_spare(&self) -> Result<(), Refusal> {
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

    fn too_many_new_rooms(&self) -> Refusal {
        let limit = self.hub.limits().rooms_per_minute;
        let message = format!("One address may open {limit} new rooms a minute.");
        Refusal::new(ErrorCode::RateLimited, message)
    }

    fn too_fast(&self) -> Refusal {
        let limits = self.hub.limits();
        let (rate, burst) = (limits.requests_per_second, limits.request_burst);
        let message = format!("A socket may send {rate} requests a second, in bursts of {burst}.");
        Refusal::new(ErrorCode::RateLimited, message)
    }
}

fn rules(variant: Option<&str>, clock: Option<Clock>) -> Result<(Variant, Option<Clock>), Refusal> {
    let variant = variant.map(parse_variant).transpose();
    let variant = variant
        .map_err(|why| Refusal::new(ErrorCode::BadVariant, format!("Bad variant: {why}.")))?;
    let clock = clock.map(|clock| Clock::new(clock.initial_ms, clock.increment_ms)).transpose();
    let clock =
        clock.map_err(|why| Refusal::new(ErrorCode::BadClock, format!("Bad clock: {why}.")))?;
    Ok((variant.unwrap_or_default(), clock))
}

fn not_allowed(message: &str) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, message)
}
