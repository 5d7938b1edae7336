//! The pace at which one address is served. What is over it waits for its turn, since a refusal
//! would cost a turn too.
//!
//! Work has a price, in microseconds of a core. Bursts are short, so however many connections an
//! address has, little of its work can stand ahead of someone else's move.

use super::allowances::Address;
use super::clock;
use super::limits::Limits;
use crate::protocol::RoomCode;
use crate::referee::Time;
use foldhash::HashMap;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

/// This much work goes at once.
const BURST_US: u64 = 8_000;

/// This much of the writing of events goes at once.
const EVENT_BURST_US: u64 = 2_000;

/// Writing them may take this part of the address's work besides.
const EVENT_PERCENT: u64 = 200;

/// Bounds the debt of an address that asks and hangs up, over and over.
const LONGEST_WAIT_US: u64 = 30_000_000;

/// A read that has taken this long is stuck on something, and the next one may begin.
const STUCK_AFTER: Duration = Duration::from_millis(250);

/// Work waits only behind its own lane's, and counts against the later lanes too. So a class that
/// loads the page delays no move.
#[derive(Clone, Copy)]
enum Lane {
    Play,
    Requests,
    Http,
}

/// The part of the address's work that a lane, with those before it, may take.
const LANE_PERCENT: [u64; 3] = [60, 80, 100];

#[derive(Clone, Copy)]
pub struct Work(Lane, u64);

impl Work {
    pub const MOVE: Self = Self(Lane::Play, 75);
    /// Anything else that is done in a game, such as resigning.
    pub const ACT: Self = Self(Lane::Play, 300);
    /// A ping, a pong or the like, which must not hold up the move behind it.
    pub const SIGNAL: Self = Self(Lane::Play, 30);
    /// A request that needs no store.
    pub const LIGHT: Self = Self(Lane::Requests, 100);
    pub const REQUEST: Self = Self(Lane::Requests, 300);
    /// Each further KiB of a long message.
    pub const KIB_READ: Self = Self(Lane::Requests, 50);
    pub const CONNECTION: Self = Self(Lane::Http, 100);
    pub const HANDSHAKE: Self = Self(Lane::Http, 400);
    pub const HTTP: Self = Self(Lane::Http, 100);

    const FRAME_US: u64 = 15;

    pub fn replays(games: usize) -> Self {
        Self(Lane::Requests, 150 * games as u64)
    }

    pub fn download(bytes: usize) -> Self {
        Self(Lane::Http, bytes as u64 / 512)
    }
}

/// Every address that is being served. An IPv6 /48 is one.
pub struct Paces {
    limit: Option<u64>,
    waits: Counter,
    accounts: Mutex<HashMap<Address, Arc<Account>>>,
}

/// That of one address. By default there is none to keep.
#[derive(Clone, Default)]
pub struct Pace(Option<Arc<Account>>);

struct Account {
    /// Milliseconds a second.
    limit: u64,
    waits: Counter,
    ledger: Mutex<Ledger>,
    reading: tokio::sync::Mutex<()>,
    looking_up: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Ledger {
    /// When each lane's work so far is paid off.
    paid_us: [u64; 3],
    events_paid_us: u64,
    /// How many of the address's sockets are in each room.
    audiences: HashMap<RoomCode, u64>,
}

impl Account {
    /// The time in which work of this price is paid off.
    fn time_us(&self, price_us: u64, percent: u64) -> u64 {
        price_us * 100_000 / self.limit.saturating_mul(percent)
    }
}

impl Paces {
    /// `waits` counts the work that had to wait.
    pub fn new(limits: &Limits, waits: Counter) -> Self {
        Self { limit: limits.pace(), waits, accounts: Mutex::default() }
    }

    pub fn of(&self, address: Address) -> Pace {
        Pace(self.limit.map(|limit| {
            let open = || {
                let (ledger, reading, looking_up) = Default::default();
                Arc::new(Account { limit, waits: self.waits.clone(), ledger, reading, looking_up })
            };
            Arc::clone(self.accounts.lock().entry(address.site()).or_insert_with(open))
        }))
    }

    /// Forgets the addresses that have gone and owe nothing.
    pub fn tidy(&self, now: Time) {
        self.accounts.lock().retain(|_, account| {
            Arc::strong_count(account) > 1
                || account.ledger.lock().paid_us.iter().any(|&paid| paid > now.0 * 1_000)
        });
    }
}

impl Pace {
    /// Charges for the work, and tells how long it must wait, if at all. Work that is told to a
    /// whole `room` costs a frame more for each of the address's own sockets there. Others' do not
    /// count, and neither do the events that a socket is sent unasked, or a stranger could use up its pace.
    pub fn book(&self, work: Work, room: Option<RoomCode>, now: Time) -> Option<Duration> {
        let (account, Work(lane, mut price_us)) = (self.0.as_ref()?, work);
        let (mut ledger, now_us) = (account.ledger.lock(), now.0 * 1_000);
        if let Some(sockets) = room.and_then(|room| ledger.audiences.get(&room)) {
            price_us += Work::FRAME_US * sockets.saturating_sub(2);
        }
        let time_us = |lane: usize, price_us| account.time_us(price_us, LANE_PERCENT[lane]);
        let own = lane as usize;
        let wait_us = ledger.paid_us[own].saturating_sub(now_us + time_us(own, BURST_US));
        for (lane, paid) in ledger.paid_us.iter_mut().enumerate().skip(own) {
            *paid = ((*paid).max(now_us) + time_us(lane, price_us)).min(now_us + LONGEST_WAIT_US);
        }
        (wait_us > 0).then(|| {
            account.waits.inc();
            Duration::from_micros(wait_us)
        })
    }

    /// How long to wait with writing an event, so that one for a thousand sockets does not go out in
    /// one piece. It counts against no lane, and each socket owes one write at most.
    pub fn spread(&self, bytes: usize, now: Time) -> Option<Duration> {
        let (account, now_us) = (self.0.as_ref()?, now.0 * 1_000);
        let (paid, price_us) = (&mut account.ledger.lock().events_paid_us, bytes as u64 / 512);
        let wait_us = paid.saturating_sub(now_us + account.time_us(EVENT_BURST_US, EVENT_PERCENT));
        *paid = (*paid).max(now_us) + account.time_us(Work::FRAME_US + price_us, EVENT_PERCENT);
        (wait_us > 0).then(|| Duration::from_micros(wait_us))
    }

    pub async fn wait_for(&self, work: Work) {
        if let Some(wait) = self.book(work, None, clock::now()) {
            sleep(wait).await;
        }
    }

    /// An address's sockets read the store one at a time, which leaves connections for the others.
    pub async fn read<T>(&self, read: impl Future<Output = T>) -> T {
        let Some(account) = &self.0 else { return read.await };
        unless_stuck(account.reading.lock().await, read).await
    }

    /// For HTTP work of no fixed price. An address has one done at a time, and pays for as long as
    /// it took.
    pub async fn look_up<T>(&self, work: impl Future<Output = T>) -> T {
        let Some(account) = &self.0 else { return work.await };
        let place = account.looking_up.lock().await;
        self.wait_for(Work::download(0)).await;
        unless_stuck((Bill { pace: self, began: Instant::now() }, place), work).await
    }

    pub fn enter(&self, room: RoomCode) {
        if let Some(account) = &self.0 {
            *account.ledger.lock().audiences.entry(room).or_default() += 1;
        }
    }

    pub fn exit(&self, room: RoomCode) {
        if let Some(account) = &self.0 {
            let audiences = &mut account.ledger.lock().audiences;
            if let Some(sockets @ 2..) = audiences.remove(&room) {
                audiences.insert(room, sockets - 1);
            }
        }
    }
}

/// Charged when it is dropped, so that hanging up saves nothing.
struct Bill<'a> {
    pace: &'a Pace,
    began: Instant,
}

impl Drop for Bill<'_> {
    fn drop(&mut self) {
        let took = self.began.elapsed().min(STUCK_AFTER);
        self.pace.book(Work(Lane::Http, took.as_micros() as u64), None, clock::now());
    }
}

/// Keeps `place` until the work is done or stuck.
async fn unless_stuck<T>(place: impl Sized, work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    let done = timeout(STUCK_AFTER, &mut work).await;
    drop(place);
    match done {
        Ok(done) => done,
        Err(_) => work.await,
    }
}

#[cfg(test)]
mod tests;
