//! Leases, claims and the fence, when transactions meet.

use super::*;
use crate::store::suite::leases::Member;
use crate::store::{Claim, Lease};

#[tokio::test]
async fn a_claim_that_waited_respects_a_lease_newer_than_itself() {
    let service = services::Postgres::new().await;
    let (store, rival) = (member(&service).await, service.client().await);
    create(&store, &game(1, 1, None)).await;
    store.release_one(room(1)).await;
    let sql = "BEGIN; INSERT INTO leases VALUES (99, 9, 'rival', 'infinity');
               UPDATE games SET owner = 99";
    rival.batch_execute(sql).await.unwrap();
    let claim = tokio::spawn(store.claim(vec![room(1)]));
    until_waiting(&rival, 1).await;
    rival.batch_execute("COMMIT").await.unwrap();
    assert_eq!(claim.await.unwrap().unwrap(), [Claim::Theirs(Lease { id: 99, node: Node(9) })]);
}

#[tokio::test]
async fn a_write_that_waited_for_a_claim_is_fenced_and_held_up_no_renewal() {
    let service = services::Postgres::new().await;
    let (store, rival) = (member(&service).await, service.client().await);
    for number in [1, 2] {
        let at = create(&store, &game(number, 1, Some(2))).await;
        rival.batch_execute("BEGIN; UPDATE games SET owner = 99").await.unwrap();
        let change = if number == 1 { append(at, a_move(1)) } else { Write::Delete(at) };
        let commit = tokio::spawn(store.commit(vec![change]));
        until_waiting(&rival, 1).await;
        assert!(store.renew(TERM, true).await.unwrap().is_some());
        rival.batch_execute("COMMIT").await.unwrap();
        assert_eq!(commit.await.unwrap().unwrap(), [Err(Conflict)]);
    }
}

#[tokio::test]
async fn a_server_paused_in_a_transaction_loses_its_locks_with_its_lease() {
    let service = services::Postgres::new().await;
    let (a, b) = (member(&service).await, member(&service).await);
    create(&a, &game(1, 1, Some(2))).await;
    a.renew(Duration::ZERO, false).await.unwrap();
    let paused = a.writer.connection().await.unwrap();
    let sql = "SET idle_in_transaction_session_timeout = 0; BEGIN; UPDATE games SET length = 9";
    paused.batch_execute(sql).await.unwrap();
    b.renew(TERM, true).await.unwrap();
    assert!(matches!(b.claim_one(room(1)).await, Claim::Mine { inherited: true, .. }));
    assert!(paused.batch_execute("COMMIT").await.is_err());
}

#[tokio::test]
async fn a_paused_server_holds_up_no_rating_for_long() {
    let service = services::Postgres::new().await;
    let (a, b) = (member(&service).await, member(&service).await);
    finish(&a, 1, rated(1, 2, Outcome::X)).await;
    let paused = a.writer.connection().await.unwrap();
    paused.batch_execute("BEGIN; UPDATE ratings SET games = 9").await.unwrap();
    finish(&b, 2, rated(1, 2, Outcome::X)).await;
    assert_eq!(b.player(id(1)).await.unwrap().unwrap().ratings[0].1.games, 2);
}

#[tokio::test]
async fn a_release_whose_outcome_is_unknown_cannot_undo_a_later_claim() {
    let service = services::Postgres::new().await;
    let store = member(&service).await;
    let at = create(&store, &game(1, 1, None)).await;
    // As if its answer had been given up, with its statement still under way.
    let abandoned = deadpool_postgres::Object::take(store.claimer.connection().await.unwrap());
    abandoned.batch_execute("BEGIN; UPDATE games SET owner = NULL").await.unwrap();
    assert!(matches!(store.claim_one(room(1)).await, Claim::Mine { .. }));
    assert!(abandoned.batch_execute("COMMIT").await.is_err());
    assert!(write(&store, append(at, a_move(1))).await.is_ok());
}
