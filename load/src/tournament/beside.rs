//! Ordinary games, which show whether a tournament holds up others. They have a thread of their
//! own, so that their moves do not wait in this process behind thousands of players' events.

use super::crashes::Crashes;
use crate::fault::Fault;
use crate::plan::Plan;
use crate::table::Table;
use crate::tasks;
use std::convert::Infallible;
use std::ops::Range;
use std::time::Duration;
use tokio::runtime;
use tokio::sync::{mpsc, oneshot};
use tokio::task::LocalSet;
use tokio::time::{Instant, sleep_until};

const PACE: Duration = Duration::from_millis(100);

/// From when a move was due until the opponent had it.
pub type Move = Range<Instant>;

/// Returns the moves so far, and the fault that stops the games. They go on until the process ends.
pub fn start(
    plan: &'static Plan,
    games: u32,
    crashes: &'static Crashes,
) -> (mpsc::UnboundedReceiver<Move>, impl Future<Output = Fault>) {
    let ((moved, moves), (fail, fault)) = (mpsc::unbounded_channel(), oneshot::channel());
    std::thread::spawn(move || {
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let games =
            (0..games).map(|index| play(plan, PACE * index / games, crashes, moved.clone()));
        let run = |runtime| LocalSet::new().block_on(&runtime, tasks::all(games));
        if let Err(fault) = runtime.map_err(Fault::from).and_then(run) {
            _ = fail.send(fault);
        }
    });
    (moves, async { fault.await.expect("the games end only in a fault") })
}

/// A crash ends the game, and two new players begin another.
async fn play(
    plan: &Plan,
    offset: Duration,
    crashes: &Crashes,
    moved: mpsc::UnboundedSender<Move>,
) -> Result<Infallible, Fault> {
    let mut survived = 0;
    loop {
        let Err(fault) = play_on_new_sockets(plan, offset, &moved).await;
        crashes.excuse(fault, survived)?;
        survived += 1;
        crashes.await_restart(survived).await;
    }
}

async fn play_on_new_sockets(
    plan: &Plan,
    offset: Duration,
    moved: &mpsc::UnboundedSender<Move>,
) -> Result<Infallible, Fault> {
    let mut table = Table::set(plan, 0, 0).await?;
    let mut due = Instant::now() + offset;
    loop {
        if table.is_over() {
            table.next_game(plan).await?;
        }
        sleep_until(due).await;
        _ = moved.send(due..table.make_move().await?);
        due += PACE;
    }
}
