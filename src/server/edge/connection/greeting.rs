//! The answer to `hello`: who the player is, and their games.

use super::identity::{self, Arrival};
use super::session::Device;
use super::session::Session;
use crate::protocol::{
    ErrorCode, Event, Identity, OwnRoom, Phase, Refusal, Request, RoomCode, VERSION, Welcome,
    clean_name,
};
use crate::referee::PlayerId;
use crate::server::actors::lobby::{self, Visitor};
use crate::server::club::Credentials;
use crate::server::common::{Features, Work, clock};
use crate::server::transport::{Name, ReplyTo, encode};
use std::sync::Arc;

/// A rematch that was offered longer ago than this can still be accepted, but is not listed.
const REMATCH_LISTED_MS: u64 = 3 * 86_400_000;

impl Session<'_> {
    pub(super) async fn greet(
        &mut self,
        reply: ReplyTo,
        request: Result<Request, Refusal>,
    ) -> Result<(), Refusal> {
        let hello = match request {
            Ok(Request::Hello(hello)) => hello,
            Err(refusal) if refusal.code == ErrorCode::BadMessage => return Err(refusal),
            _ => return Err(Refusal::new(ErrorCode::HelloFirst, "Send `hello` first.")),
        };
        if hello.protocol.is_some_and(|protocol| protocol != VERSION) {
            let message = format!("This server speaks protocol {VERSION}.");
            return Err(Refusal::new(ErrorCode::UnsupportedProtocol, message));
        }
        let edge = self.edge;
        // It comes first, so that a stranger learns nothing and changes nothing.
        let password = hello.password.as_deref();
        let kept_pass = self.cookie.as_ref().and_then(|cookie| cookie.pass.as_deref());
        let pass = hello.pass.as_deref().or(kept_pass.filter(|_| password.is_none()));
        let shown = Credentials { password, pass };
        let pass = match &edge.club {
            Some(club) => Some(club.admit(self.address, shown).await?.to_owned()),
            None => None,
        };
        self.features = Features::named(hello.features.iter().flatten());
        let cookie = self.cookie.as_ref().map(|cookie| cookie.token.clone());
        let arrival = identity::recognise(self, &hello, cookie).await;
        let Arrival { person, token, stored, renamed } =
            arrival.inspect_err(|_| self.socket.identify(None))?;
        let label = hello.device.as_deref().and_then(|label| clean_name(label).ok().map(Box::from));
        let seen = stored.as_ref().and_then(|stored| stored.token.seen);
        self.device = Device { id: token.player(), label, seen };
        if stored.is_some() {
            self.note_visit(&person).await;
        }
        self.muted = stored.as_ref().is_some_and(|stored| stored.sanctions.muted);
        let preferences = self.read_preferences(stored.as_ref()).await?;
        self.adopt(&preferences);

        let games = stored.iter().flat_map(|stored| &stored.games);
        let wanted = games.filter(|(_, game)| !self.is_asked_by_blocked(person.id, game));
        let mut entries = Vec::new();
        let wanted: Vec<_> = wanted.map(|&(room, _)| room).collect();
        if !wanted.is_empty() {
            self.pace.wait_for(Work::replays(wanted.len())).await;
        }
        // One at a time, so that a player with many games takes only their turn at the store.
        for room in wanted {
            entries.extend(entry(self, room, person.id).await?);
        }
        let readable = |entry: &OwnRoom| {
            self.features.can_read_game(entry.variant, entry.clock, entry.start.as_ref())
        };
        // A program of the first release takes every entry for a game that it has sat down to.
        let would_mislead = |entry: &OwnRoom| {
            hello.features.is_none()
                && (entry.status == Phase::Over || person.bot && entry.is_challenge_to_you())
        };
        let (later, rooms): (Vec<_>, Vec<_>) =
            entries.into_iter().filter(readable).partition(would_mislead);

        let seated = rooms.iter().filter(|entry| !entry.is_challenge_to_you());
        (self.own_rooms, self.room_salt) = (seated.map(|it| it.room).collect(), token.room_salt());
        let welcome = Welcome {
            protocol: VERSION,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            player: Identity::new(person.id, &person.name),
            token: token.reveal(),
            url: edge.public_url.clone(),
            rooms,
            known: stored.is_some(),
            chat: edge.no_chat.then_some(false),
            preferences,
            push_key: edge.pusher.public_key().await,
            pass,
        };
        let visitor = Visitor::new(person.id, self.features);
        (self.person, self.cookie) = (Some(Arc::new(person)), None);
        self.renamed_by_hello = renamed;
        let visitor = lobby::Member::Visitor(Visitor { profile: self.profile(), ..visitor });
        edge.lobby.enter(Name::Lobby, self.socket.id, visitor);
        self.welcome = Some(Box::new(encode(&Event::Welcome(welcome))));
        later.into_iter().for_each(|it| self.socket.outbox.send(encode(&Event::Game(it.into()))));
        self.done(reply)
    }
}

async fn entry(
    session: &Session<'_>,
    room: RoomCode,
    player: PlayerId,
) -> Result<Option<OwnRoom>, Refusal> {
    let loaded = session.replay(room).await?;
    let now = clock::now();
    Ok(loaded.and_then(|referee| {
        let seat = referee.participant_seat(player)?;
        let has_offer = referee.awaited() == Some(seat)
            && now.since(referee.rematch_offered()) < REMATCH_LISTED_MS;
        let mut entry = referee.entry(now, seat);
        // Only the room knows who is there.
        entry.times.claim_in_ms = None;
        (entry.status != Phase::Over || has_offer).then_some(entry)
    }))
}
