//! Stands in for the lobby on every server. It passes messages to the server that holds the lobby,
//! and remembers enough of them to tell a new lobby everything again.

use super::host::REPORT_WITHIN_MS;
use super::{Cluster, Down, Pending, StreamId, Topic, Up};
use crate::protocol::{ErrorCode, Event, Refusal, RoomCode};
use crate::referee::{PlayerId, Time};
use crate::server::hub::{Hub, unavailable};
use crate::server::lobby::{Message, Report, Wish};
use crate::server::room::{self, Action, Guest};
use crate::server::switchboard::{Ask, ConnId, Tag, encode};
use crate::server::time;
use crate::store::Lease;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::{sleep, sleep_until};

/// A new game's room may be changing hands, so its players try for longer than that takes.
const SEATING_TRIES: usize = 10;
const SEAT_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub enum Input {
    Down(Down),
    Lost(StreamId),
    /// The roster has been read again.
    Roster,
    Seated(ConnId),
}

pub struct Agent {
    hub: Arc<Hub>,
    cluster: Arc<Cluster>,
    inputs: UnboundedSender<Input>,
    link: Option<Link>,
    /// Each with when it was first sent.
    pending: Pending<(Message, Time)>,
    online: HashMap<ConnId, PlayerId>,
    reports: HashMap<RoomCode, Box<Report>>,
    /// The lease under which those were made.
    lease: Option<Lease>,
    /// Rooms that had nothing more to report, and until when the lobby may be waiting for that news.
    withdrawn: VecDeque<(Time, RoomCode)>,
    /// Whose seeks the lobby has yet to end, since another game of theirs began.
    playing: HashSet<PlayerId>,
    seeks: HashMap<ConnId, (Wish, Time)>,
    followers: HashSet<ConnId>,
    /// Sockets on their way into a new game, with refusals that must not overtake its `room`.
    seating: HashMap<ConnId, Vec<(Ask, Refusal)>>,
}

struct Link {
    holder: Lease,
    stream: StreamId,
    greeted: bool,
}

impl Agent {
    pub fn new(hub: Arc<Hub>, cluster: Arc<Cluster>, inputs: UnboundedSender<Input>) -> Self {
        let (pending, online, reports, lease, playing, seeks, followers, seating) =
            Default::default();
        Self {
            hub,
            cluster,
            inputs,
            link: None,
            pending,
            online,
            reports,
            lease,
            withdrawn: VecDeque::new(),
            playing,
            seeks,
            followers,
            seating,
        }
    }

    pub async fn run(
        mut self,
        mut local: UnboundedReceiver<Message>,
        mut inputs: UnboundedReceiver<Input>,
    ) {
        loop {
            tokio::select! {
                Some(message) = local.recv() => self.pass_on(message, time::now()),
                Some(input) = inputs.recv() => self.take(input),
                () = sleep_until(time::alarm(self.pending.deadline(), time::now())) => {
                    if self.pending.deadline().is_some() {
                        self.link = None;
                        self.refuse_requests();
                    }
                }
            }
        }
    }

    fn pass_on(&mut self, mut message: Message, since: Time) {
        self.check_lease();
        match &message {
            &Message::Arrived { conn, player } => _ = self.online.insert(conn, player),
            Message::Departed { conn, .. } => {
                self.online.remove(conn);
                self.seeks.remove(conn);
                self.followers.remove(conn);
            }
            &Message::Playing(player) if self.link.is_none() => _ = self.playing.insert(player),
            Message::Renamed(renamed) => {
                let people = self.seeks.values_mut().map(|(wish, _)| &mut wish.guest.person);
                for person in people.filter(|person| person.id == renamed.id) {
                    Arc::make_mut(person).name.clone_from(&renamed.name);
                }
            }
            Message::Report(room, report) if **report == Report::default() => {
                self.reports.remove(room);
                self.withdrawn.drain(..self.withdrawn.partition_point(|&(until, _)| until < since));
                self.withdrawn.push_back((since + REPORT_WITHIN_MS, *room));
            }
            Message::Report(room, report) => _ = self.reports.insert(*room, report.clone()),
            _ => {}
        }
        let original = message.clone();
        if let Message::Seek { ask, .. } | Message::Cancel { ask, .. } | Message::List { ask, .. } =
            &mut message
        {
            *ask = self.pending.add(*ask, (original, since), time::now());
        }
        if self.link.is_some() {
            self.cluster.send_up(Topic::Lobby, Up::Lobby(message));
        }
    }

    /// The rooms of a lease that has ended may be another's by now.
    fn check_lease(&mut self) {
        let lease = self.cluster.standing().lease.map(|(lease, _)| lease);
        if std::mem::replace(&mut self.lease, lease) != lease {
            self.reports.clear();
        }
    }

    fn take(&mut self, input: Input) {
        match input {
            Input::Roster => {
                let holder = self.cluster.standing().roster.lobby;
                if let Some(holder) =
                    holder.filter(|&new| self.link.as_ref().is_none_or(|link| link.holder != new))
                {
                    self.tell_everything(holder);
                }
            }
            // The next roster opens another, which keeps a refusal from being repeated in a rush.
            Input::Lost(stream) => _ = self.link.take_if(|link| link.stream == stream),
            Input::Seated(conn) => {
                for (ask, refusal) in self.seating.remove(&conn).into_iter().flatten() {
                    self.hub.switchboard.answer(ask, Err(refusal));
                }
            }
            Input::Down(letter) => match (&mut self.link, letter) {
                (Some(link), Down::Greeted(stream)) => link.greeted |= link.stream == stream,
                (Some(Link { greeted: true, .. }), letter) => self.read(letter),
                _ => {}
            },
        }
    }

    fn read(&mut self, letter: Down) {
        match letter {
            Down::Frame { to, frame } => {
                to.into_iter()
                    .flatten()
                    .for_each(|conn| self.hub.switchboard.send(conn, frame.clone()));
            }
            Down::Answer { serial, refusal } => {
                if let Some((ask, (request, since))) = self.pending.take(serial) {
                    self.answered(ask, request, since, refusal);
                }
            }
            Down::SeekEnded(conn) => _ = self.seeks.remove(&conn),
            Down::Seat { room, guest, pays } => {
                if pays {
                    self.hub.gate.charge_new_room(guest.address, time::now());
                }
                self.seat(room, guest);
            }
            _ => {}
        }
    }

    fn answered(&mut self, ask: Ask, request: Message, since: Time, refusal: Option<Refusal>) {
        let Some(refusal) = refusal else {
            match request {
                Message::Seek { wish, .. } if self.online.contains_key(&wish.guest.conn) => {
                    self.seeks.insert(wish.guest.conn, (wish, since));
                }
                Message::List { follow: true, .. } if self.online.contains_key(&ask.conn) => {
                    _ = self.followers.insert(ask.conn)
                }
                Message::List { .. } => _ = self.followers.remove(&ask.conn),
                _ => {}
            }
            return self.hub.switchboard.answer(ask, Ok(()));
        };
        match (request, refusal.room, self.seating.get_mut(&ask.conn)) {
            // It was paired, and the news was lost.
            (Message::Seek { wish, .. }, Some(room), _)
                if ask == Ask::nobody(self.cluster.node) =>
            {
                self.seat(room, wish.guest)
            }
            (_, _, Some(late)) => late.push((ask, refusal)),
            _ => self.hub.switchboard.answer(ask, Err(refusal)),
        }
    }

    fn seat(&mut self, room: RoomCode, guest: Guest) {
        let (hub, inputs, conn) = (Arc::clone(&self.hub), self.inputs.clone(), guest.conn);
        self.seeks.remove(&conn);
        self.seating.entry(conn).or_default();
        tokio::spawn(async move {
            for tries_left in (0..SEATING_TRIES).rev() {
                match room::ask(&hub, room, Action::Follow(vec![guest.clone()])).await {
                    Ok(_) => break,
                    Err(refusal) if refusal.code == ErrorCode::Unavailable && tries_left > 0 => {
                        sleep(SEAT_AGAIN_AFTER).await;
                    }
                    Err(refusal) => {
                        let error = Event::Error(Refusal { room: Some(room), ..refusal });
                        hub.switchboard.send(conn, encode(&error));
                        break;
                    }
                }
            }
            _ = inputs.send(Input::Seated(conn));
        });
    }

    /// Reports go before seeks, so that the lobby knows who has a game to start.
    fn tell_everything(&mut self, holder: Lease) {
        self.check_lease();
        let stream = self.cluster.open(Topic::Lobby, holder.node);
        self.link = Some(Link { holder, stream, greeted: false });
        self.cluster.send_up(Topic::Lobby, Up::Greeting(stream, Vec::new()));
        let ask = Ask::nobody(self.cluster.node);
        let unanswered = self.pending.take_all().filter(move |&(asker, _)| asker != ask);

        let withdrawn =
            self.withdrawn.iter().map(|&(_, room)| Message::Report(room, Box::default()));
        let reports =
            self.reports.iter().map(|(&room, report)| Message::Report(room, report.clone()));
        let online = self.online.iter().map(|(&conn, &player)| Message::Arrived { conn, player });
        let follow = |&conn| Message::List { ask: Ask { conn, tag: Tag::default() }, follow: true };
        for message in
            withdrawn.chain(reports).chain(online).chain(self.followers.iter().map(follow))
        {
            self.cluster.send_up(Topic::Lobby, Up::Lobby(message));
        }
        let mut seeks: Vec<_> = self.seeks.values().cloned().collect();
        seeks.sort_by_key(|&(_, since)| since);
        let seeks = seeks.into_iter().map(|(wish, since)| (Message::Seek { ask, wish }, since));
        for (request, since) in seeks.chain(unanswered.map(|(_, request)| request)) {
            // Neither may outlive its socket.
            let conn = match &request {
                Message::Seek { wish, .. } => Some(wish.guest.conn),
                Message::List { ask, .. } => Some(ask.conn),
                _ => None,
            };
            if conn.is_none_or(|conn| self.online.contains_key(&conn)) {
                self.pass_on(request, since);
            }
        }
        for player in self.playing.drain() {
            self.cluster.send_up(Topic::Lobby, Up::Lobby(Message::Playing(player)));
        }
    }

    fn refuse_requests(&mut self) {
        for (ask, _) in self.pending.take_all() {
            self.hub.switchboard.answer(ask, Err(unavailable()));
        }
    }
}
