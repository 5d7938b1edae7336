//! Running many sockets on one thread.

use crate::fault::Fault;
use futures::stream::{self, StreamExt, TryStreamExt};
use tokio::task::JoinSet;

/// Stays well inside the server's backlog of sockets.
const OPENED_AT_ONCE: usize = 64;

/// Opens `count` of something, a few at a time.
pub async fn open<T, F>(count: u32, each: impl FnMut(u32) -> F) -> Result<Vec<T>, Fault>
where
    F: Future<Output = Result<T, Fault>>,
{
    stream::iter(0..count).map(each).buffer_unordered(OPENED_AT_ONCE).try_collect().await
}

/// Runs them all at once, up to the first fault. Each is a task: within one task, thousands of
/// futures would all be polled again whenever it had used up its budget.
pub async fn all<T: 'static, F>(futures: impl IntoIterator<Item = F>) -> Result<Vec<T>, Fault>
where
    F: Future<Output = Result<T, Fault>> + 'static,
{
    let (mut tasks, mut results) = (JoinSet::new(), Vec::new());
    for future in futures {
        tasks.spawn_local(future);
    }
    while let Some(result) = tasks.join_next().await {
        results.push(result.expect("no task panics")?);
    }
    Ok(results)
}
