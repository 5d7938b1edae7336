//! What lies between the machines: the bus, and each one's way to the store.

use super::journal::Ms;
use crate::server::transport::cluster::{Bus, BusError, Incoming};
use crate::store::stand_in::{Lane, Wire, Work};
use crate::store::{Answer, Node, StoreError};
use futures::future::{BoxFuture, ready};
use futures::{FutureExt, StreamExt, stream};
use parking_lot::Mutex;
use rand::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Bytes;

/// As long as a server waits for PostgreSQL.
const STORE_PATIENCE: Duration = Duration::from_secs(4);
const LEASE_PATIENCE: Duration = Duration::from_millis(1_800);

const USUAL_DELAY_MS: Range<Ms> = 0..4;

/// What can be wrong with one of a machine's connections.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Defect {
    /// This share of what is sent does not arrive.
    Loses(f64),
    /// Each message takes up to this much longer.
    Delays(Ms),
    /// Everything arrives once the defect is over.
    Holds,
    /// The sender learns at once that it has failed.
    Refuses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    ToBus,
    FromBus,
    ToStore,
    FromStore,
    /// Only some of its connections to the store.
    OnLane(Lane),
}

type Inbox = mpsc::UnboundedSender<(Node, Bytes)>;

pub struct Network(Mutex<State>);

struct State {
    now: Ms,
    rng: StdRng,
    /// By when each is to happen, and then in the order of their adding.
    agenda: BTreeMap<(Ms, u64), Work>,
    added: u64,
    /// Each with its machine and its end.
    defects: Vec<(usize, Way, Defect, Ms)>,
    subscribers: BTreeMap<(String, Node), (usize, Inbox)>,
    last_arrival: BTreeMap<(Node, Node), Ms>,
}

/// One process's connections. Nothing leaves it once it has died, though its destructors still run.
#[derive(Clone)]
pub struct Cable {
    network: Arc<Network>,
    machine: usize,
    process: std::sync::Weak<()>,
}

enum Fate {
    Arrives(Ms),
    Lost,
    Refused,
}

impl Network {
    pub fn new(seed: u64) -> Arc<Self> {
        let (agenda, defects, subscribers, last_arrival) = Default::default();
        let rng = StdRng::seed_from_u64(seed);
        let state = State { now: 0, rng, agenda, added: 0, defects, subscribers, last_arrival };
        Arc::new(Self(Mutex::new(state)))
    }

    pub fn cable(self: &Arc<Self>, machine: usize, process: &Arc<()>) -> Cable {
        Cable { network: Arc::clone(self), machine, process: Arc::downgrade(process) }
    }

    pub fn impair(&self, machine: usize, way: Way, defect: Defect, until: Ms) {
        self.0.lock().defects.push((machine, way, defect, until));
    }

    /// Delivers all that is due.
    pub fn advance(&self, now: Ms) {
        loop {
            let mut state = self.0.lock();
            state.now = now;
            state.defects.retain(|&(.., until)| until > now);
            let Some(next) = state.agenda.first_entry().filter(|it| it.key().0 <= now) else {
                return;
            };
            let work = next.remove();
            drop(state);
            work();
        }
    }

    /// What is under way holds the network in turn.
    pub fn dismantle(&self) {
        let agenda = std::mem::take(&mut self.0.lock().agenda);
        drop(agenda);
    }
}

impl State {
    fn fate(&mut self, legs: &[(usize, Way)]) -> Fate {
        let mut arrival = self.now + self.rng.random_range(USUAL_DELAY_MS);
        for &(.., defect, until) in self.defects.iter().filter(|it| legs.contains(&(it.0, it.1))) {
            match defect {
                Defect::Loses(share) if self.rng.random_bool(share) => return Fate::Lost,
                Defect::Loses(_) => {}
                Defect::Delays(most) => arrival += self.rng.random_range(0..most),
                Defect::Holds => arrival = arrival.max(until + self.rng.random_range(0..500)),
                Defect::Refuses => return Fate::Refused,
            }
        }
        Fate::Arrives(arrival)
    }

    fn plan(&mut self, at: Ms, work: impl FnOnce() + Send + 'static) {
        self.added += 1;
        self.agenda.insert((at, self.added), Box::new(work));
    }
}

impl Wire for Cable {
    fn carry(&self, lane: Lane, work: Work) -> Answer<()> {
        if self.process.strong_count() == 0 {
            return ready(Err(StoreError::Unavailable)).boxed();
        }
        let (Self { network, machine, .. }, (reply, answer)) = (self.clone(), oneshot::channel());
        let mut state = self.network.0.lock();
        // A reply that is dropped is an error at once. `false` is one that never comes.
        match state.fate(&[(machine, Way::ToStore), (machine, Way::OnLane(lane))]) {
            Fate::Arrives(at) => state.plan(at, move || {
                work();
                let mut state = network.0.lock();
                match state.fate(&[(machine, Way::FromStore)]) {
                    Fate::Arrives(at) => state.plan(at, move || _ = reply.send(true)),
                    Fate::Lost => _ = reply.send(false),
                    Fate::Refused => {}
                }
            }),
            Fate::Lost => _ = reply.send(false),
            Fate::Refused => {
                let soon = state.now;
                state.plan(soon, move || drop(reply));
            }
        }
        let answered = async {
            match answer.await {
                Ok(false) => std::future::pending().await,
                answer => answer.is_ok(),
            }
        };
        let patience = if lane == Lane::Lease { LEASE_PATIENCE } else { STORE_PATIENCE };
        let outcome =
            |answered| (answered == Ok(true)).then_some(()).ok_or(StoreError::Unavailable);
        timeout(patience, answered).map(outcome).boxed()
    }
}

impl Bus for Cable {
    fn subscribe(&self, cluster: &str, node: Node) -> BoxFuture<'_, Result<Incoming, BusError>> {
        let (sender, mut messages) = mpsc::unbounded_channel();
        self.network.0.lock().subscribers.insert((cluster.into(), node), (self.machine, sender));
        ready(Ok(stream::poll_fn(move |context| messages.poll_recv(context)).boxed())).boxed()
    }

    fn publish(&self, cluster: &str, from: Node, to: Node, message: Bytes) -> BoxFuture<'_, ()> {
        let mut state = self.network.0.lock();
        if self.process.strong_count() > 0
            && let Some((reader, inbox)) = state.subscribers.get(&(cluster.into(), to)).cloned()
            && let Fate::Arrives(at) =
                state.fate(&[(self.machine, Way::ToBus), (reader, Way::FromBus)])
        {
            let last = state.last_arrival.entry((from, to)).or_default();
            *last = at.max(*last);
            let at = *last;
            state.plan(at, move || _ = inbox.send((from, message)));
        }
        ready(()).boxed()
    }

    fn flush(&self) -> BoxFuture<'_, ()> {
        ready(()).boxed()
    }

    fn is_connected(&self) -> bool {
        let refusal = (self.machine, Way::ToBus, Defect::Refuses);
        self.network.0.lock().defects.iter().all(|it| (it.0, it.1, it.2) != refusal)
    }
}
