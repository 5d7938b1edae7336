//! What actors take and give. Whatever is `Serialize` here also crosses between servers, so it is
//! held to the fixture that `docs/cluster.md` describes.

use crate::protocol::{Preferences, Refusal, RoomCode, TournamentCode};
use crate::referee::{Person, Time};
use crate::server::common::{Address, Features};
use crate::store::Node;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::sync::Arc;
use tokio_tungstenite::tungstenite::Utf8Bytes;

const SOCKET_BITS: u32 = 40;

/// Enough for a move, which then needs no second allocation.
const USUAL_FRAME_BYTES: usize = 256;

/// An event as it is sent. Clones share one allocation.
pub type Frame = Utf8Bytes;

pub fn encode(event: &impl Serialize) -> Frame {
    let mut json = Vec::with_capacity(USUAL_FRAME_BYTES);
    serde_json::to_writer(&mut json, event).expect("events are plain data");
    Frame::try_from(json).expect("JSON is UTF-8")
}

/// An actor. Each runs on one server at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Name {
    Lobby,
    Room(RoomCode),
    Tournament(TournamentCode),
}

/// The server's number, and then the socket's, which counts from 1. An actor that calls another, or is
/// its member, takes one too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SocketId(pub u64);

impl SocketId {
    /// The id before a server's first, which no socket has.
    pub fn nobody(node: Node) -> Self {
        Self(u64::from(node.0) << SOCKET_BITS)
    }

    pub fn node(self) -> Node {
        Node((self.0 >> SOCKET_BITS) as u32)
    }
}

/// A socket that has said hello.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Client {
    pub socket: SocketId,
    pub person: Arc<Person>,
    /// Carried along, since a new room counts against it even if the socket has gone by then.
    pub address: Address,
    pub features: Features,
}

/// Where the one answer to a request goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplyTo {
    pub socket: SocketId,
    /// Given by a relay, which keeps the tag.
    pub serial: u64,
    #[serde(skip)]
    pub tag: Tag,
}

impl ReplyTo {
    pub fn new(socket: SocketId, tag: Tag) -> Self {
        Self { socket, serial: 0, tag }
    }
}

/// What a connection needs to know of a request when its answer comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub id: Option<i64>,
    pub room: Option<RoomCode>,
    pub kind: Kind,
}

/// How a request's answer is treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    /// Counts against the socket's rate only if it is refused.
    Move,
    /// Its room or tournament exists only if it succeeds.
    Create,
    /// Its answer follows the `room` of the game that it starts.
    Rematch,
    /// A refusal follows the `room` of a pairing that came first.
    Lobby,
    /// Nobody waits for the answer.
    Silent,
}

/// What one kind of actor can be asked.
pub trait Request: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What the actor must know of a member to carry on after a restart or a move. The member's own
    /// server keeps a copy.
    type Member: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Whether it may be sent again when its outcome is unknown.
    fn may_repeat(&self) -> bool;

    /// Whether what the member is sent may wait for other work, if there are many such.
    fn is_onlooker(_: &Self::Member) -> bool {
        false
    }
}

pub enum Input<R: Request> {
    /// With when it was read, which is what a clock is charged by.
    Request(ReplyTo, Time, R),
    Members(Membership<R::Member>),
    /// The service may have changed.
    Wake,
    /// The actor's deadline may have come.
    Timeout,
}

/// A change of members that the actor did not make.
pub struct Membership<M> {
    /// These may be known already. They may have missed anything that they were sent.
    pub arrived: Vec<(SocketId, M)>,
    pub left: Vec<SocketId>,
    /// Whether those who left were cut off by a fault of ours.
    pub cut_off: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Output<M> {
    /// Makes the socket a member. If it has gone, the actor will hear that it left.
    Admit(SocketId, M),
    /// Does nothing unless the socket is a member.
    Update(SocketId, M),
    Dismiss(SocketId),
    Broadcast(#[serde(serialize_with = "write_frame", deserialize_with = "read_frame")] Frame),
    Send(
        Vec<SocketId>,
        #[serde(serialize_with = "write_frame", deserialize_with = "read_frame")] Frame,
    ),
    Answer(ReplyTo, Result<(), Refusal>),
    Refer(Referral),
}

/// Sends players on to a stored game. Their own servers have the room admit them. With no
/// clients it only wakes the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Referral {
    pub room: RoomCode,
    pub clients: Vec<Client>,
    /// Whose address the new room counts against.
    pub payer: Option<SocketId>,
}

/// For every socket of one player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Notice {
    Renamed(String),
    Preferences(Preferences),
    /// One of the player's games has changed. Each socket asks its room how, so that no older news
    /// can overtake newer, and is answered if it is outside. `inside` is a socket that is known to need no telling.
    Game {
        room: RoomCode,
        inside: Option<SocketId>,
    },
}

fn write_frame<S: Serializer>(frame: &Frame, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(frame)
}

fn read_frame<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Frame, D::Error> {
    String::deserialize(deserializer).map(Frame::from)
}
