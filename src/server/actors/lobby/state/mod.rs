//! The lobby as a state machine: an input and the time go in, and effects come out.

mod slow;

use super::listing::Listing;
use super::pairings::Pairing;
use super::request::{Member, Report, Request, SeekRequest, SeekTerms, Visitor};
use super::seeks::{Seek, Seeks};
use super::visitors::Visitors;
use crate::protocol::{CancelReason, ErrorCode, Event, Refusal, RoomCode, Side};
use crate::referee::{BySeat, Origin, Person, PlayerId, Seat, Setup, Time};
use crate::server::common::{Limits, unavailable};
use crate::server::transport::{
    Client, Input, Membership, Output, Referral, ReplyTo, SocketId, encode,
};
use crate::store::Write;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug)]
pub enum Effect {
    Output(Output<Member>),
    /// Store this game, and then call [`State::opened`].
    Open {
        room: RoomCode,
        setup: Setup,
        seats: BySeat<Option<Person>>,
    },
    /// Store this change to the slow seeks, and only then deliver these. If it fails, start again.
    Store(Write, Vec<Output<Member>>),
}

pub struct State {
    limits: Arc<Limits>,
    visitors: Visitors,
    /// Which member speaks for each room, and the reverse.
    reporters: HashMap<RoomCode, SocketId>,
    reported: HashMap<SocketId, RoomCode>,
    seeks: Seeks,
    listing: Listing,
    /// Paired games in which someone has yet to move, both ways round.
    unmoved_in: HashMap<RoomCode, [Option<PlayerId>; 2]>,
    unmoved_of: HashMap<PlayerId, Vec<RoomCode>>,
    /// Games that are being stored.
    opening: HashMap<RoomCode, Opening>,
    /// The games that the seeks in the next input have made already.
    made: HashMap<PlayerId, RoomCode>,
    effects: Vec<Effect>,
}

struct Opening {
    /// The one who was waiting, and the one who came.
    clients: [Client; 2],
    is_slow: bool,
    /// Refusals that must not overtake the `room`.
    late: Vec<(ReplyTo, Refusal)>,
}

impl State {
    pub fn new(limits: Arc<Limits>) -> Self {
        let (visitors, reporters, reported, seeks, listing) = Default::default();
        let (unmoved_in, unmoved_of, opening, made, effects) = Default::default();
        Self {
            limits,
            visitors,
            reporters,
            reported,
            seeks,
            listing,
            unmoved_in,
            unmoved_of,
            opening,
            made,
            effects,
        }
    }

    pub fn handle(&mut self, now: Time, input: Input<Request>) {
        match input {
            Input::Request(reply, _, request) => {
                let first = self.effects.len();
                self.serve(now, reply, request);
                self.tell_only_once_stored(first);
            }
            Input::Members(change) => self.change_members(now, change),
            Input::Wake | Input::Timeout => {}
        }
        self.made.clear();
    }

    /// For the next input, which has a seek of this player's.
    pub fn learn(&mut self, Pairing { player, room, unmoved }: Pairing) {
        if !self.reporters.contains_key(&room) {
            self.set_unmoved(room, unmoved);
        }
        self.made.insert(player, room);
    }

    pub fn opened(&mut self, room: RoomCode, stored: bool) {
        let Some(Opening { clients, is_slow, late }) = self.opening.remove(&room) else { return };
        if stored {
            // The later seeker pays. Otherwise strangers could use up a waiting bot's allowance.
            let payer = Some(clients[1].socket);
            let is_here = |client: &&Client| !is_slow || self.visitors.get(client.socket).is_some();
            let clients = clients.iter().filter(is_here).cloned().collect();
            self.output(Output::Refer(Referral { room, clients, payer }));
        } else {
            self.set_unmoved(room, [None; 2]);
            clients
                .iter()
                .for_each(|client| self.send(client.socket, &Event::Error(unavailable())));
        }
        for Client { socket, person, .. } in clients {
            // A bot may be seeking again already.
            if self.seeks.socket_of(person.id) != Some(socket) {
                self.update(socket, |visitor| visitor.seek = None);
            }
        }
        for (reply, refusal) in late {
            // Nobody may be sent to a room that does not exist.
            let holds = stored || refusal.room.is_none();
            self.output(Output::Answer(reply, Err(if holds { refusal } else { unavailable() })));
        }
    }

    /// Does what has become due.
    pub fn advance(&mut self, now: Time) {
        self.expire_slow_seeks(now);
        while let Some(player) = self.seeks.pop_widened(now) {
            self.look_again(now, player);
        }
        for (frame, sockets) in self.listing.update(&self.visitors, &self.seeks, now) {
            self.output(Output::Send(sockets, frame));
        }
    }

    pub fn deadline(&self) -> Option<Time> {
        [self.seeks.next_look(), self.listing.next_update(), self.next_expiry()]
            .into_iter()
            .flatten()
            .min()
    }

    pub fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        self.effects.drain(..)
    }

    pub fn seeks(&self) -> usize {
        self.seeks.len()
    }

    fn serve(&mut self, now: Time, reply: ReplyTo, request: Request) {
        let player = self.visitors.get(reply.socket).map(|visitor| visitor.player);
        match (request, player) {
            (Request::Seek(request), Some(_)) => return self.seek(now, reply, request),
            (Request::Cancel, Some(player)) => return self.cancel(reply, player),
            (Request::List { follow }, Some(_)) => {
                self.update(reply.socket, |visitor| visitor.follows = follow);
                self.list(now, reply.socket);
            }
            (Request::Renamed(person), _) => {
                if let Some(socket) = self.seeks.rename(&person) {
                    self.update(socket, |visitor| {
                        let Some((seek, _)) = visitor.seek.as_deref_mut() else { return };
                        Arc::make_mut(&mut seek.client.person).name.clone_from(&person.name);
                    });
                }
            }
            (Request::Profile(profile), _) => {
                let old = self.visitors.get(reply.socket).and_then(|it| it.profile.as_ref());
                if old
                    .is_none_or(|old| old.person != profile.person || old.hidden != profile.hidden)
                {
                    self.listing.changed();
                }
                self.update(reply.socket, |visitor| visitor.profile = Some(profile));
            }
            (Request::Blocks(player, blocked), _) => {
                if let Some(socket) = self.seeks.set_blocked(player, &blocked) {
                    self.update(socket, |visitor| {
                        visitor
                            .seek
                            .iter_mut()
                            .for_each(|seek| seek.0.blocked.clone_from(&blocked));
                    });
                    self.look_again(now, player);
                }
            }
            (Request::Locate(player), _) => {
                let found = encode(&self.visitors.locate(player));
                self.output(Output::Send(vec![reply.socket], found));
            }
            (Request::Playing(player), _) if self.seeks.is_slow(player) => {}
            (Request::Playing(player), _) => self.end_seek(player, Some(CancelReason::Playing)),
            (Request::Expel(player), _) => self.end_seek(player, None),
            (Request::Concluded(room), _) => self.set_report(room, None),
            // The socket has closed since.
            (Request::Seek(_) | Request::Cancel | Request::List { .. }, None) => {}
        }
        self.output(Output::Answer(reply, Ok(())));
    }

    fn change_members(&mut self, now: Time, change: Membership<Member>) {
        change.left.into_iter().for_each(|socket| self.remove_member(socket));
        let (mut seeks, mut followers) = (Vec::new(), Vec::new());
        for (socket, member) in change.arrived {
            match member {
                Member::Report(report) => {
                    self.reporters.insert(report.room, socket);
                    self.reported.insert(socket, report.room);
                    self.set_report(report.room, Some(*report));
                }
                Member::Visitor(visitor) => {
                    self.remove_member(socket);
                    self.listing.changed();
                    seeks.extend(visitor.seek.clone());
                    followers.extend(visitor.follows.then_some(socket));
                    self.visitors.insert(socket, visitor);
                }
            }
        }
        // Seeks go after the reports, which tell who has a game to start.
        seeks.sort_by_key(|seek| seek.1);
        seeks.into_iter().for_each(|seek| self.restore_seek(now, seek.0));
        followers.into_iter().for_each(|socket| self.list(now, socket));
    }

    fn remove_member(&mut self, socket: SocketId) {
        if let Some(Visitor { player, .. }) = self.visitors.remove(socket) {
            if self.seeks.socket_of(player) == Some(socket) && !self.seeks.is_slow(player) {
                self.withdraw(player);
            }
            self.listing.depart(socket);
        }
        // A room's last owner may leave after its new one has reported.
        if let Some(room) = self.reported.remove(&socket)
            && self.reporters.get(&room) == Some(&socket)
        {
            self.reporters.remove(&room);
            self.listing.set_room(room, None);
        }
    }

    fn list(&mut self, now: Time, socket: SocketId) {
        if let Some(frame) = self.listing.list(socket, &self.visitors, &self.seeks, now) {
            self.output(Output::Send(vec![socket], frame));
        }
    }

    fn seek(&mut self, now: Time, reply: ReplyTo, request: SeekRequest) {
        if request.terms.is_slow() {
            return self.seek_slow(now, reply, request);
        }
        if let Some(room) = self.game_to_start(&request.client.person) {
            let message = format!("You are already paired, in {room}: move or resign there first.");
            let refusal = Refusal { room: Some(room), ..Refusal::new(ErrorCode::TooMany, message) };
            // A `join` must find the room stored.
            return self.refuse_after(Some(room), reply, refusal);
        }
        self.end_seek(request.client.person.id, Some(CancelReason::Replaced));
        let SeekTerms { variant, clock, .. } = request.terms;
        self.update(reply.socket, |visitor| {
            visitor.seek = Some(Box::new((request.clone(), now.0)))
        });
        self.send(reply.socket, &Event::Seeking { variant, clock });
        self.output(Output::Answer(reply, Ok(())));
        self.pair_or_queue(now, now, request);
    }

    /// For a seek that was accepted earlier, perhaps by another lobby.
    fn restore_seek(&mut self, now: Time, request: SeekRequest) {
        let Client { socket, ref person, .. } = request.client;
        // Its referral is still to come. A bot may have sought again since, and must not lose that.
        if !person.bot && self.opening_for(socket).is_some() {
            return;
        }
        if let Some(room) = self.made.get(&person.id).copied().or(self.game_to_start(person)) {
            // It was paired, and the referral was lost.
            self.output(Output::Refer(Referral {
                room,
                clients: vec![request.client],
                payer: None,
            }));
            return self.update(socket, |visitor| visitor.seek = None);
        }
        self.end_seek(person.id, Some(CancelReason::Replaced));
        self.pair_or_queue(now, now, request);
    }

    fn look_again(&mut self, now: Time, player: PlayerId) {
        let partner = self.seeks.of(player).and_then(|seek| self.seeks.partner_for(seek, now));
        if let Some(partner) = partner
            && let Some(seek) = self.withdraw(player)
        {
            self.pair(seek, partner);
        }
    }

    fn pair_or_queue(&mut self, now: Time, made: Time, request: SeekRequest) {
        let seek = Seek::new(request, made, self.limits.bot_wait_ms);
        match self.seeks.partner_for(&seek, now) {
            Some(partner) => self.pair(seek, partner),
            None => {
                self.seeks.add(seek, now);
                self.listing.changed();
            }
        }
    }

    fn cancel(&mut self, reply: ReplyTo, player: PlayerId) {
        let Some(seeker) = self.seeks.socket_of(player) else {
            let refusal = Refusal::new(ErrorCode::NotSeeking, "You have no open seek.");
            return self.refuse_after(self.opening_for(reply.socket), reply, refusal);
        };
        self.end_seek(player, None);
        if seeker != reply.socket {
            self.send(reply.socket, &Event::Cancelled { reason: None });
        }
        self.output(Output::Answer(reply, Ok(())));
    }

    fn refuse_after(&mut self, room: Option<RoomCode>, reply: ReplyTo, refusal: Refusal) {
        match room.and_then(|room| self.opening.get_mut(&room)) {
            Some(opening) => opening.late.push((reply, refusal)),
            None => self.output(Output::Answer(reply, Err(refusal))),
        }
    }

    fn pair(&mut self, seek: Seek, partner: PlayerId) {
        let Some(other) = self.withdraw(partner) else { return };
        let SeekTerms { variant, rated, clock } = seek.request.terms;
        let clock = clock.or(other.request.terms.clock);
        let setup = Setup { variant, clock, rated, origin: Origin::Lobby, ..Setup::default() };
        let (room, clients) = (RoomCode::random(), [other.request.client, seek.request.client]);
        let by_lot = Seat::opening_as(Side::Random.choose());
        let seats =
            BySeat::from_fn(|seat| Some((*clients[usize::from(seat == by_lot)].person).clone()));
        if setup.terms().first_move_deadline {
            self.set_unmoved(room, clients.each_ref().map(|client| Some(client.person.id)));
        }
        self.opening.insert(room, Opening { clients, is_slow: setup.is_slow(), late: Vec::new() });
        self.effects.push(Effect::Open { room, setup, seats });
    }

    fn end_seek(&mut self, player: PlayerId, reason: Option<CancelReason>) {
        if let Some(seek) = self.withdraw(player) {
            if seek.request.terms.is_slow() {
                self.effects.push(Effect::Store(Write::Unseek(player), Vec::new()));
            }
            self.update(seek.request.client.socket, |visitor| visitor.seek = None);
            self.send(seek.request.client.socket, &Event::Cancelled { reason });
        }
    }

    fn withdraw(&mut self, player: PlayerId) -> Option<Seek> {
        self.seeks.remove(player).inspect(|_| self.listing.changed())
    }

    /// The paired game that keeps a person from seeking. Bots may have many.
    fn game_to_start(&self, person: &Person) -> Option<RoomCode> {
        self.unmoved_of.get(&person.id).filter(|_| !person.bot)?.first().copied()
    }

    fn opening_for(&self, socket: SocketId) -> Option<RoomCode> {
        let is_for = |opening: &Opening| opening.clients.iter().any(|it| it.socket == socket);
        self.opening.iter().find(|(_, opening)| is_for(opening)).map(|(&room, _)| room)
    }

    fn set_report(&mut self, room: RoomCode, report: Option<Report>) {
        self.set_unmoved(room, report.as_ref().map_or([None; 2], |report| report.unmoved));
        self.listing.set_room(room, report.and_then(|report| Some((report.listed?, report.needs))));
    }

    fn set_unmoved(&mut self, room: RoomCode, players: [Option<PlayerId>; 2]) {
        for player in self.unmoved_in.remove(&room).into_iter().flatten().flatten() {
            let Some(rooms) = self.unmoved_of.get_mut(&player) else { continue };
            rooms.retain(|&other| other != room);
            if rooms.is_empty() {
                self.unmoved_of.remove(&player);
            }
        }
        for player in players.into_iter().flatten() {
            self.unmoved_of.entry(player).or_default().push(room);
            self.unmoved_in.insert(room, players);
        }
    }

    /// The socket's own server keeps a copy, for the next lobby.
    fn update(&mut self, socket: SocketId, change: impl FnOnce(&mut Visitor)) {
        if let Some(visitor) = self.visitors.update(socket, change) {
            let member = Member::Visitor(visitor.clone());
            self.output(Output::Update(socket, member));
        }
    }

    fn send(&mut self, socket: SocketId, event: &Event) {
        self.output(Output::Send(vec![socket], encode(event)));
    }

    fn output(&mut self, output: Output<Member>) {
        self.effects.push(Effect::Output(output));
    }
}
