//! A shared database in memory, with leases and a fence as PostgreSQL has them, behind a [`Wire`] that
//! a simulation can slow or cut. It passes the same suites as the real one.

use super::*;
use futures::FutureExt;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::time::Instant;

/// A server has connections of its own for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Commit,
    Claim,
    Lease,
    Read,
}

pub type Work = Box<dyn FnOnce() + Send>;

/// The way from a server to the database.
pub trait Wire: Send + Sync + 'static {
    /// After an error the work may have been done, or may still be.
    fn carry(&self, lane: Lane, work: Work) -> Answer<()>;
}

/// A bug that is put in on purpose, to show that a checker finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// Anyone's append is taken, and goes to the game's end.
    NoFence,
    /// A move counts as stored as soon as it is sent, and so is told before it is stored.
    ToldBeforeStored,
    RatedTwice,
}

#[derive(Default)]
pub struct Database {
    pub memory: Memory,
    flaw: Option<Flaw>,
    tables: Mutex<Tables>,
}

#[derive(Default)]
struct Tables {
    /// By id, each with when it is overdue and with its server's connections.
    leases: BTreeMap<i64, (Node, Instant, Weak<()>)>,
    lobby: Option<i64>,
    owners: BTreeMap<Owned, i64>,
    codes: BTreeMap<GameId, RoomCode>,
    /// The latest call that has arrived in each lane that keeps its order. Lone servers are all node 0.
    arrived: BTreeMap<(Node, Lane), u64>,
    last_lease: i64,
    last_node: u32,
}

pub struct Connection {
    database: Arc<Database>,
    wire: Box<dyn Wire>,
    node: Node,
    lease: Arc<AtomicI64>,
    is_open: Arc<()>,
}

static LAST_CALL: AtomicU64 = AtomicU64::new(0);

/// For what memory has, which is there at once.
pub fn at_once<T>(answer: Answer<T>) -> T {
    answer.now_or_never().expect("memory waits for nothing").expect("memory does not fail")
}

impl Database {
    pub fn with(flaw: Option<Flaw>) -> Arc<Self> {
        Arc::new(Self { flaw, ..Self::default() })
    }

    pub fn connect(self: &Arc<Self>, wire: impl Wire, in_cluster: bool) -> Connection {
        let mut tables = self.tables.lock();
        tables.last_node += 1;
        let node = Node(if in_cluster { tables.last_node } else { 0 });
        tables.arrived.insert((node, Lane::Commit), LAST_CALL.fetch_add(1, SeqCst));
        let (lease, is_open) = Default::default();
        Connection { database: Arc::clone(self), wire: Box::new(wire), node, lease, is_open }
    }

    /// Every game that was ever made, oldest first.
    pub fn games(&self) -> Vec<RoomCode> {
        self.tables.lock().codes.values().copied().collect()
    }

    fn write(&self, tables: &mut Tables, fence: Option<i64>, mut write: Write) -> Written {
        let is_fenced = |what| fence.is_some() && tables.owner(what).map(|it| it.id) != fence;
        let game = |at: &Cursor| tables.codes.get(&at.game).copied();
        let new_tournament = write.tournament().map(|append| append.code);
        let new_tournament = new_tournament.filter(|&code| !self.has(Owned::Tournament(code)));
        match &mut write {
            Write::Append(Append { at, .. }) if self.flaw == Some(Flaw::NoFence) => {
                let stored = game(at).and_then(|code| at_once(self.memory.game(code)));
                *at = stored.map_or(*at, |stored| stored.end);
            }
            Write::Append(Append { at, .. }) | Write::Delete(at)
                if game(at).map(Owned::Game).is_some_and(is_fenced) =>
            {
                return Err(Conflict);
            }
            Write::Chat(at, _) if game(at).map(Owned::Game).is_some_and(is_fenced) => {
                return Ok(None);
            }
            Write::Create(new) if new.paired && fence.is_some() && tables.lobby != fence => {
                return Err(Conflict);
            }
            Write::Tournament(append)
                if new_tournament.is_none() && is_fenced(Owned::Tournament(append.code)) =>
            {
                return Err(Conflict);
            }
            _ => {}
        }
        let end = at_once(self.memory.commit(vec![write.clone()])).remove(0)?;
        if let (Some(Flaw::RatedTwice), Write::Append(append), Some(at)) = (self.flaw, &write, end)
        {
            let conclusion = append.conclusion.clone();
            let again = Append { conclusion, ..Append::new(at, Vec::new(), None) };
            at_once(self.memory.commit(vec![Write::Append(again)]));
        }
        if let Some(new) = write.new_game()
            && let Some(stored) = at_once(self.memory.game(new.code))
        {
            tables.codes.insert(stored.end.game, new.code);
            let is_owned = matches!(write, Write::Create(_)) && !new.unowned;
            tables.owners.remove(&Owned::Game(new.code));
            tables.owners.extend(fence.filter(|_| is_owned).map(|it| (Owned::Game(new.code), it)));
        }
        tables.owners.extend(new_tournament.map(Owned::Tournament).zip(fence));
        Ok(end)
    }

    fn has(&self, what: Owned) -> bool {
        match what {
            Owned::Game(code) => at_once(self.memory.game(code)).is_some(),
            Owned::Tournament(code) => at_once(self.memory.tournament(code)).is_some(),
        }
    }
}

impl Tables {
    fn lease(&self, id: i64) -> Option<Lease> {
        self.leases.get(&id).map(|&(node, ..)| Lease { id, node })
    }

    fn owner(&self, what: Owned) -> Option<Lease> {
        self.lease(*self.owners.get(&what)?)
    }

    fn end_leases(&mut self, ends: impl Fn(i64, &(Node, Instant, Weak<()>)) -> bool) {
        self.leases.retain(|&id, lease| !ends(id, lease));
        self.lobby = self.lobby.filter(|id| self.leases.contains_key(id));
    }
}

impl Connection {
    fn ask<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce(&Database, &mut Tables) -> Result<T, StoreError> + Send + 'static,
    ) -> Answer<T> {
        let (database, node) = (Arc::clone(&self.database), self.node);
        let (call, (reply, answer)) = (LAST_CALL.fetch_add(1, SeqCst), std::sync::mpsc::channel());
        let arrive = move || {
            let mut tables = database.tables.lock();
            let keeps_order = matches!(lane, Lane::Commit | Lane::Claim);
            let latest = tables.arrived.entry((node, lane)).or_default();
            *latest = call.max(*latest);
            if call == *latest || !keeps_order {
                _ = reply.send(work(&database, &mut tables));
            }
        };
        let carried = self.wire.carry(lane, Box::new(arrive));
        async move { carried.await.and_then(|()| answer.try_recv().or(Err(StoreError::Unavailable))?) }
            .boxed()
    }

    fn fence(&self) -> Option<i64> {
        (self.node != Node(0)).then(|| self.lease.load(SeqCst))
    }

    /// Leaves out what other leases own.
    fn due<T: Copy + Send + 'static>(
        &self,
        find: impl FnOnce(&Memory) -> Answer<Vec<T>> + Send + 'static,
        owned: fn(T) -> Owned,
    ) -> Answer<Vec<T>> {
        let fence = self.fence();
        self.ask(Lane::Read, move |database, tables| {
            let is_ours =
                |&code: &T| tables.owner(owned(code)).is_none_or(|it| Some(it.id) == fence);
            Ok(at_once(find(&database.memory)).into_iter().filter(is_ours).collect())
        })
    }
}

impl Backend for Connection {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        let (fence, early) = (self.fence(), self.database.flaw == Some(Flaw::ToldBeforeStored));
        let hoped = |write: &Write| match write {
            Write::Append(Append { at, records, summary: None, .. }) if early => {
                Some(Ok(Some(at.after(records))))
            }
            _ => None,
        };
        let hoped: Option<Vec<Written>> = writes.iter().map(hoped).collect();
        let committed = self.ask(Lane::Commit, move |database, tables| {
            Ok(writes.into_iter().map(|write| database.write(tables, fence, write)).collect())
        });
        hoped.map_or(committed, |hoped| std::future::ready(Ok(hoped)).boxed())
    }

    fn reader(&self) -> &dyn Reader {
        self
    }

    fn close(&self) -> Answer<()> {
        std::future::ready(Ok(())).boxed()
    }
}

macro_rules! from_memory {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $found:ty;)+) => {$(
        fn $name(&self, $($argument: $kind),*) -> Answer<$found> {
            self.ask(Lane::Read, move |database, _| Ok(at_once(database.memory.$name($($argument),*))))
        }
    )+};
}

impl Reader for Connection {
    from_memory! {
        game(code: RoomCode) -> Option<StoredGame>;
        player(id: PlayerId) -> Option<StoredPlayer>;
        history(page: Page) -> Vec<(Place, RoomCode)>;
        past(page: Page) -> Option<Past>;
        steps(player: PlayerId, variant: Variant, limit: u32) -> Vec<Step>;
        leaders(variant: Variant, bots: bool, now: Time, limit: u32) -> Vec<Ranked>;
        review(code: RoomCode) -> Option<String>;
        chat(code: RoomCode) -> Vec<KeptLine>;
        blocked(player: PlayerId) -> Vec<(PlayerId, String)>;
        seeks() -> Vec<StoredSeek>;
        subscriptions(player: PlayerId) -> Vec<Subscription>;
        push_key() -> Option<Vec<u8>>;
        uptime() -> Vec<Span>;
        tournament(code: TournamentCode) -> Option<StoredTournament>;
        open_tournaments(limit: u32) -> Vec<String>;
        tournaments_of(player: PlayerId, with_unlisted: bool, limit: u32) -> Vec<(String, Role)>;
        devices(player: PlayerId) -> StoredDevices;
        chatted_in(player: PlayerId) -> Vec<RoomCode>;
        players_after(id: Option<PlayerId>, limit: u32) -> Vec<(PlayerId, String)>;
        orders(which: Orders) -> Vec<(u64, Order)>;
        reports() -> Vec<(u64, Report)>;
    }

    fn due(&self, by: Time) -> Answer<Vec<RoomCode>> {
        self.due(move |memory| memory.due(by), Owned::Game)
    }

    fn tournaments_due(&self, by: Time) -> Answer<Vec<TournamentCode>> {
        self.due(move |memory| memory.tournaments_due(by), Owned::Tournament)
    }

    fn named(&self, name: &str, tag: &str, limit: u32) -> Answer<Vec<(PlayerId, String)>> {
        let (name, tag) = (name.to_owned(), tag.to_owned());
        self.ask(Lane::Read, move |database, _| {
            Ok(at_once(database.memory.named(&name, &tag, limit)))
        })
    }
}

impl Leases for Connection {
    fn cluster_name(&self) -> &str {
        "standin"
    }

    fn join(&self, term: Duration) -> Answer<Lease> {
        let (node, is_open) = (self.node, Arc::downgrade(&self.is_open));
        let joined = self.ask(Lane::Lease, move |_, tables| {
            tables.end_leases(|_, lease| lease.0 == node);
            tables.last_lease += 1;
            tables.leases.insert(tables.last_lease, (node, Instant::now() + term, is_open));
            Ok(Lease { id: tables.last_lease, node })
        });
        let present = Arc::clone(&self.lease);
        joined.map(move |joined| joined.inspect(|lease| present.store(lease.id, SeqCst))).boxed()
    }

    fn renew(&self, term: Duration, reap: bool) -> Answer<Option<Roster>> {
        let own = self.lease.load(SeqCst);
        self.ask(Lane::Lease, move |_, tables| {
            let Some(lease) = tables.leases.get_mut(&own) else { return Ok(None) };
            lease.1 = Instant::now() + term;
            tables.end_leases(|id, lease| reap && id != own && lease.1 < Instant::now());
            let lobby = *tables.lobby.get_or_insert(own);
            let leases = tables.leases.keys().filter_map(|&id| tables.lease(id)).collect();
            Ok(Some(Roster { leases, lobby: tables.lease(lobby) }))
        })
    }

    fn end_if_disconnected(&self, node: Node) -> Answer<()> {
        self.ask(Lane::Lease, move |_, tables| {
            tables.end_leases(|_, lease| lease.0 == node && lease.2.strong_count() == 0);
            Ok(())
        })
    }

    fn claim(&self, wanted: Vec<Owned>) -> Answer<Vec<Claim>> {
        let own = self.lease.load(SeqCst);
        self.ask(Lane::Claim, move |database, tables| {
            let lease =
                tables.lease(own).ok_or(StoreError::Backend("the lease has ended".into()))?;
            let claim = |what| match tables.owner(what) {
                _ if !database.has(what) => Claim::NoSuchRoom,
                Some(other) if other != lease => Claim::Theirs(other),
                _ => {
                    let inherited = tables.owners.insert(what, own).is_some_and(|last| last != own);
                    Claim::Mine { lease, inherited }
                }
            };
            Ok(wanted.into_iter().map(claim).collect())
        })
    }

    fn release(&self, unwanted: Vec<Owned>) -> Answer<()> {
        let own = self.lease.load(SeqCst);
        self.ask(Lane::Claim, move |_, tables| {
            tables.owners.retain(|what, owner| *owner != own || !unwanted.contains(what));
            Ok(())
        })
    }

    fn leave(&self) -> Answer<()> {
        let node = self.node;
        self.ask(Lane::Lease, move |_, tables| {
            tables.end_leases(|_, lease| lease.0 == node);
            Ok(())
        })
    }
}

/// A wire that never fails.
pub struct Direct;

impl Wire for Direct {
    fn carry(&self, _: Lane, work: Work) -> Answer<()> {
        work();
        std::future::ready(Ok(())).boxed()
    }
}
