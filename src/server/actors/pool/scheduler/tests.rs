//! The scheduling, with time passed in and no threads.

use super::*;
use crate::computer::{Budget, Level};
use crate::engine::{Engine, Variant};
use crate::referee::PlayerId;
use crate::server::actors::pool::Job;
use crate::server::actors::pool::queue::Queue;
use std::net::IpAddr;
use std::sync::mpsc::Receiver;
use std::time::Duration;

const NOW: Time = Time(1_000_000);

fn job(player: u8, left_ms: Option<u64>) -> Job {
    Job {
        room: RoomCode::random(),
        rev: 0,
        opponent: PlayerId([player; 16]),
        site: None,
        level: Level::new(1).unwrap(),
        engine: Engine::new(Variant::default()),
        flag: left_ms.map(|left_ms| NOW + left_ms),
        increment_ms: 0,
        reply: Some(oneshot::channel().0),
    }
}

fn queue(players: &[u8]) -> Queue {
    let mut queue = Queue::default();
    players.iter().for_each(|&player| queue.push(job(player, None)));
    queue
}

fn serve(queue: &mut Queue, count: usize) -> Vec<u8> {
    (0..count).map(|_| queue.pop(NOW).unwrap().opponent.0[0]).collect()
}

#[test]
fn one_players_many_games_delay_another_by_one_search() {
    let mut queue = queue(&[1; 50]);
    serve(&mut queue, 3);
    queue.push(job(2, None));
    queue.push(job(2, None));
    assert_eq!(serve(&mut queue, 5), [1, 2, 1, 2, 1]);
}

#[test]
fn players_who_reply_at_once_do_not_starve_one_with_many_games() {
    let mut queue = queue(&[1, 1, 1, 2, 3]);
    for expected in [1, 2, 3, 1, 2, 3, 1] {
        assert_eq!(serve(&mut queue, 1), [expected]);
        if expected != 1 {
            queue.push(job(expected, None));
        }
    }
}

#[test]
fn short_clocks_take_every_other_turn_nearest_flag_first() {
    let mut queue = queue(&[1, 2]);
    for (player, left_ms) in [(3, 600_000), (4, 5_000), (5, 900), (6, 2_000)] {
        queue.push(job(player, Some(left_ms)));
    }
    assert_eq!(serve(&mut queue, 6), [5, 1, 6, 2, 4, 3]);
}

#[test]
fn a_withdrawn_job_is_not_served() {
    let (mut queue, job) = (Queue::default(), job(1, None));
    let room = job.room;
    queue.push(job);
    queue.remove(room);
    assert!(queue.pop(NOW).is_none());
}

fn site(number: u8) -> Site {
    Some(IpAddr::from([192, 0, 2, number]).into())
}

fn job_from(number: u8, left_ms: Option<u64>) -> Job {
    Job { site: site(number), ..job(number, left_ms) }
}

fn lines(jobs: impl IntoIterator<Item = (u8, Option<u64>)>) -> Lines {
    let mut lines = Lines::default();
    jobs.into_iter().for_each(|(from, left_ms)| lines.push(job_from(from, left_ms), NOW));
    lines
}

/// How long a search of address 1 may take while these wait.
fn allowed(jobs: impl IntoIterator<Item = (u8, Option<u64>)>, threads: usize) -> Option<u64> {
    Some(lines(jobs).cut_off(site(1), NOW, threads, NOW)?.since(NOW))
}

#[test]
fn a_search_makes_way_sooner_for_its_addresss_crowd_or_short_clock() {
    assert_eq!(allowed([], 1), None);
    assert_eq!(allowed([(1, None)], 1), Some(500));
    assert_eq!(allowed([(1, None); 49], 1), Some(20));
    assert_eq!(allowed([(1, None); 49], 7), Some(125));
    assert_eq!(allowed([(1, None); 500], 1), Some(5));
    assert_eq!(allowed([(1, Some(3_000))], 1), Some(30));
}

#[test]
fn it_makes_way_for_many_other_addresses_but_never_for_one() {
    assert_eq!(allowed([(2, Some(1_000)); 115], 1), None);
    assert_eq!(allowed((2..52).map(|from| (from, None)), 1), Some(20));
    assert_eq!(allowed([(2, None), (3, Some(3_000))], 1), Some(30));
}

#[test]
fn an_address_with_a_short_clock_takes_every_other_turn() {
    let mut lines = lines([(1, None), (2, None), (3, Some(5_000)), (4, Some(900))]);
    let served = [(); 4].map(|()| lines.pop(NOW, |_, _| true).unwrap().site);
    assert_eq!(served, [4, 1, 3, 2].map(site));
}

/// A pool of one thread and the spare one, and what they are sent.
struct Rig {
    pool: Scheduler,
    sent: Receiver<Work>,
}

impl Rig {
    fn new(jobs: impl IntoIterator<Item = (u8, Option<u64>)>) -> Self {
        let (searches, sent) = std::sync::mpsc::channel();
        let worker = |()| Worker { searches: searches.clone(), running: None, last_room: None };
        let workers = [(); 2].map(worker).into();
        Self { pool: Scheduler { workers, lines: lines(jobs), ..Scheduler::default() }, sent }
    }

    /// Starts what may start, and gives the address that each thread then works for.
    fn start(&mut self, now: Time) -> [Site; 2] {
        self.pool.start_work(now);
        [0, 1].map(|worker| self.pool.workers[worker].running.as_ref()?.site?)
    }

    fn finish(&mut self, worker: usize, now: Time) {
        let found = Found { decision: None, panicked: false };
        self.pool.finish(Finished::Search { worker, found }, now, &Metrics::new());
    }

    /// Address 1 has had the pool to itself for a second, and its latest search has just ended.
    fn hogged() -> (Self, Time) {
        let mut rig = Self::new([(1, Some(5_000)); 200]);
        for step in 0..100 {
            assert_eq!(rig.start(NOW + 10 * step), [site(1), None]);
            rig.finish(0, NOW + 10 * (step + 1));
        }
        (rig, NOW + 1_000)
    }

    #[track_caller]
    fn assert_last_budget(&self, clock: Option<Duration>, sharers: usize) {
        let Some(Work::Move(search)) = self.sent.try_iter().last() else { panic!("no search") };
        let expected = Budget::for_move(&search.engine, clock.map(|left| (left, Duration::ZERO)));
        let expected = expected.shared_by(sharers).or_until(Arc::default());
        assert_eq!(format!("{:?}", search.budget), format!("{expected:?}"));
    }

    fn is_stopped(&self) -> bool {
        self.pool.running().next().unwrap().stop.load(Relaxed)
    }
}

#[test]
fn the_wait_in_the_queue_and_the_crowd_both_come_off_the_budget() {
    let mut rig = Rig::new([(1, Some(9_000)), (1, None)]);
    assert_eq!(rig.start(NOW + 4_000), [site(1), None]);
    rig.assert_last_budget(Some(Duration::from_secs(5)), 2);
}

#[test]
fn beside_one_addresss_many_games_another_begins_at_once_and_has_its_whole_second() {
    let (mut rig, now) = Rig::hogged();
    rig.start(now);
    rig.pool.lines.push(job_from(2, None), now + 1);
    assert_eq!(rig.start(now + 1), [site(1), site(2)]);
    rig.assert_last_budget(None, 1);
    rig.finish(0, now + 10);
    for later in [10, 500, 1_000] {
        assert_eq!(rig.start(now + later), [None, site(2)]);
        assert_eq!((rig.pool.cut_searches_short(now + later), rig.is_stopped()), (None, false));
    }
}

#[test]
fn an_address_with_many_games_keeps_a_quarter_beside_a_search_that_never_ends() {
    let (mut rig, now) = Rig::hogged();
    rig.pool.lines.push(job_from(2, None), now);
    assert_eq!(rig.start(now), [site(2), None]);
    let mut served = 0;
    for step in 100..300 {
        if rig.start(now + 10 * step)[1] == site(1) {
            served += 1;
            rig.finish(1, now + 10 * (step + 1));
        }
    }
    assert_eq!(served, 50);
}

#[test]
fn withdrawing_a_job_stops_its_search_and_no_other() {
    let (mut rig, job) = (Rig::new([]), job(1, None));
    let room = job.room;
    rig.pool.lines.push(job, NOW);
    rig.start(NOW);
    rig.pool.withdraw(RoomCode::random());
    assert!(!rig.is_stopped());
    rig.pool.withdraw(room);
    assert!(rig.is_stopped());
    assert!(rig.pool.running().next().unwrap().wanted_by.is_none());
}

#[test]
fn a_later_job_of_the_same_address_cuts_a_running_search_short() {
    let mut rig = Rig::new([(1, None)]);
    rig.start(NOW);
    assert_eq!(rig.pool.cut_searches_short(NOW + 100), None);
    rig.pool.lines.push(job_from(1, None), NOW + 100);
    let cut = |ms| (rig.pool.cut_searches_short(NOW + ms), rig.is_stopped());
    assert_eq!([cut(100), cut(500)], [(Some(NOW + 500), false), (None, true)]);
}

#[test]
fn a_review_waits_for_live_moves_and_holds_up_none() {
    let mut rig = Rig::new([(1, None), (2, None)]);
    rig.pool.reviews.ask(RoomCode::random(), site(3), &job(1, None).engine, 1);
    assert_eq!(rig.start(NOW), [site(1), site(2)]);
    [0, 1].into_iter().for_each(|worker| rig.finish(worker, NOW));
    rig.start(NOW);
    assert!(matches!(rig.sent.try_iter().last(), Some(Work::Review(..))));
    rig.pool.lines.push(job_from(3, None), NOW);
    assert_eq!(rig.start(NOW), [None, site(3)]);
}

#[test]
fn one_addresss_many_games_leave_reviews_a_share() {
    let (mut rig, now) = Rig::hogged();
    rig.pool.reviews.ask(RoomCode::random(), site(2), &job(1, None).engine, 1);
    rig.start(now);
    let Some(Work::Review(room, reviewer)) = rig.sent.try_iter().last() else {
        panic!("no review")
    };
    let step = Finished::ReviewStep { worker: 0, room, reviewer: Some(reviewer) };
    rig.pool.finish(step, now + 60, &Metrics::new());
    assert_eq!(rig.start(now + 60), [site(1), None]);
    rig.finish(0, now + 240);
    rig.start(now + 240);
    assert!(matches!(rig.sent.try_iter().last(), Some(Work::Review(..))));
}
