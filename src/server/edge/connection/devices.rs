//! A player's devices, the codes that add one, and erasing the player.

use super::identity::parse_id;
use super::session::{Device, Session};
use crate::protocol::{self, Devices, Event, Refusal};
use crate::referee::Person;
use crate::server::common::{Allowance, clock, not_allowed};
use crate::server::edge::token::Code;
use crate::store::{Measure, Recovery, StoredDevice, Transfer, Visit, Write};

/// So that a visit seldom costs a write.
const NOTE_EVERY_MS: u64 = 86_400_000;

impl Session<'_> {
    /// It makes the player a stored one. Nothing depends on it, so a failure is passed over.
    pub(super) async fn note_visit(&mut self, person: &Person) {
        let (Device { id, label, seen }, at) = (&mut self.device, clock::now());
        if seen.is_none_or(|seen| at.since(seen) >= NOTE_EVERY_MS) {
            let (person, label) = (person.clone(), label.as_deref().map(String::from));
            let visit = Write::Visit(Box::new(Visit { person, device: *id, label, at }));
            *seen = self.edge.storage.write(visit).await.ok().map(|_| at);
        }
    }

    pub(super) async fn transfer(&mut self, person: &Person) -> Result<Event, Refusal> {
        let (now, code, expires_in_ms) =
            (clock::now(), Code::for_transfer(), self.edge.limits.code_ms);
        let (player, name) = (person.id, person.name.clone());
        let transfer =
            Transfer { hash: code.hash(), player, name, now, expires: now + expires_in_ms };
        self.change(Write::Transfer(Box::new(transfer))).await??;
        self.note_visit(person).await;
        Ok(Event::Transfer { code: code.reveal(), expires_in_ms })
    }

    pub(super) async fn recovery(&mut self, person: &Person) -> Result<Event, Refusal> {
        let code = Code::for_recovery();
        let recovery = Recovery { person: person.clone(), hash: code.hash(), made: clock::now() };
        self.change(Write::Recovery(Box::new(recovery))).await??;
        self.note_visit(person).await;
        Ok(Event::Recovery { code: code.reveal() })
    }

    pub(super) async fn devices(&mut self, person: &Person) -> Result<Devices, Refusal> {
        if self.device.seen.is_none() {
            self.edge.allowances.take(Allowance::Changes, self.address, clock::now())?;
            self.note_visit(person).await;
        }
        let stored = self.read(|store| store.devices(person.id)).await?;
        let show = |StoredDevice { id, label, seen }| protocol::Device {
            id: id.to_string(),
            label,
            seen_ms: seen.map(|seen| seen.0),
            current: id == self.device.id,
        };
        let devices = stored.devices.into_iter().map(show).collect();
        Ok(Devices { devices, recovery_ms: stored.recovery.map(|made| made.0) })
    }

    /// Doing it again changes nothing.
    pub(super) async fn sign_out(
        &mut self,
        person: &Person,
        device: &str,
    ) -> Result<Devices, Refusal> {
        let not_yours = || not_allowed("None of your devices has that id.");
        let device = parse_id(device).map_err(|_| not_yours())?;
        let holder = self.read(|store| store.player(device)).await?;
        let holder = holder.filter(|holder| holder.id == person.id).ok_or_else(not_yours)?;
        if !holder.token.signed_out {
            self.order(person, Measure::SignOut { device }, Allowance::Changes).await?;
        }
        self.devices(person).await
    }

    pub(super) async fn erase(&self, person: &Person, named: &str) -> Result<(), Refusal> {
        if parse_id(named) != Ok(person.id) {
            return Err(not_allowed("You can erase only yourself: `player` is your own id."));
        }
        self.order(person, Measure::Erase, Allowance::Erasures).await
    }

    async fn order(
        &self,
        person: &Person,
        measure: Measure,
        cost: Allowance,
    ) -> Result<(), Refusal> {
        self.edge.allowances.take(cost, self.address, clock::now())?;
        Ok(self.edge.enforcer.give(person.id, measure).await?)
    }
}
