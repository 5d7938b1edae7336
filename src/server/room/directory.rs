//! Finding the one task that runs a room, and starting it when there is none.

use super::{Action, Founding, Message, Room};
use crate::protocol::{Refusal, RoomCode};
use crate::server::hub::{Hub, unavailable};
use crate::server::switchboard::{Ask, Delivery, Frame, Tag};
use crate::server::time;
use dashmap::{DashMap, Entry};
use futures::{StreamExt, stream};
use std::sync::Weak;
use std::time::Duration;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

const SWEEP_EVERY: Duration = Duration::from_secs(10);

/// A sweep loads what is due within this, which leaves room for a slow sweep or a missed one.
const SWEEP_AHEAD_MS: u64 = 25_000;

/// A room stays in memory for a deadline this near, so no sweep finds it due as it leaves.
pub const NEAR_MS: u64 = SWEEP_AHEAD_MS + 5_000;

const LOADS_AT_ONCE: usize = 64;

pub type Inbox = UnboundedReceiver<Message>;

/// Inboxes are unbounded, but each socket has only a few requests in flight.
pub struct Directory {
    hub: Weak<Hub>,
    inboxes: DashMap<RoomCode, UnboundedSender<Message>>,
}

impl Directory {
    pub fn new(hub: Weak<Hub>) -> Self {
        Self { hub, inboxes: DashMap::new() }
    }

    /// Sends under the map's lock, which is what makes [`Directory::retire`] safe.
    pub fn send(&self, code: RoomCode, message: Message) {
        if let Some(inbox) = self.inboxes.get(&code) {
            _ = inbox.send(message);
            return;
        }
        _ = self.inboxes.entry(code).or_insert_with(|| self.spawn(code, None)).send(message);
    }

    #[cfg(feature = "cluster")]
    pub fn send_if_running(&self, code: RoomCode, message: Message) {
        _ = self.inboxes.get(&code).map(|inbox| inbox.send(message));
    }

    pub fn found(&self, code: RoomCode, founding: Founding) {
        match self.inboxes.entry(code) {
            Entry::Vacant(vacancy) => _ = vacancy.insert(self.spawn(code, Some(founding))),
            Entry::Occupied(_) => {
                if let Some(hub) = self.hub.upgrade() {
                    founding.fail(&hub, code);
                }
            }
        }
    }

    pub fn wake_all(&self) {
        self.inboxes.iter().for_each(|inbox| _ = inbox.send(Message::Wake));
    }

    pub fn len(&self) -> usize {
        self.inboxes.len()
    }

    /// Removes the room unless a message waits. A later one starts a new task, so none is lost.
    pub(super) fn retire(&self, code: RoomCode, inbox: &Inbox) -> bool {
        self.inboxes.remove_if(&code, |_, _| inbox.is_empty()).is_some()
    }

    fn spawn(&self, code: RoomCode, founding: Option<Founding>) -> UnboundedSender<Message> {
        let (sender, inbox) = mpsc::unbounded_channel();
        if let Some(hub) = self.hub.upgrade() {
            tokio::spawn(Room::new(hub, code).run(inbox, founding.map(Box::new)));
        }
        sender
    }
}

/// The `room` message that a spectator would get.
pub async fn peek(hub: &Hub, code: RoomCode) -> Result<Frame, Refusal> {
    ask(hub, code, Action::Peek).await?.ok_or_else(unavailable)
}

/// A request that comes from no socket. Gives the frame that it is sent, if there is one.
pub async fn ask(hub: &Hub, code: RoomCode, action: Action) -> Result<Option<Frame>, Refusal> {
    let mut line = hub.switchboard.connect();
    let ask = Ask { conn: line.conn, tag: Tag::default() };
    hub.rooms.send(code, Message::request(ask, time::now(), action));
    match line.next().await {
        Some(Delivery::Frame(frame)) => Ok(Some(frame)),
        Some(Delivery::Done) => Ok(None),
        Some(Delivery::Answer(answer)) => answer.1.map(|()| None),
        _ => Err(unavailable()),
    }
}

/// Loads the games whose deadlines are near. After a restart, that is every game with a timer.
pub async fn load_due(hub: &Hub) {
    let Ok(mut due) = hub.read(|store| store.due(time::now() + SWEEP_AHEAD_MS)).await else {
        return;
    };
    due.retain(|code| !hub.rooms.inboxes.contains_key(code));
    let load = async |code| _ = peek(hub, code).await;
    stream::iter(due).for_each_concurrent(LOADS_AT_ONCE, load).await;
}

pub async fn sweep(hub: &Hub) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        load_due(hub).await;
    }
}
