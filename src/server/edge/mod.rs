//! The network's edge: accepting sockets, HTTP, and a task for each WebSocket. It checks what
//! strangers send, and passes it to the actors.

mod api;
mod connection;
mod cookie;
mod gate;
mod http;
mod listener;
#[cfg(test)]
pub(super) mod tests;
mod token;
mod web;

pub use gate::Gate;
pub use listener::{bind, serve};

use super::actors::lobby::Lobby;
use super::actors::room::Rooms;
use super::actors::tournament::Tournaments;
use super::actors::{Enforcer, Games};
use super::club::Club;
use super::common::{Allowances, Chores, Limits, Metrics, Paces, Storage, Uptime};
use super::push::Pusher;
use super::transport::Network;
use crate::protocol::{ErrorCode, Refusal, printable};
use std::sync::Arc;

/// serde quotes the offending text, which may be as long as the request.
const MAX_CAUSE_CHARS: usize = 300;

/// Carries a club's pass, which a proxy would log if it were in the address.
const PASS_HEADER: &str = "ninefold-pass";

/// What requests are served with.
pub struct Edge {
    pub rooms: Arc<Rooms>,
    pub lobby: Arc<Lobby>,
    pub tournaments: Arc<Tournaments>,
    pub network: Arc<Network>,
    pub storage: Arc<Storage>,
    pub games: Games,
    pub enforcer: Enforcer,
    pub pusher: Arc<Pusher>,
    pub gate: Arc<Gate>,
    pub allowances: Arc<Allowances>,
    pub paces: Paces,
    pub chores: Chores,
    pub limits: Arc<Limits>,
    pub uptime: Arc<Uptime>,
    pub metrics: Arc<Metrics>,
    pub public_url: Option<String>,
    pub no_chat: bool,
    pub club: Option<Arc<Club>>,
    /// Whether the server itself speaks HTTPS.
    pub has_tls: bool,
}

fn bad_message(cause: &str) -> Refusal {
    let cause: String = printable(cause).chars().take(MAX_CAUSE_CHARS).collect();
    Refusal::new(ErrorCode::BadMessage, format!("The request makes no sense: {cause}."))
}
