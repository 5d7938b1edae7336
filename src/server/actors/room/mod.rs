//! A room: one game and the sockets in it. `state` decides, and `task` stores what it decided
//! before anyone is told.

mod alerts;
mod renames;
mod request;
mod seating;
mod state;
mod sweep;
mod task;

pub use alerts::Alerter;
pub use renames::{Seated, pass_on_renames};
pub use request::Request;
pub use seating::seat_referrals;
pub use sweep::{load_due, load_unparked, repeat_missed_news};
pub use task::RoomActor;

pub type Rooms = crate::server::transport::Directory<RoomActor>;
