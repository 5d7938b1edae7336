//! One address that takes all it can get, in closed loops. Refusals do not stop it.

use crate::bystand::challenge_computer;
use crate::fault::Fault;
use crate::http::Http;
use crate::peer::{Kind, Peer};
use crate::plan::{Greed, HOG_VARIANT, Plan};
use crate::report::Report;
use crate::table::Table;
use crate::tally::Tally;
use crate::tasks;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use ninefold::engine::Engine;
use ninefold::protocol::{Request, RoomCode};
use rand::seq::IndexedRandom;
use std::convert::Infallible;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::tungstenite::Message;

const CONNECTIONS: u32 = 200;
const COMPUTER_GAMES: u32 = 115;
const STORED_GAMES: u32 = 20;
const STORED_MOVES: usize = 40;

/// Ends only in a fault.
type Loop = LocalBoxFuture<'static, Result<Infallible, Fault>>;

#[derive(Clone, Copy)]
struct Hog {
    plan: &'static Plan,
    /// Its extras are the refusals.
    tally: &'static Tally,
}

pub async fn run(plan: &'static Plan, greed: Greed) -> Result<Report, Fault> {
    let hog = Hog { plan, tally: Tally::leak() };
    let loops = hog.prepare(greed).await?;
    eprintln!("hogging");
    if let Ok(ended) = timeout(plan.duration, tasks::all(loops)).await {
        ended?;
    }
    let (served, refused) = (hog.tally.count() as f64, hog.tally.extras() as f64);
    let mut report = Report::default();
    let line = format!("{served} rounds were served, and {refused} refused");
    report.add(line, &[("count", served), ("refused", refused)]);
    report.add_latencies("a round", "", hog.tally);
    Ok(report)
}

impl Hog {
    /// Each keeps within the 1,000 sockets that an address has by default.
    async fn prepare(self, greed: Greed) -> Result<Vec<Loop>, Fault> {
        match greed {
            Greed::Qr => self.get(vec![qr_code()]).await,
            Greed::Pages => self.get(pages()).await,
            Greed::LookUps => self.get(self.look_ups().await?).await,
            Greed::Churn => Ok(self.churn(CONNECTIONS)),
            Greed::Requests => self.ask(1_000).await,
            Greed::Moves => self.play(250, 0).await,
            Greed::Spectators => self.play(1, 998).await,
            Greed::Computer => self.face_computer(COMPUTER_GAMES).await,
            Greed::LongSearch => self.face_computer(1).await,
            Greed::Followers => self.follow().await,
            Greed::All => {
                let mut loops = self.churn(100);
                let look_ups = self.look_ups().await?;
                loops.extend(self.ask(400).await?);
                loops.extend(self.play(100, 0).await?);
                loops.extend(self.face_computer(COMPUTER_GAMES).await?);
                for paths in [vec![qr_code()], pages(), look_ups] {
                    loops.extend(self.get(paths).await?);
                }
                Ok(loops)
            }
        }
    }

    fn repeat(self, mut round: impl AsyncFnMut() -> Result<(), Fault> + 'static) -> Loop {
        let rounds = async move {
            loop {
                let began = Instant::now();
                match round().await {
                    Ok(()) => self.tally.add(began.elapsed()),
                    Err(Fault::Refused(_)) => self.tally.add_extras(1),
                    Err(fault) => return Err(fault),
                }
            }
        };
        rounds.boxed_local()
    }

    async fn get(self, paths: Vec<String>) -> Result<Vec<Loop>, Fault> {
        let paths = &*paths.leak();
        let ask = |mut http: Http| {
            self.repeat(async move || {
                let path = paths.choose(&mut rand::rng()).expect("there is a path");
                match http.get(path).await {
                    Ok(_) | Err(Fault::Status { status: 202 | 404, .. }) => Ok(()),
                    Err(fault) => Err(fault),
                }
            })
        };
        let connections = tasks::open(CONNECTIONS, |_| Http::connect(self.plan)).await?;
        Ok(connections.into_iter().map(ask).collect())
    }

    /// Stores some games of one player, and gives the paths that show them.
    async fn look_ups(self) -> Result<Vec<String>, Fault> {
        let mut table = Table::set(self.plan, 0, 0).await?;
        let player = format!("api/players/{}", table.peers[0].welcome.player.id);
        let mut paths = vec!["api/leaderboard".into()];
        for _ in 0..STORED_GAMES {
            for _ in 0..STORED_MOVES {
                table.make_move().await?;
            }
            let game = format!("api/games/{}", table.resign().await?);
            paths.extend([format!("{game}/export"), format!("{game}/review"), game]);
            paths.extend([format!("{player}/export"), format!("{player}?limit=50")]);
            table.next_game(self.plan).await?;
        }
        Ok(paths)
    }

    fn churn(self, count: u32) -> Vec<Loop> {
        let visit = || self.repeat(async move || Peer::connect(self.plan, None).await.map(drop));
        (0..count).map(|_| visit()).collect()
    }

    /// Each round is a ping frame, and requests that are costly to answer, to look up and to parse.
    async fn ask(self, sockets: u32) -> Result<Vec<Loop>, Fault> {
        let long = Message::text(format!("[{}0]", "0,".repeat(8_000)));
        let ask = |mut peer: Peer| {
            let long = long.clone();
            self.repeat(async move || {
                peer.send_frame(Message::Ping(Default::default())).await?;
                peer.send(&Request::list(false)).await?;
                peer.send(&Request::watch(RoomCode::random())).await?;
                peer.send_frame(long.clone()).await?;
                for _ in 0..3 {
                    peer.text().await?;
                }
                Ok(())
            })
        };
        let peers = tasks::open(sockets, |_| Peer::connect(self.plan, None)).await?;
        Ok(peers.into_iter().map(ask).collect())
    }

    async fn play(self, games: u32, spectators: u32) -> Result<Vec<Loop>, Fault> {
        let play = |mut table: Table| {
            self.repeat(async move || match table.is_over() {
                true => table.next_game(self.plan).await,
                false => table.make_move().await.map(drop),
            })
        };
        let tables = tasks::open(games, |_| Table::set(self.plan, spectators, 0)).await?;
        Ok(tables.into_iter().map(play).collect())
    }

    /// Its games fill the list, and one socket that comes and goes changes it.
    async fn follow(self) -> Result<Vec<Loop>, Fault> {
        let follower = async |_| {
            let mut peer = Peer::connect(self.plan, None).await?;
            peer.send(&Request::list(true)).await?;
            Ok(self.repeat(async move || peer.text().await.map(drop)))
        };
        let mut loops = self.play(45, 0).await?;
        loops.extend(tasks::open(900, follower).await?);
        loops.extend(self.churn(1));
        Ok(loops)
    }

    async fn face_computer(self, games: u32) -> Result<Vec<Loop>, Fault> {
        let begin = async |peer: &mut Peer| {
            let room = challenge_computer(peer, (HOG_VARIANT, 8)).await?;
            Ok::<_, Fault>((room, Engine::new(self.plan.variant)))
        };
        let seat = async |_| {
            let mut peer = Peer::connect(self.plan, None).await?;
            Ok((begin(&mut peer).await?, peer))
        };
        let play = |((mut room, mut engine), mut peer): ((RoomCode, Engine), Peer)| {
            self.repeat(async move || {
                let Some(&at) = engine.legal_moves().choose(&mut rand::rng()) else {
                    (room, engine) = begin(&mut peer).await?;
                    return Ok(());
                };
                peer.send(&Request::play(room, at, None)).await?;
                let rev = engine.moves().len() + 2;
                loop {
                    let event = peer.next().await?;
                    event.at.inspect(|&(row, col)| _ = engine.play(row, col));
                    if event.kind == Kind::Ended || event.rev == Some(rev) && event.turn.is_some() {
                        return Ok(());
                    }
                }
            })
        };
        Ok(tasks::open(games, seat).await?.into_iter().map(play).collect())
    }
}

/// The longest link that is drawn.
fn qr_code() -> String {
    format!("qr.svg?link=http://{}.test/r/7GQ4M2KD", "a".repeat(127))
}

fn pages() -> Vec<String> {
    ["./", "assets/main.js", "nothing", "healthz", "metrics", "cookie", "api/schema"]
        .map(String::from)
        .into()
}
