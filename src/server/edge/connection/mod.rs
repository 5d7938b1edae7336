//! One WebSocket. `task` moves frames, `session` keeps requests in order, and `requests` sends each
//! to where it is served, or to the file for its kind.

mod devices;
mod greeting;
mod heartbeat;
mod identity;
mod new_game;
mod parse;
mod preferences;
mod ration;
mod reports;
mod requests;
mod session;
mod stream;
mod task;
#[cfg(test)]
mod tests;
mod tournaments;
mod turns;
mod websocket;

pub use stream::Stream;
pub use task::run;
pub use websocket::{Wire, open};
