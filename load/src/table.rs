//! Two players and their spectators, who play one game after another on the same sockets.

use crate::Plan;
use crate::peer::{Event, Fault, Kind, Peer};
use crate::tally::Tally;
use ninefold::engine::{At, Engine, Mark};
use ninefold::protocol::{Create, Outcome, Request, RoomCode, Side};
use rand::seq::IndexedRandom;
use std::ops::Range;
use tokio::time::{Instant, sleep_until};

pub struct Table {
    /// X, O, and then the spectators.
    peers: Vec<Peer>,
    room: RoomCode,
    engine: Engine,
}

impl Table {
    pub async fn set(plan: &Plan) -> Result<Self, Fault> {
        let mut peers = Vec::new();
        for _ in 0..2 + u64::from(plan.spectators) {
            peers.push(Peer::connect(&plan.server).await?);
        }
        Self::open(peers, plan).await
    }

    async fn open(mut peers: Vec<Peer>, plan: &Plan) -> Result<Self, Fault> {
        let mut create = Create::default();
        (create.variant, create.side) = (Some(plan.variant.to_string()), Some(Side::X));
        create.unlisted = Some(true);
        peers[0].send(&Request::Create(create)).await?;
        let waiting = peers[0].next().await?;
        let no_code = || Fault::Wrong { wanted: "a room".into(), got: format!("{waiting:?}") };
        let room = waiting.room.ok_or_else(no_code)?;

        let start = Event {
            kind: Kind::Room,
            room: Some(room),
            rev: Some(0),
            turn: Some(Mark::X),
            ..Event::default()
        };
        peers[1].send(&Request::join(room)).await?;
        for player in &mut peers[..2] {
            player.expect(start).await?;
        }
        ask_all(&mut peers[2..], &Request::watch(room), start).await?;
        Ok(Self { peers, room, engine: Engine::new(plan.variant) })
    }

    /// Makes the moves that are due in `span`. A late one does not put off those after it, so a
    /// slow server cannot hide by slowing the driver down.
    pub async fn play(
        mut self,
        plan: &Plan,
        span: Range<Instant>,
        tally: &Tally,
    ) -> Result<Self, Fault> {
        let mut due = span.start;
        while due < span.end && Instant::now() < span.end {
            let Some(&at) = self.engine.legal_moves().choose(&mut rand::rng()) else {
                tally.count_game();
                let left = Event { kind: Kind::Left, room: Some(self.room), ..Event::default() };
                ask_all(&mut self.peers, &Request::leave(self.room), left).await?;
                self = Box::pin(Self::open(self.peers, plan)).await?;
                continue;
            };
            match plan.pace {
                Some(_) => sleep_until(due).await,
                None => due = Instant::now(),
            }
            self.make_move(at, due, tally).await?;
            due += plan.pace.unwrap_or_default();
        }
        Ok(self)
    }

    async fn make_move(&mut self, at: At, due: Instant, tally: &Tally) -> Result<(), Fault> {
        let (mark, rev) = (self.engine.turn(), self.engine.moves().len());
        let status = self.engine.play(at.0, at.1).expect("the move is a legal one");
        let (mover, opponent) = (rev % 2, 1 - rev % 2);
        self.peers[mover].send(&Request::play(self.room, at, Some(rev as u64))).await?;

        let position = Event { room: Some(self.room), rev: Some(rev + 1), ..Event::default() };
        let turn = (!status.is_over()).then_some(mark.other());
        let moved = Event { kind: Kind::Moved, mark: Some(mark), at: Some(at), turn, ..position };
        self.peers[opponent].expect(moved).await?;
        tally.count_move(due.elapsed());
        for (_, peer) in self.peers.iter_mut().enumerate().filter(|&(index, _)| index != opponent) {
            peer.expect(moved).await?;
        }
        if status.is_over() {
            let result = Some(status.winner().map_or(Outcome::Draw, Outcome::won_by));
            for peer in &mut self.peers {
                peer.expect(Event { kind: Kind::Ended, result, ..position }).await?;
            }
        }
        Ok(())
    }
}

async fn ask_all(peers: &mut [Peer], request: &Request, answer: Event) -> Result<(), Fault> {
    for peer in &mut *peers {
        peer.send(request).await?;
    }
    for peer in peers {
        peer.expect(answer).await?;
    }
    Ok(())
}
