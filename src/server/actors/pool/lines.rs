//! A line of moves for each address: whose turn it is, and how long a search may keep others waiting.
//!
//! An address's turn comes when it begins to wait. While it has several moves to find, each search
//! puts its turn later, so that it gets a quarter of the pool if others want the rest.

use super::job::{Job, Site};
use super::queue::{Queue, SHORT_CLOCK_MS};
use crate::protocol::RoomCode;
use crate::referee::Time;
use std::collections::BTreeMap;
use std::ops::Range;

/// All the moves that wait for one thread share about this much of its time. No turn is further
/// than this from the present, so having had the pool alone costs an address one reply at most.
const REPLY_MS: u64 = 1_000;

/// A search is not cut short before this, however long the queue.
const LEAST_SEARCH_MS: u64 = 5;

/// A search may use up at most one part in this many of a waiting game's clock.
const CLOCK_PARTS: u64 = 100;

/// An address with several moves to find is sure of one part in this many of the pool.
pub const SHARES: u64 = 4;

#[derive(Default)]
pub struct Lines {
    lines: BTreeMap<Site, Line>,
    last_jumped: bool,
}

struct Line {
    queue: Queue,
    /// While this is in the future, the address is *ahead*: it has had more than its share.
    turn: Time,
}

impl Lines {
    pub fn len(&self) -> usize {
        self.lines.values().map(|line| line.queue.len()).sum()
    }

    pub fn push(&mut self, job: Job, now: Time) {
        let line = self.line(job.site, now);
        if line.queue.len() == 0 {
            line.turn = line.turn.max(now);
        }
        line.queue.push(job);
    }

    pub fn remove(&mut self, room: RoomCode) {
        self.lines.values_mut().for_each(|line| line.queue.remove(room));
    }

    /// From the earliest turn among the addresses that `may_start`. One with a short clock jumps
    /// the others, but not if it is ahead, and never twice running.
    pub fn pop(&mut self, now: Time, may_start: impl Fn(Site, Time) -> bool) -> Option<Job> {
        let allowed = || self.waiting().filter(|&(site, line)| may_start(site, line.turn));
        let jumper = allowed()
            .filter(|(_, line)| !self.last_jumped && line.turn <= now)
            .filter_map(|(site, line)| Some((line.queue.flag()?, site)))
            .min()
            .filter(|(flag, _)| flag.since(now) < SHORT_CLOCK_MS);
        let (_, site) = jumper.or_else(|| allowed().map(|(site, line)| (line.turn, site)).min())?;
        self.last_jumped = jumper.is_some();
        self.lines.get_mut(&site)?.queue.pop(now)
    }

    /// For a search that has ended. `has_more` if another of the address's is under way.
    pub fn charge(&mut self, site: Site, search: Range<Time>, has_more: bool, threads: usize) {
        let line = self.line(site, search.start);
        if has_more || line.queue.len() > 0 {
            let cost_ms = (search.end.since(search.start) * SHARES).div_ceil(threads as u64);
            let turn = line.turn.max(Time(search.start.since(Time(REPLY_MS)))) + cost_ms;
            line.turn = turn.min(search.end + REPLY_MS);
        }
    }

    pub fn turn(&self, site: Site) -> Time {
        self.lines.get(&site).map_or(Time(0), |line| line.turn)
    }

    /// Whether every address that waits has had more than its share.
    pub fn are_ahead(&self, now: Time) -> bool {
        self.waiting().all(|(_, line)| line.turn > now)
    }

    /// When the next of those stops being ahead.
    pub fn next_turn(&self, now: Time) -> Option<Time> {
        self.waiting().map(|(_, line)| line.turn).filter(|&turn| turn > now).min()
    }

    /// How many moves share each of `threads`, counting the one of `site` that it works on.
    pub fn sharers(&self, site: Site, threads: usize, now: Time) -> usize {
        let own = self.lines.get(&site).map_or(0, |line| line.queue.len());
        1 + ((own + 1) * self.rivals(site, now).count().max(1) - 1).div_ceil(threads)
    }

    /// When a search of `site` that `began` must make way, if at all. The spare thread serves one
    /// other address, so no single one can shorten it.
    pub fn cut_off(&self, site: Site, began: Time, threads: usize, now: Time) -> Option<Time> {
        let sharers = Some(self.sharers(site, threads, now) as u64).filter(|&it| it > 1)?;
        let is_crowded = self.rivals(site, now).count() > 1;
        let waiting = self.rivals(site, now).filter(|_| is_crowded).chain(self.lines.get(&site));
        let flag = waiting.filter_map(|line| line.queue.flag()).min();
        let spare_ms = flag.map_or(REPLY_MS, |flag| flag.since(began) / CLOCK_PARTS);
        Some(began + (REPLY_MS / sharers).min(spare_ms).max(LEAST_SEARCH_MS))
    }

    /// Forgets the addresses that neither wait nor are ahead.
    pub fn tidy(&mut self, now: Time) {
        self.lines.retain(|_, line| line.queue.len() > 0 || line.turn > now);
    }

    fn line(&mut self, site: Site, turn: Time) -> &mut Line {
        self.lines.entry(site).or_insert_with(|| Line { queue: Queue::default(), turn })
    }

    fn waiting(&self) -> impl Iterator<Item = (Site, &Line)> {
        self.lines.iter().map(|(&site, line)| (site, line)).filter(|(_, it)| it.queue.len() > 0)
    }

    /// The other addresses that wait, and are not ahead.
    fn rivals(&self, site: Site, now: Time) -> impl Iterator<Item = &Line> {
        let rivals = self.waiting().filter(move |&(other, line)| other != site && line.turn <= now);
        rivals.map(|(_, line)| line)
    }
}
