//! Making each part, and handing it those that it uses.

use super::options::Options;
use crate::referee::Service;
use crate::server::actors::lobby::{Lobby, LobbyActor};
use crate::server::actors::pool::Scheduler;
use crate::server::actors::room::{
    Alerter, RoomActor, Rooms, Seated, load_due, load_unparked, pass_on_renames,
    repeat_missed_news, seat_referrals,
};
use crate::server::actors::tournament::{self, TournamentActor, Tournaments};
use crate::server::actors::{Enforcer, Games};
use crate::server::club::{Club, Password};
use crate::server::common::{Allowances, Chores, Metrics, Paces, Storage, Uptime, clock};
use crate::server::edge::{Edge, Gate};
use crate::server::push::Pusher;
use crate::server::transport::Network;
use crate::server::transport::cluster::Cluster;
use crate::store::{Backend, Orders, Span, StoreError, Write};
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, SetOnce};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

const SWEEP_EVERY: Duration = Duration::from_secs(10);

/// Dropping it ends every task but the WebSockets'.
pub struct Parts {
    pub edge: Arc<Edge>,
    pub tasks: JoinSet<()>,
    pub recovered: Arc<SetOnce<()>>,
}

impl Parts {
    pub fn start(
        options: &Options,
        backend: Arc<dyn Backend>,
        cluster: Option<Arc<Cluster>>,
    ) -> io::Result<Self> {
        let password = options.password.as_deref().map(str::parse::<Password>);
        let password = password.transpose().map_err(io::Error::other)?;
        let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
        let (limits, metrics) = (Arc::new(options.limits), Arc::new(Metrics::new()));
        let allowances = Arc::new(Allowances::new(limits.clone()));
        let uptime = Arc::new(Uptime::new(clock::now(), metrics.stalled_milliseconds.clone()));
        let storage = Arc::new(Storage::start(backend, uptime.clone()));
        let games =
            Games { storage: storage.clone(), policy: limits.policy(), in_doubt: Arc::default() };
        let mut tasks = JoinSet::new();
        if let Some(cluster) = cluster.clone() {
            tasks.spawn(cluster.share_guesses(&allowances));
        }
        let (network, referrals) = Network::new(cluster, uptime.clone(), metrics.clone());
        let (threads, effort) = (options.computer_threads, options.review_effort);
        let (pool, scheduler) =
            Scheduler::start(threads, effort, storage.clone(), metrics.clone())?;
        let recovered = Arc::<SetOnce<()>>::default();
        let lobby = LobbyActor {
            recovered: recovered.clone(),
            games: games.clone(),
            limits: limits.clone(),
            metrics: metrics.clone(),
        };
        let lobby = Lobby::new(lobby, network.clone());
        let tournaments = TournamentActor {
            games: games.clone(),
            network: network.clone(),
            uptime: uptime.clone(),
            limits: limits.clone(),
        };
        let tournaments = Tournaments::new(tournaments, network.clone());
        let seated = Arc::<Seated>::default();
        let (services, contact) = (options.push_service.clone(), options.public_url.clone());
        let club = password.map(|it| Arc::new(Club::new(it, storage.clone(), allowances.clone())));
        let pusher = Pusher::new(storage.clone(), metrics.clone(), services, contact, club.clone());
        let alerter = Alerter {
            storage: storage.clone(),
            lobby: lobby.clone(),
            pusher: pusher.clone(),
            challenges: Default::default(),
        };
        let rooms = RoomActor {
            alerter: Arc::new(alerter),
            seated: seated.clone(),
            games: games.clone(),
            lobby: lobby.clone(),
            tournaments: tournaments.clone(),
            pool,
            network: network.clone(),
            uptime: uptime.clone(),
            limits: limits.clone(),
            metrics: metrics.clone(),
            no_chat: options.no_chat,
        };
        let rooms = Rooms::new(rooms, network.clone());

        tasks.spawn(scheduler);
        tasks.spawn(pass_on_renames(seated.clone(), rooms.clone(), &network));
        tasks.spawn(seat_referrals(referrals, rooms.clone(), network.clone(), allowances.clone()));
        let enforcer = Enforcer {
            storage: storage.clone(),
            network: network.clone(),
            rooms: rooms.clone(),
            seated,
            lobby: lobby.clone(),
            tournaments: tournaments.clone(),
            bell: Notify::new(),
        };
        let edge = Arc::new(Edge {
            enforcer,
            rooms,
            lobby,
            tournaments,
            network,
            storage,
            games,
            pusher,
            gate: Arc::new(Gate::new(&limits, options.trusted_proxy.clone(), descriptors)),
            allowances,
            paces: Paces::new(&limits, metrics.waits.clone()),
            chores: Chores::new(metrics.clone()),
            limits,
            uptime,
            metrics,
            public_url: options.public_url.clone(),
            no_chat: options.no_chat,
            has_tls: options.has_tls(),
            club,
        });
        Ok(Self { edge, tasks, recovered })
    }

    /// It must come before the first socket, so that no order falls between a `hello` and the watch.
    pub async fn follow_orders(&mut self) -> Result<(), StoreError> {
        let edge = self.edge.clone();
        let last = edge.storage.read(|store| store.orders(Orders::Last)).await?.pop();
        let seen = last.map_or(0, |(number, _)| number);
        self.tasks.spawn(async move { edge.enforcer.run(seen).await });
        Ok(())
    }

    /// From now on, due games are loaded, uptime is noted, and every actor hears when the service changes.
    pub fn start_upkeep(&mut self) {
        let (edge, recovered) = (self.edge.clone(), self.recovered.clone());
        self.tasks.spawn(async move {
            let changed = Notify::new();
            let wake = async {
                loop {
                    edge.uptime.change().await;
                    edge.lobby.wake_all();
                    edge.tournaments.wake_all();
                    edge.rooms.wake_all();
                    changed.notify_one();
                }
            };
            let sweep = async {
                if !edge.uptime.is_down() {
                    load_unparked(&edge.storage, &edge.rooms).await;
                }
                _ = recovered.set(());
                loop {
                    if !edge.uptime.is_down() {
                        tournament::load_due(&edge.storage, &edge.tournaments).await;
                        load_due(&edge.storage, &edge.rooms).await;
                    }
                    edge.allowances.tidy(clock::now());
                    edge.paces.tidy(clock::now());
                    _ = timeout(SWEEP_EVERY, changed.notified()).await;
                }
            };
            let note_uptime = async {
                loop {
                    sleep(Duration::from_millis(edge.limits.uptime_note_ms)).await;
                    let to = clock::now();
                    if let Service::UpSince(from) = edge.uptime.service(to) {
                        _ = edge.storage.write(Write::Uptime(Span { from, to })).await;
                    }
                }
            };
            let repeat_news = repeat_missed_news(&edge.storage, &edge.network);
            tokio::join!(
                wake,
                sweep,
                note_uptime,
                repeat_news,
                edge.storage.probe_after_failed_reads()
            );
        });
    }
}

impl Drop for Parts {
    fn drop(&mut self) {
        self.edge.rooms.close();
        self.edge.tournaments.close();
        self.edge.lobby.close();
    }
}
