//! Whether the server can take moves, since when, and for how long it has stalled. Nobody's clock pays
//! for any of it.

use super::clock::{self, Clock};
use crate::referee::{Service, Time};
use crate::store::Health;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::timeout;

const PULSE: Duration = Duration::from_millis(50);

/// A gap this long between pulses is a stall: the server was not running, or was too busy to read.
const STALL_MS: u64 = 100;

/// After a stall this long, players' screens are put right.
pub const VISIBLE_STALL_MS: u64 = 1_000;

/// After one this long, players may have to connect again, so it counts as downtime.
const FROZEN_MS: u64 = 2_500;

const LOG_EVERY_MS: u64 = 10_000;

pub struct Uptime {
    up_since: AtomicU64,
    last_pulse: AtomicU64,
    stalled_ms: Counter,
    /// When stalls were last logged, and their sum by then. Whoever counts a stall holds it.
    logged: Mutex<(Time, u64)>,
    store_failing: AtomicBool,
    cluster_failing: AtomicBool,
    changed: Notify,
}

impl Uptime {
    pub fn new(now: Time, stalled_ms: Counter) -> Self {
        Self {
            up_since: now.0.into(),
            last_pulse: now.0.into(),
            stalled_ms,
            logged: Mutex::new((Time(0), 0)),
            store_failing: false.into(),
            cluster_failing: false.into(),
            changed: Notify::new(),
        }
    }

    pub fn service(&self, now: Time) -> Service {
        self.count_any_stall(now);
        match self.is_down() {
            true => Service::Down,
            false => Service::UpSince(Time(self.up_since.load(SeqCst))),
        }
    }

    /// The sum of all stalls so far.
    pub fn stalled_ms(&self, now: Time) -> u64 {
        self.count_any_stall(now);
        self.stalled_ms.get()
    }

    pub fn is_down(&self) -> bool {
        self.store_failing.load(SeqCst) || self.cluster_failing.load(SeqCst)
    }

    pub fn set_store(&self, health: Health) {
        self.set(&self.store_failing, health);
    }

    /// Whether this server keeps its lease and hears the others.
    pub fn set_cluster(&self, health: Health) {
        self.set(&self.cluster_failing, health);
    }

    fn set(&self, failing: &AtomicBool, health: Health) {
        self.up_since.fetch_max(clock::now().0, SeqCst);
        failing.store(health == Health::Failing, SeqCst);
        self.announce();
    }

    /// Has every actor look again at the service, and at who owns it.
    pub fn announce(&self) {
        self.changed.notify_one();
    }

    /// Returns when the service has changed. One task must call this again and again.
    pub async fn change(&self) {
        loop {
            let changed = timeout(PULSE, self.changed.notified()).await.is_ok();
            self.pulse(clock::shared(), clock::date());
            if changed {
                return;
            }
        }
    }

    fn pulse(&self, clock: &Clock, date: Time) {
        // Any skip is long enough to count as a freeze.
        clock.catch_up(date, FROZEN_MS);
        let now = clock.now();
        self.count_any_stall(now);
        self.last_pulse.fetch_max(now.0, SeqCst);
        self.log(now);
    }

    /// Whoever runs first after a stall counts it, since a room's timer may come before the pulse.
    fn count_any_stall(&self, now: Time) {
        let gap_ms = || now.since(Time(self.last_pulse.load(SeqCst)));
        if gap_ms() < STALL_MS {
            return;
        }
        let (_counting, gap_ms) = (self.logged.lock(), gap_ms());
        if gap_ms >= STALL_MS {
            self.stalled_ms.inc_by(gap_ms);
            if gap_ms > FROZEN_MS {
                self.up_since.fetch_max(now.0, SeqCst);
            }
            self.last_pulse.fetch_max(now.0, SeqCst);
        }
        if gap_ms >= VISIBLE_STALL_MS {
            self.announce();
        }
    }

    fn log(&self, now: Time) {
        let (mut logged, total_ms) = (self.logged.lock(), self.stalled_ms.get());
        let ms = total_ms - logged.1;
        if ms >= VISIBLE_STALL_MS && now >= logged.0 + LOG_EVERY_MS {
            *logged = (now, total_ms);
            drop(logged);
            tracing::warn!("the server has stalled for {ms} ms; no clock is charged for that");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn after_a_suspension_the_clock_shows_the_date_again_and_nobody_pays_for_it() {
        let clock = Clock::new(Time(50_000));
        let uptime = Uptime::new(Time(50_000), Counter::default());
        for date in [0, 51_000] {
            uptime.pulse(&clock, Time(date));
            assert_eq!((clock.now(), uptime.stalled_ms(clock.now())), (Time(50_000), 0));
        }
        uptime.pulse(&clock, Time(3_650_000));
        assert_eq!(clock.now(), Time(3_650_000));
        assert_eq!(uptime.service(clock.now()), Service::UpSince(Time(3_650_000)));
    }

    #[test]
    fn a_stall_counts_once_even_before_the_pulse_notices_and_a_long_one_is_downtime() {
        let uptime = Uptime::new(Time(0), Counter::default());
        let sums = [99, 100, 100, 150, 2_100].map(|now| uptime.stalled_ms(Time(now)));
        assert_eq!(sums, [0, 100, 100, 100, 2_100]);
        assert_eq!(uptime.service(Time(2_100)), Service::UpSince(Time(0)));
        assert_eq!(uptime.service(Time(9_000)), Service::UpSince(Time(9_000)));
    }
}
