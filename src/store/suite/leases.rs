//! Leases, claims and the fence: what a store must do that several servers share.

use crate::protocol::Outcome;
use crate::referee::Time;
use crate::store::samples::*;
use crate::store::stand_in::{Database, Direct};
use crate::store::*;
use std::time::Duration;

/// No test lasts as long.
pub const TERM: Duration = Duration::from_secs(600);

pub trait Member: Backend + Leases {
    async fn claim_one(&self, what: Owned) -> Claim {
        self.claim(vec![what]).await.unwrap().remove(0)
    }

    async fn release_one(&self, what: Owned) {
        self.release(vec![what]).await.unwrap();
    }
}

impl<S: Backend + Leases> Member for S {}

pub fn room(number: u32) -> Owned {
    Owned::Game(code(number))
}

macro_rules! suite {
    ($($case:ident,)*) => {
        mod stand_in {
            use super::*;
            $(
                #[tokio::test]
                async fn $case() {
                    let database = Database::with(None);
                    let [a, b] = [(); 2].map(|()| database.connect(Direct, true));
                    super::$case(joined(a).await, joined(b).await).await;
                }
            )*
        }

        #[cfg(feature = "cluster")]
        mod postgres {
            use super::*;
            $(
                #[tokio::test]
                async fn $case() {
                    let service = services::Postgres::new().await;
                    let open = async || Postgres::open(&service.url(), Sharing::Cluster).await.unwrap();
                    super::$case(joined(open().await).await, joined(open().await).await).await;
                }
            )*
        }
    };
}

suite! {
    only_the_owner_changes_a_game_until_it_lets_go,
    only_the_owner_changes_a_tournament_until_it_lets_go_or_its_lease_ends,
    an_overdue_lease_lasts_until_it_is_reaped_and_then_owns_nothing,
    joining_again_or_leaving_ends_a_lease,
    only_the_lobbys_holder_stores_a_pairing,
    a_lease_ends_early_only_once_its_server_has_no_connection,
}

async fn joined<S: Member>(store: S) -> (S, Lease) {
    let lease = store.join(TERM).await.unwrap();
    (store, lease)
}

/// By both of a commit's paths.
async fn assert_fenced(store: &dyn Backend, at: Cursor) {
    for change in [append(at, a_move(1)), ending(at, rated(1, 2, Outcome::X)), Write::Delete(at)] {
        assert_eq!(write(store, change).await, Err(Conflict));
    }
}

async fn due(store: &dyn Backend) -> usize {
    let (games, events) = (store.reader().due(Time(1)), store.reader().tournaments_due(Time(1)));
    games.await.unwrap().len() + events.await.unwrap().len()
}

async fn only_the_owner_changes_a_game_until_it_lets_go<S: Member>(
    (a, of_a): (S, Lease),
    (b, of_b): (S, Lease),
) {
    let at = create(&a, &due_at(1, game(1, 1, Some(2)))).await;
    b.release_one(room(1)).await;
    let claims = b.claim(vec![room(9), room(1)]).await.unwrap();
    assert_eq!(claims, [Claim::NoSuchRoom, Claim::Theirs(of_a)]);
    assert_eq!((due(&a).await, due(&b).await), (1, 0));
    assert_fenced(&b, at).await;

    let rematch = Some(Box::new(game(2, 2, Some(1))));
    let change = Write::Append(Append { rematch, ..Append::new(at, vec![a_move(1)], None) });
    let at = write(&a, change).await.unwrap().unwrap();
    a.release_one(room(1)).await;
    assert_fenced(&a, at).await;
    assert_fenced(&a, create(&a, &NewGame { unowned: true, ..game(3, 1, Some(2)) }).await).await;
    let mine = Claim::Mine { lease: of_b, inherited: false };
    assert_eq!(b.claim_one(room(1)).await, mine);
    assert_eq!(b.claim([3, 1, 2].map(room).into()).await.unwrap(), [mine; 3]);
    assert!(write(&b, append(at, a_move(2))).await.is_ok());
}

async fn only_the_owner_changes_a_tournament_until_it_lets_go_or_its_lease_ends<S: Member>(
    (a, of_a): (S, Lease),
    (b, of_b): (S, Lease),
) {
    let owned = |number| Owned::Tournament(tournament_code(number));
    let assert_fenced = async |store: &S, seq| {
        for append in [batch(1, 0), batch(1, seq), batch(1, seq).without_batch()] {
            assert_eq!(write(store, append.write()).await, Err(Conflict));
        }
    };
    let next = |seq| [batch(1, seq).with(|it| it.due = Some(Time(1))).write()];
    write_all(&a, next(0)).await;
    write_all(&a, next(1)).await;
    b.release_one(owned(1)).await;
    a.release_one(room(1)).await;
    let claims = b.claim(vec![owned(9), room(1), owned(1)]).await.unwrap();
    assert_eq!(claims, [Claim::NoSuchRoom, Claim::NoSuchRoom, Claim::Theirs(of_a)]);
    assert_eq!((due(&a).await, due(&b).await), (1, 0));
    assert_fenced(&b, 2).await;

    a.release_one(owned(1)).await;
    assert_fenced(&a, 2).await;
    assert_eq!(b.claim_one(owned(1)).await, Claim::Mine { lease: of_b, inherited: false });
    write_all(&b, next(2)).await;
    assert_eq!(due(&a).await, 0);

    b.leave().await.unwrap();
    assert_fenced(&b, 3).await;
    assert_eq!(due(&a).await, 1);
    assert_eq!(a.claim_one(owned(1)).await, Claim::Mine { lease: of_a, inherited: true });
    write_all(&a, next(3)).await;
}

async fn an_overdue_lease_lasts_until_it_is_reaped_and_then_owns_nothing<S: Member>(
    (a, old): (S, Lease),
    (b, other): (S, Lease),
) {
    assert_eq!(a.cluster_name(), b.cluster_name());
    let at = create(&a, &due_at(1, game(1, 1, Some(2)))).await;
    let both = Some(Roster { leases: vec![old, other], lobby: Some(old) });
    assert_eq!(a.renew(TERM, true).await.unwrap(), both);
    assert_eq!(b.renew(TERM, true).await.unwrap(), both);
    assert_eq!(a.renew(Duration::ZERO, true).await.unwrap(), both);
    assert_eq!(b.renew(TERM, false).await.unwrap(), both);
    let one = Some(Roster { leases: vec![other], lobby: Some(other) });
    assert_eq!(b.renew(TERM, true).await.unwrap(), one);

    // Its connections may have been ended, and it may take a request on each to find that out.
    while a.renew(TERM, true).await.map(|roster| assert_eq!(roster, None)).is_err() {}
    while a.commit(vec![Write::Probe]).await.is_err() {}
    assert_fenced(&a, at).await;
    assert!(a.claim(vec![room(1)]).await.unwrap_err().to_string().contains("lease has ended"));
    let new = a.join(TERM).await.unwrap();
    assert!(new.node == old.node && new.id > other.id);
    assert_fenced(&a, at).await;
    assert_eq!(due(&b).await, 1);
    assert_eq!(b.claim_one(room(1)).await, Claim::Mine { lease: other, inherited: true });
}

async fn joining_again_or_leaving_ends_a_lease<S: Member>(
    (a, _): (S, Lease),
    (b, other): (S, Lease),
) {
    a.renew(TERM, false).await.unwrap();
    create(&a, &game(1, 1, None)).await;
    let new = a.join(TERM).await.unwrap();
    let roster = Roster { leases: vec![other, new], lobby: Some(other) };
    assert_eq!(b.renew(TERM, false).await.unwrap(), Some(roster));
    assert_eq!(b.claim_one(room(1)).await, Claim::Mine { lease: other, inherited: true });
    b.leave().await.unwrap();
    let roster = Roster { leases: vec![new], lobby: Some(new) };
    assert_eq!(a.renew(TERM, false).await.unwrap(), Some(roster));
}

async fn only_the_lobbys_holder_stores_a_pairing<S: Member>(
    (a, _): (S, Lease),
    (b, _): (S, Lease),
) {
    let pairing = |number| creation(&NewGame { paired: true, ..game(number, 1, Some(2)) });
    a.renew(TERM, false).await.unwrap();
    assert!(write(&a, pairing(1)).await.is_ok());
    let written = b.commit(vec![pairing(2), creation(&game(3, 1, None))]).await.unwrap();
    assert!(matches!(written[..], [Err(Conflict), Ok(_)]));
    a.join(TERM).await.unwrap();
    assert_eq!(write(&a, pairing(2)).await, Err(Conflict));
    b.renew(TERM, false).await.unwrap();
    assert!(write(&b, pairing(2)).await.is_ok());
}

async fn a_lease_ends_early_only_once_its_server_has_no_connection<S: Member>(
    (a, of_a): (S, Lease),
    (b, of_b): (S, Lease),
) {
    let leases = async || {
        b.end_if_disconnected(of_a.node).await.unwrap();
        b.renew(TERM, false).await.unwrap().unwrap().leases
    };
    assert_eq!(leases().await, [of_a, of_b]);
    drop(a);
    let ended = async { while leases().await != [of_b] {} };
    tokio::time::timeout(Duration::from_secs(60), ended).await.unwrap();
}
