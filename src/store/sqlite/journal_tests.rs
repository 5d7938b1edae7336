//! The journal, which tests give only a few KiB so that it turns over.

use super::*;
use crate::store::samples::*;
use rand::prelude::*;

fn count(path: &Path, sql: &str) -> i64 {
    Connection::open(path).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

#[tokio::test]
async fn games_read_back_whole_through_folds_failures_and_restarts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ninefold.db");
    let (mut store, mut rng) = (Sqlite::open(&path).unwrap(), StdRng::seed_from_u64(6));
    let mut games = Vec::new();
    for number in 0..12 {
        let game = game(number, 1, Some(2));
        games.push((create(&store, &game).await, game));
    }
    for round in 0..150 {
        let (before, mut writes) = (games.clone(), Vec::new());
        for _ in 0..rng.random_range(1..16) {
            // The first game moves once and is then forgotten, which must not pin the journal.
            let index = if round == 0 { 0 } else { rng.random_range(1..games.len()) };
            let (at, game) = &mut games[index];
            if rng.random_ratio(1, 60) {
                writes.push(summarise(*at, game.summary));
            } else {
                game.records.push(a_move(rng.random()));
                writes.push(append(*at, game.records[at.seq as usize].clone()));
                at.seq += 1;
            }
        }
        if rng.random_ratio(1, 10) {
            let trap =
                "CREATE TRIGGER trap BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, ''); END";
            Connection::open(&path).unwrap().execute_batch(trap).unwrap();
            if store.commit(writes).await.is_err() {
                games = before;
            }
            Connection::open(&path).unwrap().execute_batch("DROP TRIGGER trap").unwrap();
        } else {
            assert!(store.commit(writes).await.unwrap().iter().all(Result::is_ok));
        }
        if rng.random_ratio(1, 20) {
            drop(store);
            store = Sqlite::open(&path).unwrap();
        }
        assert_holds(&store, &games.choose(&mut rng).unwrap().1).await;
    }
    for (_, game) in &games {
        assert_holds(&store, game).await;
    }
    assert!(count(&path, "SELECT max(position) FROM journal") > 20_000);
    assert!(count(&path, "SELECT sum(length(entries)) FROM journal") < 6_000);
}

#[tokio::test]
async fn the_moves_of_many_games_take_one_row_and_a_deleted_games_do_not_return() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ninefold.db");
    let store = Sqlite::open(&path).unwrap();
    let created = store.commit((0..50).map(|n| creation(&game(n, 1, None))).collect()).await;
    let moves = created.unwrap().into_iter().map(|at| append(at.unwrap().unwrap(), a_move(1)));
    let ends = store.commit(moves.collect()).await.unwrap();
    assert_eq!(count(&path, "SELECT count(*) FROM journal"), 1);
    assert_eq!(count(&path, "SELECT count(*) FROM events"), 50);

    let end = ends[0].unwrap().unwrap();
    write(&store, Write::Delete(end)).await.unwrap();
    drop(store);
    let store = Sqlite::open(&path).unwrap();
    assert!(write(&store, append(end, a_move(2))).await.is_err());
    assert_eq!(read(&store, 1).await.unwrap().records.last(), Some(&a_move(1)));
}
