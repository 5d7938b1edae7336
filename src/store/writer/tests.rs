//! The writer, in paused time, before a back end whose every commit the test answers.

use super::*;
use crate::store::samples::{a_move, append, id};
use std::sync::atomic::{AtomicBool, Ordering};
use tokio::task::JoinHandle;

/// A commit in progress. Dropping it makes the back end panic.
struct Commit {
    writes: Vec<Write>,
    answer: oneshot::Sender<Result<Vec<Written>, StoreError>>,
}

impl Commit {
    fn succeed(self) {
        self.answer.send(Ok(vec![Ok(None); self.writes.len()])).unwrap();
    }

    fn fail(self) {
        self.answer.send(Err(StoreError::Backend("the disk is full".into()))).unwrap();
    }
}

struct Fake {
    commits: mpsc::UnboundedSender<Commit>,
    closed: AtomicBool,
}

impl Backend for Fake {
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>> {
        let (answer, answered) = oneshot::channel();
        _ = self.commits.send(Commit { writes, answer });
        answered.map(|answer| answer.expect("a fault in the back end")).boxed()
    }

    fn reader(&self) -> &dyn Reader {
        unreachable!("the writer reads nothing")
    }

    fn close(&self) -> Answer<()> {
        self.closed.store(true, Ordering::Relaxed);
        async { Ok(()) }.boxed()
    }
}

type Pending = JoinHandle<Result<Option<Cursor>, StoreError>>;

struct Rig {
    store: Arc<Store>,
    fake: Arc<Fake>,
    commits: mpsc::UnboundedReceiver<Commit>,
    health: mpsc::UnboundedReceiver<Health>,
}

impl Rig {
    fn new() -> Self {
        let (commit_sender, commits) = mpsc::unbounded_channel();
        let (health_sender, health) = mpsc::unbounded_channel();
        let fake = Arc::new(Fake { commits: commit_sender, closed: AtomicBool::new(false) });
        let store = Store::start(fake.clone(), move |health| _ = health_sender.send(health));
        Self { store: Arc::new(store), fake, commits, health }
    }

    /// Queues a write before it returns, so that the order is the test's.
    fn write(&self, number: u8) -> Pending {
        let store = Arc::clone(&self.store);
        let mut write =
            async move { store.write(Write::Rename(id(number), "".into())).await }.boxed();
        assert!((&mut write).now_or_never().is_none());
        tokio::spawn(write)
    }

    async fn commit(&mut self) -> Commit {
        timeout(100 * STALL, self.commits.recv()).await.expect("a commit comes").unwrap()
    }

    async fn probe(&mut self) -> Commit {
        let commit = self.commit().await;
        assert!(matches!(commit.writes[..], [Write::Probe]), "{:?}", commit.writes);
        commit
    }

    async fn assert_quiet(&mut self) {
        assert!(timeout(100 * STALL, self.commits.recv()).await.is_err());
        assert!(self.health.is_empty());
    }

    /// The next probe succeeds, and writes are taken again.
    async fn assert_recovers(&mut self) {
        let probe = self.probe().await;
        assert!(self.health.is_empty());
        probe.succeed();
        assert_eq!(timeout(RETRY, self.health.recv()).await, Ok(Some(Health::Working)));
        let write = self.write(9);
        let commit = self.commit().await;
        assert_eq!(numbers(&commit), [9]);
        commit.succeed();
        assert!(matches!(write.await.unwrap(), Ok(None)));
    }
}

fn numbers(commit: &Commit) -> Vec<u8> {
    let number = |write: &Write| match write {
        Write::Rename(id, _) => id.0[0],
        other => panic!("nobody wrote {other:?}"),
    };
    commit.writes.iter().map(number).collect()
}

async fn assert_unavailable(write: Pending) {
    assert!(matches!(write.await.unwrap(), Err(StoreError::Unavailable)));
}

#[tokio::test(start_paused = true)]
async fn writes_that_wait_share_the_next_commit_and_get_their_own_answers() {
    let mut rig = Rig::new();
    let first = rig.write(1);
    let alone = rig.commit().await;
    let [second, third, fourth] = [2, 3, 4].map(|number| rig.write(number));
    assert!(timeout(STALL / 2, rig.commits.recv()).await.is_err());
    assert!(!first.is_finished());
    alone.succeed();
    assert!(first.await.unwrap().is_ok());

    let shared = rig.commit().await;
    assert_eq!(numbers(&shared), [2, 3, 4]);
    shared.answer.send(Ok(vec![Ok(None), Err(Conflict), Ok(None)])).unwrap();
    assert!(second.await.unwrap().is_ok() && fourth.await.unwrap().is_ok());
    assert!(matches!(third.await.unwrap(), Err(StoreError::Conflict)));
    rig.assert_quiet().await;
}

#[tokio::test(start_paused = true)]
async fn a_steady_flow_of_writes_shares_a_commit_but_cannot_put_it_off() {
    let mut rig = Rig::new();
    let mut sent = 0;
    while rig.commits.is_empty() {
        assert!(usize::from(sent) < 4 * GATHERING_TURNS, "no commit has begun");
        rig.write(sent);
        sent += 1;
        yield_now().await;
    }
    assert!(rig.commit().await.writes.len() > GATHERING_TURNS / 2);
}

#[tokio::test(start_paused = true)]
async fn after_a_failure_writes_are_refused_at_once_until_a_probe_succeeds() {
    let mut rig = Rig::new();
    let failed = rig.write(1);
    let commit = rig.commit().await;
    let queued = rig.write(2);
    commit.fail();
    assert_unavailable(failed).await;
    assert_eq!(rig.health.try_recv(), Ok(Health::Failing));
    assert_unavailable(queued).await;

    for _ in 0..3 {
        let began = Instant::now();
        assert_unavailable(rig.write(3)).await;
        assert_eq!(began.elapsed(), Duration::ZERO);
        rig.probe().await.fail();
        assert_eq!(began.elapsed(), RETRY);
    }
    rig.assert_recovers().await;
}

#[tokio::test(start_paused = true)]
async fn a_stalled_commit_is_an_outage_and_nothing_overtakes_it() {
    let mut rig = Rig::new();
    let began = Instant::now();
    let write = rig.write(1);
    let stalled = rig.commit().await;
    assert_unavailable(write).await;
    assert_eq!((began.elapsed(), rig.health.try_recv()), (STALL, Ok(Health::Failing)));
    assert_unavailable(rig.write(2)).await;
    rig.assert_quiet().await;
    stalled.succeed();
    rig.assert_recovers().await;
}

#[tokio::test(start_paused = true)]
async fn a_stalled_probe_is_not_overtaken_and_proves_nothing() {
    let mut rig = Rig::new();
    let _write = rig.write(1);
    rig.commit().await.fail();
    assert_eq!(rig.health.recv().await, Some(Health::Failing));
    let stalled = rig.probe().await;
    rig.assert_quiet().await;
    stalled.succeed();
    rig.assert_recovers().await;
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_the_back_end_is_an_outage_that_ends() {
    let mut rig = Rig::new();
    let write = rig.write(1);
    drop(rig.commit().await);
    assert_unavailable(write).await;
    assert_eq!(rig.health.try_recv(), Ok(Health::Failing));
    rig.assert_recovers().await;
}

#[tokio::test(start_paused = true)]
async fn closing_stores_what_is_waiting_even_if_its_caller_has_gone() {
    let mut rig = Rig::new();
    rig.write(1).abort();
    let store = Arc::clone(&rig.store);
    let commit = rig.commit().await;
    let closing = tokio::spawn(async move { store.close().await });
    assert!(timeout(STALL / 2, rig.commits.recv()).await.is_err());
    assert!(!rig.fake.closed.load(Ordering::Relaxed));
    assert_eq!(numbers(&commit), [1]);
    commit.succeed();
    rig.probe().await.succeed();
    closing.await.unwrap().unwrap();
    assert!(rig.fake.closed.load(Ordering::Relaxed));
}

#[tokio::test(start_paused = true)]
async fn a_move_soon_after_a_commit_waits_for_company_unless_its_game_was_in_that_commit() {
    let mut rig = Rig::new();
    for (game, wait) in [(1, Duration::ZERO), (2, PERIOD), (2, Duration::ZERO)] {
        let (at, store, sent) =
            (Cursor { game: GameId(game), seq: 0 }, rig.store.clone(), Instant::now());
        let written = tokio::spawn(async move { store.write(append(at, a_move(1))).await });
        let commit = rig.commit().await;
        assert_eq!(sent.elapsed(), wait);
        commit.answer.send(Ok(vec![Ok(Some(at))])).unwrap();
        written.await.unwrap().unwrap();
    }
}
