//! What a room can be asked.

use crate::protocol::{Proposal, Refusal};
use crate::referee::{Command, Person, PlayerId};
use crate::server::common::{Address, Features};
use crate::server::transport::{self, Client};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// `may_sit` matters only if a new seat would be taken.
    Join {
        client: Client,
        may_sit: Result<(), Box<Refusal>>,
    },
    Watch(Client),
    /// Lets in the sockets that the game was made for.
    Admit(Vec<Client>),
    /// From a socket that is outside. A member leaves through the directory, which needs no store.
    Leave,
    Play(Command),
    Chat(String),
    Renamed(Arc<Person>),
    /// The socket's lowest round trip so far, in milliseconds.
    RoundTrip(u64),
    /// One snapshot, without entering.
    Peek(Features),
    /// Starts the review, or tells its progress. Going through the room has it worked out once.
    Review,
    /// The same, in this address's turn.
    ReviewFor(Address),
    /// One `game`, if the socket is outside and the game is its player's.
    Glance(Client),
    /// Needs no seat, and so works from outside.
    Decline(Client, Proposal),
    /// By the operator's order.
    Abort,
    /// Gives the game up for a player who is banned or erased.
    Expel(PlayerId),
    /// Drops an erased player's lines, which the store has dropped already.
    Forget(PlayerId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub client: Client,
    /// False for a spectator, even one who watches their own game.
    pub seated: bool,
    pub round_trip_ms: u64,
    /// It has been referred to the rematch, or came after that was agreed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub knows_rematch: bool,
}

impl transport::Request for Request {
    type Member = Member;

    fn is_onlooker(member: &Member) -> bool {
        !member.seated
    }

    fn may_repeat(&self) -> bool {
        use Request::*;
        match self {
            Play(_) | Chat(_) => false,
            // Whoever is declined cannot ask again in that game.
            Decline(..) => true,
            Join { .. } | Watch(_) | Admit(_) | Leave | Renamed(_) | RoundTrip(_) => true,
            Peek(_) | Review | ReviewFor(_) | Glance(_) | Abort | Expel(_) | Forget(_) => true,
        }
    }
}
