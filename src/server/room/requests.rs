//! What a room does for sockets.

use super::members::{Member, everyone};
use super::message::Request;
use super::{Action, Guest, Message, Room};
use crate::engine::Mark;
use crate::protocol::{ErrorCode, Event, Identity, Phase, Refusal, RoomCode};
use crate::referee::{Command, Fact, Person, Record, Refused, Service, Time};
use crate::server::hub::unavailable;
use crate::server::switchboard::{Ask, ConnId, encode};
use crate::server::time;
use std::sync::Arc;

impl Room {
    pub(super) async fn serve(&mut self, request: Box<Request>) -> Result<(), Refusal> {
        let Request { ask, stamp, action } = *request;
        let conn = ask.conn;
        // Leaving needs no store.
        if matches!(action, Action::Leave) && self.dismiss(conn) {
            return Ok(());
        }
        let now = self.catch_up(stamp).await?;
        match action {
            Action::Play(command) => return self.play(ask, now, command).await,
            Action::Join { guest, may_sit } => {
                return Box::pin(self.join(guest, may_sit, now)).await;
            }
            Action::Watch(guest) => {
                self.admit(&guest, None);
                self.tell_arrival(|member| member.conn == conn);
            }
            Action::Follow(guests) => self.admit_players(guests.iter()),
            Action::Chat(text) => return self.chat(conn, text, now),
            Action::Leave => return Err(outside()),
            Action::Peek => {
                let game = self.game.as_ref().ok_or_else(unavailable)?;
                let snapshot = self.members.snapshot(&game.referee, time::now(), None);
                self.hub.switchboard.send(conn, snapshot);
            }
        }
        Ok(())
    }

    async fn play(&mut self, ask: Ask, now: Time, command: Command) -> Result<(), Refusal> {
        let member = self.members.get(ask.conn).ok_or(Refused::NotAPlayer)?;
        let (you, address) = (member.you.ok_or(Refused::NotAPlayer)?, member.address);
        let game = self.game.as_mut().filter(|game| game.service != Service::Down);
        let referee = &mut game.ok_or_else(unavailable)?.referee;
        let decision = referee.handle(now, you, command, RoomCode::random);
        let records = self.commit().await?;
        self.tell(&records);
        if let Some(&Record { fact: Fact::Rematched { next }, .. }) = records.last() {
            self.hub.gate.charge_new_room(address, now);
            // The new room answers, so that `ok` follows its `room`.
            self.owed = None;
            let action = Action::Follow(self.members.seated());
            self.hub.rooms.send(next, Message::request(ask, now, action));
        }
        Ok(decision?)
    }

    async fn join(
        &mut self,
        guest: Guest,
        may_sit: Result<(), Box<Refusal>>,
        now: Time,
    ) -> Result<(), Refusal> {
        let game = self.game.as_mut().ok_or_else(unavailable)?;
        let seated = game.referee.seat_of(guest.person.id).and_then(|you| game.referee.person(you));
        if seated.is_none() && game.referee.phase() == Phase::Waiting {
            may_sit.map_err(|refusal| *refusal)?;
            if game.service == Service::Down {
                return Err(unavailable());
            }
        }
        let renamed = seated.is_some_and(|seated| seated.name != guest.person.name);
        let you = game.referee.sit(now, &guest.person)?;
        let records = self.commit().await?;
        self.admit(&guest, Some(you));
        if records.is_empty() {
            self.tell_arrival(|member| renamed || member.conn == guest.conn);
        } else {
            self.tell_lobby_of_start();
            self.tell_arrival(everyone);
        }
        Ok(())
    }

    pub(super) fn rename(&mut self, person: &Arc<Person>) {
        self.members.rename(person);
        if self.game.as_mut().is_some_and(|game| game.referee.rename(person).is_some()) {
            self.tell_lobby();
            self.tell_everything(time::now());
        }
    }

    /// Seats the sockets that a new game is made for.
    pub(super) fn admit_players<'a>(&mut self, guests: impl Iterator<Item = &'a Guest>) {
        for guest in guests {
            let Some(game) = &self.game else { return };
            let you = game.referee.seat_of(guest.person.id);
            self.admit(guest, you);
        }
        self.tell_arrival(everyone);
    }

    /// Does nothing if the socket has gone.
    fn admit(&mut self, guest: &Guest, you: Option<Mark>) {
        let Some(outbox) = self.hub.switchboard.outbox(guest.conn) else { return };
        let was = self.members.get(guest.conn).map(|member| member.you);
        if was.is_none() && !outbox.enter(self.code) {
            return;
        }
        if (was == Some(None)) != you.is_none() {
            self.told.count_changed();
        }
        self.members.put(Member {
            conn: guest.conn,
            person: Arc::clone(&guest.person),
            address: guest.address,
            you,
            outbox,
        });
    }

    /// Tells whether the socket was in the room.
    pub(super) fn dismiss(&mut self, conn: ConnId) -> bool {
        let Some(member) = self.members.remove(conn) else { return false };
        self.see_off(&member);
        if member.you.is_none() {
            self.told.count_changed();
        }
        self.linger_until = time::now() + self.hub.limits().idle_room_ms;
        self.tell_presence(everyone);
        true
    }

    pub(super) fn dismiss_all(&mut self) {
        self.members.take_all().iter().for_each(|member| self.see_off(member));
    }

    fn see_off(&self, member: &Member) {
        member.outbox.exit(self.code);
        member.outbox.send(encode(&Event::Left { room: self.code }));
    }

    fn chat(&mut self, conn: ConnId, text: String, now: Time) -> Result<(), Refusal> {
        let referee = &self.game.as_ref().ok_or_else(unavailable)?.referee;
        let writer = &self.members.get(conn).ok_or_else(outside)?.person;
        let seat = referee.seat_of(writer.id);
        let spent = seat.map_or(&mut self.spectators_chat, |mark| &mut self.players_chat[mark]);
        let limits = self.hub.limits();
        if !limits.request_rate().take(spent, now) {
            let rate = limits.requests_per_second;
            let message = format!("A side, or all spectators, may write {rate} lines a second.");
            return Err(Refusal::new(ErrorCode::RateLimited, message));
        }
        let plays = |person: &Person| referee.seat_of(person.id).is_some();
        // Otherwise a spectator could prompt a player.
        let hushed = referee.phase() == Phase::Playing && seat.is_none();
        let from = Identity { id: writer.id.to_string(), name: writer.name.clone() };
        let chat = Event::Chat { room: self.code, from, text };
        self.members.send(&chat, |member| !(hushed && plays(&member.person)));
        Ok(())
    }
}

fn outside() -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, "This socket is not in that room: join or watch it first.")
}
