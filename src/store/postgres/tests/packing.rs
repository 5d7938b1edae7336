//! Packing beside other servers.

use super::*;
use crate::store::sql::packing::Batch;
use crate::store::{Claim, Measure};
use tokio::sync::oneshot;

const OLDER_JOIN: &str = "INSERT INTO leases (node, server, expires)
                          VALUES (999, 'ninefold 0123456789abcdef', now())";

async fn count(operator: &Client, rows: &str) -> i64 {
    operator.query_one(&format!("SELECT count(*) FROM {rows}"), &[]).await.unwrap().get(0)
}

/// Packs one batch, and commits it only once `meanwhile` is done.
async fn pack_around<T>(service: &services::Postgres, meanwhile: impl Future<Output = T>) -> T {
    let ((packed, is_packed), (done, is_done)) = (oneshot::channel(), oneshot::channel());
    let address = Address::parse(&service.url()).unwrap();
    let pool =
        Pool::new(&address, "packer", 1, TERM, "SET idle_in_transaction_session_timeout = 0");
    let packer = tokio::spawn(pool.ask(async |db| {
        db.script(&format!("BEGIN; SELECT pg_advisory_xact_lock({})", locks::PACKING)).await?;
        _ = packed.send(Batch::find(&db, None).await?.pack(&db).await?.packed);
        _ = is_done.await;
        db.script("COMMIT").await
    }));
    assert_eq!(is_packed.await, Ok(1));
    let result = meanwhile.await;
    done.send(()).unwrap();
    packer.await.unwrap().unwrap();
    result
}

#[tokio::test]
async fn packing_passes_over_what_it_cannot_read() {
    let service = services::Postgres::new().await;
    let (store, operator) = (alone(&service).await, service.client().await);
    let run = async |sql: &str| operator.batch_execute(sql).await.unwrap();
    let count = async |rows: &str| count(&operator, rows).await;
    assert_packing_passes_over_what_it_cannot_read(&store, run, count).await;
}

#[tokio::test]
async fn a_claim_an_append_and_another_packer_do_not_wait_for_a_batch() {
    let service = services::Postgres::new().await;
    let (first, second) = (member(&service).await, member(&service).await);
    let end = play_timed(&first, 1).await;
    first.release(vec![room(1)]).await.unwrap();
    let expected = pack_around(&service, async {
        assert!(matches!(second.claim(vec![room(1)]).await.unwrap()[..], [Claim::Mine { .. }]));
        write_all(&second, [append(end, a_move(1))]).await;
        assert_eq!(pack_all(&second).await, Some(0));
        read(&second, 1).await.unwrap()
    });
    let expected = expected.await;
    assert_eq!(read(&first, 1).await.unwrap(), expected);
    assert_eq!(write(&first, append(expected.end, a_move(2))).await, Err(Conflict));
    assert_eq!(pack_all(&first).await, Some(1));
    assert_eq!(read(&first, 1).await.unwrap(), expected);
}

#[tokio::test]
async fn an_erasure_or_a_deletion_during_a_batch_takes_what_it_packed() {
    let service = services::Postgres::new().await;
    let (store, operator) = (alone(&service).await, service.client().await);
    for (number, table, left) in [(1, "packed", 0), (2, "rating_runs", 1)] {
        let end = play_timed(&store, number).await;
        let removal = if number == 1 { Write::Delete(end) } else { measure(70, Measure::Erase) };
        let [commit] = pack_around(&service, async {
            let commit = tokio::spawn(store.commit(vec![removal]));
            until_waiting(&operator, 1).await;
            [commit]
        })
        .await;
        assert_eq!(commit.await.unwrap().unwrap(), [Ok(None)]);
        assert_eq!(count(&operator, table).await, left);
    }
}

#[tokio::test]
async fn nothing_is_packed_beside_an_older_server_and_none_joins_afterwards() {
    let service = services::Postgres::new().await;
    let (store, older) = (member(&service).await, service.client().await);
    play_timed(&store, 1).await;
    older.batch_execute(OLDER_JOIN).await.unwrap();
    assert_eq!(pack_all(&store).await, Some(0));
    store.renew(TERM, true).await.unwrap();
    assert_eq!(pack_all(&store).await, Some(1));
    let refusal = older.batch_execute(OLDER_JOIN).await.unwrap_err();
    assert!(refusal.as_db_error().unwrap().message().ends_with("upgrade it"), "{refusal:?}");
    member(&service).await;
}
