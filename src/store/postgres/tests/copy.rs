//! From SQLite to PostgreSQL.

use super::*;
use crate::store::Sqlite;
use std::fs;

#[tokio::test]
async fn a_copy_holds_everything_and_needs_an_idle_source_and_an_empty_target() {
    let (service, folder) = (services::Postgres::new().await, tempfile::tempdir().unwrap());
    let path = folder.path().join("ninefold.db");
    let copy =
        async || copy_to_postgres(&path, &service.url()).await.map_err(|error| error.to_string());
    assert!(copy().await.unwrap_err().contains("No such file"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let source = Sqlite::open(&path).unwrap();
    write_everything(&source).await;
    write_slow_play(&source).await;
    write_tournaments(&source).await;
    let deleted = create(&source, &game(30, 1, None)).await;
    write(&source, Write::Delete(deleted)).await.unwrap();
    assert!(copy().await.unwrap_err().contains("another server is using it"));
    drop(source);
    // As a server leaves it on which nobody has played.
    write_all(&alone(&service).await, [Write::PushKey(vec![1]), Write::Uptime(span(1, 9))]).await;
    let counts = copy().await.unwrap().to_string();
    assert!(counts.starts_with("copied: players 12, games 19,"), "{counts}");
    assert!(counts.ends_with("tournaments 2, batches 3, roles 4"), "{counts}");
    assert!(copy().await.unwrap_err().contains("not empty"));

    let store = alone(&service).await;
    assert!(create(&store, &game(31, 9, None)).await.game > deleted.game);
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    assert_holds_tournaments(&store).await;
}

#[tokio::test]
async fn an_old_store_is_copied_whole_or_not_at_all_and_left_as_it_was() {
    let (service, folder) = (services::Postgres::new().await, tempfile::tempdir().unwrap());
    let path = folder.path().join("ninefold.db");
    let version_1 = include_bytes!("../../../../tests/data/store-v1.db");
    fs::write(&path, version_1).unwrap();
    drop(alone(&service).await);
    let operator = service.client().await;
    operator.batch_execute("ALTER TABLE history ADD CONSTRAINT no CHECK (false)").await.unwrap();
    assert!(copy_to_postgres(&path, &service.url()).await.is_err());
    operator.batch_execute("ALTER TABLE history DROP CONSTRAINT no").await.unwrap();
    copy_to_postgres(&path, &service.url()).await.unwrap();

    assert!(fs::read(&path).unwrap() == version_1, "the file was changed");
    let store = alone(&service).await;
    for game in every_kind() {
        assert_holds(&store, &game).await;
    }
    assert_eq!(history(&store, 1, None).await, [9, 8, 7, 6, 5, 3].map(code));
}

#[tokio::test]
async fn a_backup_is_an_sqlite_store_that_holds_everything_and_can_be_copied_back() {
    let (service, folder) = (services::Postgres::new().await, tempfile::tempdir().unwrap());
    let (store, path) = (alone(&service).await, folder.path().join("backup.db"));
    let visitor = Postgres::open(&service.url(), Sharing::Visitor).await.unwrap();
    visitor.back_up(&path).await.unwrap();
    write_everything(&store).await;
    write_slow_play(&store).await;
    write_tournaments(&store).await;
    write_orders(&store).await;
    write_packed(&store).await;
    let deleted = create(&store, &game(30, 1, None)).await;
    write(&store, Write::Delete(deleted)).await.unwrap();
    visitor.back_up(&path).await.unwrap();

    drop(store);
    service.client().await.batch_execute("DROP SCHEMA ninefold CASCADE").await.unwrap();
    copy_to_postgres(&path, &service.url()).await.unwrap();
    for store in [&Sqlite::open(&path).unwrap() as &dyn Backend, &alone(&service).await] {
        assert!(create(store, &game(31, 9, None)).await.game > deleted.game);
        assert_holds_everything(store).await;
        assert_holds_slow_play(store).await;
        assert_holds_tournaments(store).await;
        assert_holds_orders(store).await;
        assert_holds_packed(store).await;
    }
}
