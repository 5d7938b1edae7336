//! What a room tells its members and the lobby. The lobby always hears first, so whatever a socket
//! asks it next is answered in the light of what that socket has seen.

use super::{Effect, Member, Room};
use crate::engine::ByMark;
use crate::protocol::{Event, ListedRoom, Phase};
use crate::referee::{Fact, Record, Seat, Time};
use crate::server::actors::lobby::Report;
use crate::server::common::{Features, VISIBLE_STALL_MS};
use crate::server::transport::{Client, Frame, Output, Referral, SocketId, encode};

const COUNT_EVERY_MS: u64 = 1_000;

/// How far members and the lobby are up to date.
#[derive(Default)]
pub struct Told {
    pub count_is_stale: bool,
    /// Finding out who is online takes a pass over everyone, so spectators do not cause it.
    pub online_is_stale: bool,
    last_count: Option<Time>,
    report: Option<Box<Report>>,
    /// How much of [`Referee::excused_ms`](crate::referee::Referee::excused_ms) the clocks that were last sent allowed for.
    excused_ms: u64,
}

impl Told {
    /// When the spectator count is next to be sent.
    pub fn count_due(&self) -> Option<Time> {
        self.count_is_stale.then(|| self.last_count.map_or(Time(0), |last| last + COUNT_EVERY_MS))
    }
}

impl Room {
    /// Tells of records that have just been stored, at the request of `asker`.
    pub(super) fn tell(&mut self, now: Time, records: &[Record], asker: Option<SocketId>) {
        let owed_first_move = self.told.report.as_ref().is_some_and(|it| it.unmoved != [None; 2]);
        match records.last().map(|record| &record.fact) {
            Some(Fact::Moved { .. }) if owed_first_move => self.tell_lobby(),
            Some(Fact::Ended { .. }) => {
                self.linger_until = Time(0);
                self.tell_lobby();
            }
            Some(Fact::Chose { .. }) => self.tell_lobby(),
            Some(Fact::Rematched { .. }) => self.tell_lobby_of_start(),
            _ => {}
        }
        for Record { fact, .. } in records {
            match self.referee.announce(fact, now) {
                Some(event) => self.output(Output::Broadcast(encode(&event))),
                None if matches!(fact, Fact::Undone { .. } | Fact::Chose { .. }) => {
                    self.send_snapshots(now, |_| true)
                }
                // A newcomer is let in first.
                None => {}
            }
            if matches!(fact, Fact::Rematched { .. }) {
                self.refer_to_rematch(asker);
            }
        }
        if records.last().is_some_and(|last| !matches!(last.fact, Fact::Alerted { .. })) {
            self.tell_outsiders(asker);
        }
    }

    /// Tells the players' sockets outside the room that the game has changed. `asker` knows.
    pub fn tell_outsiders(&mut self, asker: Option<SocketId>) {
        for player in Seat::BOTH.map(|seat| self.referee.participant(seat).map(|it| it.id)) {
            let Some(player) = player else { continue };
            let inside = self.members.seated().find(|member| member.client.person.id == player);
            self.effects.push(Effect::Changed(player, inside.map(|it| it.client.socket).or(asker)));
        }
    }

    pub(super) fn send_entry(&mut self, now: Time, client: &Client) {
        if let Some(seat) = self.referee.participant_seat(client.person.id)
            && self.members.get(client.socket).is_none()
            && client.features.include(Features::needed_by(&self.referee))
        {
            let game = encode(&Event::Game(Box::new(self.referee.entry(now, seat))));
            self.output(Output::Send(vec![client.socket], game));
        }
    }

    /// Newcomers get the whole room, and the others a `presence` if one is due.
    pub(super) fn tell_arrival(&mut self, now: Time, is_new: impl Fn(&Member) -> bool) {
        self.tell_presence(now, |member| !is_new(member));
        self.send_views(now, is_new, true);
    }

    /// The same for one spectator, at a cost that does not grow with the crowd.
    pub(super) fn tell_arrival_of(&mut self, now: Time, socket: SocketId) {
        self.tell_presence(now, |member| member.client.socket != socket);
        self.output(Output::Send(vec![socket], self.snapshot(now)));
    }

    /// A player's coming and going is told at once. Spectators' is merged.
    pub(super) fn tell_presence(&mut self, now: Time, to: impl Fn(&Member) -> bool) {
        let player_changed =
            std::mem::take(&mut self.told.online_is_stale) && self.note_presence(now);
        self.tell_lobby();
        if player_changed || self.told.count_due().is_some_and(|due| due <= now) {
            if std::mem::take(&mut self.told.count_is_stale) {
                self.told.last_count = Some(now);
            }
            let presence = self.referee.presence(now, self.members.spectators());
            self.send(self.sockets(to), encode(&Event::Presence(presence)));
        }
    }

    /// Clients count the clock down by themselves. A small error waits for the next move, since telling every
    /// room of every stall would cause the next one.
    pub(super) fn correct_clocks(&mut self, now: Time) {
        let excused_ms = self.referee.excused_ms();
        self.told.excused_ms = self.told.excused_ms.min(excused_ms);
        if excused_ms - self.told.excused_ms >= VISIBLE_STALL_MS && self.has_time_limit() {
            self.told.excused_ms = excused_ms;
            self.send_snapshots(now, |_| true);
        }
    }

    /// Sends `room` to sockets that have heard the chat. Repeating that would let a player bury the
    /// other's connection, by renaming.
    pub(super) fn send_snapshots(&mut self, now: Time, to: impl Fn(&Member) -> bool) {
        self.send_views(now, to, false);
    }

    /// `room` is encoded once for each point of view.
    pub(super) fn send_views(&mut self, now: Time, to: impl Fn(&Member) -> bool, with_chat: bool) {
        for you in [Some(Seat::First), Some(Seat::Second), None] {
            let sockets = self.sockets(|member| to(member) && self.seat_at(member) == you);
            if !sockets.is_empty() {
                let mut room = Box::new(self.referee.snapshot(now, you, self.members.spectators()));
                if with_chat && you.is_some() {
                    room.chat = self.kept_chat();
                }
                // Never a broadcast, which could reach a socket whose arrival is the next input.
                self.output(Output::Send(sockets, encode(&Event::Room(room))));
            }
        }
    }

    /// As a spectator sees it.
    pub(super) fn snapshot(&self, now: Time) -> Frame {
        encode(&Event::Room(Box::new(self.referee.snapshot(now, None, self.members.spectators()))))
    }

    pub(super) fn sockets(&self, chosen: impl Fn(&Member) -> bool) -> Vec<SocketId> {
        self.members.iter().filter(|it| chosen(it)).map(|it| it.client.socket).collect()
    }

    pub(super) fn send(&mut self, sockets: Vec<SocketId>, frame: Frame) {
        if sockets.len() == self.members.len() {
            self.output(Output::Broadcast(frame));
        } else if !sockets.is_empty() {
            self.output(Output::Send(sockets, frame));
        }
    }

    pub(super) fn tell_lobby(&mut self) {
        let report = self.report();
        if report != self.told.report {
            self.told.report.clone_from(&report);
            self.effects.push(Effect::Report(report));
        }
    }

    /// If a live game has begun, or has its rematch, the players need their seeks no longer.
    pub fn tell_lobby_of_start(&mut self) {
        if self.referee.phase() != Phase::Waiting && !self.referee.setup().is_slow() {
            let ByMark { x, o } = self.referee.player_ids();
            self.effects.extend(x.into_iter().chain(o).map(Effect::Playing));
        }
    }

    /// Each socket's own server notes that it has been referred. One that has not, after a lost message
    /// or a crash, is referred when it is next named.
    pub(super) fn refer_to_rematch(&mut self, payer: Option<SocketId>) {
        let Some(room) = self.referee.rematch() else { return };
        let unaware = self.members.seated().filter(|member| !member.knows_rematch);
        let clients = Vec::from_iter(unaware.map(|member| member.client.clone()));
        let sockets = Vec::from_iter(clients.iter().map(|client| client.socket));
        if !clients.is_empty() {
            self.output(Output::Refer(Referral { room, clients, payer }));
        }
        sockets.into_iter().for_each(|it| self.update(it, |member| member.knows_rematch = true));
    }

    /// `None` if the lobby need know nothing.
    fn report(&self) -> Option<Box<Report>> {
        let (room, setup) = (self.referee.code(), self.referee.setup());
        let holds_players = setup.terms().first_move_deadline;
        // An empty slow game is in memory only for a moment.
        let unlisted = setup.unlisted || setup.is_slow() && self.members.is_empty();
        if self.referee.phase() != Phase::Playing || unlisted && !holds_players {
            return None;
        }
        let unmoved = Seat::BOTH.map(|seat| {
            let player = self.referee.person(seat)?.id;
            (holds_players && !self.referee.has_moved(seat)).then_some(player)
        });
        let ByMark { x, o } = self.referee.players();
        let (variant, spectators) = (setup.variant, self.members.spectators());
        let listed = x.zip(o).filter(|_| !unlisted).map(|(x, o)| ListedRoom {
            room,
            variant,
            players: ByMark { x, o },
            spectators,
        });
        let needs = Features::needed_by(&self.referee);
        Some(Box::new(Report { room, unmoved, listed, needs }))
    }
}
