//! The order in which one address's moves are found.

use super::job::Job;
use crate::protocol::RoomCode;
use crate::referee::Time;

/// With less than this on its clock, a game cannot afford a reply time of waiting for each move.
pub const SHORT_CLOCK_MS: u64 = 30_000;

/// Jobs are served in rounds, and a player has one job in each round.
#[derive(Default)]
pub struct Queue {
    /// In order of arrival, each with its round.
    jobs: Vec<(u64, Job)>,
    round: u64,
    last_jumped: bool,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    pub fn push(&mut self, job: Job) {
        let own = self.jobs.iter().filter(|(_, other)| other.opponent == job.opponent);
        let latest = own.map(|&(round, _)| round).fold(self.round, u64::max);
        self.jobs.push((latest + 1, job));
    }

    pub fn remove(&mut self, room: RoomCode) {
        self.jobs.retain(|(_, job)| job.room != room);
    }

    /// A short clock jumps the queue, but never twice running, so that it starves nobody.
    pub fn pop(&mut self, now: Time) -> Option<Job> {
        let jumper = self
            .nearest_flag()
            .filter(|&(flag, _)| !self.last_jumped && flag.since(now) < SHORT_CLOCK_MS);
        self.last_jumped = jumper.is_some();
        let index = match jumper {
            Some((_, index)) => index,
            None => {
                let index;
                (self.round, index) = self.jobs.iter().map(|&(round, _)| round).zip(0..).min()?;
                index
            }
        };
        Some(self.jobs.remove(index).1)
    }

    pub fn flag(&self) -> Option<Time> {
        self.nearest_flag().map(|(flag, _)| flag)
    }

    fn nearest_flag(&self) -> Option<(Time, usize)> {
        self.jobs.iter().zip(0..).filter_map(|((_, job), index)| Some((job.flag?, index))).min()
    }
}
