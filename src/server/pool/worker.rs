//! A thread that searches.

use super::Message;
use crate::computer::{Budget, Computer, Level};
use crate::engine::{At, Engine};
use rand::seq::IndexedRandom;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::{io, thread};
use tokio::sync::mpsc::UnboundedSender;

/// `--help` and `docs/operations.md` give this figure.
const TREE_BYTES: usize = 64 << 20;

pub struct Search {
    pub level: Level,
    pub engine: Engine,
    pub budget: Budget,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Found {
    /// `None` only if there is no legal move.
    pub at: Option<At>,
    pub panicked: bool,
}

/// Nobody joins the thread, so no search holds up the server's exit.
pub fn spawn(index: usize, pool: UnboundedSender<Message>) -> io::Result<Sender<Search>> {
    let (sender, searches) = mpsc::channel();
    thread::Builder::new().name(format!("computer-{index}")).spawn(move || {
        lower_priority();
        // Made on first use, so that a thread which is never needed has no tree.
        let mut computer: Option<Computer> = None;
        for Search { level, engine, budget } in searches {
            let found = guard(&engine, || {
                // Taken out, so that a panic takes the half-changed tree with it.
                let fresh = || Computer::new(level).with_threads(1).with_memory(TREE_BYTES);
                let mut thinker = computer.take().unwrap_or_else(fresh);
                thinker.set_level(level);
                let thought = thinker.think(&engine, &budget);
                computer = Some(thinker);
                thought.map(|thought| thought.at)
            });
            _ = pool.send(Message::Done { worker: index, found });
        }
    })?;
    Ok(sender)
}

/// Any legal move stands in for a search that fails, since asking again could fail for ever.
fn guard(engine: &Engine, think: impl FnOnce() -> Option<At>) -> Found {
    let thought = catch_unwind(AssertUnwindSafe(think));
    let panicked = thought.is_err();
    let legal = thought.ok().flatten().filter(|at| engine.check(at.0, at.1).is_ok());
    Found { at: legal.or_else(|| engine.legal_moves().choose(&mut rand::rng()).copied()), panicked }
}

/// Only on Linux is niceness a thread's own; elsewhere this would slow the whole server.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    // SAFETY: `nice` takes a number and touches no memory of ours. Failing changes nothing.
    unsafe {
        libc::nice(10);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_fails_in_any_way_still_gives_a_legal_move() {
        let mut engine = Engine::new("2x2".parse().unwrap());
        engine.play(0, 0).unwrap();
        assert_eq!(guard(&engine, || Some((1, 1))), Found { at: Some((1, 1)), panicked: false });
        for (found, panicked) in [
            (guard(&engine, || panic!("this panic is on purpose")), true),
            (guard(&engine, || Some((0, 0))), false),
            (guard(&engine, || None), false),
        ] {
            assert!(engine.legal_moves().contains(&found.at.unwrap()));
            assert_eq!(found.panicked, panicked);
        }
    }
}
