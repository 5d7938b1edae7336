//! The task that drives a tournament: it reads the clock, and stores records and games.

use super::desk::Desk;
use super::ledger::Ledger;
use super::request::Request;
use crate::director::{Director, Pairing};
use crate::engine::Mark;
use crate::protocol::{ErrorCode, Refusal, RoomCode, TournamentCode};
use crate::referee::{BySeat, Origin, PlayerId, Referee, Seat, Service, Setup, Time, Verdict};
use crate::server::actors::games::{AHEAD_MS, Games, NEAR_MS};
use crate::server::common::{
    Limits, Storage, Uptime, clock, machine, no_such_tournament, unavailable,
};
use crate::server::transport::{Actor, Directory, Input, Mailbox, Name, Network, Start};
use crate::store::StoreError;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::broadcast;
use tokio::time::sleep;

/// Few enough that the moves which share their commit are not held up.
const GAMES_AT_ONCE: usize = 100;
const INPUTS_AT_ONCE: usize = 500;
const LOADS_AT_ONCE: usize = 4;
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub struct TournamentActor {
    pub games: Games,
    pub network: Arc<Network>,
    pub uptime: Arc<Uptime>,
    pub limits: Arc<Limits>,
}

/// Ends once the tournament has stored it.
pub async fn report_verdict(
    tournaments: Arc<Directory<TournamentActor>>,
    code: TournamentCode,
    room: RoomCode,
    verdict: Verdict,
) {
    let report = || tournaments.ask(Name::Tournament(code), Request::Concluded(room, verdict));
    while report().await.is_err_and(|refusal| refusal.code != ErrorCode::NoSuchTournament) {
        sleep(TRY_AGAIN_AFTER).await;
    }
}

/// Loads those that must soon act although nobody has asked for them.
pub async fn load_due(storage: &Storage, tournaments: &Arc<Directory<TournamentActor>>) {
    let due = storage.read(|store| store.tournaments_due(clock::now() + AHEAD_MS)).await;
    let names = due.unwrap_or_default().into_iter().map(Name::Tournament);
    let load = async |name| _ = tournaments.ask(name, Request::Load).await;
    let missing = names.filter(|&name| !tournaments.contains(name));
    stream::iter(missing).for_each_concurrent(LOADS_AT_ONCE, load).await;
}

impl Actor for TournamentActor {
    type Request = Request;
    type Seed = Box<Director>;

    async fn run(
        &self,
        start: Start<Box<Director>>,
        mailbox: &mut Mailbox<Request>,
    ) -> Result<(), Refusal> {
        let Name::Tournament(code) = start.name else { return Err(no_such_tournament()) };
        self.up_since()?;
        let (storage, mut renames) =
            (&self.games.storage, self.network.sockets.renames.subscribe());
        let (mut ledger, director) = match start.seed {
            Some(director) => (Ledger::new(storage), *director),
            None => Ledger::load(storage, code, self.limits.tournament_policy()).await?,
        };
        let mut desk = Box::new(Desk::new(director));
        if ledger.is_unparked() {
            self.open_games(setup(&desk.director), &desk.director.in_play()).await?;
        }
        desk.handle(clock::now(), mailbox.members());
        let mut linger_until = Time(0);
        loop {
            let now = clock::now();
            // What is waiting goes before a deadline, so that no pairing misses a result or an entry.
            for _ in 0..INPUTS_AT_ONCE {
                let Some(input) = mailbox.recv(None, now).now_or_never() else { break };
                linger_until = now + self.limits.idle_room_ms;
                desk.handle(now, input?);
            }
            desk.director.set_up_since(self.up_since()?.max(start.resumed));
            if desk.director.due().is_some_and(|due| due <= now) {
                desk = advance(desk, now).await?;
            }
            // The records go first: a game that they call for can be made again, but not unmade.
            ledger.commit(&mut desk.director).await?;
            let opened = desk.director.take_pairings();
            self.open_games(setup(&desk.director), &opened).await?;
            let now = clock::now();
            desk.tell(now, &opened).into_iter().for_each(|output| mailbox.deliver(output));

            let due = desk.director.due();
            let is_wanted = desk.has_followers() || now < linger_until || !mailbox.is_empty();
            if !is_wanted && due.is_none_or(|due| due > now + NEAR_MS) {
                ledger.park(&mut desk.director).await;
                return Ok(());
            }
            let linger = Some(linger_until).filter(|&until| until > now);
            let deadline = [due, desk.next_update(), linger].into_iter().flatten().min();
            match wait(mailbox, &mut renames, &mut desk, deadline).await? {
                Input::Timeout | Input::Wake => {}
                input => {
                    linger_until = clock::now() + self.limits.idle_room_ms;
                    desk.handle(clock::now(), input);
                }
            }
        }
    }
}

impl TournamentActor {
    /// In an outage it stops, and is started again from the store once that can be trusted.
    fn up_since(&self) -> Result<Time, Refusal> {
        match self.uptime.service(clock::now()) {
            Service::UpSince(since) => Ok(since),
            Service::Down => Err(unavailable()),
        }
    }

    /// One that is stored already stays as it is.
    async fn open_games(&self, setup: Setup, pairings: &[Pairing]) -> Result<(), StoreError> {
        let open = async |index: usize| {
            let (Pairing { room, players }, mut seats) = (&pairings[index], BySeat::default());
            for mark in Mark::BOTH {
                seats[Seat::opening_as(mark)] = Some(players[mark].clone());
            }
            let mut referee = Referee::open(*room, setup, seats, self.games.policy, clock::now());
            match self.games.create(&mut referee).await {
                Ok(_) | Err(StoreError::Conflict) => Ok(()),
                Err(error) => Err(error),
            }
        };
        stream::iter(0..pairings.len()).map(Ok).try_for_each_concurrent(GAMES_AT_ONCE, open).await
    }
}

fn setup(director: &Director) -> Setup {
    let (plan, origin) = (director.plan(), Origin::Tournament(director.code()));
    let (variant, clock, rated, unlisted) = (plan.variant, plan.clock, plan.rated, plan.unlisted);
    Setup { variant, clock, origin, rated, unlisted, computer: None }
}

/// Pairing a large round takes long enough to hold up moves.
async fn advance(mut desk: Box<Desk>, now: Time) -> Result<Box<Desk>, Refusal> {
    let advance = move || {
        desk.director.advance(now, RoomCode::random);
        desk
    };
    machine::on_a_thread(advance).await.map_err(|_| unavailable())
}

/// A new name is taken here, and counts as being woken.
async fn wait(
    mailbox: &mut Mailbox<Request>,
    renames: &mut broadcast::Receiver<(PlayerId, String)>,
    desk: &mut Desk,
    deadline: Option<Time>,
) -> Result<Input<Request>, Refusal> {
    tokio::select! {
        biased;
        input = mailbox.recv(deadline, clock::now()) => input,
        renamed = renames.recv() => {
            renamed.into_iter().for_each(|(player, name)| desk.director.rename(player, &name));
            Ok(Input::Wake)
        }
    }
}
