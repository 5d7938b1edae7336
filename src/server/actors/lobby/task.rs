//! The task that drives the lobby, and stores the games that it makes.

use super::request::{Member, Request, Whereabouts};
use super::state::{Effect, State};
use crate::protocol::{Refusal, RoomCode};
use crate::referee::{PlayerId, Referee};
use crate::server::actors::games::Games;
use crate::server::common::{Limits, Metrics, clock, unavailable};
use crate::server::transport::{Actor, Directory, Input, Mailbox, Name, Output, Start};
use crate::store::{StoreError, StoredSeek, Write};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use std::convert::Infallible;
use std::sync::Arc;
use tokio::sync::SetOnce;

const READS_AT_ONCE: usize = 4;

pub struct LobbyActor {
    pub games: Games,
    /// Set once the games that were in play at start-up have reported. Requests wait for that,
    /// since the lobby must know who owes a first move before it takes a seek.
    pub recovered: Arc<SetOnce<()>>,
    pub limits: Arc<Limits>,
    pub metrics: Arc<Metrics>,
}

enum Stored {
    Game { room: RoomCode, is_slow: bool, outcome: Result<(), StoreError> },
    Seeks(Result<Vec<Output<Member>>, StoreError>),
}

pub async fn locate(
    lobby: &Arc<Directory<LobbyActor>>,
    player: PlayerId,
) -> Result<Whereabouts, Refusal> {
    let found = lobby.ask(Name::Lobby, Request::Locate(player)).await?;
    found.and_then(|found| serde_json::from_str(&found).ok()).ok_or_else(unavailable)
}

impl Actor for LobbyActor {
    type Request = Request;
    type Seed = Infallible;

    async fn run(
        &self,
        _: Start<Infallible>,
        mailbox: &mut Mailbox<Request>,
    ) -> Result<(), Refusal> {
        let (mut lobby, mut storing) = (self.restore().await?, FuturesUnordered::new());
        lobby.handle(clock::now(), mailbox.members());
        let mut early = Vec::new();
        while !self.recovered.initialized() {
            tokio::select! {
                biased;
                _ = self.recovered.wait() => {}
                input = mailbox.recv(None, clock::now()) => early.push(input?),
            }
        }
        early.extend(std::iter::from_fn(|| mailbox.recv(None, clock::now()).now_or_never()?.ok()));
        early.sort_by_key(|input| matches!(input, Input::Request(..)));
        early.into_iter().for_each(|input| lobby.handle(clock::now(), input));
        loop {
            let now = clock::now();
            lobby.advance(now);
            self.metrics.seeks.set(lobby.seeks() as i64);
            for effect in lobby.take_effects() {
                match effect {
                    Effect::Output(output) => mailbox.deliver(output),
                    Effect::Open { room, setup, seats } => {
                        let referee = Referee::open(room, setup, seats, self.games.policy, now);
                        storing.push(self.store_game(referee).boxed());
                    }
                    Effect::Store(write, then) => {
                        storing.push(self.store_seeks(write, then).boxed())
                    }
                }
            }
            tokio::select! {
                biased;
                Some(stored) = storing.next() => match stored {
                    // Only the store knows now which slow seeks stand, so the lobby starts again.
                    Stored::Game { is_slow: true, outcome: Err(error), .. }
                    | Stored::Seeks(Err(error)) => return Err(error.into()),
                    Stored::Game { room, outcome, .. } => lobby.opened(room, outcome.is_ok()),
                    Stored::Seeks(Ok(then)) => then.into_iter().for_each(|it| mailbox.deliver(it)),
                },
                input = mailbox.recv(lobby.deadline(), now) => {
                    lobby.handle(clock::now(), input.inspect_err(|_| _ = self.metrics.seeks.set(0))?);
                }
            }
        }
    }
}

impl LobbyActor {
    async fn restore(&self) -> Result<State, StoreError> {
        let (mut lobby, storage) = (State::new(Arc::clone(&self.limits)), &self.games.storage);
        let with_blocks = |seek: StoredSeek| async move {
            let blocked = storage.read(|store| store.blocked(seek.person.id)).await?;
            Ok::<_, StoreError>((seek, blocked.into_iter().map(|(id, _)| id).collect()))
        };
        let seeks = stream::iter(storage.read(|store| store.seeks()).await?);
        let mut seeks = seeks.map(with_blocks).buffered(READS_AT_ONCE);
        while let Some((seek, blocked)) = seeks.try_next().await? {
            lobby.restore_slow(clock::now(), seek, blocked);
        }
        Ok(lobby)
    }

    async fn store_seeks(&self, write: Write, then: Vec<Output<Member>>) -> Stored {
        Stored::Seeks(self.games.storage.write(write).await.map(|_| then))
    }

    async fn store_game(&self, mut referee: Referee) -> Stored {
        let outcome = self.games.create(&mut referee).await.map(drop);
        Stored::Game { room: referee.code(), is_slow: referee.setup().is_slow(), outcome }
    }
}
