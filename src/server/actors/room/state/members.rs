//! Who is in a room, and what follows when they come and go.

use super::{Effect, Member, Room};
use crate::protocol::Phase;
use crate::referee::{BySeat, Person, Seat, Time};
use crate::server::common::Address;
use crate::server::transport::{Client, Membership, Output, SocketId};
use crate::store::Node;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Default)]
pub struct Members {
    by_socket: BTreeMap<SocketId, Member>,
    /// So that no move costs a pass over the spectators.
    seated: BTreeSet<SocketId>,
}

impl Members {
    pub fn is_empty(&self) -> bool {
        self.by_socket.is_empty()
    }

    pub fn len(&self) -> usize {
        self.by_socket.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.by_socket.values()
    }

    pub fn get(&self, socket: SocketId) -> Option<&Member> {
        self.by_socket.get(&socket)
    }

    pub fn spectators(&self) -> usize {
        self.len() - self.seated.len()
    }

    pub fn seated(&self) -> impl Iterator<Item = &Member> {
        self.seated.iter().map(|socket| &self.by_socket[socket])
    }
}

impl Room {
    /// Where one of the players is, if any is here.
    pub fn player_address(&self) -> Option<Address> {
        self.members.seated().next().map(|member| member.client.address)
    }

    /// The one server through which the next move can come, if that is known.
    pub fn movers_server(&self) -> Option<Node> {
        let mover = self.referee.player_to_move()?;
        let own = self.members.seated().filter(|member| member.client.person.id == mover);
        let mut servers = own.map(|member| member.client.socket.node());
        servers.next().filter(|&first| servers.all(|other| other == first))
    }

    /// The seat that the socket plays from.
    pub(super) fn seat_at(&self, member: &Member) -> Option<Seat> {
        self.referee.seat_of(member.client.person.id).filter(|_| member.seated)
    }

    pub(super) fn admit(&mut self, now: Time, client: Client, seated: bool) {
        let socket = client.socket;
        let round_trip_ms = self.members.get(socket).map_or(0, |known| known.round_trip_ms);
        let knows_rematch = self.referee.rematch().is_some();
        let member = Member { client, seated, round_trip_ms, knows_rematch };
        self.output(Output::Admit(socket, member.clone()));
        self.set_member(now, socket, Some(member));
    }

    pub(super) fn change_members(&mut self, now: Time, change: Membership<Member>) {
        let occupied = |room: &Room| {
            BySeat::from_fn(|seat| room.members.iter().any(|it| room.seat_at(it) == Some(seat)))
        };
        // What was decided just before this input must not follow their `left`.
        for effect in &mut self.effects {
            if let Effect::Output(Output::Send(sockets, _)) = effect {
                sockets.retain(|socket| !change.left.contains(socket));
            }
        }
        let before = change.cut_off.then(|| occupied(self));
        let arrived: Vec<_> = change.arrived.iter().map(|&(socket, _)| socket).collect();
        // A socket is named again only after its server has lost touch with the room.
        let was_out_of_touch = self.members.seated().any(|it| arrived.contains(&it.client.socket));
        change.left.into_iter().for_each(|socket| self.set_member(now, socket, None));
        for (socket, member) in change.arrived {
            self.set_member(now, socket, Some(member));
        }
        if arrived.is_empty() {
            self.tell_presence(now, |_| true);
        } else {
            self.tell_arrival(now, |member| arrived.binary_search(&member.client.socket).is_ok());
            self.refer_to_rematch(None);
        }
        // A player who was cut off could not move, so the clocks go back as after any downtime.
        if was_out_of_touch || before.is_some_and(|before| before != occupied(self)) {
            self.resumed = now;
            self.set_service(now, self.service);
        }
    }

    /// Tells whether anything changed.
    pub(super) fn rename(&mut self, person: &Person) -> bool {
        let is_stale = |old: &Person| old.id == person.id && old.name != person.name;
        let stale = self.members.iter().filter(|member| is_stale(&member.client.person));
        for socket in stale.map(|member| member.client.socket).collect::<Vec<_>>() {
            self.update(socket, |member| {
                Arc::make_mut(&mut member.client.person).name.clone_from(&person.name);
            });
        }
        let mut named = Seat::BOTH.into_iter().filter_map(|seat| self.referee.participant(seat));
        let changed = named.any(is_stale);
        self.referee.rename(person);
        changed
    }

    /// A flag waits for the mover's round trip.
    pub(super) fn note_round_trip(&mut self, now: Time, socket: SocketId, ms: u64) {
        self.update(socket, |member| member.round_trip_ms = ms);
        if self.members.get(socket).is_some_and(|member| self.plays(member)) {
            self.note_presence(now);
        }
    }

    /// Tells the referee who is here, and tells whether a player came or went.
    pub(super) fn note_presence(&mut self, now: Time) -> bool {
        let mut slowest = BySeat::<Option<u64>>::default();
        for member in self.members.iter() {
            if let Some(seat) = self.referee.seat_of(member.client.person.id) {
                slowest[seat] = slowest[seat].max(Some(member.round_trip_ms));
            }
        }
        Seat::BOTH.map(|seat| self.referee.set_presence(seat, slowest[seat], now)).contains(&true)
    }

    /// True also for a player who watches their own game.
    pub(super) fn plays(&self, member: &Member) -> bool {
        self.referee.seat_of(member.client.person.id).is_some()
    }

    pub(super) fn update(&mut self, socket: SocketId, change: impl FnOnce(&mut Member)) {
        if let Some(member) = self.members.by_socket.get_mut(&socket) {
            change(member);
            let output = Output::Update(socket, member.clone());
            self.output(output);
        }
    }

    fn set_member(&mut self, now: Time, socket: SocketId, new: Option<Member>) {
        let old = self.members.by_socket.remove(&socket);
        let watches = |member: &Option<Member>| member.as_ref().is_some_and(|it| !it.seated);
        self.members.seated.remove(&socket);
        self.members.seated.extend(new.as_ref().filter(|it| it.seated).map(|_| socket));
        self.told.count_is_stale |= watches(&new) != watches(&old);
        self.told.online_is_stale |= old.iter().chain(&new).any(|member| self.plays(member));
        self.members.by_socket.extend(new.map(|member| (socket, member)));
        // Few return to a finished game, and the next one can use its memory while that is warm.
        if self.referee.phase() != Phase::Over {
            self.linger_until = now + self.limits.idle_room_ms;
        }
    }
}
