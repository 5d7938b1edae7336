//! Organising, entering and following tournaments, and the limits on that.

use super::session::Session;
use crate::director::{Command, Director, Plan};
use crate::protocol::{ErrorCode, Organise, Refusal, RoomCode, TournamentCode};
use crate::referee::Person;
use crate::server::actors::tournament::Request;
use crate::server::common::{Allowance, Features, clock};
use crate::server::transport::{Client, Kind, Name, ReplyTo};
use std::sync::Arc;

impl Session<'_> {
    pub(super) async fn organise(
        &mut self,
        mut reply: ReplyTo,
        person: Arc<Person>,
        asked: &Organise,
    ) -> Result<(), Refusal> {
        let (edge, now) = (self.edge, clock::now());
        let (variant, clock) = self.rules(asked.variant.as_deref(), asked.clock)?;
        let plan = Plan::new(asked, variant, clock, now)?;
        // A game with the same key must not give away an unlisted tournament's code.
        let keyed = asked.key.as_ref().map(|key| self.room_salt.code(&format!("\0{key}")));
        let code = TournamentCode(keyed.unwrap_or_else(RoomCode::random));
        reply.tag.kind = Kind::Create;
        if keyed.is_some() && self.tournament_exists(code).await? {
            return self.follow(reply, person, code, None);
        }
        let client = self.follower(person, code)?;
        edge.allowances.take(Allowance::Tournaments, self.address, now)?;
        let (organiser, policy) = ((*client.person).clone(), edge.limits.tournament_policy());
        let director = Box::new(Director::open(code, plan, organiser, policy, now));
        edge.tournaments.create(Name::Tournament(code), director, reply, Request::Follow(client))
    }

    pub(super) fn follow(
        &mut self,
        reply: ReplyTo,
        person: Arc<Person>,
        code: TournamentCode,
        command: Option<Command>,
    ) -> Result<(), Refusal> {
        let (client, now) = (self.follower(person, code)?, clock::now());
        let request = match command {
            Some(command) => {
                self.edge.allowances.take(Allowance::Entries, self.address, now)?;
                Request::Act(client, command)
            }
            None => Request::Follow(client),
        };
        self.edge.tournaments.send(Name::Tournament(code), reply, now, request);
        Ok(())
    }

    fn follower(&mut self, person: Arc<Person>, code: TournamentCode) -> Result<Client, Refusal> {
        let limit = self.edge.limits.tournaments_per_socket;
        if self.tournaments.len() as u64 >= limit && !self.tournaments.contains(&code) {
            let message =
                format!("A socket follows at most {limit} tournaments: unfollow one first.");
            return Err(Refusal::new(ErrorCode::TooMany, message));
        }
        self.features = self.features.with(Features::BEFORE_TOURNAMENTS);
        Ok(self.client(person))
    }

    /// True also while it is being stored.
    async fn tournament_exists(&self, code: TournamentCode) -> Result<bool, Refusal> {
        Ok(self.edge.tournaments.contains(Name::Tournament(code))
            || self.read(|store| store.tournament(code)).await?.is_some())
    }
}
