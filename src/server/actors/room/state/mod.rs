//! A room as a state machine: an input and the time go in, and records and effects come out.
//!
//! After each [`Room::handle`], and for as long as [`Room::unstored`] gives anything, the driver
//! stores it and calls [`Room::stored`]. Nothing is told of it before that call, and the
//! driver gives no other input meanwhile. So even a snapshot cannot show what a crash could lose.

mod chat;
mod members;
mod serving;
mod telling;
#[cfg(test)]
mod tests;

use super::request::{Member, Request};
use crate::engine::Decision;
use crate::protocol::{Phase, Refusal};
use crate::referee::{Alert, OwedMove, PlayerId, Record, Referee, Service, Stakes, Time, Wait};
use crate::server::actors::games::NEAR_MS;
use crate::server::actors::lobby::Report;
use crate::server::common::{Address, Limits};
use crate::server::transport::{Client, Input, Output, ReplyTo, SocketId};
use crate::store::KeptLine;
use chat::Chat;
use members::Members;
use std::sync::Arc;
use telling::Told;

#[derive(Debug)]
pub enum Effect {
    Output(Output<Member>),
    /// For the lobby. `None` takes back the last one.
    Report(Option<Box<Report>>),
    /// For the lobby: this player has a new game that it did not make.
    Playing(PlayerId),
    /// For the player's sockets outside the room, of which this one is not: the game has changed.
    Changed(PlayerId, Option<SocketId>),
    /// Have the game reviewed, and answer with the progress.
    Review(ReplyTo, Option<Address>),
    /// The game has expired, and the room ends.
    Delete,
}

pub enum Unstored<'a> {
    Records(&'a [Record]),
    Line(&'a KeptLine),
}

/// What to do once the records so far are stored.
enum Step {
    Serve(ReplyTo, Request),
    ComputerMove {
        rev: u64,
        decision: Decision,
    },
    /// Let in a player who has just taken a seat.
    Welcome(ReplyTo, Client),
    /// Show the game to a socket that is outside.
    Glance(ReplyTo, Client),
    /// This line is itself stored first.
    Say(ReplyTo, Box<KeptLine>),
    Answer(ReplyTo, Result<(), Refusal>),
    Done,
}

pub struct Room {
    referee: Referee,
    limits: Arc<Limits>,
    members: Members,
    told: Told,
    chat: Chat,
    service: Service,
    /// When play went on after a fault that the whole server did not share.
    resumed: Time,
    /// The latest stamp seen. Sockets stamp apart, but a game's time must not run backwards.
    game_time: Time,
    /// An empty room stays until then, in case someone returns.
    linger_until: Time,
    unstored: Option<(Vec<Record>, Step)>,
    effects: Vec<Effect>,
}

impl Room {
    /// `referee` must be stored. The time until `resumed` counts as downtime.
    pub fn new(mut referee: Referee, limits: Arc<Limits>, service: Service, resumed: Time) -> Self {
        let service = service_for(&referee, service, resumed);
        referee.set_service(service);
        let (members, told, chat, unstored, effects) = Default::default();
        Self {
            referee,
            limits,
            members,
            told,
            chat,
            service,
            resumed,
            game_time: Time(0),
            linger_until: Time(0),
            unstored,
            effects,
        }
    }

    pub fn with_chat(mut self, kept: Vec<KeptLine>) -> Self {
        self.chat.kept = kept.into();
        self
    }

    pub fn referee(&self) -> &Referee {
        &self.referee
    }

    pub fn is_down(&self) -> bool {
        self.service == Service::Down
    }

    /// Whether the game must be read again before `service` is set. After an outage a write may have
    /// landed unseen, and a slow clock needs to know how long any downtime was.
    pub fn needs_reload(&self, service: Service) -> bool {
        service != Service::Down
            && (self.is_down() || self.referee.setup().is_slow() && service != self.service)
    }

    /// See [`Referee::excuse`]. It goes before every input, and before [`Room::stored`].
    pub fn excuse(&mut self, ms: u64) {
        self.referee.excuse(ms);
    }

    /// Goes before every input.
    pub fn set_service(&mut self, now: Time, service: Service) {
        let service = service_for(&self.referee, service, self.resumed);
        if std::mem::replace(&mut self.service, service) != service {
            self.referee.set_service(service);
            if self.referee.phase() == Phase::Playing {
                self.send_snapshots(now, |_| true);
            }
        }
    }

    /// See [`Room::needs_reload`].
    pub fn reload(&mut self, now: Time, referee: Referee, service: Service) {
        (self.service, self.referee) = (service_for(&referee, service, self.resumed), referee);
        self.referee.set_service(self.service);
        self.note_presence(now);
        self.tell_lobby();
        self.send_snapshots(now, |_| true);
        self.refer_to_rematch(None);
        self.tell_outsiders(None);
    }

    pub fn handle(&mut self, now: Time, input: Input<Request>) {
        match input {
            Input::Request(reply, stamp, request) => {
                self.catch_up(now, stamp, Step::Serve(reply, request));
            }
            Input::Members(change) => self.change_members(now, change),
            Input::Timeout => self.catch_up(now, now, Step::Done),
            Input::Wake => self.correct_clocks(now),
        }
    }

    /// The answer to [`Room::owed_move`] for the position `rev`, which was found at `stamp`.
    pub fn computer_moves(&mut self, now: Time, stamp: Time, rev: u64, decision: Decision) {
        self.catch_up(now, stamp, Step::ComputerMove { rev, decision });
    }

    /// A push service has taken [`Referee::alert`].
    pub fn alerted(&mut self, now: Time, alert: Alert) {
        if !self.is_down() {
            self.referee.alerted(now, alert);
            self.store_then(now, Step::Done);
        }
    }

    pub fn unstored(&self) -> Option<Unstored<'_>> {
        self.unstored.as_ref().map(|(records, step)| match step {
            Step::Say(_, line) => Unstored::Line(line),
            _ => Unstored::Records(records),
        })
    }

    /// `stakes` are what storing them did to the players' ratings.
    pub fn stored(&mut self, now: Time, stakes: Option<Stakes>) {
        let Some((records, step)) = self.unstored.take() else { return };
        stakes.into_iter().for_each(|stakes| self.referee.set_stakes(stakes));
        self.referee.told(now);
        let asker = match &step {
            Step::Answer(reply, _) | Step::Glance(reply, _) => Some(reply.socket),
            _ => None,
        };
        self.tell(now, &records, asker);
        self.take_step(now, step);
    }

    pub fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        self.effects.drain(..)
    }

    /// Nothing while the move could not be stored.
    pub fn owed_move(&self, now: Time) -> Option<OwedMove> {
        self.referee.owed_move(now).filter(|_| !self.is_down())
    }

    /// When to give [`Input::Timeout`].
    pub fn deadline(&self, now: Time) -> Option<Time> {
        let linger =
            Some(self.linger_until).filter(|&until| self.members.is_empty() && until > now);
        [self.referee.due(now), self.told.count_due(), linger].into_iter().flatten().min()
    }

    /// Whether it may leave memory.
    pub fn is_idle(&self, now: Time) -> bool {
        let (wait, setup) = (|| self.referee.wait(), || self.referee.setup());
        self.members.is_empty()
            && now >= self.linger_until
            && self.referee.owed_move(now).is_none()
            && self.referee.due(now).is_none_or(|due| due > now + NEAR_MS)
            // The lobby knows who owes a first move only while the room is in memory.
            && !(wait() == Some(Wait::FirstMove) && setup().terms().first_move_deadline)
            // And only the room knows that this turn was interrupted.
            && !(self.has_time_limit()
                && (self.referee.turn_began() < self.resumed || self.referee.excused_ms() > 0))
    }

    /// Whether seconds count for the next move.
    fn has_time_limit(&self) -> bool {
        matches!(self.referee.wait(), Some(Wait::Flag | Wait::FirstMove))
            && !self.referee.setup().is_slow()
    }

    /// Carries out any deadline that had come by `stamp`, and then takes the step.
    fn catch_up(&mut self, now: Time, stamp: Time, step: Step) {
        self.game_time = self.game_time.max(stamp);
        if self.referee.deadline().is_some_and(|deadline| deadline <= self.game_time) {
            if self.referee.wait() == Some(Wait::Deletion) {
                return self.effects.push(Effect::Delete);
            }
            self.referee.expire(self.game_time);
        }
        self.store_then(now, step);
    }

    fn store_then(&mut self, now: Time, step: Step) {
        let records = self.referee.take_records();
        if records.is_empty() && !matches!(step, Step::Say(..)) {
            self.take_step(now, step);
        } else {
            self.unstored = Some((records, step));
        }
    }

    fn take_step(&mut self, now: Time, step: Step) {
        match step {
            Step::Serve(reply, request) => {
                let next = self.serve(now, reply, request);
                return self
                    .store_then(now, next.unwrap_or_else(|why| Step::Answer(reply, Err(why))));
            }
            Step::ComputerMove { rev, decision } => {
                self.play_for_computer(rev, decision);
                return self.store_then(now, Step::Done);
            }
            Step::Welcome(reply, client) => {
                self.admit(now, client, true);
                self.tell_lobby_of_start();
                self.tell_arrival(now, |_| true);
                self.output(Output::Answer(reply, Ok(())));
            }
            Step::Glance(reply, client) => {
                self.send_entry(now, &client);
                self.output(Output::Answer(reply, Ok(())));
            }
            Step::Say(reply, line) => {
                self.say(*line);
                self.output(Output::Answer(reply, Ok(())));
            }
            Step::Answer(reply, outcome) => self.output(Output::Answer(reply, outcome)),
            Step::Done => {}
        }
        self.correct_clocks(now);
        if self.told.count_due().is_some_and(|due| due <= now) {
            self.tell_presence(now, |_| true);
        }
    }

    fn output(&mut self, output: Output<Member>) {
        self.effects.push(Effect::Output(output));
    }
}

/// One room's fault is over in seconds, which a slow clock can bear.
fn service_for(referee: &Referee, service: Service, resumed: Time) -> Service {
    match service {
        Service::UpSince(since) if !referee.setup().is_slow() => {
            Service::UpSince(since.max(resumed))
        }
        service => service,
    }
}
