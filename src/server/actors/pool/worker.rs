//! A thread that searches.

use crate::computer::{Budget, Computer, Level};
use crate::engine::{Decision, Engine};
use crate::protocol::RoomCode;
use crate::review::Reviewer;
use crate::server::common::priority;
use rand::seq::IndexedRandom;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::{io, thread};
use tokio::sync::mpsc::UnboundedSender;

/// `--help` and `docs/operations.md` give this figure.
const TREE_BYTES: usize = 64 << 20;

pub enum Work {
    Move(Box<Search>),
    /// One position of it.
    Review(RoomCode, Box<Reviewer>),
}

pub struct Search {
    pub level: Level,
    pub engine: Engine,
    pub budget: Budget,
}

pub enum Finished {
    Search {
        worker: usize,
        found: Found,
    },
    /// With no reviewer if the step panicked.
    ReviewStep {
        worker: usize,
        room: RoomCode,
        reviewer: Option<Box<Reviewer>>,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub struct Found {
    /// `None` only if there is no legal move.
    pub decision: Option<Decision>,
    pub panicked: bool,
}

/// Nobody joins the thread, so no search holds up the server's exit.
pub fn spawn(
    index: usize,
    niceness: i32,
    pool: UnboundedSender<Finished>,
) -> io::Result<Sender<Work>> {
    let (sender, searches) = mpsc::channel();
    thread::Builder::new().name(format!("computer-{index}")).spawn(move || {
        priority::lower(niceness);
        // Made on first use, so that a thread which is never needed has no tree.
        let mut computer: Option<Computer> = None;
        for work in searches {
            _ = pool.send(match work {
                Work::Move(search) => {
                    let Search { level, engine, budget } = *search;
                    let think = |computer: &mut Computer| {
                        computer.set_level(level);
                        computer.decide(&engine, &budget)
                    };
                    let found = guard(&engine, || borrow(&mut computer, think));
                    Finished::Search { worker: index, found }
                }
                Work::Review(room, mut reviewer) => {
                    let step = || borrow(&mut computer, |computer| reviewer.step(computer));
                    let reviewer = catch_unwind(AssertUnwindSafe(step)).ok().map(|_| reviewer);
                    Finished::ReviewStep { worker: index, room, reviewer }
                }
            });
        }
    })?;
    Ok(sender)
}

/// The computer is taken out, so that a panic takes the half-changed tree with it.
fn borrow<T>(slot: &mut Option<Computer>, work: impl FnOnce(&mut Computer) -> T) -> T {
    let fresh = || Computer::new(Level::MAX).with_threads(1).with_memory(TREE_BYTES);
    let mut computer = slot.take().unwrap_or_else(fresh);
    let done = work(&mut computer);
    *slot = Some(computer);
    done
}

/// Any legal move stands in for a search that fails, since asking again could fail for ever.
fn guard(engine: &Engine, think: impl FnOnce() -> Option<Decision>) -> Found {
    let thought = catch_unwind(AssertUnwindSafe(think));
    let panicked = thought.is_err();
    let legal: Vec<_> = match engine.options() {
        [] => engine.legal().map(Decision::Move).collect(),
        options => options.iter().copied().map(Decision::Choice).collect(),
    };
    let decision = thought.ok().flatten().filter(|decision| legal.contains(decision));
    Found { decision: decision.or_else(|| legal.choose(&mut rand::rng()).copied()), panicked }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_fails_in_any_way_still_gives_a_legal_move() {
        let mut engine = Engine::new("2x2".parse().unwrap());
        engine.play(0, 0).unwrap();
        let decision = Some(Decision::Move((1, 1)));
        assert_eq!(guard(&engine, || decision), Found { decision, panicked: false });
        for (found, panicked) in [
            (guard(&engine, || panic!("this panic is on purpose")), true),
            (guard(&engine, || Some(Decision::Move((0, 0)))), false),
            (guard(&engine, || None), false),
        ] {
            assert!(engine.legal().any(|at| found.decision == Some(Decision::Move(at))));
            assert_eq!(found.panicked, panicked);
        }
    }
}
