//! Playing on while a server of a cluster is killed. Each player acts alone, as a real client does.

use crate::fault::{Fault, check, parse};
use crate::peer::{Event, Kind, Peer};
use crate::plan::Plan;
use crate::report::Report;
use crate::tally::Tally;
use crate::{play, tasks};
use ninefold::engine::{At, Engine, Mark};
use ninefold::protocol::{ErrorCode, Request, RoomCode};
use rand::seq::IndexedRandom;
use serde::Deserialize;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout_at};

const RETRY_AFTER: Duration = Duration::from_millis(100);

struct Player {
    peer: Peer,
    room: RoomCode,
    mark: Mark,
    engine: Engine,
    /// When the next move is due, whoever makes it.
    due: Instant,
    /// When this player is next to send it.
    sends_at: Option<Instant>,
}

pub async fn run(plan: &'static Plan, pace: Duration) -> Result<Report, Fault> {
    let (tables, tally) = (play::seat(plan, 0).await?, Tally::leak());
    eprintln!("seated: now kill one of the servers");
    let (start, plies) = (Instant::now(), plan.duration.div_duration_f64(pace).ceil() as usize);
    let players = tables.into_iter().zip(0..).flat_map(|(table, index)| {
        let (room, due) = (table.room, start + pace * index / plan.games);
        table.peers.into_iter().zip(Mark::BOTH).map(move |(peer, mark)| {
            let (engine, sends_at) = (Engine::new(plan.variant), (mark == Mark::X).then_some(due));
            Player { peer, room, mark, engine, due, sends_at }.play(plan, pace, plies, tally)
        })
    });
    let _still_open = tasks::all(players).await?;
    let (mut report, returns) = (Report::default(), tally.extras() as f64);
    report.add_latencies("from when a move was due until a player had it", "", tally);
    let longest = tally.latency(1.0);
    report.add(
        format!("{returns} sockets were lost; the longest stall was {longest:.2?}"),
        &[("returns", returns), ("seconds", longest.as_secs_f64())],
    );
    Ok(report)
}

impl Player {
    async fn play(
        mut self,
        plan: &Plan,
        pace: Duration,
        last_ply: usize,
        tally: &Tally,
    ) -> Result<Peer, Fault> {
        while self.engine.moves().len() < last_ply {
            let plies = self.engine.moves().len();
            match self.step().await {
                Err(fault) if fault.is_disconnection() => {
                    tally.add_extras(1);
                    self.come_back(plan).await?;
                }
                outcome => outcome?,
            }
            if self.engine.moves().len() > plies {
                tally.add(self.due.elapsed());
                self.due = Instant::now() + pace;
                self.sends_at = self.own_turn();
            }
        }
        Ok(self.peer)
    }

    fn own_turn(&self) -> Option<Instant> {
        (self.engine.turn() == self.mark).then_some(self.due)
    }

    async fn step(&mut self) -> Result<(), Fault> {
        #[derive(Deserialize)]
        struct Rest {
            #[serde(default)]
            moves: Vec<At>,
            code: Option<ErrorCode>,
        }

        let text = match self.sends_at {
            None => self.peer.text().await?,
            Some(due) => match timeout_at(due, self.peer.text()).await {
                Ok(text) => text?,
                Err(_) => return self.send_move().await,
            },
        };
        let (event, rest): (Event, Rest) = (parse("an event", &text)?, parse("an event", &text)?);
        let seen = self.engine.moves().to_vec();
        let new = match (event.kind, rest.code) {
            (Kind::Moved, _) => {
                check(Some(seen.len() + 1), event.rev).map(|()| event.at.as_slice())?
            }
            (Kind::Room, _) => {
                check(Some(&seen[..]), rest.moves.get(..seen.len()))?;
                self.sends_at = self.own_turn();
                &rest.moves[seen.len()..]
            }
            (Kind::Error, Some(ErrorCode::Unavailable | ErrorCode::NotAPlayer)) => {
                sleep(RETRY_AFTER).await;
                return self.peer.send(&Request::join(self.room)).await;
            }
            (Kind::Error, code) if code != Some(ErrorCode::Stale) => {
                return Err(Fault::Refused(text.to_string()));
            }
            _ => &[],
        };
        let wrong = || Fault::Wrong { wanted: "a legal move".into(), got: text.to_string() };
        new.iter().try_for_each(|at| self.engine.play(at.0, at.1).map(drop).map_err(|_| wrong()))
    }

    async fn send_move(&mut self) -> Result<(), Fault> {
        let &at = self.engine.legal_moves().choose(&mut rand::rng()).ok_or(Fault::ShortGame)?;
        self.sends_at = None;
        self.peer.send(&Request::play(self.room, at, Some(self.engine.moves().len() as u64))).await
    }

    /// It may dial the dead server, which a load balancer would not, and so tries again at once.
    async fn come_back(&mut self, plan: &Plan) -> Result<(), Fault> {
        let mut tries = 0;
        self.peer = loop {
            match Peer::connect(plan, Some(&self.peer.welcome.token)).await {
                Err(fault) if fault.is_disconnection() && tries < 100 => tries += 1,
                outcome => break outcome?,
            }
        };
        self.sends_at = None;
        self.peer.send(&Request::join(self.room)).await
    }
}
