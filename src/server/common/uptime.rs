//! Whether the server can take moves, since when, and for how long it has stalled. Nobody's clock pays
//! for any of it.

use super::clock::{self, Clock};
use crate::referee::{Service, Time};
use crate::store::Health;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::timeout;

const PULSE: Duration = Duration::from_millis(50);

/// A gap this long between pulses is a stall: the server was not running, or was too busy to read.
pub const STALL_MS: u64 = 100;

/// After a stall this long, players' screens are put right.
pub const VISIBLE_STALL_MS: u64 = 1_000;

/// After one this long, players may have to connect again, so it counts as downtime.
const FROZEN_MS: u64 = 2_500;

const SLOW_ANSWER: Duration = Duration::from_millis(250);
const LOG_EVERY_MS: u64 = 10_000;

pub struct Uptime {
    up_since: AtomicU64,
    last_pulse: AtomicU64,
    last_recovery: AtomicU64,
    stalled_ms: Counter,
    /// Stalls may overlap, and no time counts twice.
    counted_to: AtomicU64,
    /// How many [`Stall`]s there are.
    stalls: AtomicUsize,
    /// When stalls were last logged, and their sum by then. Whoever counts a stall holds it.
    logged: Mutex<(Time, u64)>,
    store_failing: AtomicBool,
    cluster_failing: AtomicBool,
    changed: Notify,
}

/// While it lives, the server runs but cannot answer.
struct Stall<'a>(&'a Uptime);

impl Drop for Stall<'_> {
    fn drop(&mut self) {
        self.0.stalls.fetch_sub(1, SeqCst);
    }
}

impl Uptime {
    pub fn new(now: Time, stalled_ms: Counter) -> Self {
        Self {
            up_since: now.0.into(),
            last_pulse: now.0.into(),
            last_recovery: now.0.into(),
            stalled_ms,
            counted_to: now.0.into(),
            stalls: 0.into(),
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

    /// For an answer without which nobody can get into their game. If it is slow, all of the wait is a stall.
    pub async fn wait_for_store<T>(&self, mut answer: impl Future<Output = T> + Unpin) -> T {
        if let Ok(answer) = timeout(SLOW_ANSWER, &mut answer).await {
            return answer;
        }
        self.count_slow_answer(clock::now());
        self.stalls.fetch_add(1, SeqCst);
        let _stall = Stall(self);
        answer.await
    }

    pub fn can_answer(&self) -> bool {
        !self.is_down() && self.stalls.load(SeqCst) == 0
    }

    pub fn last_recovery(&self) -> Time {
        Time(self.last_recovery.load(SeqCst))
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
        if health == Health::Working {
            self.last_recovery.store(clock::now().0, SeqCst);
        }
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
        let last = Time(self.last_pulse.fetch_max(now.0, SeqCst));
        if self.stalls.load(SeqCst) > 0 {
            self.count(last, now);
        }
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
            self.count(Time(now.0 - gap_ms), now);
            if gap_ms > FROZEN_MS {
                self.up_since.fetch_max(now.0, SeqCst);
            }
            self.last_pulse.fetch_max(now.0, SeqCst);
        }
        if gap_ms >= VISIBLE_STALL_MS {
            self.announce();
        }
    }

    fn count_slow_answer(&self, now: Time) {
        // It may be slow because of a longer stall, which must not be taken for counted.
        self.count_any_stall(now);
        self.count(Time(now.0.saturating_sub(SLOW_ANSWER.as_millis() as u64)), now);
    }

    fn count(&self, from: Time, to: Time) {
        let counted_to = Time(self.counted_to.fetch_max(to.0, SeqCst));
        self.stalled_ms.inc_by(to.since(from.max(counted_to)));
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
    fn waits_that_overlap_count_no_time_twice() {
        let uptime = Uptime::new(Time(0), Counter::default());
        (0..10).for_each(|read| uptime.count(Time(10 * read), Time(10 * read + 250)));
        assert_eq!(uptime.stalled_ms.get(), 340);
    }

    #[test]
    fn a_freeze_counts_whole_if_a_slow_answer_is_the_first_to_notice() {
        let uptime = Uptime::new(Time(0), Counter::default());
        uptime.count_slow_answer(Time(2_000));
        assert_eq!(uptime.stalled_ms(Time(2_000)), 2_000);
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
