//! Work that would hold up the moves on its thread.

use tokio::task::{JoinError, spawn_blocking};

/// Fails if the work panics. A simulated machine has one thread, so that its run repeats.
pub async fn on_a_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JoinError> {
    #[cfg(test)]
    if super::clock::SIMULATED.get().is_some() {
        return tokio::spawn(async { work() }).await;
    }
    spawn_blocking(work).await
}
