//! Asking for a game: `seek` and `create`, and the limits on them.

use super::identity;
use super::preferences::has_player;
use super::session::Session;
use crate::computer::Level;
use crate::engine::{Engine, Mark, Position, Variant};
use crate::protocol::{
    Clock, Create, ErrorCode, Phase, Refusal, RoomCode, Seek, Side, parse_position, parse_variant,
    rated_variants,
};
use crate::referee::{BySeat, Person, PlayerId, Referee, Seat, Setup};
use crate::server::actors::lobby::{SeekRequest, SeekTerms};
use crate::server::actors::room;
use crate::server::common::{Allowance, Features, clock, not_allowed, unavailable};
use crate::server::edge::bad_message;
use crate::server::transport::{Kind, Name, ReplyTo};
use crate::store::{Aborts, StoredPlayer, Summary};
use std::sync::Arc;
use std::time::Duration;

const LONGEST_ABORT_WAIT_MS: u64 = 3_600_000;

impl Session<'_> {
    pub(super) async fn seek(
        &mut self,
        person: Arc<Person>,
        seek: Seek,
    ) -> Result<SeekRequest, Refusal> {
        let (variant, clock) = self.rules(seek.variant.as_deref(), seek.clock)?;
        let terms = SeekTerms { variant, rated: seek.rated == Some(true), clock };
        if terms.rated && clock.is_none() && !person.bot {
            return Err(rated_without_clock());
        }
        let stored = self.check_new_game(&person).await?;
        stored.as_ref().map_or(Ok(()), |stored| self.check_aborts(stored.aborts))?;
        if terms.is_slow() {
            self.edge.allowances.take(Allowance::Changes, self.address, clock::now())?;
        }
        let rating = (terms.rated && rated_variants().any(|other| other == variant)).then(|| {
            let rating = stored.and_then(|player| player.rating(variant, clock::now()));
            rating.unwrap_or_default().estimate.rounded()
        });
        let (client, blocked) = (self.client(person), self.blocked.to_vec());
        Ok(SeekRequest { client, terms, bots: seek.bots, rating, blocked })
    }

    pub(super) async fn create(
        &mut self,
        mut reply: ReplyTo,
        person: Arc<Person>,
        create: Create,
    ) -> Result<(), Refusal> {
        let (edge, (setup, start)) = (self.edge, self.setup(&create)?);
        let keyed = create.key.as_deref().map(|key| self.room_salt.code(key));
        let opponent = match &create.opponent {
            Some(id) => Some(identity::find(self, id).await?),
            None => None,
        };
        let made_already = match (keyed, &opponent) {
            (Some(room), _) => self.exists(room).await?.then_some(room),
            (None, Some((opponent, _))) => {
                self.same_challenge(person.id, opponent.id, (setup, start.as_ref()), create.side)
                    .await?
            }
            (None, None) => None,
        };
        reply.tag.kind = Kind::Create;
        if let Some(room) = made_already {
            self.check_may_enter(room)?;
            reply.tag.room = Some(room);
            let (client, may_sit) = (self.client(person), Err(Box::new(unavailable())));
            edge.rooms.send(
                Name::Room(room),
                reply,
                clock::now(),
                room::Request::Join { client, may_sit },
            );
            return Ok(());
        }

        let stored = self.check_new_game(&person).await?;
        if let Some((opponent, theirs)) = &opponent {
            self.check_challenge((person.id, stored.as_ref()), (opponent.id, theirs.as_ref()))
                .await?;
        }
        let (room, now) = (keyed.unwrap_or_else(RoomCode::random), clock::now());
        edge.allowances.take(Allowance::Rooms, self.address, now)?;
        let mut seats = BySeat::default();
        seats[Seat::opening_as(create.side.unwrap_or_default().choose())] = Some((*person).clone());
        let mut referee =
            Box::new(Referee::open_from(start, room, setup, seats, edge.limits.policy(), now));
        opponent.into_iter().for_each(|(opponent, _)| referee.reserve(now, opponent));
        reply.tag.room = Some(room);
        let seat = room::Request::Admit(vec![self.client(person)]);
        edge.rooms.create(Name::Room(room), referee, reply, seat)
    }

    pub(super) async fn check_new_game(
        &self,
        person: &Person,
    ) -> Result<Option<StoredPlayer>, Refusal> {
        if self.edge.uptime.is_down() {
            return Err(unavailable());
        }
        self.check_room_to_spare()?;
        self.edge.allowances.check(Allowance::Rooms, self.address, clock::now())?;
        self.check_games(person).await
    }

    pub(super) async fn check_rematch(
        &self,
        person: &Person,
        room: RoomCode,
    ) -> Result<(), Refusal> {
        self.check_new_game(person).await?;
        let game = self.read(|store| store.game(room)).await?;
        let players =
            game.into_iter().flat_map(|game| [game.summary.players.x, game.summary.players.o]);
        for other in players.flatten().filter(|&player| player != person.id) {
            check_not_expelled(self.read(|store| store.player(other)).await?.as_ref())?;
        }
        Ok(())
    }

    /// Challenges to a player do not count, or others could use up their games.
    pub(super) async fn check_games(
        &self,
        person: &Person,
    ) -> Result<Option<StoredPlayer>, Refusal> {
        let limit = self.edge.limits.games_per_player;
        let stored = self.read(|store| store.player(person.id)).await?;
        let is_own = |game: &Summary| game.phase != Phase::Over && game.awaits != Some(person.id);
        if count(stored.as_ref(), is_own) >= limit {
            return Err(too_many(format!(
                "A player has at most {limit} unfinished games: end one first."
            )));
        }
        Ok(stored)
    }

    fn setup(&mut self, create: &Create) -> Result<(Setup, Option<Position>), Refusal> {
        let (mut variant, clock) = self.rules(create.variant.as_deref(), create.clock)?;
        let game = create.position.as_deref().map(game_from).transpose()?;
        if let Some(game) = &game {
            if create.variant.is_some() && variant != game.variant() {
                return Err(bad_position(format!(
                    "it is one of {}, not {variant}",
                    game.variant()
                )));
            }
            variant = game.variant();
        }
        let start = game.and_then(|game| game.start().cloned());
        self.features = self.features.with(Features::needed_from(start.as_ref()));
        let computer = create.computer.map(Level::new).transpose();
        let computer = computer.map_err(|_| bad_message("`computer` is a level from 1 to 8"))?;
        if computer.is_some() && create.opponent.is_some() {
            return Err(bad_message("send an `opponent` or a `computer`, not both"));
        }
        let rated = create.rated == Some(true) && computer.is_none() && start.is_none();
        let unlisted = create.unlisted == Some(true);
        if rated && clock.is_none() {
            return Err(rated_without_clock());
        }
        Ok((Setup { variant, clock, rated, unlisted, computer, ..Setup::default() }, start))
    }

    pub(super) fn rules(
        &mut self,
        variant: Option<&str>,
        clock: Option<Clock>,
    ) -> Result<(Variant, Option<Clock>), Refusal> {
        let variant = variant.map_or(Ok(Variant::default()), parse_variant);
        let variant = variant
            .map_err(|why| Refusal::new(ErrorCode::BadVariant, format!("Bad variant: {why}.")))?;
        let clock = clock.map(Clock::checked).transpose();
        let clock =
            clock.map_err(|why| Refusal::new(ErrorCode::BadClock, format!("Bad clock: {why}.")))?;
        // A client that writes such a game's terms can read them.
        self.features = self.features.with(Features::needed_for(variant, clock));
        Ok((variant, clock))
    }

    /// True also while it is being stored.
    async fn exists(&self, room: RoomCode) -> Result<bool, Refusal> {
        Ok(self.edge.rooms.contains(Name::Room(room))
            || self.read(|store| store.game(room)).await?.is_some())
    }

    /// A challenge on these terms that still waits, and that this socket has not seen made.
    async fn same_challenge(
        &self,
        me: PlayerId,
        opponent: PlayerId,
        terms: (Setup, Option<&Position>),
        side: Option<Side>,
    ) -> Result<Option<RoomCode>, Refusal> {
        let games = self.read(|store| store.player(me)).await?.map(|stored| stored.games);
        let has_side = |game: &Summary| match side.unwrap_or_default() {
            Side::X => game.players[Mark::X] == Some(me),
            Side::O => game.players[Mark::O] == Some(me),
            Side::Random => true,
        };
        for (room, game) in games.unwrap_or_default() {
            if challenges(&game, opponent) && has_side(&game) && !self.rooms.contains(&room) {
                let loaded = self.replay(room).await?;
                if loaded
                    .is_some_and(|referee| (referee.setup(), referee.engine().start()) == terms)
                {
                    return Ok(Some(room));
                }
            }
        }
        Ok(None)
    }

    /// A sender whom the opponent blocks gets the same answers as anyone, but takes up none of their room.
    async fn check_challenge(
        &self,
        (me, mine): (PlayerId, Option<&StoredPlayer>),
        (opponent, theirs): (PlayerId, Option<&StoredPlayer>),
    ) -> Result<(), Refusal> {
        if opponent == me {
            return Err(not_allowed("You cannot challenge yourself."));
        }
        check_not_expelled(theirs)?;
        if self.blocked.contains(&opponent) {
            return Err(not_allowed("You have blocked this player: unblock them first."));
        }
        let limits = &self.edge.limits;
        let is_sent =
            |game: &Summary| game.phase == Phase::Waiting && game.awaits.is_some_and(|it| it != me);
        if count(mine, is_sent) >= limits.challenges_sent {
            let limit = limits.challenges_sent;
            return Err(too_many(format!(
                "A player has at most {limit} open challenges: cancel one first."
            )));
        }
        if count(mine, |game| challenges(game, opponent)) >= limits.challenges_per_pair {
            let limit = limits.challenges_per_pair;
            return Err(too_many(format!(
                "At most {limit} of your challenges may wait for one player."
            )));
        }
        let blocked = self.read(|store| store.blocked(opponent)).await?;
        let is_received = |game: &Summary| {
            challenges(game, opponent) && !blocked.iter().any(|&(id, _)| has_player(game, id))
        };
        if count(theirs, is_received) >= limits.challenges_received {
            let limit = limits.challenges_received;
            return Err(too_many(format!(
                "That player has {limit} challenges waiting, which is the most."
            )));
        }
        Ok(())
    }

    fn check_aborts(&self, Aborts { count, last }: Aborts) -> Result<(), Refusal> {
        let limits = &self.edge.limits;
        let Some((extra, last)) = u64::from(count).checked_sub(limits.free_aborts).zip(last) else {
            return Ok(());
        };
        let wait_ms = limits.abort_wait_ms.saturating_mul(1 << extra.min(32));
        let left_ms = (last + wait_ms.min(LONGEST_ABORT_WAIT_MS)).since(clock::now());
        if left_ms == 0 {
            return Ok(());
        }
        let left = humantime::format_duration(Duration::from_secs(left_ms.div_ceil(1_000)));
        let message = format!(
            "You have aborted {count} paired games in a row, so you may seek again in {left}."
        );
        Err(Refusal { retry_in_ms: Some(left_ms), ..Refusal::new(ErrorCode::RateLimited, message) })
    }
}

fn game_from(position: &str) -> Result<Engine, Refusal> {
    let game = Engine::from(&parse_position(position).map_err(bad_position)?);
    if game.status().is_over() { Err(bad_position("its game is over")) } else { Ok(game) }
}

fn bad_position(why: impl std::fmt::Display) -> Refusal {
    Refusal::new(ErrorCode::BadPosition, format!("Bad position: {why}."))
}

fn check_not_expelled(opponent: Option<&StoredPlayer>) -> Result<(), Refusal> {
    match opponent.is_some_and(|it| it.sanctions.banned || it.sanctions.erased) {
        true => Err(not_allowed("That player can no longer play here.")),
        false => Ok(()),
    }
}

fn challenges(game: &Summary, player: PlayerId) -> bool {
    game.phase == Phase::Waiting && game.awaits == Some(player)
}

fn count(player: Option<&StoredPlayer>, chosen: impl Fn(&Summary) -> bool) -> u64 {
    player.iter().flat_map(|it| &it.games).filter(|(_, game)| chosen(game)).count() as u64
}

fn too_many(message: String) -> Refusal {
    Refusal::new(ErrorCode::TooMany, message)
}

fn rated_without_clock() -> Refusal {
    Refusal::new(ErrorCode::BadClock, "A rated game needs a clock.")
}
