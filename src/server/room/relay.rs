//! A room that another server runs. Requests go there, and its events come back once, to be handed
//! to every socket here.

use super::directory::Inbox;
use super::members::everyone;
use super::message::Request;
use super::{Action, Message, Room};
use crate::referee::Time;
use crate::server::cluster::{Cluster, Down, News, Pending, SOCKETS_AT_ONCE, StreamId, Topic, Up};
use crate::server::hub::unavailable;
use crate::server::switchboard::Ask;
use crate::server::time;
use crate::store::Lease;
use std::ops::ControlFlow::{self, Break, Continue};
use tokio::time::{sleep_until, timeout_at};

/// A request that is safe to repeat follows the room to its next owner for this long.
const FOLLOW_FOR_MS: u64 = 10_000;

/// A stream that fails at once is not opened again at once.
const LEAST_LIFE_MS: u64 = 100;

struct Relay<'a> {
    room: &'a mut Room,
    cluster: &'a Cluster,
    topic: Topic,
    owner: Lease,
    stream: StreamId,
    greeted: bool,
    /// With the request itself, if it is safe to repeat.
    pending: Pending<Option<(Time, Action)>>,
}

impl Room {
    /// Ends when nobody needs the room, or its owner is in doubt. Gives what is still to be served.
    pub(super) async fn relay(
        &mut self,
        cluster: &Cluster,
        owner: Lease,
        waiting: Vec<Message>,
        inbox: &mut Inbox,
    ) -> Vec<Message> {
        let (topic, began) = (Topic::Room(self.code), time::now());
        let stream = cluster.open(topic, owner.node);
        let pending = Pending::default();
        let mut relay =
            Relay { room: self, cluster, topic, owner, stream, greeted: false, pending };
        relay.greet();
        let mut waiting = waiting.into_iter();
        loop {
            let deadline = relay.pending.deadline();
            let message = match waiting.next().or_else(|| inbox.try_recv().ok()) {
                Some(message) => message,
                None if deadline.is_none() && relay.room.members.is_empty() => return Vec::new(),
                None => match timeout_at(time::alarm(deadline, time::now()), inbox.recv()).await {
                    Ok(Some(message)) => message,
                    Err(_) if deadline.is_none() => continue,
                    Ok(None) | Err(_) => break,
                },
            };
            if relay.take(message).is_break() {
                break;
            }
            // A busy room must not use up the thread.
            tokio::task::consume_budget().await;
        }
        let unserved = relay.give_up().chain(waiting).collect();
        sleep_until(time::alarm(Some(began + LEAST_LIFE_MS), began)).await;
        unserved
    }
}

impl Relay<'_> {
    /// Players go first, so that none seems to have left while a crowd is still being named.
    fn greet(&mut self) {
        let mut attendees: Vec<_> =
            self.room.members.iter().map(|member| member.attendee()).collect();
        attendees.sort_by_key(|attendee| attendee.you.is_none());
        let mut parts = attendees.chunks(SOCKETS_AT_ONCE).map(<[_]>::to_vec);
        self.send(Up::Greeting(self.stream, parts.next().unwrap_or_default()));
        parts.for_each(|part| self.send(Up::More(part)));
    }

    fn take(&mut self, message: Message) -> ControlFlow<()> {
        match message {
            Message::Request(request) => self.forward(*request),
            Message::Evict(conn) => {
                // If the letter is lost, the next greeting leaves the socket out.
                if self.room.members.remove(conn).is_some() {
                    self.send(Up::Evict(conn));
                }
            }
            Message::Renamed(person) => {
                self.room.members.rename(&person);
                self.send(Up::Renamed(person));
            }
            Message::Wake if !self.cluster.has_member(self.owner) => return Break(()),
            Message::Wake | Message::Thought { .. } => {}
            Message::News(news) => match *news {
                News::Down(Down::Greeted(stream)) => self.greeted |= stream == self.stream,
                News::Down(letter) if self.greeted => self.read(letter),
                News::Lost(stream) if stream == self.stream => return Break(()),
                News::Attend { node, .. } => self.cluster.disown(self.topic, node),
                News::Down(_) | News::Lost(_) | News::Gone(_) => {}
            },
        }
        Continue(())
    }

    fn forward(&mut self, Request { ask, stamp, action }: Request) {
        if self.room.members.abroad(ask.conn).is_some() {
            return self.cluster.disown(self.topic, ask.conn.node());
        }
        if self.room.hub.uptime.is_down() {
            return self.room.members.answer(ask, Err(unavailable()));
        }
        let repeatable = !matches!(action, Action::Play(_) | Action::Chat(_));
        let ask = self.pending.add(ask, repeatable.then(|| (stamp, action.clone())), time::now());
        self.send(Up::Request { ask, action });
    }

    fn read(&mut self, letter: Down) {
        let Room { members, hub, .. } = &mut *self.room;
        match letter {
            Down::Frame { to: None, frame } => members.send(&frame, everyone),
            Down::Frame { to: Some(conns), frame } => {
                conns.into_iter().for_each(|conn| hub.switchboard.send(conn, frame.clone()));
            }
            Down::Answer { serial, refusal } => {
                if let Some((ask, _)) = self.pending.take(serial) {
                    members.answer(ask, refusal.map_or(Ok(()), Err));
                }
            }
            Down::Entered(attendee) => {
                if !members.admit(&attendee.guest, attendee.you) {
                    self.send(Up::Evict(attendee.guest.conn));
                }
            }
            Down::Exited(conn) => _ = members.remove(conn),
            Down::Follow { next, guests, serial } => {
                let ask = serial.and_then(|serial| self.pending.take(serial)).map(|(ask, _)| ask);
                self.room.follow(next, guests, ask.unwrap_or(Ask::nobody(self.cluster.node)));
            }
            Down::Greeted(_) | Down::SeekEnded(_) | Down::Seat { .. } => {}
        }
    }

    /// Whether the others took effect shows in the `room` that follows.
    fn give_up(&mut self) -> impl Iterator<Item = Message> {
        let now = time::now();
        self.pending.take_all().filter_map(move |(ask, request)| {
            let request = request.filter(|&(stamp, _)| now < stamp + FOLLOW_FOR_MS);
            if request.is_none() {
                self.room.members.answer(ask, Err(unavailable()));
            }
            request.map(|(stamp, action)| Message::request(ask, stamp, action))
        })
    }

    fn send(&self, letter: Up) {
        self.cluster.send_up(self.topic, letter);
    }
}
