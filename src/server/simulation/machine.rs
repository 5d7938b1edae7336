//! A machine that runs the real server: a runtime of its own on tokio's paused clock, and a date.

use super::journal::Ms;
use super::network::Network;
use crate::referee::Time;
use crate::server::common::clock::{Clock, SIMULATED, Simulated};
use crate::server::edge::{self, Edge};
use crate::server::transport::cluster::Bus;
use crate::server::wiring::{self, Options, Parts};
use crate::store::stand_in::{Connection, Database};
use futures::FutureExt;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio::io::{DuplexStream, duplex};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{advance, sleep};

/// The date at which every run begins.
const EPOCH_MS: u64 = 1_800_000_000_000;

/// A process that has failed to start is tried again after this, as systemd would.
const RESTART_AFTER_MS: Ms = 1_000;

/// The ports of the servers that a load balancer would now choose from.
#[derive(Default)]
pub struct Balancer(pub Mutex<Vec<Port>>);

#[derive(Clone)]
pub struct Port {
    pub machine: usize,
    connections: mpsc::UnboundedSender<Option<DuplexStream>>,
    /// Its sockets then fall silent, and are not closed.
    pub has_lost_power: Arc<AtomicBool>,
}

/// What all machines of a run share.
pub struct Site {
    pub options: Options,
    pub is_cluster: bool,
    pub network: Arc<Network>,
    pub database: Arc<Database>,
}

#[derive(Default)]
pub struct Machine {
    pub number: usize,
    /// How far its date is ahead.
    pub skew_ms: i64,
    pub panics: u64,
    process: Option<Process>,
    boots_at: Ms,
    thaws_at: Ms,
    is_suspended: bool,
    /// The connections of processes that vanished, which the store takes for open.
    lingering: Vec<Arc<Connection>>,
}

struct Process {
    // First, so that it has gone before the runtime's tasks are dropped.
    _alive: Arc<()>,
    runtime: Runtime,
    main: JoinHandle<Option<()>>,
    clocks: &'static Simulated,
    /// The machine's skew when the process began.
    first_skew_ms: i64,
    /// How far its runtime has come, and how much of that its monotonic clock has missed.
    time: Ms,
    slept_ms: Ms,
    port: Port,
    edge: Arc<OnceLock<Arc<Edge>>>,
    store: Arc<Connection>,
}

/// `event_interval` is how many tasks run between two looks at the timers.
pub fn paused_runtime(event_interval: u32) -> Runtime {
    let mut builder = Builder::new_current_thread();
    builder.enable_time().start_paused(true).event_interval(event_interval).build().unwrap()
}

impl Port {
    pub fn dial(&self) -> DuplexStream {
        let (near, far) = duplex(1 << 20);
        _ = self.connections.send(Some(far));
        near
    }
}

impl Machine {
    pub fn new(number: usize, skew_ms: i64) -> Self {
        Self { number, skew_ms, ..Self::default() }
    }

    /// Runs from `now` until `end`, unless it is off or frozen.
    pub fn run(&mut self, site: &Arc<Site>, (now, end): (Ms, Ms), event_interval: u32) {
        if self.process.is_none() && now >= self.boots_at {
            self.process = Some(self.boot(site, now, event_interval));
        }
        let Some(process) = self.process.as_mut().filter(|_| now >= self.thaws_at) else { return };
        let mut missed_ms = now - std::mem::replace(&mut process.time, end);
        if std::mem::take(&mut self.is_suspended) {
            process.slept_ms += std::mem::take(&mut missed_ms);
        }
        let set_by_ms = self.skew_ms - process.first_skew_ms + process.slept_ms as i64;
        process.clocks.date_set_by_ms.store(set_by_ms, SeqCst);
        SIMULATED.set(Some(process.clocks));
        process.runtime.block_on(async {
            if missed_ms > 0 {
                advance(Duration::from_millis(missed_ms)).await;
            }
            sleep(Duration::from_millis(end - now)).await;
        });
        SIMULATED.set(None);
        if process.main.is_finished() {
            self.panics += u64::from(process.runtime.block_on(&mut process.main).is_err());
            self.kill(self.boots_at.max(now + RESTART_AFTER_MS));
        }
    }

    /// Its port, if `/healthz` would answer 200.
    pub fn healthy_port(&self, now: Ms) -> Option<Port> {
        let process = self.process.as_ref().filter(|_| now >= self.thaws_at)?;
        let edge = process.edge.get()?;
        (!edge.uptime.is_down() && !edge.network.sockets.is_closing()).then(|| process.port.clone())
    }

    pub fn kill(&mut self, boots_at: Ms) {
        let Some(process) = self.process.take() else { return };
        self.panics += process.edge.get().map_or(0, |edge| edge.metrics.panics.get());
        (self.boots_at, self.thaws_at, self.is_suspended) = (boots_at, 0, false);
        SIMULATED.set(Some(process.clocks));
        drop(process);
        SIMULATED.set(None);
    }

    pub fn cut_power(&mut self, boots_at: Ms) {
        if let Some(process) = &self.process {
            process.port.has_lost_power.store(true, SeqCst);
            self.lingering.push(Arc::clone(&process.store));
        }
        self.kill(boots_at);
    }

    /// As SIGTERM does.
    pub fn stop(&mut self, boots_at: Ms) {
        self.process.iter().for_each(|process| _ = process.port.connections.send(None));
        self.boots_at = boots_at;
    }

    /// A suspended machine's monotonic clock stands still too.
    pub fn freeze(&mut self, until: Ms, is_suspended: bool) {
        self.thaws_at = self.thaws_at.max(until);
        self.is_suspended |= is_suspended;
    }

    fn boot(&self, site: &Arc<Site>, now: Ms, event_interval: u32) -> Process {
        let (runtime, alive) = (paused_runtime(event_interval), Arc::new(()));
        let date = Time((EPOCH_MS + now).saturating_add_signed(self.skew_ms));
        let [clock, date] = runtime.block_on(async { [Clock::new(date), Clock::new(date)] });
        let clocks = Box::leak(Box::new(Simulated { clock, date, date_set_by_ms: 0.into() }));
        let cable = site.network.cable(self.number, &alive);
        let store = Arc::new(site.database.connect(cable.clone(), site.is_cluster));
        let (edge, (connections, accepted)) = (Arc::default(), mpsc::unbounded_channel());
        let main = serve(site.clone(), store.clone(), Arc::new(cable), accepted, Arc::clone(&edge));
        Process {
            _alive: alive,
            main: runtime.spawn(main),
            runtime,
            clocks,
            first_skew_ms: self.skew_ms,
            time: now,
            slept_ms: 0,
            port: Port { machine: self.number, connections, has_lost_power: Arc::default() },
            edge,
            store,
        }
    }
}

/// The server's life, but for its listener.
async fn serve(
    site: Arc<Site>,
    store: Arc<Connection>,
    bus: Arc<dyn Bus>,
    mut accepted: mpsc::UnboundedReceiver<Option<DuplexStream>>,
    listening: Arc<OnceLock<Arc<Edge>>>,
) -> Option<()> {
    let (mut parts, leave_cluster) = match site.is_cluster {
        true => wiring::join(&site.options, store, bus).await.ok()?,
        false => (Parts::start(&site.options, store, None).unwrap(), async {}.boxed()),
    };
    parts.follow_orders().await.ok()?;
    parts.start_upkeep();
    _ = listening.set(Arc::clone(&parts.edge));
    while let Some(stream) = accepted.recv().await? {
        edge::tests::accept(&parts.edge, stream);
    }
    wiring::stop(&parts, leave_cluster).await;
    Some(())
}
