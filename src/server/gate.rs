//! The limits on sockets and on addresses.

use super::limits::Limits;
use super::options::Options;
use super::rate::{Rate, Spent};
use crate::protocol::{ErrorCode, Refusal};
use crate::referee::Time;
use axum::http::HeaderMap;
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

/// For the store, the runtime, and sockets that are being turned away.
const RESERVED_DESCRIPTORS: u64 = 48;

const FORWARDED_FOR: &str = "x-forwarded-for";

/// What limits count by: an IPv4 address, or an IPv6 /64, which one subscriber commonly has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Full {
    #[error("The server is full: it takes at most {0} sockets.")]
    Server(u64),
    #[error("Too many sockets from your address: the limit is {0}.")]
    Address(u64),
}

/// What an address may do only so often.
#[derive(Clone, Copy, Debug)]
pub enum Allowance {
    Rooms,
    Lookups,
    /// Renames and transfer codes.
    Changes,
    /// Tries of a transfer code.
    Guesses,
}

impl Allowance {
    /// The count for each minute, and how to say so.
    fn terms(self, limits: &Limits) -> (u64, &'static str, &'static str) {
        match self {
            Allowance::Rooms => (limits.rooms_per_minute, "open", "new rooms"),
            Allowance::Lookups => (limits.lookups_per_minute, "make", "requests to /api"),
            Allowance::Changes => (limits.changes_per_minute, "ask for", "renames and codes"),
            Allowance::Guesses => (limits.guesses_per_minute, "try", "codes"),
        }
    }

    fn rate(self, limits: &Limits) -> Rate {
        let (count, ..) = self.terms(limits);
        Rate::new(count, 60_000, count)
    }

    fn refusal(self, limits: &Limits) -> Refusal {
        let (count, verb, what) = self.terms(limits);
        let message = format!("One address may {verb} {count} {what} a minute.");
        Refusal::new(ErrorCode::RateLimited, message)
    }
}

pub struct Gate {
    max_sockets: u64,
    max_per_address: u64,
    limits: Limits,
    trusted_proxies: Vec<IpNet>,
    warn_of_proxy: Once,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    sockets: u64,
    addresses: HashMap<Address, Usage>,
}

#[derive(Default)]
struct Usage {
    sockets: u64,
    /// By [`Allowance`].
    spent: [Spent; 4],
}

/// Counts one socket until it is dropped.
pub struct Pass {
    gate: Arc<Gate>,
    in_total: bool,
    address: Option<Address>,
}

impl Gate {
    pub fn new(options: &Options, descriptors: u64) -> Self {
        let limits = &options.limits;
        Self {
            max_sockets: limits
                .sockets
                .min(descriptors - RESERVED_DESCRIPTORS.min(descriptors / 2)),
            max_per_address: limits.sockets_per_address,
            limits: *limits,
            trusted_proxies: options.trusted_proxy.clone(),
            warn_of_proxy: Once::new(),
            counts: Mutex::default(),
        }
    }

    /// Counts a socket that was just accepted. A proxy's own address is not limited.
    pub fn admit(self: &Arc<Self>, peer: IpAddr) -> Result<Pass, Full> {
        self.count(true, (!self.trusts(peer)).then(|| peer.into()))
    }

    /// Tells the operator, once, of a proxy that is not trusted.
    pub fn notice_proxy(&self, peer: IpAddr, headers: &HeaderMap) {
        if headers.contains_key(FORWARDED_FOR) && !self.trusts(peer) {
            self.warn_of_proxy.call_once(|| {
                tracing::warn!(
                    "a request was forwarded by {peer}; if that is your proxy, pass \
                     --trusted-proxy {peer}, or all its players share one address's limits"
                );
            });
        }
    }

    /// Who is behind a request, and for a proxy's, a pass that counts it against that address.
    pub fn admit_client(
        self: &Arc<Self>,
        peer: IpAddr,
        headers: &HeaderMap,
    ) -> Result<(Address, Pass), Full> {
        let client = self.client(peer, headers).into();
        Ok((client, self.count(false, self.trusts(peer).then_some(client))?))
    }

    pub fn check(&self, what: Allowance, address: Address, now: Time) -> Result<(), Refusal> {
        let allowed = self.with_spent(what, address, |rate, spent| rate.allows(*spent, now));
        allowed.then_some(()).ok_or_else(|| what.refusal(&self.limits))
    }

    /// Checks and charges in one step, so that sockets cannot pass side by side.
    pub fn take(&self, what: Allowance, address: Address, now: Time) -> Result<(), Refusal> {
        let allowed = self.with_spent(what, address, |rate, spent| rate.take(spent, now));
        allowed.then_some(()).ok_or_else(|| what.refusal(&self.limits))
    }

    /// For a room that was allowed when it was asked for, and has only now been agreed.
    pub fn charge_new_room(&self, address: Address, now: Time) {
        self.with_spent(Allowance::Rooms, address, |rate, spent| rate.charge(spent, now));
    }

    /// Forgets the addresses that have no socket and owe nothing.
    pub fn tidy(&self, now: Time) {
        let owes = |usage: &Usage| usage.spent.iter().any(|spent| !spent.is_repaid(now));
        self.counts().addresses.retain(|_, usage| usage.sockets > 0 || owes(usage));
    }

    fn with_spent<T>(
        &self,
        what: Allowance,
        address: Address,
        work: impl FnOnce(Rate, &mut Spent) -> T,
    ) -> T {
        let mut counts = self.counts();
        let spent = &mut counts.addresses.entry(address).or_default().spent[what as usize];
        work(what.rate(&self.limits), spent)
    }

    fn count(self: &Arc<Self>, in_total: bool, address: Option<Address>) -> Result<Pass, Full> {
        let mut counts = self.counts();
        if in_total && counts.sockets >= self.max_sockets {
            return Err(Full::Server(self.max_sockets));
        }
        if let Some(address) = address {
            let usage = counts.addresses.entry(address).or_default();
            if usage.sockets >= self.max_per_address {
                return Err(Full::Address(self.max_per_address));
            }
            usage.sockets += 1;
        }
        counts.sockets += u64::from(in_total);
        Ok(Pass { gate: Arc::clone(self), in_total, address })
    }

    /// Each proxy appends the address that it saw. What stands left of the last trusted one's
    /// entry was written by the client, and proves nothing.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = headers.get_all(FORWARDED_FOR);
        let hops = forwarded.iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        let mut hops = hops.rev().map(|hop| {
            let hop = str::from_utf8(hop).ok()?.trim();
            hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
        });
        let mut client = peer;
        while self.trusts(client)
            && let Some(Some(hop)) = hops.next()
        {
            client = hop;
        }
        client
    }

    fn trusts(&self, ip: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(&ip.to_canonical()))
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut counts = self.gate.counts();
        counts.sockets -= u64::from(self.in_total);
        if let Some(usage) = self.address.and_then(|address| counts.addresses.get_mut(&address)) {
            usage.sockets -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::Parser;

    fn gate(flags: &str) -> Arc<Gate> {
        Arc::new(Gate::new(&Options::parse_from(format!("server {flags}").split(' ')), 1024))
    }

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn one_ipv6_network_is_one_address() {
        let gate = gate("--limits sockets-per-address=1");
        let first = gate.admit(ip("2001:db8:0:1::1")).unwrap();
        assert_eq!(gate.admit(ip("2001:db8:0:1:ffff::2")).err(), Some(Full::Address(1)));
        assert!(gate.admit(ip("2001:db8:0:2::1")).is_ok());
        drop(first);
        assert!(gate.admit(ip("2001:db8:0:1:ffff::2")).is_ok());

        let _mapped = gate.admit(ip("::ffff:192.0.2.1")).unwrap();
        assert_eq!(gate.admit(ip("192.0.2.1")).err(), Some(Full::Address(1)));
        assert!(gate.admit(ip("::ffff:192.0.2.2")).is_ok());
    }

    #[test]
    fn believes_only_what_trusted_proxies_wrote() {
        let gate = gate("--trusted-proxy 10.0.0.0/8");
        let client = |peer, header: &[u8]| {
            let value = header.try_into().unwrap();
            let headers = HeaderMap::from_iter([("x-forwarded-for".parse().unwrap(), value)]);
            gate.client(ip(peer), &headers)
        };
        assert_eq!(client("10.0.0.1", b"203.0.113.9, 192.0.2.1, 10.0.0.2"), ip("192.0.2.1"));
        assert_eq!(client("10.0.0.1", b"\xff, 192.0.2.1:4711"), ip("192.0.2.1"));
        assert_eq!(client("10.0.0.1", b"192.0.2.1, nonsense"), ip("10.0.0.1"));
        assert_eq!(client("198.51.100.1", b"192.0.2.1"), ip("198.51.100.1"));
    }

    #[test]
    fn remembers_an_address_until_its_rooms_are_repaid() {
        let (gate, address) = (gate("--limits rooms-per-minute=1"), ip("192.0.2.1").into());
        gate.charge_new_room(address, Time(0));
        gate.tidy(Time(59_999));
        assert!(gate.check(Allowance::Rooms, address, Time(59_999)).is_err());
        gate.tidy(Time(60_000));
        assert!(gate.counts().addresses.is_empty());
    }
}
