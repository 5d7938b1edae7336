//! The threads on which the computer thinks, and the actor that shares them out.
//!
//! The actor owns the queue, so no room waits for a lock that a thread of low priority holds.

mod handle;
mod job;
mod lines;
mod queue;
mod reviews;
mod scheduler;
mod worker;

pub use handle::{Pool, Ticket};
pub use job::{Answer, Job};
pub use scheduler::Scheduler;
