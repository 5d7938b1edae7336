//! When to ping a socket, and when to give up on it.

use crate::referee::Time;
use crate::server::common::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beat {
    Ping,
    NoHello,
    Silent,
}

pub struct Heartbeat<'a> {
    limits: &'a Limits,
    opened: Time,
    heard: Time,
    next_ping: Time,
    unanswered_ping: Option<Time>,
    /// The server's stalls that have been allowed for.
    stalled_ms: u64,
}

impl<'a> Heartbeat<'a> {
    pub fn new(limits: &'a Limits, now: Time) -> Self {
        Self {
            limits,
            opened: now,
            heard: now,
            next_ping: now,
            unanswered_ping: None,
            stalled_ms: 0,
        }
    }

    pub fn heard(&mut self, now: Time) {
        self.heard = self.heard.max(now);
    }

    /// Silence while the server could not read is not the peer's. It is given the sum of all stalls.
    pub fn excuse(&mut self, stalled_ms: u64, now: Time) {
        let ms = stalled_ms - std::mem::replace(&mut self.stalled_ms, stalled_ms);
        (self.opened, self.heard) = (now.min(self.opened + ms), now.min(self.heard + ms));
    }

    /// The round trip, if a ping was waiting for this.
    pub fn pong(&mut self, now: Time) -> Option<u64> {
        self.unanswered_ping.take().map(|sent| now.since(sent))
    }

    /// When to call [`Heartbeat::check`].
    pub fn next(&self, greeted: bool) -> Time {
        if greeted {
            self.next_ping.min(self.heard + self.limits.silence_ms)
        } else {
            self.opened + self.limits.hello_ms
        }
    }

    pub fn check(&mut self, now: Time, greeted: bool) -> Option<Beat> {
        if now < self.next(greeted) {
            None
        } else if !greeted {
            Some(Beat::NoHello)
        } else if now.since(self.heard) >= self.limits.silence_ms {
            Some(Beat::Silent)
        } else {
            self.next_ping = now + self.limits.ping_ms;
            self.unanswered_ping.get_or_insert(now);
            Some(Beat::Ping)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stranger_has_ten_seconds_whatever_it_sends() {
        let limits = Limits::default();
        let mut heartbeat = Heartbeat::new(&limits, Time(0));
        heartbeat.heard(Time(9_000));
        assert_eq!(heartbeat.check(Time(9_999), false), None);
        assert_eq!(heartbeat.check(Time(10_000), false), Some(Beat::NoHello));
    }

    #[test]
    fn pings_every_twenty_seconds_and_gives_up_after_forty_five_of_silence() {
        let limits = Limits::default();
        let mut heartbeat = Heartbeat::new(&limits, Time(0));
        assert_eq!(heartbeat.check(Time(0), true), Some(Beat::Ping));
        heartbeat.heard(Time(80));
        assert_eq!((heartbeat.pong(Time(80)), heartbeat.pong(Time(81))), (Some(80), None));
        for (at, beat) in [(20_000, Beat::Ping), (40_000, Beat::Ping), (45_080, Beat::Silent)] {
            assert_eq!(heartbeat.next(true), Time(at));
            assert_eq!(heartbeat.check(Time(at), true), Some(beat));
        }
    }
}
