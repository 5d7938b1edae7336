//! Lets moves go before the opening of games, which costs ten times as much and comes in waves.

use tokio::sync::Semaphore;
use tokio::task::yield_now;

/// For each thread that carries moves.
const AT_ONCE: usize = 2;

/// Only a few pass in each turn of the runtime, so what they begin never makes a long queue of tasks.
/// An idle server turns in microseconds.
pub struct Turnstile(Semaphore);

impl Turnstile {
    pub fn new() -> Self {
        let threads = tokio::runtime::Handle::current().metrics().num_workers();
        Self(Semaphore::new(AT_ONCE * threads))
    }

    pub async fn pass(&self) {
        let _place = self.0.acquire().await;
        yield_now().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use parking_lot::Mutex;
    use std::sync::Arc;

    #[tokio::test]
    async fn work_that_comes_during_a_wave_goes_before_nearly_all_of_it() {
        let (turnstile, done) = (Arc::new(Turnstile::new()), Arc::new(Mutex::new(0)));
        let mut wave = tokio::task::JoinSet::new();
        for (turnstile, done) in std::iter::repeat_n((turnstile, done.clone()), 200) {
            wave.spawn(async move {
                turnstile.pass().await;
                *done.lock() += 1;
            });
        }
        let (latecomer, ahead) = (done.clone(), 5 * AT_ONCE);
        assert!(tokio::spawn(async move { *latecomer.lock() }).await.unwrap() <= ahead);
        wave.join_all().await;
        assert_eq!(*done.lock(), 200);
    }
}
