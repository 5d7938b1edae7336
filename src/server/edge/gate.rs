//! The limits on sockets, and who is behind a proxy's request.

use crate::server::common::{Address, Limits};
use axum::http::HeaderMap;
use ipnet::IpNet;
use parking_lot::Mutex;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Once};
use tokio::sync::Notify;

/// For the store, the runtime, and sockets that are being turned away.
const RESERVED_DESCRIPTORS: u64 = 48;

const FORWARDED_FOR: &str = "x-forwarded-for";

/// Any of these shows that a proxy passed the request on.
const PROXY_HEADERS: [&str; 6] =
    [FORWARDED_FOR, "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "forwarded", "via"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Full {
    #[error("The server is full: it takes at most {0} sockets.")]
    Server(u64),
    #[error("Too many sockets from your address: the limit is {0}.")]
    Sockets(u64),
    #[error("Too many HTTP connections from your address: the limit is {0}.")]
    Connections(u64),
}

/// What is counted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Count {
    All,
    WebSockets(Address),
    Http(Address),
}

pub struct Gate {
    max_sockets: u64,
    limits: Limits,
    trusted_proxies: Vec<IpNet>,
    warn_of_proxy: Once,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    counts: HashMap<Count, u64>,
    /// HTTP connections between requests, under each count that they are in, longest idle first.
    idle: BTreeMap<(Count, u64), Arc<Notify>>,
    last_ticket: u64,
}

/// The other end of the socket that a request came on.
#[derive(Clone)]
pub struct Peer {
    pub ip: IpAddr,
    /// Its place among all sockets, which a WebSocket keeps.
    pub pass: Arc<Pass>,
}

impl Peer {
    /// Whether a request was made on this machine, and not just passed on by a proxy here.
    pub fn is_local(&self, headers: &HeaderMap) -> bool {
        self.ip.to_canonical().is_loopback()
            && !PROXY_HEADERS.iter().any(|&name| headers.contains_key(name))
    }
}

/// Counts one socket until it is dropped.
pub struct Pass {
    gate: Arc<Gate>,
    count: Count,
}

/// An HTTP connection's place.
pub struct Admission {
    pub peer: Peer,
    /// Notified when the connection is to close, to make way for another.
    pub shed: Arc<Notify>,
    /// A proxy's own address is not limited.
    of_address: Option<Pass>,
    idle_ticket: Mutex<Option<u64>>,
}

impl Admission {
    pub fn set_idle(&self, idle: bool) {
        let (mut state, mut ticket) = (self.peer.pass.gate.state.lock(), self.idle_ticket.lock());
        state.last_ticket += 1;
        let old = std::mem::replace(&mut *ticket, idle.then_some(state.last_ticket));
        for Pass { count, .. } in self.of_address.iter().chain([&*self.peer.pass]) {
            old.inspect(|&old| _ = state.idle.remove(&(*count, old)));
            state.idle.extend(ticket.map(|new| ((*count, new), Arc::clone(&self.shed))));
        }
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        self.set_idle(false);
    }
}

impl Gate {
    pub fn new(limits: &Limits, trusted_proxies: Vec<IpNet>, descriptors: u64) -> Self {
        let max_sockets =
            limits.sockets.min(descriptors - RESERVED_DESCRIPTORS.min(descriptors / 2));
        let (warn_of_proxy, state) = (Once::new(), Mutex::default());
        Self { max_sockets, limits: *limits, trusted_proxies, warn_of_proxy, state }
    }

    /// Counts a connection that was just accepted.
    pub fn admit(self: &Arc<Self>, ip: IpAddr) -> Result<Admission, Full> {
        let of_address =
            (!self.trusts(ip)).then(|| self.pass(Count::Http(ip.into()))).transpose()?;
        let peer = Peer { ip, pass: Arc::new(self.pass(Count::All)?) };
        Ok(Admission { peer, shed: Arc::default(), of_address, idle_ticket: Mutex::default() })
    }

    /// Counts a WebSocket against whoever is behind its request.
    pub fn admit_websocket(
        self: &Arc<Self>,
        peer: IpAddr,
        headers: &HeaderMap,
    ) -> Result<(Address, Pass), Full> {
        let client = self.client(peer, headers).into();
        Ok((client, self.pass(Count::WebSockets(client))?))
    }

    fn pass(self: &Arc<Self>, count: Count) -> Result<Pass, Full> {
        let (limit, full): (_, fn(u64) -> Full) = match count {
            Count::All => (self.max_sockets, Full::Server),
            Count::WebSockets(_) => (self.limits.sockets_per_address, Full::Sockets),
            Count::Http(_) => (self.limits.connections_per_address, Full::Connections),
        };
        let mut state = self.state.lock();
        let used = state.counts.get(&count).copied().unwrap_or(0);
        // Closing takes a moment, so idle connections begin to make way before the limit.
        if used >= limit / 2
            && let Some((&oldest, _)) = state.idle.range((count, 0)..=(count, u64::MAX)).next()
        {
            state.idle.remove(&oldest).inspect(|shed| shed.notify_one());
        }
        if used >= limit {
            return Err(full(limit));
        }
        state.counts.insert(count, used + 1);
        Ok(Pass { gate: Arc::clone(self), count })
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

    pub fn trusts(&self, ip: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(&ip.to_canonical()))
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        if let Entry::Occupied(mut used) = self.gate.state.lock().counts.entry(self.count) {
            *used.get_mut() -= 1;
            if *used.get() == 0 {
                used.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate(limits: &str, proxies: Vec<IpNet>) -> Arc<Gate> {
        Arc::new(Gate::new(&limits.parse().unwrap(), proxies, 1024))
    }

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn one_ipv6_network_is_one_address() {
        let gate = gate("connections-per-address=1", Vec::new());
        let first = gate.admit(ip("2001:db8:0:1::1")).unwrap();
        assert_eq!(gate.admit(ip("2001:db8:0:1:ffff::2")).err(), Some(Full::Connections(1)));
        assert!(gate.admit(ip("2001:db8:0:2::1")).is_ok());
        drop(first);
        assert!(gate.admit(ip("2001:db8:0:1:ffff::2")).is_ok());

        let _mapped = gate.admit(ip("::ffff:192.0.2.1")).unwrap();
        assert_eq!(gate.admit(ip("192.0.2.1")).err(), Some(Full::Connections(1)));
        assert!(gate.admit(ip("::ffff:192.0.2.2")).is_ok());
    }

    #[test]
    fn only_a_loopback_peer_that_forwards_nothing_is_local() {
        let gate = gate("", Vec::new());
        let is_local = |peer, header: &str| {
            let headers = HeaderMap::from_iter([(header.parse().unwrap(), 1.into())]);
            gate.admit(ip(peer)).unwrap().peer.is_local(&headers)
        };
        assert!(["127.0.0.1", "::1", "::ffff:127.0.0.1"].iter().all(|it| is_local(it, "accept")));
        assert!(!is_local("192.0.2.1", "accept") && !is_local("127.0.0.1", "forwarded"));
    }

    #[test]
    fn believes_only_what_trusted_proxies_wrote() {
        let gate = gate("", vec!["10.0.0.0/8".parse().unwrap()]);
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
}
