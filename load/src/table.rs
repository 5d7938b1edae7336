//! Two players and their spectators, who play one game after another on the same sockets.

use crate::fault::{Fault, check};
use crate::peer::{Event, Kind, Peer, ask_all, leave_all};
use crate::plan::Plan;
use crate::tasks;
use ninefold::engine::{At, Engine, Mark};
use ninefold::protocol::{Create, Outcome, Request, RoomCode, Side};
use rand::seq::IndexedRandom;
use serde::Deserialize;
use tokio::time::Instant;

pub struct Table {
    /// X, O, and then the spectators.
    pub peers: Vec<Peer>,
    pub room: RoomCode,
    engine: Engine,
}

impl Table {
    /// Connects everyone, and makes the first `moves`.
    pub async fn set(plan: &Plan, spectators: u32, moves: usize) -> Result<Self, Fault> {
        let mut peers = vec![Peer::connect(plan, None).await?, Peer::connect(plan, None).await?];
        peers.extend(tasks::open(spectators, |_| Peer::connect(plan, None)).await?);
        let room = open(&mut peers, plan).await?;
        let mut table = Self { peers, room, engine: Engine::new(plan.variant) };
        for _ in 0..moves {
            table.make_move().await?;
        }
        if plan.mixed {
            for _ in 0..rand::random_range(0..length_of_a_game(plan)) {
                if !table.is_over() {
                    table.make_move().await?;
                }
            }
        }
        Ok(table)
    }

    pub fn is_over(&self) -> bool {
        self.engine.status().is_over()
    }

    pub async fn next_game(&mut self, plan: &Plan) -> Result<(), Fault> {
        leave_all(&mut self.peers, self.room).await?;
        self.room = open(&mut self.peers, plan).await?;
        self.engine = Engine::new(plan.variant);
        Ok(())
    }

    /// Waits until everyone has the move, and returns when the opponent had it.
    pub async fn make_move(&mut self) -> Result<Instant, Fault> {
        let &at = self.engine.legal_moves().choose(&mut rand::rng()).ok_or(Fault::ShortGame)?;
        let (mark, rev) = (self.engine.turn(), self.engine.moves().len());
        let status = self.engine.play(at.0, at.1).expect("the move is a legal one");
        let (mover, opponent) = (rev % 2, 1 - rev % 2);
        self.peers[mover].send(&Request::play(self.room, at, Some(rev as u64))).await?;

        let position = Event { room: Some(self.room), rev: Some(rev + 1), ..Event::default() };
        let turn = (!status.is_over()).then_some(mark.other());
        let moved = Event { kind: Kind::Moved, mark: Some(mark), at: Some(at), turn, ..position };
        self.peers[opponent].expect(moved).await?;
        let arrived = Instant::now();
        for (_, peer) in self.peers.iter_mut().enumerate().filter(|&(index, _)| index != opponent) {
            peer.expect(moved).await?;
        }
        if status.is_over() {
            let result = Some(status.winner().map_or(Outcome::Draw, Outcome::won_by));
            for peer in &mut self.peers {
                peer.expect(Event { kind: Kind::Ended, result, ..position }).await?;
            }
        }
        Ok(arrived)
    }

    /// X does, and this gives the game's code.
    pub async fn resign(&mut self) -> Result<RoomCode, Fault> {
        self.peers[0].send(&Request::resign(self.room)).await?;
        for peer in &mut self.peers {
            check(Kind::Ended, peer.next().await?.kind)?;
        }
        Ok(self.room)
    }

    pub fn plies(&self) -> usize {
        self.engine.moves().len()
    }

    /// Seats X and O on new sockets, and checks that each finds the game as it was.
    pub async fn resume(&mut self, players: [Peer; 2]) -> Result<(), Fault> {
        #[derive(Debug, PartialEq, Deserialize)]
        struct Seated {
            you: Option<Mark>,
            moves: Vec<At>,
        }

        self.peers = players.into();
        for peer in &mut self.peers {
            check(vec![self.room], peer.welcome.rooms.iter().map(|own| own.room).collect())?;
            peer.send(&Request::join(self.room)).await?;
        }
        let (moves, turn) = (self.engine.moves(), Some(self.engine.turn()));
        let position = Event { rev: Some(moves.len()), turn, ..Event::start(self.room) };
        for (peer, mark) in self.peers.iter_mut().zip(Mark::BOTH) {
            let wanted = Seated { you: Some(mark), moves: moves.to_vec() };
            check(wanted, peer.expect_more(position).await?)?;
        }
        Ok(())
    }
}

async fn open(peers: &mut [Peer], plan: &Plan) -> Result<RoomCode, Fault> {
    let mut create = Create::default();
    (create.variant, create.side) = (Some(plan.variant.to_string()), Some(Side::X));
    create.unlisted = Some(!plan.listed);
    peers[0].send(&Request::Create(create)).await?;
    let room = peers[0].next().await?.code()?;
    peers[1].send(&Request::join(room)).await?;
    for player in &mut peers[..2] {
        player.expect(Event::start(room)).await?;
    }
    ask_all(&mut peers[2..], &Request::watch(room), Event::start(room)).await?;
    Ok(room)
}

fn length_of_a_game(plan: &Plan) -> usize {
    let mut game = Engine::new(plan.variant);
    while let Some(&(major, minor)) = game.legal_moves().choose(&mut rand::rng()) {
        game.play(major, minor).expect("the move is a legal one");
    }
    game.moves().len()
}
