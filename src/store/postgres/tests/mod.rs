//! What PostgreSQL must do beyond the suite.

mod copy;
mod failures;
mod leases;
mod packing;
mod proxy;
mod schema;
mod tls;
mod tournaments;

use super::services::{self, PASSWORD};
use super::*;
use crate::engine::Variant;
use crate::protocol::Outcome;
use crate::referee::{Rating, Time};
use crate::store::samples::*;
use crate::store::sql::reads::{self, Database, HISTORY};
use crate::store::suite::leases::{TERM, room};
use crate::store::{Conflict, Cursor, Leases};
use tokio_postgres::Client;

async fn alone(service: &services::Postgres) -> Postgres {
    Postgres::open(&service.url(), Sharing::Alone).await.unwrap()
}

async fn member(service: &services::Postgres) -> Postgres {
    let store = Postgres::open(&service.url(), Sharing::Cluster).await.unwrap();
    store.join(TERM).await.unwrap();
    store
}

async fn refusal(url: &str, sharing: Sharing) -> String {
    let said = Postgres::open(url, sharing).await.err().expect("it is refused").to_string();
    assert!(!said.contains(PASSWORD), "{said}");
    said
}

/// Waits until an SQL condition holds.
async fn until(operator: &Client, condition: &str) {
    let poll = async {
        while !operator
            .query_one(&format!("SELECT {condition}"), &[])
            .await
            .unwrap()
            .get::<_, bool>(0)
        {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), poll).await.expect(condition);
}

async fn until_waiting(operator: &Client, sessions: usize) {
    until(operator, &format!("count(*) = {sessions} FROM pg_locks WHERE NOT granted")).await;
}

#[tokio::test]
async fn a_name_that_postgres_cannot_hold_fails_nothing() {
    let service = services::Postgres::new().await;
    let store = alone(&service).await;
    let writes = vec![creation(&game(1, 1, None)), Write::Rename(id(1), "a\0b".into())];
    assert!(store.commit(writes).await.unwrap().iter().all(Result::is_ok));
    assert_eq!(store.player(id(1)).await.unwrap().unwrap().name, "a\u{fffd}b");
}

#[tokio::test]
async fn what_a_newer_version_wrote_costs_only_itself() {
    let service = services::Postgres::new().await;
    let (store, operator) = (alone(&service).await, service.client().await);
    let run = async |sql: &str| operator.batch_execute(sql).await.unwrap();
    assert_newer_rows_cost_only_themselves(&store, run).await;
}

#[tokio::test]
async fn games_and_players_are_found_by_key_even_if_planned_for_tiny_tables() {
    let service = services::Postgres::new().await;
    let store = alone(&service).await;
    finish(&store, 1, rated(1, 2, Outcome::X)).await;
    for number in 2..5 {
        create(&store, &game(number.into(), number, Some(number + 9))).await;
    }
    write_slow_play(&store).await;
    write_tournaments(&store).await;
    pack_all(&store).await;
    finish(&store, 9, rated(1, 2, Outcome::X)).await;
    let db = store.readers.connection().await.unwrap();
    db.batch_execute("ANALYZE").await.unwrap();
    for (sql, values) in [
        (super::reads::GAME.as_str(), "'a'"),
        (super::reads::PAST_GAMES.as_str(), "'{}'"),
        (reads::STEPS[0], "'a', 'a', 1"),
        (reads::STEPS[1], "'a', 'a', 1"),
        (reads::PLAYER, "'a'"),
        (reads::OWN_GAMES, "'a'"),
        (reads::CHAT, "'a'"),
        (reads::BLOCKED, "'a'"),
        (reads::SUBSCRIPTIONS, "'a'"),
        (reads::CHATTED_IN, "'a'"),
        (reads::DEVICES[0], "'a'"),
        (reads::TOURNAMENT[0], "'a'"),
        (reads::TOURNAMENT[1], "'a'"),
        (reads::TOURNAMENT[2], "'a'"),
        (reads::OWN_TOURNAMENTS, "'a', 1, 1"),
        (reads::LEADERS, "'a', true, 1, 1, 1, 1"),
        (Postgres::NAMESAKES, "'a', 'a', 'b', 1"),
    ] {
        db.batch_execute(&format!("DEALLOCATE ALL; PREPARE found AS {sql}")).await.unwrap();
        let rows = db.query(&format!("EXPLAIN EXECUTE found ({values})"), &[]).await.unwrap();
        let plan = Vec::from_iter(rows.iter().map(|row| row.get::<_, &str>(0))).join("\n");
        assert_eq!(
            plan.replace("Subquery Scan", "").matches("Scan").count(),
            plan.matches("Index Cond").count(),
            "{plan}"
        );
    }
}

#[tokio::test]
async fn a_deleted_game_leaves_no_line_behind() {
    let service = services::Postgres::new().await;
    let store = alone(&service).await;
    delete_a_game_during_chat(&store).await;
    assert!(store.select(&["SELECT * FROM chat"], Vec::new()).await.unwrap()[0].is_empty());
}

#[tokio::test]
async fn commits_are_durable_whatever_the_default() {
    let service = services::Postgres::with("synchronous_commit = off", &[]).await;
    let store = member(&service).await;
    store.renew(TERM, false).await.unwrap();
    for pool in [&store.writer, &store.readers, &store.renewer] {
        let db = pool.connection().await.unwrap();
        assert_eq!(
            db.query_one("SHOW synchronous_commit", &[]).await.unwrap().get::<_, &str>(0),
            "on"
        );
    }
}

#[tokio::test]
async fn a_batch_of_moves_tells_each_its_own_fate() {
    let service = services::Postgres::new().await;
    let store = alone(&service).await;
    let (first, second) = (game(1, 1, Some(2)), game(2, 1, Some(2)));
    let (at, other) = (create(&store, &first).await, create(&store, &second).await);
    let writes = vec![append(Cursor { seq: 1, ..other }, a_move(1)), append(at, a_move(2))];
    let end = Cursor { seq: at.seq + 1, ..at };
    assert_eq!(store.commit(writes).await.unwrap(), [Err(Conflict), Ok(Some(end))]);
    assert_eq!(read(&store, 1).await.unwrap().end, end);
    assert_holds(&store, &second).await;
}

#[tokio::test]
async fn a_page_of_a_long_history_reads_only_its_own_rows() {
    let service = services::Postgres::new().await;
    let store = alone(&service).await;
    let sql = "INSERT INTO history SELECT 'a', viewer, n, n
               FROM generate_series(1, 5000) n, unnest('{\"\", b}'::bytea[]) viewer";
    let db = store.readers.connection().await.unwrap();
    db.batch_execute(&format!("{sql}; PREPARE page AS {}", HISTORY)).await.unwrap();
    assert_reads_ten_rows(&db, "page ('a', 'b', 4000, 0, 10, '')").await;
}

/// No step of the prepared statement gives more, or passes over any.
async fn assert_reads_ten_rows(db: &Client, call: &str) {
    let sql = format!("EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF) EXECUTE {call}");
    let plan: Vec<String> =
        db.query(&sql, &[]).await.unwrap().iter().map(|row| row.get(0)).collect();
    let rows = |line: &String| line.split_once("rows=")?.1.split([' ', '.']).next()?.parse().ok();
    assert_eq!(plan.iter().filter_map(rows).max(), Some(10_u32), "{plan:#?}");
    assert!(!plan.concat().contains("Filter"), "{plan:#?}");
}

#[tokio::test]
async fn moves_find_their_games_by_key_even_if_planned_for_a_tiny_table() {
    let service = services::Postgres::new().await;
    let store = alone(&service).await;
    create(&store, &game(1, 1, Some(2))).await;
    let db = store.readers.connection().await.unwrap();
    db.batch_execute(&format!("ANALYZE; PREPARE moves AS {}", games::APPEND)).await.unwrap();
    let rows = db.query("EXPLAIN EXECUTE moves (1, '{}', '{}', '{}', '{}')", &[]).await.unwrap();
    let plan: String = rows.iter().map(|row| row.get::<_, &str>(0)).collect();
    assert!(plan.contains("Index Cond: (id = ANY") && plan.contains("hashed SubPlan"), "{plan}");
}

#[tokio::test]
async fn servers_that_rate_the_same_players_at_once_lose_no_game() {
    let service = services::Postgres::new().await;
    let stores = [member(&service).await, member(&service).await];
    let play = async |server: usize, x, o| {
        for number in 0..20 {
            finish(&stores[server], 100 * server as u32 + number, rated(x, o, Outcome::X)).await;
        }
    };
    tokio::join!(play(0, 1, 2), play(1, 2, 1));
    let mut rating = Rating::default().estimate;
    let steps = stores[0].steps(id(1), Variant::default(), 99).await.unwrap();
    assert_eq!(steps.len(), 40);
    for step in steps.iter().rev() {
        let changes = stores[0].game(step.room).await.unwrap().unwrap().changes.unwrap();
        let change = if step.room.as_str() < code(100).as_str() { changes.x } else { changes.o };
        assert_eq!(change.before, rating);
        rating = change.after;
    }
}

#[tokio::test]
async fn a_code_that_another_server_takes_first_is_a_conflict() {
    let service = services::Postgres::new().await;
    let (store, rival) = (member(&service).await, service.client().await);
    let sql = "BEGIN; INSERT INTO games (id, code, variant, status, length)
               VALUES (99, '00000001', 'classic', 'waiting', 0)";
    rival.batch_execute(sql).await.unwrap();
    let commit = store.commit(vec![creation(&game(1, 1, None)), creation(&game(2, 1, None))]);
    let commit = tokio::spawn(commit);
    until_waiting(&rival, 1).await;
    rival.batch_execute("COMMIT").await.unwrap();
    assert!(matches!(commit.await.unwrap().unwrap()[..], [Err(Conflict), Ok(_)]));
}

#[tokio::test]
async fn a_deadlock_is_tried_again() {
    let service = services::Postgres::new().await;
    let (store, rival) = (member(&service).await, service.client().await);
    create(&store, &game(1, 1, Some(2))).await;
    let lock = |player| format!("SELECT FROM players WHERE get_byte(id, 0) = {player} FOR UPDATE");
    // The store is the one to notice, and so the one to be failed.
    rival.batch_execute(&format!("SET deadlock_timeout = '1h'; BEGIN; {}", lock(2))).await.unwrap();
    let renames = [1, 2].map(|player| Write::Rename(id(player), "Ada".into()));
    let commit = tokio::spawn(store.commit(renames.into()));
    until_waiting(&rival, 1).await;
    rival.batch_execute(&format!("{}; COMMIT", lock(1))).await.unwrap();
    assert_eq!(commit.await.unwrap().unwrap(), [Ok(None); 2]);
    assert_eq!(store.player(id(1)).await.unwrap().unwrap().name, "Ada");
}
