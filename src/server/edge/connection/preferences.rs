//! Being left alone, and being reached: blocks, the list of who is online, and push subscriptions.
//!
//! Whatever a blocked player sends is dropped here, at the last step, so nothing that they see differs.

use super::identity;
use super::session::Session;
use crate::protocol::{ErrorCode, Event, Identity, OwnRoom, Preferences, Refusal, Subscribe};
use crate::referee::{Person, PlayerId};
use crate::server::actors::lobby::{self, Profile};
use crate::server::common::{Allowance, clock, not_allowed};
use crate::server::transport::{Frame, Name, Notice, encode};
use crate::store::{MOST_BLOCKS, StoreError, StoredPlayer, Subscription, Summary, Write};

/// How the events that can carry a blocked player's words or wishes begin.
const SCREENED: [&str; 3] = [r#"{"type":"chat""#, r#"{"type":"room""#, r#"{"type":"game""#];

impl Session<'_> {
    pub(super) async fn block(&self, person: &Person, whom: &str) -> Result<(), Refusal> {
        let (whom, _) = identity::find(self, whom).await?;
        if whom.id == person.id {
            return Err(not_allowed("You cannot block yourself."));
        }
        match self.change(Write::Block(Box::new([person.clone(), whom]))).await? {
            Err(StoreError::Conflict) => {
                let message = format!("A player blocks at most {MOST_BLOCKS}: unblock one first.");
                Err(Refusal::new(ErrorCode::TooMany, message))
            }
            written => self.announce(person, written).await,
        }
    }

    pub(super) async fn unblock(&self, person: &Person, whom: &str) -> Result<(), Refusal> {
        // One who was erased can no longer be found, but may still be in the list.
        let whom = match identity::parse_id(whom)? {
            id if self.blocked.contains(&id) => id,
            _ => identity::find(self, whom).await?.0.id,
        };
        self.announce(person, self.change(Write::Unblock(person.id, whom)).await?).await
    }

    pub(super) async fn hide(&self, person: &Person, hidden: bool) -> Result<(), Refusal> {
        self.announce(person, self.change(Write::Hide(person.clone(), hidden)).await?).await
    }

    pub(super) fn set_looking(&mut self, looking: bool) {
        if std::mem::replace(&mut self.looking, looking) != looking {
            self.send_profile();
        }
    }

    /// A browser sends this at every visit, so only a new subscription is written.
    pub(super) async fn subscribe(&self, person: &Person, to: &Subscribe) -> Result<(), Refusal> {
        let subscription =
            Subscription { device: Some(self.device.id), ..self.edge.pusher.check(to).await? };
        let known = self.read(|store| store.subscriptions(person.id)).await?;
        if !known.contains(&subscription) {
            let write = Write::Subscribe(Box::new((person.clone(), subscription, clock::now())));
            self.change(write).await??;
        }
        Ok(())
    }

    pub(super) async fn unsubscribe(
        &self,
        person: &Person,
        endpoint: String,
    ) -> Result<(), Refusal> {
        Ok(self.change(Write::Unsubscribe(person.id, endpoint)).await??)
    }

    pub(super) async fn read_preferences(
        &self,
        stored: Option<&StoredPlayer>,
    ) -> Result<Preferences, Refusal> {
        let Some(player) = stored else { return Ok(Preferences::default()) };
        let blocked = self.read(|store| store.blocked(player.id)).await?;
        let blocked = blocked.iter().map(|(id, name)| Identity::new(id, name)).collect();
        Ok(Preferences { blocked, hidden: player.hidden })
    }

    pub(super) fn adopt(&mut self, preferences: &Preferences) {
        self.blocked = preferences.blocked.iter().filter_map(|it| it.id.parse().ok()).collect();
        self.hidden = preferences.hidden;
    }

    pub(super) fn profile(&self) -> Option<Profile> {
        let Self { hidden, looking, .. } = *self;
        Some(Profile { person: self.person.clone()?, hidden, looking })
    }

    pub(super) fn send_profile(&self) {
        if let Some(profile) = self.profile() {
            self.edge.lobby.tell(Name::Lobby, self.socket.id, lobby::Request::Profile(profile));
        }
    }

    pub(super) fn is_asked_by_blocked(&self, me: PlayerId, game: &Summary) -> bool {
        game.awaits == Some(me) && self.blocked.iter().any(|&it| has_player(game, it))
    }

    /// The frame as this player is to see it, if at all.
    pub(super) fn screen(&self, frame: Frame) -> Option<Frame> {
        if self.blocked.is_empty() || !SCREENED.iter().any(|start| frame.starts_with(start)) {
            return Some(frame);
        }
        match serde_json::from_str(&frame) {
            Ok(Event::Chat { from, .. }) if self.blocks(&from.id) => None,
            Ok(Event::Game(game)) if self.is_unwanted(&game) => None,
            Ok(Event::Room(mut room)) if room.chat.iter().any(|it| self.blocks(&it.from.id)) => {
                room.chat.retain(|line| !self.blocks(&line.from.id));
                Some(encode(&Event::Room(room)))
            }
            _ => Some(frame),
        }
    }

    /// A challenge or a rematch from a blocked player. A game in play goes on as before.
    fn is_unwanted(&self, game: &OwnRoom) -> bool {
        let asks =
            game.players[game.you].is_none() || game.result.is_some() && game.waits_for_you();
        asks && game.players[game.you.other()].as_ref().is_some_and(|other| self.blocks(&other.id))
    }

    fn blocks(&self, id: &str) -> bool {
        id.parse().is_ok_and(|id| self.blocked.contains(&id))
    }

    /// The outer error is the address's limit.
    pub(super) async fn change(&self, write: Write) -> Result<Result<(), StoreError>, Refusal> {
        self.edge.allowances.take(Allowance::Changes, self.address, clock::now())?;
        Ok(self.edge.storage.write(write).await.map(drop))
    }

    /// Each of the player's sockets is sent `preferences`.
    async fn announce(
        &self,
        person: &Person,
        written: Result<(), StoreError>,
    ) -> Result<(), Refusal> {
        written?;
        let stored = self.read(|store| store.player(person.id)).await?;
        let preferences = self.read_preferences(stored.as_ref()).await?;
        self.edge.network.notify(person.id, Notice::Preferences(preferences));
        Ok(())
    }
}

pub fn has_player(game: &Summary, player: PlayerId) -> bool {
    [game.players.x, game.players.o].contains(&Some(player))
}
