//! Requests that have gone to another server and are owed an answer, whatever becomes of it.

use crate::referee::Time;
use crate::server::switchboard::{Ask, Tag};
use std::collections::BTreeMap;

/// Longer than an owner takes to give up on its store.
const ANSWER_WITHIN_MS: u64 = 6_000;

pub struct Pending<T> {
    by_serial: BTreeMap<i64, (Time, Ask, T)>,
    last_serial: i64,
}

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self { by_serial: BTreeMap::new(), last_serial: 0 }
    }
}

impl<T> Pending<T> {
    /// Gives the ask to send, whose id is a serial: clients' ids may repeat or be absent.
    pub fn add(&mut self, ask: Ask, note: T, now: Time) -> Ask {
        self.last_serial += 1;
        self.by_serial.insert(self.last_serial, (now + ANSWER_WITHIN_MS, ask, note));
        Ask { tag: Tag { id: Some(self.last_serial), ..Tag::default() }, ..ask }
    }

    pub fn take(&mut self, serial: i64) -> Option<(Ask, T)> {
        self.by_serial.remove(&serial).map(|(_, ask, note)| (ask, note))
    }

    /// Oldest first.
    pub fn take_all(&mut self) -> impl Iterator<Item = (Ask, T)> + use<T> {
        std::mem::take(&mut self.by_serial).into_values().map(|(_, ask, note)| (ask, note))
    }

    /// When the oldest has waited too long. `None` if none waits.
    pub fn deadline(&self) -> Option<Time> {
        self.by_serial.first_key_value().map(|(_, &(deadline, ..))| deadline)
    }
}
