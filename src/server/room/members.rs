//! The sockets that are in a room.

use super::Guest;
use crate::engine::{ByMark, Mark};
use crate::protocol::Event;
use crate::referee::{Person, Referee, Time};
use crate::server::gate::Address;
use crate::server::switchboard::{ConnId, Frame, Outbox, encode};
use std::sync::Arc;

pub struct Member {
    pub conn: ConnId,
    pub person: Arc<Person>,
    pub address: Address,
    /// `None` for a spectator, even one who watches their own game.
    pub you: Option<Mark>,
    pub outbox: Arc<Outbox>,
}

/// Sorted by connection.
#[derive(Default)]
pub struct Members(Vec<Member>);

impl Members {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, conn: ConnId) -> Option<&Member> {
        self.position(conn).ok().map(|index| &self.0[index])
    }

    pub fn put(&mut self, member: Member) {
        match self.position(member.conn) {
            Ok(index) => self.0[index] = member,
            Err(index) => self.0.insert(index, member),
        }
    }

    pub fn remove(&mut self, conn: ConnId) -> Option<Member> {
        self.position(conn).ok().map(|index| self.0.remove(index))
    }

    pub fn take_all(&mut self) -> Vec<Member> {
        std::mem::take(&mut self.0)
    }

    pub fn rename(&mut self, person: &Person) {
        for member in self.0.iter_mut().filter(|member| member.person.id == person.id) {
            member.person = Arc::new(Person { name: person.name.clone(), ..*member.person });
        }
    }

    pub fn spectators(&self) -> usize {
        self.0.iter().filter(|member| member.you.is_none()).count()
    }

    pub fn seated(&self) -> Vec<Guest> {
        let seated = self.0.iter().filter(|member| member.you.is_some());
        seated
            .map(|member| Guest {
                conn: member.conn,
                person: Arc::clone(&member.person),
                address: member.address,
            })
            .collect()
    }

    /// Tells the referee who is here, and tells whether a player came or went.
    pub fn report_presence(&self, referee: &mut Referee, now: Time) -> bool {
        let mut slowest = ByMark::<Option<u64>>::default();
        for member in &self.0 {
            if let Some(mark) = referee.seat_of(member.person.id) {
                slowest[mark] = slowest[mark].max(Some(member.outbox.round_trip_ms()));
            }
        }
        let changed = ByMark::from_fn(|mark| referee.set_presence(mark, slowest[mark], now));
        changed.x || changed.o
    }

    pub fn send(&self, event: &Event, to: impl Fn(&Member) -> bool) {
        let frame = encode(event);
        self.0.iter().filter(|member| to(member)).for_each(|m| m.outbox.send(frame.clone()));
    }

    /// Sends `room`, which is encoded once for each point of view.
    pub fn send_snapshots(&self, referee: &Referee, now: Time, to: impl Fn(&Member) -> bool) {
        let mut sides = ByMark::<Option<Frame>>::default();
        let mut spectators = None;
        for member in self.0.iter().filter(|member| to(member)) {
            let frame = member.you.map_or(&mut spectators, |mark| &mut sides[mark]);
            let frame = frame.get_or_insert_with(|| self.snapshot(referee, now, member.you));
            member.outbox.send(frame.clone());
        }
    }

    pub fn snapshot(&self, referee: &Referee, now: Time, you: Option<Mark>) -> Frame {
        encode(&Event::Room(Box::new(referee.snapshot(now, you, self.spectators()))))
    }

    fn position(&self, conn: ConnId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&conn, |member| member.conn)
    }
}

pub fn everyone(_: &Member) -> bool {
    true
}
