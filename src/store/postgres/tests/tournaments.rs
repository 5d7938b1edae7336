//! Who may change a tournament.

use super::*;

#[tokio::test]
async fn a_batch_that_waited_for_another_server_is_a_conflict() {
    let service = services::Postgres::new().await;
    let (store, rival) = (member(&service).await, service.client().await);
    write_all(&store, [batch(1, 0).write()]).await;
    let takes_the_code = "
        INSERT INTO tournaments VALUES (99, '00000002', 1, 'theirs', false, false, 0, NULL, 99);
        INSERT INTO batches VALUES (99, 0, 'theirs')";
    for (sql, append) in
        [("UPDATE tournaments SET owner = 99", batch(1, 1)), (takes_the_code, batch(2, 0))]
    {
        rival.batch_execute(&format!("BEGIN; {sql}")).await.unwrap();
        let commit = tokio::spawn(store.commit(vec![append.write(), Write::Probe]));
        until_waiting(&rival, 1).await;
        rival.batch_execute("COMMIT").await.unwrap();
        assert_eq!(commit.await.unwrap().unwrap(), [Err(Conflict), Ok(None)]);
    }
    assert_eq!(tournament(&store, 2).await.unwrap().summary.card, "theirs");
}

#[tokio::test]
async fn a_list_of_tournaments_reads_only_its_own_rows() {
    let service = services::Postgres::new().await;
    let store = alone(&service).await;
    let fill = "
        INSERT INTO tournaments SELECT n, n, 1, '', n % 2 = 0, n % 3 = 0, n % 7
        FROM generate_series(1, 2000) n;
        INSERT INTO roles SELECT id, 'a', false, id % 5 > 0, NULL, NULL, unlisted, is_over
        FROM tournaments";
    let db = store.readers.connection().await.unwrap();
    db.batch_execute(fill).await.unwrap();
    let [fullest, newest] = reads::OPEN_TOURNAMENTS;
    for (sql, values) in [(fullest, "10"), (newest, "10"), (reads::OWN_TOURNAMENTS, "'a', 10, 10")]
    {
        db.batch_execute(&format!("DEALLOCATE ALL; PREPARE list AS {sql}")).await.unwrap();
        assert_reads_ten_rows(&db, &format!("list ({values})")).await;
    }
}
