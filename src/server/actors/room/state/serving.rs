//! What a room decides for each request.

use super::{Effect, Member, Request, Room, Step};
use crate::engine::Decision;
use crate::protocol::{Phase, Refusal, RoomCode};
use crate::referee::{Command, Refused, Time};
use crate::server::common::{Features, not_allowed, unavailable};
use crate::server::transport::{Client, Output, ReplyTo};

impl Room {
    /// Gives what to do once its decision is stored. Even a refusal may have ended the game.
    pub(super) fn serve(
        &mut self,
        now: Time,
        reply: ReplyTo,
        request: Request,
    ) -> Result<Step, Refusal> {
        let socket = reply.socket;
        match request {
            Request::Play(command) => {
                let member = self.members.get(socket);
                let seat = member.and_then(|it| self.seat_at(it)).ok_or(Refused::NotAPlayer)?;
                self.require_up()?;
                // `RoundTrip` is sent only on a change, and an outage may have lost it.
                if let Command::Move { round_trip_ms, .. } = command
                    && member.is_some_and(|member| member.round_trip_ms != round_trip_ms)
                {
                    self.note_round_trip(now, socket, round_trip_ms);
                }
                self.referee.handle(self.game_time, seat, command, RoomCode::random)?;
            }
            Request::Join { client, may_sit } => return self.join(now, reply, client, may_sit),
            Request::Watch(client) => {
                self.require_readable(client.features)?;
                self.admit(now, client, false);
                self.tell_arrival_of(now, socket);
            }
            Request::Admit(clients) => {
                let sockets: Vec<_> = clients.iter().map(|client| client.socket).collect();
                clients.into_iter().for_each(|client| self.admit(now, client, true));
                self.tell_arrival(now, |member| sockets.contains(&member.client.socket));
            }
            Request::Leave => return Err(outside()),
            Request::Chat(text) => {
                let writer = self.members.get(socket).ok_or_else(outside)?.client.person.clone();
                return self.chat(reply, &writer, text);
            }
            Request::Glance(client) => return Ok(Step::Glance(reply, client)),
            Request::Decline(client, what) => {
                let seat = self.referee.participant_seat(client.person.id);
                let seat = seat.ok_or(Refused::NotAPlayer)?;
                self.require_up()?;
                self.referee.decline(self.game_time, seat, what)?;
                return Ok(Step::Glance(reply, client));
            }
            Request::Renamed(person) => {
                if self.rename(&person) {
                    self.tell_lobby();
                    self.send_snapshots(now, |_| true);
                }
            }
            Request::Abort => self.require_up().map(|()| self.referee.abort(self.game_time))?,
            Request::Expel(player) => {
                self.require_up().map(|()| self.referee.expel(self.game_time, player))?;
            }
            Request::Forget(player) => self.forget_lines(now, player),
            Request::RoundTrip(ms) => self.note_round_trip(now, socket, ms),
            Request::Peek(features) => {
                self.require_readable(features)?;
                self.output(Output::Send(vec![socket], self.snapshot(now)));
            }
            Request::Review | Request::ReviewFor(_) => {
                self.require_up()?;
                if self.referee.phase() != Phase::Over {
                    let why =
                        "A game is reviewed once it is over, so that nobody gets help in play.";
                    return Err(not_allowed(why));
                }
                self.linger_until = now + self.limits.idle_room_ms;
                let asker =
                    if let Request::ReviewFor(asker) = request { Some(asker) } else { None };
                self.effects.push(Effect::Review(reply, asker));
                return Ok(Step::Done);
            }
        }
        Ok(Step::Answer(reply, Ok(())))
    }

    /// After an undo or an ending, the referee refuses it as it would anyone's.
    pub(super) fn play_for_computer(&mut self, rev: u64, decision: Decision) {
        if let Some(owed) = self.owed_move(self.game_time) {
            let command = Command::of(decision, Some(rev), 0);
            _ = self.referee.handle(self.game_time, owed.seat, command, RoomCode::random);
        }
    }

    fn join(
        &mut self,
        now: Time,
        reply: ReplyTo,
        client: Client,
        may_sit: Result<(), Box<Refusal>>,
    ) -> Result<Step, Refusal> {
        self.require_readable(client.features)?;
        if self.referee.seat_of(client.person.id).is_none() {
            if self.referee.phase() == Phase::Waiting {
                may_sit.map_err(|refusal| *refusal)?;
                self.require_up()?;
            }
            self.referee.sit(self.game_time, &client.person)?;
            return Ok(Step::Welcome(reply, client));
        }
        let renamed = self.rename(&client.person);
        self.admit(now, client, true);
        let is_new = |member: &Member| member.client.socket == reply.socket;
        if renamed {
            self.send_snapshots(now, |member| !is_new(member));
        }
        self.tell_arrival(now, is_new);
        Ok(Step::Answer(reply, Ok(())))
    }

    fn require_up(&self) -> Result<(), Refusal> {
        if self.is_down() { Err(unavailable()) } else { Ok(()) }
    }

    fn require_readable(&self, features: Features) -> Result<(), Refusal> {
        features.require(Features::needed_by(&self.referee))
    }
}

fn outside() -> Refusal {
    not_allowed("This socket is not in that room: join or watch it first.")
}
