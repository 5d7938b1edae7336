//! Which databases open.

use super::*;

/// Dumped from version 1 after [`write_everything`]. Never write it again: a later version adds its
/// own.
const VERSION_1: &str = include_str!("../../../../tests/data/postgres-v1.sql");

/// Dumped from version 2 after [`write_everything`] and [`write_slow_play`].
const VERSION_2: &str = include_str!("../../../../tests/data/postgres-v2.sql");

/// Dumped from version 3 after those two and [`write_tournaments`].
const VERSION_3: &str = include_str!("../../../../tests/data/postgres-v3.sql");

/// Dumped from version 4 after those three and [`write_orders`].
const VERSION_4: &str = include_str!("../../../../tests/data/postgres-v4.sql");

/// Dumped from version 5 after those four and [`write_packed`].
const VERSION_5: &str = include_str!("../../../../tests/data/postgres-v5.sql");

#[tokio::test]
async fn a_version_1_store_opens_with_everything_whole() {
    let service = services::Postgres::new().await;
    service.client().await.batch_execute(VERSION_1).await.unwrap();
    let store = alone(&service).await;
    assert_holds_everything(&store).await;
    store.join(TERM).await.unwrap();
    assert!(store.renew(TERM, true).await.unwrap().unwrap().lobby.is_some());
    write_slow_play(&store).await;
    assert_holds_slow_play(&store).await;
}

#[tokio::test]
async fn a_version_2_store_opens_with_everything_whole() {
    let service = services::Postgres::new().await;
    service.client().await.batch_execute(VERSION_2).await.unwrap();
    let store = alone(&service).await;
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    write_tournaments(&store).await;
    assert_holds_tournaments(&store).await;
}

#[tokio::test]
async fn a_version_3_store_opens_with_everything_whole() {
    let service = services::Postgres::new().await;
    service.client().await.batch_execute(VERSION_3).await.unwrap();
    let store = alone(&service).await;
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    assert_holds_tournaments(&store).await;
}

#[tokio::test]
async fn a_version_4_store_opens_with_everything_whole() {
    let service = services::Postgres::new().await;
    service.client().await.batch_execute(VERSION_4).await.unwrap();
    let store = alone(&service).await;
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    assert_holds_tournaments(&store).await;
    assert_holds_orders(&store).await;
}

#[tokio::test]
async fn a_version_5_store_opens_with_everything_whole() {
    let service = services::Postgres::new().await;
    service.client().await.batch_execute(VERSION_5).await.unwrap();
    let store = alone(&service).await;
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    assert_holds_tournaments(&store).await;
    assert_holds_orders(&store).await;
    assert_holds_packed(&store).await;
}

#[tokio::test]
async fn a_visitor_upgrades_nothing_and_keeps_no_server_out() {
    let service = services::Postgres::new().await;
    service.client().await.batch_execute(VERSION_3).await.unwrap();
    assert!(refusal(&service.url(), Sharing::Visitor).await.contains("start the server once"));
    drop(alone(&service).await);
    let visitor = Postgres::open(&service.url(), Sharing::Visitor).await.unwrap();
    until(&service.client().await, &format!("NOT EXISTS ({})", locks::SERVERS)).await;
    assert!(!visitor.is_served().await.unwrap());
    let _server = alone(&service).await;
    assert!(visitor.is_served().await.unwrap());
}

/// These are the first release's statements that depend on all the columns of a table.
#[tokio::test]
async fn what_a_running_server_of_version_1_has_prepared_outlasts_the_upgrade() {
    let service = services::Postgres::new().await;
    service.client().await.batch_execute(VERSION_1).await.unwrap();
    let (old, mut prepared) = (service.client().await, Vec::new());
    for sql in [
        "INSERT INTO players SELECT 'a'::bytea, 'Ada'",
        "INSERT INTO games SELECT 99, 'A', 'classic', 'waiting', 'a', NULL, NULL, NULL, 2, NULL",
        "INSERT INTO ratings SELECT 'a', 'gomoku', 1500, 350, 0.06, 1, false RETURNING *",
        "INSERT INTO rating_changes SELECT 'a', 'gomoku', 1, 99, 7, 1500, 350, 1500, 350",
        "SELECT id, name, ratings.* FROM players LEFT JOIN ratings ON player = id WHERE id = 'a'",
    ] {
        prepared.push(old.prepare(sql).await.unwrap());
    }
    let _new = member(&service).await;
    for statement in &prepared {
        assert_eq!(old.execute(statement, &[]).await.unwrap(), 1);
    }
}

#[tokio::test]
async fn servers_that_start_together_make_one_store() {
    let service = services::Postgres::new().await;
    let (a, b, c) = tokio::join!(member(&service), member(&service), member(&service));
    assert!(a.cluster == b.cluster && b.cluster == c.cluster);
    assert_eq!(a.renew(TERM, false).await.unwrap().unwrap().leases.len(), 3);
}

#[tokio::test]
async fn a_foreign_or_newer_schema_or_another_encoding_is_refused() {
    let service = services::Postgres::new().await;
    let operator = service.client().await;
    for (sql, why) in [
        ("CREATE SCHEMA ninefold; CREATE TABLE games (a int)", "not a Ninefold store"),
        ("CREATE TABLE store (version int)", "not a Ninefold store"),
        ("ALTER TABLE store ADD cluster text; INSERT INTO store VALUES (99)", "its version is 99"),
    ] {
        operator.batch_execute(sql).await.unwrap();
        let said = refusal(&service.url(), Sharing::Cluster).await;
        assert!(said.contains(why), "{said}");
    }
    operator
        .batch_execute("CREATE DATABASE postgres1 ENCODING LATIN1 TEMPLATE template0")
        .await
        .unwrap();
    assert!(refusal(&format!("{}1", service.url()), Sharing::Alone).await.contains("LATIN1"));
}

#[tokio::test]
async fn a_role_that_owns_only_the_schema_is_enough() {
    let service = services::Postgres::new().await;
    let sql = format!(
        "CREATE ROLE humble LOGIN PASSWORD '{PASSWORD}'; CREATE SCHEMA ninefold AUTHORIZATION humble"
    );
    service.client().await.batch_execute(&sql).await.unwrap();
    let url = service.url().replace("ninefold:", "humble:");
    let open = async || Postgres::open(&url, Sharing::Cluster).await.unwrap();
    let (overdue, store) = (open().await, open().await);
    overdue.join(Duration::ZERO).await.unwrap();
    let lease = store.join(TERM).await.unwrap();
    assert_eq!(store.renew(TERM, true).await.unwrap().unwrap().leases, [lease]);
    write_everything(&store).await;
    assert_holds_everything(&store).await;
}
