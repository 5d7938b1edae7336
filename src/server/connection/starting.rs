//! Starting a request: its checks, and where it goes.

use super::session::Session;
use super::{bad_message, identity};
use crate::computer::Level;
use crate::engine::{ByMark, Variant};
use crate::protocol::{
    Clock, Create, ErrorCode, Event, Identity, Proposal, Refusal, Request, RoomCode, Seek,
    clean_chat, parse_variant, rated_variants,
};
use crate::referee::{Command, Person, Setup, Time};
use crate::server::gate::Allowance;
use crate::server::hub::unavailable;
use crate::server::room::{self, Action, Founding, Guest};
use crate::server::switchboard::{Ask, encode};
use crate::server::{lobby, time};
use crate::store::StoredPlayer;
use std::sync::Arc;

impl Session<'_> {
    /// After `Ok`, someone else owes the answer.
    pub(super) async fn start(
        &mut self,
        ask: Ask,
        request: Result<Request, Refusal>,
        stamp: Time,
    ) -> Result<(), Refusal> {
        let Some(person) = self.person.clone() else { return self.greet(ask, request).await };
        let play = Action::Play;
        let (room, action) = match request? {
            Request::Hello(_) => return Err(not_allowed("This socket has already said hello.")),
            Request::Ping => return self.reply(ask, &Event::Pong),
            Request::Rename { name } => return self.rename(ask, &person, &name).await,
            Request::Transfer => {
                return self
                    .reply(ask, &identity::transfer(self.hub, self.address, &person).await?);
            }
            Request::Seek(seek) => return self.seek(ask, &person, seek).await,
            Request::Create(create) => return self.create(ask, &person, create).await,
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
                // After a restart everyone returns at once, and this halves their reads.
                let may_sit = if self.own_rooms.contains(&room) {
                    Ok(())
                } else {
                    self.check_games(&person).await.map(drop).map_err(Box::new)
                };
                (room, Action::Join { guest: self.guest(&person), may_sit })
            }
            Request::Watch { room } => {
                self.check_may_enter(room)?;
                (room, Action::Watch(self.guest(&person)))
            }
            Request::Leave { room } => (room, Action::Leave),
            Request::Move { room, at, rev } => (room, self.a_move(at, rev)),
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
            self.check_new_game(&person).await?;
        }
        self.hub.rooms.send(room, room::Message::request(ask, stamp, action));
        Ok(())
    }

    async fn greet(&mut self, ask: Ask, request: Result<Request, Refusal>) -> Result<(), Refusal> {
        let (person, welcome) = match request {
            Ok(Request::Hello(hello)) => identity::greet(self.hub, self.address, hello).await?,
            Err(refusal) if refusal.code == ErrorCode::BadMessage => return Err(refusal),
            _ => return Err(Refusal::new(ErrorCode::HelloFirst, "Send `hello` first.")),
        };
        self.hub.lobby.send(lobby::Message::Arrived { conn: ask.conn, player: person.id });
        self.person = Some(Arc::new(person));
        self.own_rooms = welcome.rooms.iter().map(|own| own.room).collect();
        self.reply(ask, &Event::Welcome(welcome))
    }

    async fn rename(&mut self, ask: Ask, old: &Person, name: &str) -> Result<(), Refusal> {
        let name = identity::rename(self.hub, self.address, old.id, name).await?;
        let person = Arc::new(Person { name: name.clone(), ..*old });
        self.hub.lobby.send(lobby::Message::Renamed(Arc::clone(&person)));
        for &room in &self.rooms {
            self.hub.rooms.send(room, room::Message::Renamed(Arc::clone(&person)));
        }
        self.person = Some(person);
        self.reply(ask, &Event::Renamed { player: Identity { id: old.id.to_string(), name } })
    }

    async fn seek(&self, ask: Ask, person: &Arc<Person>, seek: Seek) -> Result<(), Refusal> {
        let (variant, clock) = rules(seek.variant.as_deref(), seek.clock)?;
        let rated = seek.rated == Some(true);
        if rated && clock.is_none() && !person.bot {
            return Err(Refusal::new(ErrorCode::BadClock, "A rated game needs a clock."));
        }
        let stored = self.check_new_game(person).await?;
        let rating = (rated && rated_variants().any(|other| other == variant)).then(|| {
            stored.and_then(|player| player.rating(variant)).unwrap_or_default().estimate.rounded()
        });
        let terms = lobby::Terms { variant, rated, clock };
        let wish = lobby::Wish { guest: self.guest(person), terms, bots: seek.bots, rating };
        self.hub.lobby.send(lobby::Message::Seek { ask, wish });
        Ok(())
    }

    async fn create(&self, ask: Ask, person: &Arc<Person>, create: Create) -> Result<(), Refusal> {
        let (variant, clock) = rules(create.variant.as_deref(), create.clock)?;
        let computer = create.computer.map(Level::new).transpose();
        let computer = computer.map_err(|_| bad_message("`computer` is a level from 1 to 8"))?;
        self.check_new_game(person).await?;
        self.hub.gate.take(Allowance::Rooms, self.address, time::now())?;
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
    pub(super) fn goes_straight_to_room(&self, request: &Request) -> bool {
        match request {
            Request::Leave { .. }
            | Request::Offer { what: Proposal::Rematch, .. }
            | Request::Accept { what: Proposal::Rematch, .. } => false,
            Request::Chat { text, .. } => self.check_chat(text).is_ok(),
            _ => true,
        }
    }

    fn reply(&self, ask: Ask, event: &Event) -> Result<(), Refusal> {
        self.line.outbox.send(encode(event));
        self.line.outbox.answer(ask.tag, Ok(()));
        Ok(())
    }

    fn check_chat(&self, text: &str) -> Result<String, Refusal> {
        if self.hub.options.no_chat {
            return Err(not_allowed("Chat is turned off on this server."));
        }
        clean_chat(text)
            .map_err(|why| Refusal::new(ErrorCode::BadMessage, format!("A chat line {why}.")))
    }

    async fn check_new_game(&self, person: &Person) -> Result<Option<StoredPlayer>, Refusal> {
        if self.hub.uptime.is_down() {
            return Err(unavailable());
        }
        self.check_room_to_spare()?;
        self.hub.gate.check(Allowance::Rooms, self.address, time::now())?;
        self.check_games(person).await
    }

    async fn check_games(&self, person: &Person) -> Result<Option<StoredPlayer>, Refusal> {
        let limit = self.hub.limits().games_per_player;
        let stored = self.hub.read(|store| store.player(person.id)).await?;
        if stored.as_ref().is_some_and(|stored| stored.unfinished.len() as u64 >= limit) {
            let message = format!("A player has at most {limit} unfinished games: end one first.");
            return Err(Refusal::new(ErrorCode::TooMany, message));
        }
        Ok(stored)
    }

    fn check_may_enter(&self, room: RoomCode) -> Result<(), Refusal> {
        if self.rooms.contains(&room) { Ok(()) } else { self.check_room_to_spare() }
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
