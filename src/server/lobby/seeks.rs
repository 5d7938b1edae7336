//! Who waits for what, and who suits whom.

use crate::engine::Variant;
use crate::protocol::{Clock, ListedSeek};
use crate::referee::{Person, PlayerId, Time};
use crate::server::room::Guest;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// The field order keeps together the terms that differ only in their clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Terms {
    pub variant: Variant,
    pub rated: bool,
    pub clock: Option<Clock>,
}

/// What a `seek` asks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wish {
    pub guest: Guest,
    pub terms: Terms,
    pub bots: Option<bool>,
    /// If the game would be for rating points.
    pub rating: Option<i32>,
}

#[derive(Clone, Debug)]
pub struct Seek {
    pub wish: Wish,
    began: Time,
    /// From when a person may be given a bot.
    tires: Time,
    /// When it next accepts more than it did.
    next_look: Option<Time>,
}

/// How far from its own rating a seek looks in each second of its wait. After that it takes anyone,
/// which is before a bot is offered, and which keeps a rated queue short enough to scan.
const REACH: [u32; 4] = [100, 200, 300, 500];
const WIDEN_EVERY_MS: u64 = 1_000;

/// Rises with each seek, so the lowest has waited longest.
type Ticket = u64;

#[derive(Default)]
pub struct Seeks {
    queues: BTreeMap<Terms, Queue>,
    by_player: HashMap<PlayerId, (Terms, Ticket)>,
    /// The people whose seeks will accept more, by when.
    looks: BTreeMap<(Time, Ticket), PlayerId>,
    last_ticket: Ticket,
}

#[derive(Default)]
struct Queue {
    people: BTreeMap<Ticket, Seek>,
    bots: BTreeMap<Ticket, Seek>,
}

impl Seek {
    pub fn new(wish: Wish, now: Time, bot_wait_ms: u64) -> Self {
        Self { wish, began: now, tires: now + bot_wait_ms, next_look: None }
    }

    pub fn player(&self) -> PlayerId {
        self.wish.guest.person.id
    }

    fn is_bot(&self) -> bool {
        self.wish.guest.person.bot
    }

    fn takes_a_bot(&self, now: Time) -> bool {
        if self.is_bot() {
            self.wish.bots == Some(true)
        } else {
            self.wish.bots != Some(false) && self.tires <= now
        }
    }

    fn widenings(&self, now: Time) -> u64 {
        now.since(self.began) / WIDEN_EVERY_MS
    }

    fn reach(&self, now: Time) -> u32 {
        REACH.get(self.widenings(now) as usize).copied().unwrap_or(u32::MAX)
    }

    fn look_after(&self, now: Time) -> Option<Time> {
        let widens = (self.wish.rating.is_some() && self.reach(now) < u32::MAX)
            .then(|| self.began + (self.widenings(now) + 1) * WIDEN_EVERY_MS);
        widens.into_iter().chain(Some(self.tires).filter(|&tires| tires > now)).min()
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
    pub fn add(&mut self, mut seek: Seek, now: Time) {
        self.last_ticket += 1;
        let ticket = self.last_ticket;
        self.by_player.insert(seek.player(), (seek.wish.terms, ticket));
        let queue = self.queues.entry(seek.wish.terms).or_default();
        if seek.is_bot() {
            queue.bots.insert(ticket, seek);
        } else {
            seek.next_look = seek.look_after(now);
            self.looks.extend(seek.next_look.map(|look| ((look, ticket), seek.player())));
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
        if let Some(look) = seek.next_look {
            self.looks.remove(&(look, ticket));
        }
        Some(seek)
    }

    pub fn rename(&mut self, renamed: &Person) {
        if let Some(seek) = self.of_mut(renamed.id) {
            Arc::make_mut(&mut seek.wish.guest.person).name.clone_from(&renamed.name);
        }
    }

    /// Who has waited longest of those that `seek` may be paired with, or among people who play for
    /// points, who is nearest. People come before bots.
    pub fn partner_for(&self, seek: &Seek, now: Time) -> Option<PlayerId> {
        let oldest = |found: &mut dyn Iterator<Item = (&Ticket, &Seek)>| {
            found.min_by_key(|&(ticket, _)| ticket).map(|(_, other)| other.player())
        };
        let person_suits = |&(_, person): &(&Ticket, &Seek)| {
            person.player() != seek.player() && (!seek.is_bot() || person.takes_a_bot(now))
        };
        let bot_suits = |&(_, bot): &(&Ticket, &Seek)| {
            let has_clock = seek.wish.terms.clock.or(bot.wish.terms.clock).is_some();
            (!seek.is_bot() || bot.takes_a_bot(now)) && (has_clock || !seek.wish.terms.rated)
        };
        let mut people = self.accepted_by(seek).filter_map(|q| q.people.iter().find(person_suits));
        let person = match seek.wish.rating {
            Some(rating) if !seek.is_bot() => self.nearest(seek, rating, now),
            _ => oldest(&mut people),
        };
        person.or_else(|| {
            seek.takes_a_bot(now).then_some(())?;
            let any_clock = self.queues.get(&Terms { clock: None, ..seek.wish.terms });
            let queues = self.accepted_by(seek).chain(any_clock);
            oldest(&mut queues.filter_map(|queue| queue.bots.iter().find(bot_suits)))
        })
    }

    fn nearest(&self, seek: &Seek, rating: i32, now: Time) -> Option<PlayerId> {
        let people = self.queues.get(&seek.wish.terms)?.people.values();
        let in_reach = people.filter(|other| other.player() != seek.player()).filter_map(|other| {
            let gap = rating.abs_diff(other.wish.rating?);
            (gap <= seek.reach(now).max(other.reach(now))).then_some((gap, other.player()))
        });
        in_reach.min_by_key(|&(gap, _)| gap).map(|(_, player)| player)
    }

    pub fn next_look(&self) -> Option<Time> {
        self.looks.first_key_value().map(|(&(look, _), _)| look)
    }

    /// Someone whose seek has just come to accept more.
    pub fn pop_restless(&mut self, now: Time) -> Option<PlayerId> {
        let due = self.looks.first_entry().filter(|entry| entry.key().0 <= now)?;
        let ((_, ticket), player) = due.remove_entry();
        let seek = self.of_mut(player)?;
        let next_look = seek.look_after(now);
        seek.next_look = next_look;
        self.looks.extend(next_look.map(|look| ((look, ticket), player)));
        Some(player)
    }

    fn of_mut(&mut self, player: PlayerId) -> Option<&mut Seek> {
        let (terms, ticket) = self.by_player.get(&player)?;
        let queue = self.queues.get_mut(terms)?;
        queue.people.get_mut(ticket).or_else(|| queue.bots.get_mut(ticket))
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
        let (wanted, any_clock) =
            (seek.wish.terms, seek.is_bot() && seek.wish.terms.clock.is_none());
        let accepts = move |terms: Terms| {
            terms == wanted || (any_clock && Terms { clock: None, ..terms } == wanted)
        };
        self.queues.range(wanted..).take_while(move |&(&terms, _)| accepts(terms)).map(|(_, q)| q)
    }
}
