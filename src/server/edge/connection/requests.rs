//! Starting a request: its checks, and where it goes.

use super::identity;
use super::session::Session;
use crate::director::Command as Act;
use crate::engine::Decision;
use crate::protocol::{Event, Proposal, Refusal, Request, RoomCode};
use crate::referee::{Command, Person, Time};
use crate::server::actors::{lobby, room};
use crate::server::common::{Allowance, clock, not_allowed};
use crate::server::transport::{Kind, Name, ReplyTo, encode};

impl Session<'_> {
    /// Starts the request that is held, if its turn has come. Tells whether that may have taken time.
    pub async fn start_held(&mut self) -> bool {
        let Some((reply, request, stamp)) = self.take_turn() else { return false };
        // Boxed, so that neither an idle socket nor one at the turnstile has room set aside for the rest.
        Box::pin(async move {
            if request.as_ref().is_ok_and(|request| self.gives_way_to_moves(request)) {
                self.edge.network.turnstile.pass().await;
            }
            if let Err(refusal) = Box::pin(self.start(reply, request, stamp)).await {
                self.socket.outbox.answer(reply.tag, Err(refusal));
            }
        })
        .await;
        true
    }

    /// After `Ok`, someone else owes the answer.
    async fn start(
        &mut self,
        mut reply: ReplyTo,
        request: Result<Request, Refusal>,
        stamp: Time,
    ) -> Result<(), Refusal> {
        let Some(person) = self.person.clone() else { return self.greet(reply, request).await };
        let (edge, play) = (self.edge, room::Request::Play);
        let act = |session: &mut Self, tournament, command| {
            session.follow(reply, person.clone(), tournament, Some(command))
        };
        let (room, request) = match request? {
            Request::Hello(_) => return Err(not_allowed("This socket has already said hello.")),
            Request::Ping => return self.reply(reply, &Event::Pong),
            Request::Rename { name } => {
                identity::rename(edge, self.address, person.id, &name).await?;
                return self.done(reply);
            }
            Request::Block { player } => {
                return self.block(&person, &player).await.and_then(|()| self.done(reply));
            }
            Request::Unblock { player } => {
                return self.unblock(&person, &player).await.and_then(|()| self.done(reply));
            }
            Request::Hide { hidden } => {
                return self.hide(&person, hidden).await.and_then(|()| self.done(reply));
            }
            Request::Subscribe(to) => {
                return self.subscribe(&person, &to).await.and_then(|()| self.done(reply));
            }
            Request::Unsubscribe { endpoint } => {
                return self.unsubscribe(&person, endpoint).await.and_then(|()| self.done(reply));
            }
            Request::Attention { looking } => {
                self.set_looking(looking);
                return self.done(reply);
            }
            Request::Transfer => {
                return self.transfer(&person).await.and_then(|it| self.reply(reply, &it));
            }
            Request::Recovery => {
                return self.recovery(&person).await.and_then(|it| self.reply(reply, &it));
            }
            Request::Devices => {
                let devices = self.devices(&person).await?;
                return self.reply(reply, &Event::Devices(devices));
            }
            Request::SignOut { device } => {
                let devices = self.sign_out(&person, &device).await?;
                return self.reply(reply, &Event::Devices(devices));
            }
            Request::Erase { player } => {
                return self.erase(&person, &player).await.and_then(|()| self.done(reply));
            }
            Request::Report { player, room, text } => {
                return self
                    .report(&person, &player, room, text)
                    .await
                    .and_then(|()| self.done(reply));
            }
            Request::Create(create) => return self.create(reply, person, create).await,
            Request::Seek(seek) => {
                let seek = self.seek(person, seek).await?;
                return self.ask_lobby(reply, lobby::Request::Seek(seek));
            }
            Request::Organise(asked) => return self.organise(reply, person, &asked).await,
            Request::Follow { tournament } => return self.follow(reply, person, tournament, None),
            Request::Unfollow { tournament } => {
                edge.tournaments.leave(Name::Tournament(tournament), reply);
                return Ok(());
            }
            Request::Enter { tournament } => return act(self, tournament, Act::Enter),
            Request::Withdraw { tournament } => return act(self, tournament, Act::Withdraw),
            Request::Start { tournament, round } => {
                return act(self, tournament, Act::Start { round });
            }
            Request::Remove { tournament, player } => {
                return act(self, tournament, Act::Remove(identity::parse_id(&player)?));
            }
            Request::End { tournament } => return act(self, tournament, Act::End),
            Request::CallOff { tournament } => return act(self, tournament, Act::CallOff),
            Request::Cancel => return self.ask_lobby(reply, lobby::Request::Cancel),
            Request::List { follow } => {
                let follow = follow == Some(true);
                return self.ask_lobby(reply, lobby::Request::List { follow });
            }
            Request::Join { room } => {
                self.check_may_enter(room)?;
                // After a restart everyone returns at once, and this halves their reads.
                let may_sit = if self.own_rooms.contains(&room) {
                    Ok(())
                } else {
                    self.check_games(&person).await.map(drop).map_err(Box::new)
                };
                (room, room::Request::Join { client: self.client(person), may_sit })
            }
            Request::Watch { room } => {
                self.check_may_enter(room)?;
                (room, room::Request::Watch(self.client(person)))
            }
            Request::Leave { room } if self.rooms.contains(&room) => {
                edge.rooms.leave(Name::Room(room), reply);
                return Ok(());
            }
            Request::Leave { room } => (room, room::Request::Leave),
            Request::Move { room, at, rev } => (room, self.a_turn(Decision::Move(at), rev)),
            Request::Choose { room, what, rev } => (room, self.a_turn(Decision::Choice(what), rev)),
            Request::Offer { room, what, rev } => {
                self.check_proposal(&mut reply, &person, room, what).await?;
                (room, play(Command::Offer { what, rev }))
            }
            Request::Accept { room, what, rev } => {
                self.check_proposal(&mut reply, &person, room, what).await?;
                (room, play(Command::Accept { what, rev }))
            }
            Request::Decline { room, what }
                if what == Proposal::Challenge
                    || what == Proposal::Rematch && !self.rooms.contains(&room) =>
            {
                (room, room::Request::Decline(self.client(person), what))
            }
            Request::Decline { room, what } => (room, play(Command::Decline { what })),
            Request::Resign { room, rev: None } => (room, play(Command::Resign)),
            Request::Resign { room, rev: Some(rev) } => (room, play(Command::ResignAt { rev })),
            Request::Claim { room } => (room, play(Command::Claim)),
            Request::Chat { room, text } => {
                let text = self.check_chat(&text)?;
                edge.allowances.charge(Allowance::Chat, self.address, stamp);
                (room, room::Request::Chat(text))
            }
        };
        edge.rooms.send(Name::Room(room), reply, stamp, request);
        Ok(())
    }

    /// A player who returns to a game may have a clock running.
    fn gives_way_to_moves(&self, request: &Request) -> bool {
        match request {
            Request::Join { room } => !self.own_rooms.contains(room),
            Request::Create(_)
            | Request::Seek(_)
            | Request::Watch { .. }
            | Request::Leave { .. } => true,
            _ => false,
        }
    }

    fn ask_lobby(&self, mut reply: ReplyTo, request: lobby::Request) -> Result<(), Refusal> {
        reply.tag.kind = Kind::Lobby;
        self.edge.lobby.send(Name::Lobby, reply, clock::now(), request);
        Ok(())
    }

    fn reply(&self, reply: ReplyTo, event: &Event) -> Result<(), Refusal> {
        self.socket.outbox.send(encode(event));
        self.done(reply)
    }

    async fn check_proposal(
        &self,
        reply: &mut ReplyTo,
        person: &Person,
        room: RoomCode,
        what: Proposal,
    ) -> Result<(), Refusal> {
        if what == Proposal::Rematch {
            self.check_rematch(person, room).await?;
            reply.tag.kind = Kind::Rematch;
        }
        Ok(())
    }
}
