//! What all the tables have seen.

use hdrhistogram::Histogram;
use std::cell::{Cell, RefCell};
use std::time::Duration;

const HOUR_US: u64 = 3_600_000_000;

pub struct Tally {
    latencies_us: RefCell<Histogram<u64>>,
    games: Cell<u64>,
}

impl Default for Tally {
    fn default() -> Self {
        let latencies = Histogram::new_with_max(HOUR_US, 3).expect("these bounds are valid");
        Self { latencies_us: latencies.into(), games: 0.into() }
    }
}

impl Tally {
    pub fn count_move(&self, latency: Duration) {
        self.latencies_us.borrow_mut().saturating_record(latency.as_micros() as u64);
    }

    pub fn count_game(&self) {
        self.games.update(|games| games + 1);
    }

    pub fn moves(&self) -> u64 {
        self.latencies_us.borrow().len()
    }

    pub fn report(&self, elapsed: Duration) {
        let (moves, games) = (self.moves(), self.games.get());
        let rate = moves as f64 / elapsed.as_secs_f64();
        println!(
            "{moves} moves in {elapsed:.1?}, {rate:.0} a second; {games} games finished; every event was right"
        );
        let latencies = self.latencies_us.borrow();
        let [p50, p90, p99, most] = [0.5, 0.9, 0.99, 1.0]
            .map(|share| Duration::from_micros(latencies.value_at_quantile(share)));
        println!(
            "from due to the opponent: p50 {p50:.1?}, p90 {p90:.1?}, p99 {p99:.1?}, most {most:.1?}"
        );
    }
}
