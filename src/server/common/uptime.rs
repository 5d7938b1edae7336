//! Whether the server can take moves, and since when. Nobody's clock pays for the time before.

use super::clock::{self, Clock};
use crate::referee::{Service, Time};
use crate::store::Health;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::timeout;

const PULSE: Duration = Duration::from_millis(500);

/// A gap this long between pulses means that the process or its machine was frozen.
const FROZEN_MS: u64 = 2_500;

pub struct Uptime {
    up_since: AtomicU64,
    last_pulse: AtomicU64,
    store_failing: AtomicBool,
    cluster_failing: AtomicBool,
    changed: Notify,
}

impl Uptime {
    pub fn new(now: Time) -> Self {
        Self {
            up_since: now.0.into(),
            last_pulse: now.0.into(),
            store_failing: false.into(),
            cluster_failing: false.into(),
            changed: Notify::new(),
        }
    }

    pub fn service(&self, now: Time) -> Service {
        if self.is_down() {
            Service::Down
        } else if self.was_frozen(now) {
            // After a thaw, a room's timer may run before the pulse does.
            Service::UpSince(now)
        } else {
            Service::UpSince(Time(self.up_since.load(SeqCst)))
        }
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
        self.up_since.store(clock::now().0, SeqCst);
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
            if self.pulse(clock::shared(), clock::date()) || changed {
                return;
            }
        }
    }

    /// Tells whether the server has just thawed.
    fn pulse(&self, clock: &Clock, date: Time) -> bool {
        // Any skip is long enough to count as a freeze.
        clock.catch_up(date, FROZEN_MS);
        self.pulse_at(clock.now())
    }

    fn pulse_at(&self, now: Time) -> bool {
        let thawed = self.was_frozen(now);
        if thawed {
            tracing::warn!("the server was frozen for a while; no clock is charged for it");
            self.up_since.store(now.0, SeqCst);
        }
        self.last_pulse.store(now.0, SeqCst);
        thawed
    }

    fn was_frozen(&self, now: Time) -> bool {
        now.since(Time(self.last_pulse.load(SeqCst))) > FROZEN_MS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn after_a_suspension_the_clock_shows_the_date_again_and_nobody_pays_for_it() {
        let (clock, uptime) = (Clock::new(Time(50_000)), Uptime::new(Time(50_000)));
        for date in [0, 51_000] {
            assert!(!uptime.pulse(&clock, Time(date)));
            assert_eq!(clock.now(), Time(50_000));
        }
        assert!(uptime.pulse(&clock, Time(3_650_000)));
        assert_eq!(clock.now(), Time(3_650_000));
        assert_eq!(uptime.service(clock.now()), Service::UpSince(Time(3_650_000)));
    }

    #[test]
    fn a_freeze_counts_as_downtime_even_before_the_pulse_notices() {
        let uptime = Uptime::new(Time(0));
        assert!(!uptime.pulse_at(Time(2_000)));
        assert_eq!(uptime.service(Time(4_000)), Service::UpSince(Time(0)));
        assert_eq!(uptime.service(Time(9_000)), Service::UpSince(Time(9_000)));
        assert!(uptime.pulse_at(Time(9_001)));
        assert_eq!(uptime.service(Time(9_500)), Service::UpSince(Time(9_001)));
    }
}
