//! What all the sockets have seen.

use hdrhistogram::Histogram;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::time::Duration;

const HOUR_US: u64 = 3_600_000_000;

pub struct Tally {
    /// One for each move, pairing or look-up.
    latencies_us: RefCell<Histogram<u64>>,
    /// What a mode counts besides: games finished, lobby updates, or games on pages.
    extras: Cell<u64>,
    /// Paced moves that were still to be made when the time ran out.
    overdue: Cell<u64>,
    /// The server's CPU time when the tally began.
    cpu_before: Cell<Duration>,
    cpu_between_games: Cell<Duration>,
}

impl Tally {
    /// Every task adds to it until the process ends.
    pub fn leak() -> &'static Self {
        let latencies = Histogram::new_with_max(HOUR_US, 3).expect("these bounds are valid");
        Box::leak(Box::new(Self {
            latencies_us: latencies.into(),
            extras: Cell::default(),
            overdue: Cell::default(),
            cpu_before: Cell::default(),
            cpu_between_games: Cell::default(),
        }))
    }

    /// Forgets the warm-up.
    pub fn begin(&self, cpu: Duration) {
        self.latencies_us.borrow_mut().reset();
        self.extras.take();
        self.cpu_before.set(cpu);
        self.cpu_between_games.take();
    }

    pub fn add(&self, latency: Duration) {
        self.latencies_us.borrow_mut().saturating_record(latency.as_micros() as u64);
    }

    pub fn add_extras(&self, count: u64) {
        self.extras.update(|extras| extras + count);
    }

    pub fn add_overdue(&self, count: u64) {
        self.overdue.update(|overdue| overdue + count);
    }

    /// `cpu` is the server's before and after. It may begin in the warm-up.
    pub fn add_between_games(&self, cpu: Range<Duration>) {
        let spent = cpu.end - cpu.start.max(self.cpu_before.get());
        self.cpu_between_games.update(|sum| sum + spent);
    }

    pub fn count(&self) -> u64 {
        self.latencies_us.borrow().len()
    }

    pub fn extras(&self) -> u64 {
        self.extras.get()
    }

    pub fn overdue(&self) -> u64 {
        self.overdue.get()
    }

    pub fn cpu_between_games(&self) -> Duration {
        self.cpu_between_games.get()
    }

    pub fn latency(&self, quantile: f64) -> Duration {
        Duration::from_micros(self.latencies_us.borrow().value_at_quantile(quantile))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_out_the_part_of_an_opening_that_was_in_the_warm_up() {
        let (tally, ms) = (Tally::leak(), Duration::from_millis);
        tally.add_between_games(ms(0)..ms(40));
        tally.begin(ms(100));
        tally.add_between_games(ms(90)..ms(120));
        tally.add_between_games(ms(200)..ms(230));
        assert_eq!(tally.cpu_between_games(), ms(50));
    }
}
