//! The task that drives the lobby, and stores the games that it makes.

use super::pairings;
use super::request::{Member, Request, Whereabouts};
use super::state::{Effect, State};
use crate::protocol::{Refusal, RoomCode};
use crate::referee::{PlayerId, Referee, Time};
use crate::server::actors::games::Games;
use crate::server::common::{Limits, Metrics, clock, unavailable};
use crate::server::transport::{Actor, Directory, Input, Mailbox, Name, Output, Start};
use crate::store::{StoreError, StoredSeek, Write};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::SetOnce;
use tokio::time::sleep;

const READS_AT_ONCE: usize = 4;
const PROBE_EVERY: Duration = Duration::from_millis(200);

/// A lobby that takes over from another has heard by then from all the games which that one made.
const SETTLED_MS: u64 = 20_000;

pub struct LobbyActor {
    pub games: Games,
    /// Set once the games that were in play at start-up have reported. Requests wait for that,
    /// since the lobby must know who owes a first move before it takes a seek.
    pub recovered: Arc<SetOnce<()>>,
    pub limits: Arc<Limits>,
    pub metrics: Arc<Metrics>,
}

enum Stored {
    Game { room: RoomCode, exists: bool },
    Seeks(Vec<Output<Member>>),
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
        start: Start<Infallible>,
        mailbox: &mut Mailbox<Request>,
    ) -> Result<(), Refusal> {
        let has_failed = start.resumed > Time(0);
        if has_failed {
            // What it was storing lands before this, or never.
            self.games.storage.write(Write::Probe).await?;
        }
        let settled =
            if has_failed || mailbox.is_shared() { clock::now() + SETTLED_MS } else { Time(0) };
        let (mut lobby, mut storing) = (self.restore().await?, FuturesUnordered::new());
        self.give(&mut lobby, mailbox.members(), settled).await?;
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
        for input in early {
            self.give(&mut lobby, input, settled).await?;
        }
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
                Some(stored) = storing.next() => match stored? {
                    Stored::Game { room, exists } => lobby.opened(room, exists),
                    Stored::Seeks(then) => then.into_iter().for_each(|it| mailbox.deliver(it)),
                },
                input = mailbox.recv(lobby.deadline(), now) => {
                    let input = input.inspect_err(|_| _ = self.metrics.seeks.set(0))?;
                    self.give(&mut lobby, input, settled).await?;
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

    async fn give(
        &self,
        lobby: &mut State,
        input: Input<Request>,
        settled: Time,
    ) -> Result<(), StoreError> {
        let made = pairings::behind(&self.games.storage, &input, clock::now() < settled).await?;
        made.into_iter().for_each(|pairing| lobby.learn(pairing));
        lobby.handle(clock::now(), input);
        Ok(())
    }

    async fn store_seeks(
        &self,
        write: Write,
        then: Vec<Output<Member>>,
    ) -> Result<Stored, StoreError> {
        self.games.storage.write(write).await.map(|_| Stored::Seeks(then))
    }

    /// After an error the lobby starts again: it is another server's, or only the store knows which slow
    /// seeks stand.
    async fn store_game(&self, mut referee: Referee) -> Result<Stored, StoreError> {
        let (room, storage) = (referee.code(), &self.games.storage);
        match self.games.create(&mut referee).await {
            Err(StoreError::Unavailable) if !referee.setup().is_slow() => {}
            created => return created.map(|_| Stored::Game { room, exists: true }),
        }
        // Its players wait until the outage is over, and shows whether it has landed.
        loop {
            sleep(PROBE_EVERY).await;
            if storage.write(Write::Probe).await.is_ok()
                && let Ok(game) = storage.read(|store| store.game(room)).await
            {
                return Ok(Stored::Game { room, exists: game.is_some() });
            }
        }
    }
}
