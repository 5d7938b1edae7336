//! The pace, with time passed in.

use super::*;
use futures::FutureExt;
use futures::future::{pending, ready};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::net::IpAddr;

const NOW: Time = Time(1_000_000);

fn paces(limits: &str) -> Paces {
    Paces::new(&limits.parse().unwrap(), Counter::default())
}

fn of(paces: &Paces, ip: &str) -> Pace {
    paces.of(ip.parse::<IpAddr>().unwrap().into())
}

/// How long the last of `count` waits, in milliseconds.
fn flood(pace: &Pace, work: Work, count: usize) -> u128 {
    let waits = (0..count).map(|_| pace.book(work, None, NOW).unwrap_or_default());
    waits.max().unwrap().as_millis()
}

#[test]
fn a_flood_is_spread_out_and_delays_only_its_own_site() {
    let paces = paces("");
    assert_eq!(flood(&of(&paces, "2001:db8:1:1::1"), Work::MOVE, 100), 0);
    assert_eq!(flood(&of(&paces, "2001:db8:1:2::1"), Work::MOVE, 2_000), 996);
    assert_eq!(flood(&of(&paces, "2001:db8:2::1"), Work::MOVE, 100), 0);
}

#[test]
fn moves_go_before_requests_and_those_before_http() {
    let pace = of(&paces(""), "192.0.2.1");
    assert!(flood(&pace, Work::HTTP, 2_000) > 0);
    assert_eq!(flood(&pace, Work::REQUEST, 20), 0);
    assert!(flood(&pace, Work::REQUEST, 1_000) > 0);
    assert_eq!(flood(&pace, Work::MOVE, 100), 0);

    let pace = of(&paces(""), "192.0.2.1");
    flood(&pace, Work::MOVE, 2_000);
    assert!(flood(&pace, Work::REQUEST, 1) > 0 && flood(&pace, Work::HTTP, 1) > 0);
}

/// Each of 500 games has two moves a second, at random times, and each of 1,000 sockets its pongs.
#[test]
fn no_move_of_the_largest_school_waits() {
    let (pace, mut random) = (of(&paces(""), "192.0.2.1"), StdRng::seed_from_u64(1));
    let mut minute: Vec<_> = [(Work::MOVE, 60_000), (Work::SIGNAL, 3_000), (Work::ACT, 3_000)]
        .into_iter()
        .flat_map(|(work, count)| std::iter::repeat_n(work, count))
        .map(|work| (random.random_range(0..60_000), work))
        .collect();
    minute.sort_by_key(|&(ms, _)| ms);
    assert!(minute.into_iter().all(|(ms, work)| pace.book(work, None, NOW + ms).is_none()));
}

#[test]
fn a_move_costs_more_for_each_of_the_addresss_own_spectators() {
    let (pace, room) = (of(&paces(""), "192.0.2.1"), RoomCode::random());
    let second_waits = |now| {
        pace.book(Work::MOVE, Some(room), now);
        pace.book(Work::MOVE, Some(room), now).is_some()
    };
    (0..1_000).for_each(|_| pace.enter(room));
    assert!(second_waits(NOW));
    (0..1_000).for_each(|_| pace.exit(room));
    assert!(!second_waits(NOW + 1_000));
    assert!(pace.0.unwrap().ledger.lock().audiences.is_empty());
}

#[test]
fn an_event_for_a_whole_school_is_spread_over_milliseconds_and_uses_up_no_lane() {
    let pace = of(&paces(""), "192.0.2.1");
    let waits: Vec<_> = (0..1_000).filter_map(|_| pace.spread(200, NOW)).collect();
    assert_eq!((waits.len(), waits.last().unwrap().as_millis()), (866, 25));
    assert_eq!(flood(&pace, Work::REQUEST, 20), 0);
}

#[test]
fn a_debt_is_bounded_and_outlasts_the_connections_until_it_is_paid() {
    let paces = paces("work-per-second=1");
    assert!(flood(&of(&paces, "192.0.2.1"), Work::HTTP, 10_000) <= 30_000);
    paces.tidy(NOW + 29_999);
    assert_eq!(paces.accounts.lock().len(), 1);
    paces.tidy(NOW + 30_000);
    assert!(paces.accounts.lock().is_empty());
}

#[test]
fn off_lifts_it() {
    assert_eq!(flood(&of(&paces("off"), "192.0.2.1"), Work::REQUEST, 10_000), 0);
}

#[tokio::test(start_paused = true)]
async fn an_address_reads_one_at_a_time_unless_a_read_is_stuck() {
    let paces = paces("");
    let (pace, other) = (of(&paces, "192.0.2.1"), of(&paces, "192.0.2.2"));
    let (mut stuck, mut next) = (pin!(pace.read(pending::<()>())), pin!(pace.read(ready(()))));
    assert!((&mut stuck).now_or_never().is_none() && (&mut next).now_or_never().is_none());
    assert!(other.read(ready(())).now_or_never().is_some());
    tokio::select! {
        () = stuck => unreachable!(),
        () = next => {}
    }
}

#[tokio::test(start_paused = true)]
async fn a_lookup_is_paid_for_by_its_time_even_if_it_is_given_up() {
    let pace = of(&paces(""), "192.0.2.1");
    let before = clock::now();
    assert!(timeout(Duration::from_millis(100), pace.look_up(pending::<()>())).await.is_err());
    assert!(pace.book(Work::HTTP, None, before).unwrap() > Duration::from_millis(300));
}
