use super::*;
use crate::protocol::{Outcome, Reason};
use crate::referee::{Fact, Time};
use crate::store::codec::Run;
use crate::store::samples::*;
use crate::store::sql::reads;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// Written by version 1 from [`every_kind`]. Never write it again: a later version adds its own.
pub(super) const VERSION_1: &[u8] = include_bytes!("../../../tests/data/store-v1.db");

/// Written by version 2 with [`write_everything`].
const VERSION_2: &[u8] = include_bytes!("../../../tests/data/store-v2.db");

/// Written by version 3 with [`write_everything`] and [`write_slow_play`].
const VERSION_3: &[u8] = include_bytes!("../../../tests/data/store-v3.db");

/// Written by version 4 with those two and [`write_tournaments`].
const VERSION_4: &[u8] = include_bytes!("../../../tests/data/store-v4.db");

/// Written by version 5 with those three and [`write_orders`].
const VERSION_5: &[u8] = include_bytes!("../../../tests/data/store-v5.db");

/// Written by version 6 with those four and [`write_packed`].
const VERSION_6: &[u8] = include_bytes!("../../../tests/data/store-v6.db");

const PAGE: usize = 4096;

pub(super) fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ninefold.db");
    (folder, path)
}

pub(super) fn file_of(bytes: &[u8]) -> (TempDir, PathBuf) {
    let (folder, path) = scratch();
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

/// Runs `sql` from a connection of its own, as an operator would.
pub(super) fn run(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

async fn run_on_writer(store: &Sqlite, sql: &str) {
    store.writer.lock().await.as_ref().unwrap().0.execute_batch(sql).unwrap();
}

/// Why the file is refused, having checked that it is left as it was.
#[track_caller]
fn refusal(path: &Path) -> String {
    let before = fs::read(path).unwrap();
    let error = Sqlite::open(path).err().expect("the file is refused");
    assert!(fs::read(path).unwrap() == before, "the file was changed");
    error.to_string()
}

#[tokio::test]
async fn a_version_1_store_opens_with_everything_whole() {
    let (_folder, path) = file_of(VERSION_1);
    let store = Sqlite::open(&path).unwrap();
    for game in every_kind() {
        assert_holds(&store, &game).await;
    }
    assert_eq!(unfinished(&store, 1).await, [code(1), code(2)]);
    assert_eq!(store.due(Time(200)).await.unwrap(), [code(2), code(1)]);
    let end = read(&store, 2).await.unwrap().end;
    assert!(write(&store, append(end, a_move(1))).await.is_ok());
    // Game 4 is unlisted, and 10 was aborted.
    assert_eq!(history(&store, 1, None).await, [9, 8, 7, 6, 5, 3].map(code));
    assert_eq!(history(&store, 2, Some(1)).await, [9, 8, 7, 6, 5, 4, 3].map(code));
}

#[tokio::test]
async fn rated_games_of_version_1_are_rated_by_the_upgrade() {
    let (_folder, path) = file_of(VERSION_1);
    // Game 2 is rated gomoku once it has this first record, and it is lost on time.
    let mut opened = every_kind()[1].records[0].clone();
    let Fact::Opened(setup) = &mut opened.fact else { panic!("{opened:?}") };
    setup.variant = "gomoku".parse().unwrap();
    let ended = record(Fact::Ended { result: Outcome::O, reason: Reason::Timeout, time_ms: None });
    for (seq, record) in [(0, opened), (11, ended)] {
        let bytes = Run::new(seq, &[record]).bytes;
        run(&path, &format!("REPLACE INTO events VALUES (2, {seq}, x'{}')", hex::encode(bytes)));
    }
    run(&path, "UPDATE games SET status = 'over', result = 'o' WHERE id = 2");
    let store = Sqlite::open(&path).unwrap();
    let [(variant, rating)] = store.player(id(2)).await.unwrap().unwrap().ratings[..] else {
        panic!()
    };
    assert_eq!(
        (&*variant.to_string(), rating.estimate.rounded(), rating.bot),
        ("gomoku", 1338, true)
    );
}

#[test]
fn the_upgrade_from_version_1_makes_the_rows_that_it_first_made() {
    let (_folder, path) = file_of(VERSION_1);
    run(&path, include_str!("../../../tests/data/store-v1-results.sql"));
    drop(Sqlite::open(&path).unwrap());
    let sql = "SELECT group_concat(line, '' ORDER BY line) FROM (
        SELECT format('history %.2s %.2s %d %d\n', hex(player), hex(viewer), ended_ms, game) AS line
        FROM history
        UNION ALL SELECT format('rating %.2s %s %.6f %.6f %.9f %d %d\n',
            hex(player), variant, points, deviation, volatility, games, bot) FROM ratings
        UNION ALL SELECT format('change %.2s %s %d %d %d %.6f %.6f %.6f %.6f\n',
            hex(player), variant, number, game, ended_ms, old_points, old_deviation, points,
            deviation) FROM rating_changes)";
    let rows: String =
        Connection::open(&path).unwrap().query_row(sql, [], |row| row.get(0)).unwrap();
    // Made by the server that brought version 2.
    assert_eq!(rows, include_str!("../../../tests/data/store-v1-results.txt"));
}

#[test]
fn records_keep_the_bytes_of_version_1() {
    let (_folder, path) = file_of(VERSION_1);
    let db = Connection::open(&path).unwrap();
    let mut select = db.prepare("SELECT record FROM events ORDER BY game, seq").unwrap();
    let stored = select.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap();
    let records: Vec<_> = every_kind().into_iter().flat_map(|game| game.records).collect();
    assert_eq!(Run::new(0, &records).bytes, stored.flat_map(Result::unwrap).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_version_2_store_opens_with_everything_whole() {
    let (_folder, path) = file_of(VERSION_2);
    let store = Sqlite::open(&path).unwrap();
    assert_holds_everything(&store).await;
    write_slow_play(&store).await;
    assert_holds_slow_play(&store).await;
}

#[tokio::test]
async fn a_version_3_store_opens_with_everything_whole() {
    let (_folder, path) = file_of(VERSION_3);
    let store = Sqlite::open(&path).unwrap();
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    write_tournaments(&store).await;
    assert_holds_tournaments(&store).await;
}

#[tokio::test]
async fn a_version_4_store_opens_with_everything_whole() {
    let (_folder, path) = file_of(VERSION_4);
    let store = Sqlite::open(&path).unwrap();
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    assert_holds_tournaments(&store).await;
}

#[tokio::test]
async fn a_version_5_store_opens_with_everything_whole() {
    let (_folder, path) = file_of(VERSION_5);
    let store = Sqlite::open(&path).unwrap();
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    assert_holds_tournaments(&store).await;
    assert_holds_orders(&store).await;
}

#[tokio::test]
async fn a_version_6_store_opens_with_everything_whole() {
    let (_folder, path) = file_of(VERSION_6);
    let store = Sqlite::open(&path).unwrap();
    assert_holds_everything(&store).await;
    assert_holds_slow_play(&store).await;
    assert_holds_tournaments(&store).await;
    assert_holds_orders(&store).await;
    assert_holds_packed(&store).await;
}

#[tokio::test]
async fn a_tournament_that_lacks_a_batch_is_damaged_and_harms_no_other() {
    let (_folder, path) = file_of(VERSION_4);
    run(&path, "DELETE FROM batches WHERE seq = 1");
    let store = Sqlite::open(&path).unwrap();
    let found = store.tournament(tournament_code(1)).await;
    assert!(matches!(found, Err(StoreError::Damaged("tournament"))));
    assert!(tournament(&store, 2).await.is_some());
}

#[tokio::test]
async fn a_deleted_game_leaves_no_line_behind() {
    let (_folder, path) = scratch();
    let store = Sqlite::open(&path).unwrap();
    delete_a_game_during_chat(&store).await;
    assert!(store.select(&["SELECT * FROM chat"], Values::new()).await.unwrap()[0].is_empty());
}

#[tokio::test]
async fn everything_outlasts_a_restart() {
    let (_folder, path) = scratch();
    let store = Sqlite::open(&path).unwrap();
    write_everything(&store).await;
    store.close().await.unwrap();
    drop(store);
    assert_holds_everything(&Sqlite::open(&path).unwrap()).await;
}

/// Counted in steps of SQLite's machine, which unlike time are the same in every run.
#[test]
fn a_page_of_history_takes_no_more_work_among_100_000_games_than_among_1_000() {
    let work = |games: u32, viewer: [u8; 1]| {
        let db = Connection::open_in_memory().unwrap();
        upgrade::STEPS.iter().for_each(|step| step(&db).unwrap());
        let fill = "INSERT INTO history
            WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
            SELECT x'01', iif(i < 100, x'', x'01'), i, i FROM n";
        db.execute(fill, [games]).unwrap();
        let mut page = db.prepare(&reads::HISTORY.replace('$', "?")).unwrap();
        let rows =
            page.query_map(rusqlite::params![[1_u8], viewer, games / 2, 0, 20, b""], |_| Ok(()));
        assert_eq!(rows.unwrap().count(), 20);
        page.get_status(rusqlite::StatementStatus::VmStep)
    };
    for viewer in [[1], [2]] {
        assert_eq!(work(100_000, viewer), work(1_000, viewer));
    }
}

#[test]
fn a_players_tournaments_take_no_more_work_among_3_000_than_among_300() {
    let work = |tournaments: u32| {
        let db = Connection::open_in_memory().unwrap();
        upgrade::STEPS.iter().for_each(|step| step(&db).unwrap());
        let fill = "INSERT INTO roles
            WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
            SELECT i, x'01', 0, i < 200, NULL, NULL, i % 2, i > 5 FROM n
            UNION ALL SELECT -i, x'01', 1, 0, NULL, NULL, i % 2, 1 FROM n";
        db.execute(fill, [tournaments]).unwrap();
        let mut list = db.prepare(&reads::OWN_TOURNAMENTS.replace('$', "?")).unwrap();
        assert_eq!(list.query_map(([1_u8], 20, 20), |_| Ok(())).unwrap().count(), 20);
        list.get_status(rusqlite::StatementStatus::VmStep)
    };
    assert_eq!(work(3_000), work(300));
}

#[test]
fn the_lists_walk_their_indexes() {
    let db = Connection::open_in_memory().unwrap();
    upgrade::STEPS.iter().for_each(|step| step(&db).unwrap());
    let plan = |sql: &str| {
        let mut explain = db.prepare(&format!("EXPLAIN QUERY PLAN {sql}")).unwrap();
        explain
            .raw_query()
            .mapped(|row| row.get::<_, String>(3))
            .collect::<Result<String, _>>()
            .unwrap()
    };
    let (leaders, games) = (plan(reads::LEADERS), plan(reads::OWN_GAMES));
    assert!(leaders.contains("INDEX leaders") && !leaders.contains("B-TREE"), "{leaders}");
    assert!(games.contains("unfinished_as_x") && games.contains("unfinished_as_o"), "{games}");
    for (sql, index) in [
        (reads::OWN_GAMES, "games_awaiting"),
        (Sqlite::NAMESAKES, "namesakes"),
        (reads::OPEN_TOURNAMENTS[0], "open_tournaments"),
        (reads::OPEN_TOURNAMENTS[1], "newest_tournaments"),
    ] {
        assert!(plan(sql).contains(index) && !plan(sql).contains("B-TREE"), "{}", plan(sql));
    }
    let game: &str = &super::reads::GAME;
    for sql in
        [game, reads::PLAYER, reads::CHAT, reads::BLOCKED, reads::SUBSCRIPTIONS, reads::CHATTED_IN]
    {
        assert!(!plan(sql).contains("SCAN"), "{}", plan(sql));
    }
    for plan in [&reads::TOURNAMENT[..], &reads::STEPS, &[super::reads::PAGE.as_str()]]
        .concat()
        .into_iter()
        .map(plan)
    {
        assert!(!plan.contains("SCAN") && !plan.contains("B-TREE"), "{plan}");
    }
}

#[tokio::test]
async fn what_a_newer_version_wrote_costs_only_itself() {
    let (_folder, path) = scratch();
    let store = Sqlite::open(&path).unwrap();
    assert_newer_rows_cost_only_themselves(&store, async |sql| run(&path, sql)).await;
}

#[tokio::test]
async fn a_closed_store_is_one_file_that_opens_again() {
    let (_folder, path) = scratch();
    let (store, game) = (Sqlite::open(&path).unwrap(), game(1, 1, Some(2)));
    create(&store, &game).await;
    store.close().await.unwrap();
    assert!(matches!(store.game(game.code).await, Err(StoreError::Unavailable)));
    assert!(!path.with_extension("db-wal").exists());
    drop(store);
    assert_holds(&Sqlite::open(&path).unwrap(), &game).await;
}

#[tokio::test]
async fn the_files_that_a_crash_leaves_hold_every_commit() {
    let (_folder, path) = scratch();
    let (store, game) = (Sqlite::open(&path).unwrap(), game(1, 1, Some(2)));
    create(&store, &game).await;
    let (_other, crashed) = file_of(&fs::read(&path).unwrap());
    let mut log = fs::read(path.with_extension("db-wal")).unwrap();
    log.extend(b"a write that was cut short");
    fs::write(crashed.with_extension("db-wal"), log).unwrap();
    assert_holds(&Sqlite::open(&crashed).unwrap(), &game).await;
}

#[tokio::test]
async fn an_empty_file_becomes_a_store_that_syncs_its_log_on_every_commit() {
    let (_folder, path) = file_of(b"");
    let store = Sqlite::open(&path).unwrap();
    let writer = store.writer.lock().await;
    let sql = "SELECT journal_mode, synchronous FROM pragma_journal_mode, pragma_synchronous";
    let modes = writer.as_ref().unwrap().0.query_row(sql, [], |row| <(String, u8)>::try_from(row));
    assert_eq!(modes.unwrap(), ("wal".to_owned(), 2));
}

#[test]
fn a_newer_store_is_refused() {
    let (_folder, path) = file_of(VERSION_1);
    run(&path, "PRAGMA user_version = 99");
    let message = "a newer Ninefold wrote it: its version is 99, and this one reads up to 6";
    assert_eq!(refusal(&path), message);
}

#[test]
fn a_foreign_file_is_refused() {
    for bytes in [&b"x"[..], &b"not a database\n".repeat(500)] {
        let (_folder, path) = file_of(bytes);
        assert_eq!(refusal(&path), "it is not a Ninefold store");
    }
    for sql in [
        "CREATE TABLE recipes (name)",
        "PRAGMA journal_mode = WAL; CREATE TABLE games (id); PRAGMA user_version = 1",
        "PRAGMA application_id = 7",
    ] {
        let (_folder, path) = scratch();
        run(&path, sql);
        assert_eq!(refusal(&path), "it is not a Ninefold store", "{sql}");
    }
}

#[test]
fn a_damaged_store_is_refused() {
    let overwritten = (1..VERSION_1.len() / PAGE).map(|page| {
        let mut bytes = VERSION_1.to_vec();
        bytes[page * PAGE..][..PAGE].fill(0xA5);
        bytes
    });
    let cut_short = [PAGE / 2, VERSION_1.len() - PAGE].map(|length| VERSION_1[..length].to_vec());
    for bytes in overwritten.chain(cut_short) {
        let (_folder, path) = file_of(&bytes);
        let message = refusal(&path);
        assert!(message.starts_with("it is damaged ("), "{message}");
        assert!(message.ends_with("); restore a backup"), "{message}");
    }
}

#[test]
fn a_store_in_use_is_refused_until_its_server_has_gone() {
    let (_folder, path) = file_of(VERSION_1);
    let first = Sqlite::open(&path).unwrap();
    assert_eq!(refusal(&path), "another server is using it");
    #[cfg(unix)]
    {
        let link = path.with_file_name("link.db");
        std::os::unix::fs::symlink(&path, &link).unwrap();
        assert_eq!(refusal(&link), "another server is using it");
    }
    drop(first);
    assert!(Sqlite::open(&path).is_ok());
}

#[test]
fn a_folder_or_a_path_in_a_missing_one_is_refused() {
    let (folder, path) = scratch();
    for path in [folder.path(), &path.join("deeper.db")] {
        assert!(matches!(Sqlite::open(path), Err(OpenError::Io(_))), "{path:?}");
    }
}

#[tokio::test]
async fn a_damaged_game_harms_no_other() {
    let (_folder, path) = file_of(VERSION_1);
    run(&path, "DELETE FROM events WHERE game = 2 AND seq = 3");
    run(&path, "UPDATE events SET record = x'01' WHERE game = 3 AND seq = 3");
    let store = Sqlite::open(&path).unwrap();
    assert!(matches!(store.game(code(2)).await, Err(StoreError::Damaged("game"))));
    assert!(matches!(store.game(code(3)).await, Err(StoreError::Damaged("record"))));
    assert_holds(&store, &every_kind()[0]).await;
}

#[tokio::test]
async fn a_read_neither_waits_for_a_commit_nor_sees_half_of_it() {
    let (_folder, path) = file_of(VERSION_1);
    let store = Sqlite::open(&path).unwrap();
    let writer = store.writer.lock().await;
    writer.as_ref().unwrap().0.execute_batch("BEGIN IMMEDIATE; DELETE FROM events").unwrap();
    assert_holds(&store, &every_kind()[0]).await;
}

#[tokio::test]
async fn an_ordinary_move_does_not_touch_the_games_row() {
    let (_folder, path) = scratch();
    let (store, game) = (Sqlite::open(&path).unwrap(), game(1, 1, Some(2)));
    let at = create(&store, &game).await;
    run(
        &path,
        "CREATE TRIGGER alarm BEFORE UPDATE ON games BEGIN SELECT raise(FAIL, 'alarm'); END",
    );
    let at = write(&store, append(at, a_move(1))).await.unwrap().unwrap();
    let ending = store.commit(vec![summarise(at, over(game.summary, Outcome::X))]).await;
    assert_eq!(ending.unwrap_err().to_string(), "alarm");
}

#[tokio::test]
async fn a_commit_that_fills_the_disk_leaves_nothing_and_the_next_one_works() {
    let (_folder, path) = scratch();
    let (store, game) = (Sqlite::open(&path).unwrap(), game(1, 1, Some(2)));
    let at = create(&store, &game).await;
    let writes = vec![append(at, a_move(1)), Write::Probe];

    run_on_writer(&store, "PRAGMA max_page_count = 1").await;
    let error = store.commit(writes.clone()).await.unwrap_err();
    assert_eq!(error.to_string(), "database or disk is full");
    assert_holds(&store, &game).await;

    run_on_writer(&store, "PRAGMA max_page_count = 1000").await;
    assert!(store.commit(writes).await.unwrap().iter().all(Result::is_ok));
}
