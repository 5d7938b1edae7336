//! The server's clock: the date at start-up, plus monotonic time. Setting the date flags nobody.

use crate::referee::Time;
use std::pin::Pin;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, SystemTime};
use tokio::time::{Instant, Sleep, sleep_until};

/// Timers are never set further ahead than this. Whoever wakes early looks again.
const HORIZON_MS: u64 = 3_600_000;

static CLOCK: LazyLock<Clock> = LazyLock::new(|| Clock::new(date()));

#[cfg(test)]
thread_local! {
    /// The clocks of the simulated machine whose turn it is on this thread.
    pub static SIMULATED: std::cell::Cell<Option<&'static Simulated>> = Default::default();
}

#[cfg(test)]
pub struct Simulated {
    pub clock: Clock,
    pub date: Clock,
    pub date_set_by_ms: std::sync::atomic::AtomicI64,
}

pub struct Clock {
    start: Instant,
    /// What the time was at `start`, counting every later skip.
    start_ms: AtomicU64,
}

impl Clock {
    pub fn new(date: Time) -> Self {
        Self { start: Instant::now(), start_ms: date.0.into() }
    }

    pub fn now(&self) -> Time {
        Time(self.start_ms.load(SeqCst) + self.start.elapsed().as_millis() as u64)
    }

    /// Monotonic time stands still while the machine is suspended. This skips to the date if that
    /// is more than `slack_ms` ahead, and never goes back.
    pub fn catch_up(&self, date: Time, slack_ms: u64) {
        let lag = date.since(self.now());
        self.start_ms.fetch_add(if lag > slack_ms { lag } else { 0 }, SeqCst);
    }
}

pub fn shared() -> &'static Clock {
    #[cfg(test)]
    if let Some(simulated) = SIMULATED.get() {
        return &simulated.clock;
    }
    &CLOCK
}

pub fn date() -> Time {
    #[cfg(test)]
    if let Some(simulated) = SIMULATED.get() {
        return Time(
            simulated.date.now().0.saturating_add_signed(simulated.date_set_by_ms.load(SeqCst)),
        );
    }
    Time(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64)
}

pub fn now() -> Time {
    shared().now()
}

/// When to set a timer for `time`, or for no time in particular.
pub fn instant(time: Option<Time>, now: Time) -> Instant {
    let time = time.map_or(now + HORIZON_MS, |time| time.min(now + HORIZON_MS));
    let Clock { start, start_ms } = shared();
    *start + Duration::from_millis(time.since(Time(start_ms.load(SeqCst))))
}

/// A timer for a task that is mostly woken by something else, and so must be cheap to poll in vain.
pub struct Alarm {
    sleep: Pin<Box<Sleep>>,
    registered: Option<Waker>,
}

impl Alarm {
    pub fn new(time: Option<Time>, now: Time) -> Self {
        Self { sleep: Box::pin(sleep_until(instant(time, now))), registered: None }
    }

    /// It may still ring earlier. Waking in vain once costs less than a reset for each move.
    pub fn ring_by(&mut self, time: Option<Time>, now: Time) {
        let due = instant(time, now);
        if due < self.sleep.deadline() || self.sleep.is_elapsed() {
            self.sleep.as_mut().reset(due);
            self.registered = None;
        }
    }

    pub fn poll(&mut self, context: &mut Context) -> Poll<()> {
        if !self.registered.as_ref().is_some_and(|waker| waker.will_wake(context.waker())) {
            self.registered = Some(context.waker().clone());
        } else if !self.sleep.is_elapsed() {
            return Poll::Pending;
        }
        self.sleep.as_mut().poll(context)
    }
}
