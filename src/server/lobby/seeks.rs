//! Who waits for what, and who suits whom.

use crate::engine::Variant;
use crate::protocol::{Clock, ListedSeek};
use crate::referee::{PlayerId, Time};
use crate::server::room::Guest;
use std::collections::{BTreeMap, HashMap};

/// The field order keeps together the terms that differ only in their clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Terms {
    pub variant: Variant,
    pub rated: bool,
    pub clock: Option<Clock>,
}

#[derive(Clone, Debug)]
pub struct Seek {
    pub guest: Guest,
    pub terms: Terms,
    pub bots: Option<bool>,
    /// From when a person may be given a bot.
    pub tires: Time,
}

/// Rises with each seek, so the lowest has waited longest.
type Ticket = u64;

#[derive(Default)]
pub struct Seeks {
    queues: BTreeMap<Terms, Queue>,
    by_player: HashMap<PlayerId, (Terms, Ticket)>,
    /// The people who have yet to tire, and will then take a bot.
    tiring: BTreeMap<(Time, Ticket), PlayerId>,
    last_ticket: Ticket,
}

#[derive(Default)]
struct Queue {
    people: BTreeMap<Ticket, Seek>,
    bots: BTreeMap<Ticket, Seek>,
}

impl Seek {
    pub fn player(&self) -> PlayerId {
        self.guest.person.id
    }

    fn is_bot(&self) -> bool {
        self.guest.person.bot
    }

    fn takes_a_bot(&self, now: Time) -> bool {
        if self.is_bot() {
            self.bots == Some(true)
        } else {
            self.bots != Some(false) && self.tires <= now
        }
    }
}

impl Seeks {
    pub fn len(&self) -> usize {
        self.by_player.len()
    }

    pub fn of(&self, player: PlayerId) -> Option<&Seek> {
        let (terms, ticket) = self.by_player.get(&player)?;
        let queue = self.queues.get(terms)?;
        queue.people.get(ticket).or_else(|| queue.bots.get(ticket))
    }

    /// The player must have no other seek.
    pub fn add(&mut self, seek: Seek) {
        self.last_ticket += 1;
        let ticket = self.last_ticket;
        self.by_player.insert(seek.player(), (seek.terms, ticket));
        let queue = self.queues.entry(seek.terms).or_default();
        if seek.is_bot() {
            queue.bots.insert(ticket, seek);
        } else {
            self.tiring.insert((seek.tires, ticket), seek.player());
            queue.people.insert(ticket, seek);
        }
    }

    pub fn remove(&mut self, player: PlayerId) -> Option<Seek> {
        let (terms, ticket) = self.by_player.remove(&player)?;
        let queue = self.queues.get_mut(&terms)?;
        let seek = queue.people.remove(&ticket).or_else(|| queue.bots.remove(&ticket))?;
        if queue.people.is_empty() && queue.bots.is_empty() {
            self.queues.remove(&terms);
        }
        self.tiring.remove(&(seek.tires, ticket));
        Some(seek)
    }

    /// Who has waited longest of those that `seek` may be paired with. People come before bots.
    pub fn partner_for(&self, seek: &Seek, now: Time) -> Option<PlayerId> {
        let oldest = |found: &mut dyn Iterator<Item = (&Ticket, &Seek)>| {
            found.min_by_key(|&(ticket, _)| ticket).map(|(_, other)| other.player())
        };
        let person_suits = |&(_, person): &(&Ticket, &Seek)| {
            person.player() != seek.player() && (!seek.is_bot() || person.takes_a_bot(now))
        };
        let bot_suits = |&(_, bot): &(&Ticket, &Seek)| {
            let has_clock = seek.terms.clock.or(bot.terms.clock).is_some();
            (!seek.is_bot() || bot.takes_a_bot(now)) && (has_clock || !seek.terms.rated)
        };
        let mut people = self.accepted_by(seek).filter_map(|q| q.people.iter().find(person_suits));
        oldest(&mut people).or_else(|| {
            seek.takes_a_bot(now).then_some(())?;
            let any_clock = self.queues.get(&Terms { clock: None, ..seek.terms });
            let queues = self.accepted_by(seek).chain(any_clock);
            oldest(&mut queues.filter_map(|queue| queue.bots.iter().find(bot_suits)))
        })
    }

    pub fn next_to_tire(&self) -> Option<Time> {
        self.tiring.first_key_value().map(|(&(tires, _), _)| tires)
    }

    /// Someone who has just waited long enough for a bot. Each is given once.
    pub fn pop_tired(&mut self, now: Time) -> Option<PlayerId> {
        self.tiring.first_entry().filter(|entry| entry.key().0 <= now).map(|entry| entry.remove())
    }

    pub fn listed(&self) -> impl Iterator<Item = ListedSeek> {
        self.queues.iter().map(|(&Terms { variant, rated, clock }, queue)| ListedSeek {
            variant,
            clock,
            rated,
            count: queue.people.len() + queue.bots.len(),
        })
    }

    /// The queues whose terms `seek` accepts. A bot that names no clock accepts any.
    fn accepted_by(&self, seek: &Seek) -> impl Iterator<Item = &Queue> {
        let (wanted, any_clock) = (seek.terms, seek.is_bot() && seek.terms.clock.is_none());
        let accepts = move |terms: Terms| {
            terms == wanted || (any_clock && Terms { clock: None, ..terms } == wanted)
        };
        self.queues.range(wanted..).take_while(move |&(&terms, _)| accepts(terms)).map(|(_, q)| q)
    }
}
