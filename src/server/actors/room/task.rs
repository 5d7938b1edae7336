//! The task that drives a room: it reads the clock, stores records and carries out effects.

use super::alerts::{Alerter, Alerts};
use super::renames::{self, Seated};
use super::request::Request;
use super::state::{Effect, Room, Unstored};
use crate::protocol::{ErrorCode, Refusal, RoomCode};
use crate::referee::{Alert, Fact, Referee, Seat, Service, Stakes, Time};
use crate::server::actors::games::{Checkpoint, Games};
use crate::server::actors::lobby::{Lobby, Reporter};
use crate::server::actors::pool::{Answer, Job, Pool, Ticket};
use crate::server::actors::tournament::{Tournaments, report_verdict};
use crate::server::common::{
    Address, Limits, Metrics, STALL_MS, Uptime, clock, no_such_room, unavailable,
};
use crate::server::transport::{
    Actor, Input, Lag, Mailbox, Name, Network, Notice, Output, ReplyTo, Start, encode,
};
use crate::store::StoreError;
use futures::FutureExt;
use futures::future::{BoxFuture, OptionFuture};
use std::sync::Arc;

/// What every room uses.
pub struct RoomActor {
    pub games: Games,
    pub lobby: Arc<Lobby>,
    pub tournaments: Arc<Tournaments>,
    pub pool: Pool,
    pub alerter: Arc<Alerter>,
    pub seated: Arc<Seated>,
    pub network: Arc<Network>,
    pub uptime: Arc<Uptime>,
    pub limits: Arc<Limits>,
    pub metrics: Arc<Metrics>,
    pub no_chat: bool,
}

/// One room in memory.
struct Task<'a> {
    actor: &'a RoomActor,
    mailbox: &'a mut Mailbox<Request>,
    room: Room,
    checkpoint: Checkpoint,
    reporter: Reporter,
    seated: renames::Entry<'a>,
    /// Dropping it stops the computer's search.
    search: Option<Ticket>,
    /// Ends when whoever made the game has heard that it is over. The room stays until then.
    concluding: Option<BoxFuture<'static, ()>>,
    concluded: bool,
    alerts: Alerts,
    lag: Lag,
}

enum Wakeup {
    Input(Input<Request>),
    Found(Answer),
    Alerted(Alert),
}

impl Actor for RoomActor {
    type Request = Request;
    type Seed = Box<Referee>;

    async fn run(
        &self,
        start: Start<Box<Referee>>,
        mailbox: &mut Mailbox<Request>,
    ) -> Result<(), Refusal> {
        let Name::Room(code) = start.name else { return Err(no_such_room()) };
        let is_new = start.seed.is_some();
        let (room, checkpoint) = Box::pin(self.open(code, start)).await?;
        let has_news = is_new || checkpoint.is_unparked();
        let alerts = Alerts::new(room.referee(), has_news, clock::now());
        let reporter = Reporter::new(&self.lobby, self.network.sockets.new_id());
        let seated = self.seated.enter(Name::Room(code), [None; 2]);
        let (actor, search, concluding) = (self, None, None);
        Task {
            actor,
            mailbox,
            room,
            checkpoint,
            reporter,
            seated,
            search,
            concluding,
            concluded: false,
            alerts,
            lag: self.network.lag(None, clock::now()),
        }
        .run(has_news)
        .await
    }
}

impl RoomActor {
    async fn open(
        &self,
        code: RoomCode,
        start: Start<Box<Referee>>,
    ) -> Result<(Room, Checkpoint), Refusal> {
        let (service, is_new) = (self.uptime.service(clock::now()), start.seed.is_some());
        let (referee, checkpoint) = match start.seed {
            Some(mut referee) => {
                self.games.create(&mut referee).await.map(|checkpoint| (*referee, checkpoint))?
            }
            None => self.load(code, service).await?,
        };
        let chat = if self.no_chat { vec![] } else { self.games.chat(code, &checkpoint).await? };
        let limits = Arc::clone(&self.limits);
        // A game that did not leave memory in good order has been out of reach until now, whatever the
        // clock of its last server said.
        let resumed = match checkpoint.is_unparked() && !is_new {
            true => clock::now().max(referee.turn_began() + 1),
            false => start.resumed,
        };
        // A tournament stores its games, and leaves it to them to end their players' seeks.
        let is_new = is_new
            || referee.setup().tournament().is_some()
                && referee.engine().moves().is_empty()
                && checkpoint.is_unparked();
        let mut room = Room::new(referee, limits, service, resumed).with_chat(chat);
        if is_new {
            room.tell_lobby_of_start();
        }
        Ok((room, checkpoint))
    }

    async fn load(
        &self,
        code: RoomCode,
        service: Service,
    ) -> Result<(Referee, Checkpoint), Refusal> {
        let loaded = self.games.load(code, service).await.inspect_err(|error| {
            if error.is_lasting() {
                tracing::error!(room = %code, %error, "cannot load a game");
            }
        });
        loaded?.ok_or_else(no_such_room)
    }
}

impl Task<'_> {
    async fn run(&mut self, has_news: bool) -> Result<(), Refusal> {
        let mut now = clock::now();
        self.room.handle(now, self.mailbox.members());
        // Whoever the game was made for is let in before the computer can move, and so sees it do so.
        if let Some(input) = self.mailbox.recv(None, now).now_or_never() {
            now = self.take(Wakeup::Input(input?)).await?;
        }
        // Each socket that is told asks the room, which would load it again for as long as it cannot park.
        if has_news && !self.room.is_down() {
            self.room.tell_outsiders(None);
        }
        loop {
            self.carry_out_effects().await?;
            if self.room.unstored().is_some() {
                let (began, is_chat) =
                    (now, matches!(self.room.unstored(), Some(Unstored::Line(_))));
                let stakes = self.store().await?;
                now = clock::now();
                // The room could not answer meanwhile. Chat earns nothing, as there can be any amount of it.
                let waited_ms = Some(now.since(began)).filter(|&ms| ms >= STALL_MS && !is_chat);
                let lag_ms = self.new_lag_ms(now);
                self.room.excuse(lag_ms.max(waited_ms.unwrap_or(0)));
                self.room.stored(now, stakes);
                continue;
            }
            self.start_side_jobs(now);
            let is_busy = self.concluding.is_some() || self.alerts.sending.is_some();
            if self.room.is_idle(now) && !is_busy && self.mailbox.is_empty() {
                if !self.room.is_down() {
                    let due = self.room.referee().due(now);
                    Box::pin(self.actor.games.park(&self.checkpoint, due)).await;
                }
                return Ok(());
            }
            self.watch_mover(now);
            let wakeup = self.wait(now).await?;
            now = self.take(wakeup).await?;
        }
    }

    async fn store(&mut self) -> Result<Option<Stakes>, StoreError> {
        let RoomActor { games, metrics, .. } = self.actor;
        match self.room.unstored() {
            Some(Unstored::Records(records)) => {
                let stakes =
                    games.commit(&mut self.checkpoint, self.room.referee(), records).await?;
                records.iter().for_each(|record| match record.fact {
                    Fact::Moved { .. } => _ = metrics.moves.inc(),
                    Fact::Ended { .. } => _ = metrics.games_ended.inc(),
                    _ => {}
                });
                Ok(stakes)
            }
            Some(Unstored::Line(line)) => {
                Box::pin(games.keep(&self.checkpoint, line.clone())).await.map(|()| None)
            }
            None => Ok(None),
        }
    }

    async fn wait(&mut self, now: Time) -> Result<Wakeup, Refusal> {
        let deadline = self.room.deadline(now).filter(|_| !self.is_closing());
        Ok(tokio::select! {
            biased;
            Some(answer) = OptionFuture::from(self.search.as_mut()) => {
                self.search = None;
                Wakeup::Found(answer.ok_or_else(unavailable)?)
            }
            Some(()) = OptionFuture::from(self.concluding.as_mut()) => {
                (self.concluding, self.concluded) = (None, true);
                Wakeup::Input(Input::Wake)
            }
            Some(taken) = OptionFuture::from(self.alerts.sending.as_mut()) => {
                self.alerts.sending = None;
                taken.map_or(Wakeup::Input(Input::Wake), Wakeup::Alerted)
            }
            received = self.mailbox.recv(deadline, now) => Wakeup::Input(received?),
        })
    }

    /// Gives the time at which the room got it.
    async fn take(&mut self, wakeup: Wakeup) -> Result<Time, Refusal> {
        let mut now = clock::now();
        let service = self.actor.uptime.service(now);
        if self.room.needs_reload(service) {
            let (referee, checkpoint) =
                Box::pin(self.actor.load(self.room.referee().code(), service)).await?;
            (self.checkpoint, now) = (checkpoint, clock::now());
            self.room.reload(now, referee, service);
        }
        self.excuse_lag(now);
        self.room.set_service(now, service);
        match wakeup {
            Wakeup::Found(Answer { stamp, rev, decision }) => {
                self.room.computer_moves(now, stamp, rev, decision)
            }
            Wakeup::Alerted(alert) => self.room.alerted(now, alert),
            Wakeup::Input(Input::Timeout) if self.is_closing() => {}
            Wakeup::Input(input) => self.room.handle(now, input),
        }
        Ok(now)
    }

    fn new_lag_ms(&mut self, now: Time) -> u64 {
        let lag = self.actor.network.lag(self.lag.server, now);
        lag.since(std::mem::replace(&mut self.lag, lag))
    }

    fn excuse_lag(&mut self, now: Time) {
        let ms = self.new_lag_ms(now);
        self.room.excuse(ms);
    }

    /// Only what lies between the room and the mover counts, so that one slow server stops no other's clocks.
    fn watch_mover(&mut self, now: Time) {
        let network = &self.actor.network;
        let server = if network.is_shared() { self.room.movers_server() } else { None };
        if server != self.lag.server {
            self.excuse_lag(now);
            self.lag = network.lag(server, now);
        }
    }

    /// Sockets are no longer read while the server stops, so no flag may fall.
    fn is_closing(&self) -> bool {
        self.actor.network.sockets.is_closing()
    }

    async fn carry_out_effects(&mut self) -> Result<(), Refusal> {
        let (room, mut review, mut delete) = (self.room.referee().code(), None, false);
        for effect in self.room.take_effects() {
            match effect {
                Effect::Output(output) => self.mailbox.deliver(output),
                Effect::Report(report) => self.reporter.report(report),
                Effect::Playing(player) => self.reporter.playing(player),
                Effect::Changed(player, inside) => {
                    self.actor.network.notify(player, Notice::Game { room, inside });
                }
                Effect::Review(reply, asker) => review = Some((reply, asker)),
                Effect::Delete => delete = true,
            }
        }
        if let Some((reply, asker)) = review {
            Box::pin(self.review(reply, asker)).await;
        }
        if delete {
            Box::pin(self.actor.games.delete(&self.checkpoint)).await?;
            return Err(no_such_room());
        }
        Ok(())
    }

    /// They are derived from the game after every input, so no undo, ending, reload or outage can
    /// leave a search running, or a move, an alert or a conclusion unsent.
    fn start_side_jobs(&mut self, now: Time) {
        let referee = self.room.referee();
        let owed = self.room.owed_move(now).filter(|_| !self.is_closing());
        if self.search.as_ref().map(Ticket::rev) != owed.map(|owed| owed.rev) {
            // The old ticket goes first, since dropping it withdraws whatever this room asked for.
            self.search = None;
            let job = owed.map(|owed| Job::new(referee, owed, self.room.player_address(), now));
            self.search = job.map(|job| self.actor.pool.search(job));
        }
        if !self.room.is_down() {
            self.alerts.update(&self.actor.alerter, referee, now);
        }
        let players = Seat::BOTH.map(|seat| referee.participant(seat).map(|person| person.id));
        if players != self.seated.players {
            self.seated = self.actor.seated.enter(Name::Room(referee.code()), players);
        }
        if self.checkpoint.owes_conclusion(referee) && !self.concluded && self.concluding.is_none()
        {
            let (room, tournaments) = (referee.code(), Arc::clone(&self.actor.tournaments));
            self.concluding = Some(match referee.setup().tournament().zip(referee.verdict()) {
                Some((code, verdict)) => Box::pin(report_verdict(tournaments, code, room, verdict)),
                None => Box::pin(self.reporter.concluded(room)),
            });
        }
    }

    async fn review(&mut self, reply: ReplyTo, asker: Option<Address>) {
        let referee = self.room.referee();
        let progress =
            self.actor.pool.review(referee.code(), referee.engine().clone(), asker).await;
        let busy = || Refusal::new(ErrorCode::TooMany, "Too many reviews wait; ask again shortly.");
        let outcome = progress.ok_or_else(busy).map(|progress| {
            self.mailbox.deliver(Output::Send(vec![reply.socket], encode(&progress)));
        });
        self.mailbox.deliver(Output::Answer(reply, outcome));
    }
}
