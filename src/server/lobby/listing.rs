//! The `lobby` message, and the sockets that follow it.

use super::seeks::Seeks;
use crate::protocol::{Event, ListedRoom, Lobby, RoomCode};
use crate::referee::{PlayerId, Time};
use crate::server::switchboard::{ConnId, Frame, encode};
use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

const MAX_LISTED: usize = 50;
const UPDATE_EVERY_MS: u64 = 1_000;

/// The most watched first, and then the newest.
type Rank = Reverse<(usize, u64)>;

#[derive(Default)]
pub struct Listing {
    sockets_of: HashMap<PlayerId, usize>,
    rooms: BTreeMap<Rank, ListedRoom>,
    ranks: HashMap<RoomCode, Rank>,
    rooms_seen: u64,
    encoded: Option<Frame>,
    /// What each was last sent, and when.
    followers: HashMap<ConnId, (Frame, Time)>,
    update_needed: bool,
    last_update: Option<Time>,
}

impl Listing {
    pub fn arrive(&mut self, player: PlayerId) {
        *self.sockets_of.entry(player).or_default() += 1;
        self.changed();
    }

    pub fn depart(&mut self, conn: ConnId, player: PlayerId) {
        self.followers.remove(&conn);
        if let Entry::Occupied(mut sockets) = self.sockets_of.entry(player) {
            *sockets.get_mut() -= 1;
            if *sockets.get() == 0 {
                sockets.remove();
            }
        }
        self.changed();
    }

    pub fn set_room(&mut self, code: RoomCode, room: Option<ListedRoom>) {
        let old = self.ranks.remove(&code).inspect(|rank| _ = self.rooms.remove(rank));
        if let Some(room) = room {
            self.rooms_seen += 1;
            let rank = Reverse((room.spectators, old.map_or(self.rooms_seen, |old| old.0.1)));
            self.ranks.insert(code, rank);
            self.rooms.insert(rank, room);
        }
        self.changed();
    }

    pub fn changed(&mut self) {
        self.encoded = None;
        self.update_needed = !self.followers.is_empty();
    }

    pub fn list(&mut self, conn: ConnId, follow: bool, seeks: &Seeks, now: Time) -> Frame {
        let frame = self.frame(seeks);
        if follow {
            self.followers.insert(conn, (frame.clone(), now));
        } else {
            self.followers.remove(&conn);
        }
        frame
    }

    pub fn next_update(&self) -> Option<Time> {
        self.update_needed.then(|| self.last_update.map_or(Time(0), |last| last + UPDATE_EVERY_MS))
    }

    /// Sends the list, if it is time, to each follower who has seen another.
    pub fn update(&mut self, seeks: &Seeks, now: Time, mut send: impl FnMut(ConnId, Frame)) {
        if self.next_update().is_none_or(|due| now < due) {
            return;
        }
        let frame = self.frame(seeks);
        (self.update_needed, self.last_update) = (false, Some(now));
        for (&conn, seen) in self.followers.iter_mut().filter(|(_, seen)| seen.0 != frame) {
            if now.since(seen.1) < UPDATE_EVERY_MS {
                self.update_needed = true;
            } else {
                *seen = (frame.clone(), now);
                send(conn, frame.clone());
            }
        }
    }

    fn frame(&mut self, seeks: &Seeks) -> Frame {
        let encode = || {
            encode(&Event::Lobby(Lobby {
                online: self.sockets_of.len(),
                seeks: seeks.listed().take(MAX_LISTED).collect(),
                rooms: self.rooms.values().take(MAX_LISTED).cloned().collect(),
            }))
        };
        self.encoded.get_or_insert_with(encode).clone()
    }
}
