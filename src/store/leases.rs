//! Who runs what, when several servers share one store. Each server has one lease, and rooms,
//! tournaments and the lobby belong to leases, so renewing costs the same however many there are.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

use super::Answer;
use crate::protocol::{RoomCode, TournamentCode};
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

/// What a lease can claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owned {
    Game(RoomCode),
    Tournament(TournamentCode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// `inherited` if the last owner did not release it, and its lease has ended.
    Mine {
        lease: Lease,
        inherited: bool,
    },
    Theirs(Lease),
    /// Or no such tournament.
    NoSuchRoom,
}

/// A store that has this refuses to append to, or delete, a game or a tournament that its present
/// lease does not own. A new one is its own, but a rematch or an `unowned` game is nobody's.
/// Only the lease that has the lobby stores a `paired` one. `Reader::due` and `Reader::tournaments_due` leave out what other leases own.
pub trait Leases: Send + Sync + 'static {
    /// Tells this store's servers from others on the same bus. Letters and digits only.
    fn cluster_name(&self) -> &str;

    /// Takes a new lease, for the same node as any earlier one, and ends that earlier one.
    fn join(&self, term: Duration) -> Answer<Lease>;

    /// Makes the lease last for `term` from now, even if it was overdue, and takes the lobby if no
    /// lease has it. With `reap`, first ends others that are overdue. `None` if this one has ended.
    fn renew(&self, term: Duration, reap: bool) -> Answer<Option<Roster>>;

    /// Ends that server's lease if it has no connection to the store, as after its process has died.
    fn end_if_disconnected(&self, node: Node) -> Answer<()>;

    /// Takes each unless another lease has it. Fails if this server's lease has ended. After
    /// `Mine`, a read sees every append of earlier owners, and they can make no more.
    fn claim(&self, wanted: Vec<Owned>) -> Answer<Vec<Claim>>;

    /// Passes over what is not this lease's. A release or a claim whose outcome is unknown takes
    /// effect before the next one, or never.
    fn release(&self, unwanted: Vec<Owned>) -> Answer<()>;

    /// Ends the lease.
    fn leave(&self) -> Answer<()>;
}
