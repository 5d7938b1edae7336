//! What packing in SQLite must do beyond the suite.

use super::tests::{file_of, run, scratch};
use super::*;
use crate::store::Packer;
use crate::store::samples::*;

fn count(path: &Path, rows: &str) -> i64 {
    let sql = format!("SELECT count(*) FROM {rows}");
    Connection::open(path).unwrap().query_row(&sql, [], |row| row.get(0)).unwrap()
}

#[tokio::test]
async fn packing_passes_over_what_it_cannot_read() {
    let (_folder, path) = scratch();
    let store = Sqlite::open(&path).unwrap();
    let (run, count) = (async |sql: &str| run(&path, sql), async |rows: &str| count(&path, rows));
    assert_packing_passes_over_what_it_cannot_read(&store, run, count).await;
}

#[tokio::test]
async fn a_batch_that_fails_at_its_last_step_leaves_everything() {
    let (_folder, path) = scratch();
    let store = Sqlite::open(&path).unwrap();
    play_timed(&store, 1).await;
    let before = (read(&store, 1).await, steps(&store, 70, 9).await);
    run(&path, "CREATE TRIGGER trap BEFORE INSERT ON packed BEGIN SELECT raise(FAIL, 'trap'); END");
    assert_eq!(store.pack(None).unwrap().await.unwrap_err().to_string(), "trap");
    assert_eq!((read(&store, 1).await, steps(&store, 70, 9).await), before);
    run(&path, "DROP TRIGGER trap");
    assert_eq!(pack_all(&store).await, Some(1));
    assert_eq!((read(&store, 1).await, steps(&store, 70, 9).await), before);
}

#[tokio::test]
async fn after_a_restart_the_journal_adds_to_a_packed_game_only_what_came_later() {
    let (_folder, path) = scratch();
    let store = Sqlite::open(&path).unwrap();
    write_packed(&store).await;
    drop(store);
    assert_holds_packed(&Sqlite::open(&path).unwrap()).await;
}

#[tokio::test]
async fn the_packer_finds_every_finished_game_of_the_first_version() {
    let (_folder, path) = file_of(tests::VERSION_1);
    let store: Arc<dyn Backend> = Arc::new(Sqlite::open(&path).unwrap());
    let _packer = Packer::start(&store);
    let packing = async {
        while count(&path, "packed") < 8 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), packing).await.unwrap();
    assert_eq!(count(&path, "events WHERE game IN (SELECT game FROM packed)"), 0);
    for game in every_kind() {
        assert_holds(&*store, &game).await;
    }
}
