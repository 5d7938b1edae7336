//! What one address may do only so often.

use super::limits::Limits;
use super::rate::{Rate, Spent};
use crate::protocol::{ErrorCode, Refusal};
use crate::referee::Time;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use tokio::sync::broadcast;

/// Wrong guesses that wait to be told to other servers.
const UNTOLD_MISSES: usize = 1024;

/// What limits count by: an IPv4 address, or an IPv6 /64, which one subscriber commonly has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

impl Address {
    /// The IPv6 /48, which anyone can get, and which would otherwise count as 65,536 addresses.
    pub fn site(self) -> Self {
        match self.0 {
            IpAddr::V6(ip) => Self(Ipv6Addr::from_bits(ip.to_bits() >> 80 << 80).into()),
            IpAddr::V4(_) => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Allowance {
    Rooms,
    Lookups,
    QrCodes,
    /// Renames, codes, blocks, hiding, push subscriptions and signing out.
    Changes,
    Chat,
    Tournaments,
    /// Entries, withdrawals, and what an organiser does.
    Entries,
    /// Tries that fail. An IPv6 /48 counts as one address.
    Guesses(Guess),
    Reports,
    Erasures,
    /// Of all that is stored about a player.
    Downloads,
    /// Of all of a player's games, which anyone may ask for.
    Exports,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Guess {
    /// For a transfer or a recovery.
    Code,
    /// A club's.
    Password,
    Pass,
}

pub struct Allowances {
    /// Each guess that was tried here and was wrong, for a cluster's other servers to count too.
    pub misses: broadcast::Sender<(Guess, Address)>,
    limits: Arc<Limits>,
    spent: Mutex<HashMap<(Address, Allowance), Spent>>,
}

impl Allowances {
    pub fn new(limits: Arc<Limits>) -> Self {
        Self { misses: broadcast::Sender::new(UNTOLD_MISSES), limits, spent: Mutex::default() }
    }

    pub fn check(&self, what: Allowance, address: Address, now: Time) -> Result<(), Refusal> {
        self.decide(what, address, |rate, spent| rate.allows(*spent, now))
    }

    /// Checks and charges in one step, so that sockets cannot pass side by side.
    pub fn take(&self, what: Allowance, address: Address, now: Time) -> Result<(), Refusal> {
        self.decide(what, address, |rate, spent| rate.take(spent, now))
    }

    /// Like `take`, with the wait in its refusal.
    pub fn take_or_name_wait(
        &self,
        what: Allowance,
        address: Address,
        now: Time,
    ) -> Result<(), Refusal> {
        let mut retry_in_ms = None;
        let taken = self.decide(what, address, |rate, spent| {
            retry_in_ms = Some(rate.wait_ms(*spent, now));
            rate.take(spent, now)
        });
        taken.map_err(|refusal| Refusal { retry_in_ms, ..refusal })
    }

    /// For what was allowed when it was asked for, and has only now been agreed.
    pub fn charge(&self, what: Allowance, address: Address, now: Time) {
        _ = self.decide(what, address, |rate, spent| {
            rate.charge(spent, now);
            true
        });
    }

    /// For what was taken, and turned out not to count.
    pub fn refund(&self, what: Allowance, address: Address) {
        _ = self.decide(what, address, |rate, spent| {
            rate.refund(spent);
            true
        });
    }

    /// For a guess that was taken, and turned out wrong.
    pub fn missed(&self, guess: Guess, address: Address) {
        _ = self.misses.send((guess, address));
    }

    /// Forgets the addresses that owe nothing.
    pub fn tidy(&self, now: Time) {
        self.spent.lock().retain(|_, spent| !spent.is_repaid(now));
    }

    fn decide(
        &self,
        what: Allowance,
        address: Address,
        allows: impl FnOnce(Rate, &mut Spent) -> bool,
    ) -> Result<(), Refusal> {
        let (count, verb, noun) = match what {
            Allowance::Rooms => (self.limits.rooms_per_minute, "open", "new rooms"),
            Allowance::Lookups => (self.limits.lookups_per_minute, "make", "requests to /api"),
            Allowance::QrCodes => (self.limits.qr_codes_per_minute, "ask for", "QR codes"),
            Allowance::Changes => (self.limits.changes_per_minute, "ask for", "changes and codes"),
            Allowance::Chat => (self.limits.chat_per_minute, "write", "lines of chat"),
            Allowance::Guesses(Guess::Code) => {
                (self.limits.guesses_per_minute, "try", "wrong codes")
            }
            Allowance::Guesses(Guess::Password) => {
                (self.limits.guesses_per_minute, "try", "wrong passwords")
            }
            Allowance::Guesses(Guess::Pass) => {
                (self.limits.guesses_per_minute, "try", "wrong passes")
            }
            Allowance::Tournaments => (self.limits.tournaments_per_hour, "organise", "tournaments"),
            Allowance::Reports => (self.limits.reports_per_hour, "send", "reports"),
            Allowance::Erasures => (self.limits.erasures_per_hour, "erase", "players"),
            Allowance::Downloads => (self.limits.downloads_per_hour, "download", "players' data"),
            Allowance::Exports => (self.limits.exports_per_hour, "export", "players' games"),
            Allowance::Entries => {
                (self.limits.entries_per_minute, "make", "changes to tournaments")
            }
        };
        let (period_ms, period) = match what {
            Allowance::Tournaments
            | Allowance::Reports
            | Allowance::Downloads
            | Allowance::Exports
            | Allowance::Erasures => (3_600_000, "an hour"),
            _ => (60_000, "a minute"),
        };
        let address = if let Allowance::Guesses(_) = what { address.site() } else { address };
        let rate = Rate::new(count, period_ms, count);
        if allows(rate, self.spent.lock().entry((address, what)).or_default()) {
            return Ok(());
        }
        let message = format!("One address may {verb} {count} {noun} {period}.");
        Err(Refusal::new(ErrorCode::RateLimited, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_an_ipv6_48_or_one_ipv4_address() {
        let site = |ip: &str| Address::from(ip.parse::<IpAddr>().unwrap()).site();
        assert_eq!(site("2001:db8:1:2::1"), site("2001:db8:1:ffff::9"));
        assert_ne!(site("2001:db8:1::1"), site("2001:db8:2::1"));
        assert_ne!(site("192.0.2.1"), site("192.0.2.2"));
    }

    #[test]
    fn remembers_an_address_until_its_rooms_are_repaid() {
        let allowances = Allowances::new(Arc::new("rooms-per-minute=1".parse().unwrap()));
        let address = IpAddr::from([192, 0, 2, 1]).into();
        allowances.charge(Allowance::Rooms, address, Time(0));
        allowances.tidy(Time(59_999));
        assert!(allowances.check(Allowance::Rooms, address, Time(59_999)).is_err());
        allowances.tidy(Time(60_000));
        assert!(allowances.spent.lock().is_empty());
    }
}
