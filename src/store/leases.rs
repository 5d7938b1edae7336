//! Who runs what, when several servers share one store. Each server has one lease, and rooms and the
//! lobby belong to leases, so renewing costs the same however many rooms there are.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

use super::Answer;
use crate::protocol::RoomCode;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// One run of one server. Numbers start at 1, and stay below 2²⁴.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Node(pub u32);

/// A lease ends only when its row is removed. A server that has lost one takes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lease {
    /// Never used twice.
    pub id: i64,
    pub node: Node,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roster {
    /// By id.
    pub leases: Vec<Lease>,
    pub lobby: Option<Lease>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// `inherited` if the room's last owner did not release it, and its lease has ended.
    Mine {
        lease: Lease,
        inherited: bool,
    },
    Theirs(Lease),
    NoSuchRoom,
}

/// A store that has this refuses to append to, or delete, a game that its present lease does not
/// own. `Write::Create` makes a game its own, and a rematch is nobody's. `Reader::due` leaves out
/// the games that other leases own.
pub trait Leases: Send + Sync + 'static {
    /// Tells this store's servers from others on the same bus. Letters and digits only.
    fn cluster_name(&self) -> &str;

    /// Takes a new lease, for the same node as any earlier one, and ends that earlier one.
    fn join(&self, term: Duration) -> Answer<Lease>;

    /// Makes the lease last for `term` from now, even if it was overdue, and takes the lobby if no
    /// lease has it. With `reap`, first ends others that are overdue. `None` if this one has ended.
    fn renew(&self, term: Duration, reap: bool) -> Answer<Option<Roster>>;

    /// Takes the room unless another lease has it. Fails if this server's lease has ended. After
    /// `Mine`, a read sees every append of earlier owners, and they can make no more.
    fn claim(&self, room: RoomCode) -> Answer<Claim>;

    /// Does nothing unless the room is this lease's.
    fn release(&self, room: RoomCode) -> Answer<()>;

    /// Ends the lease.
    fn leave(&self) -> Answer<()>;
}
