//! What every back end must do. To add one, give `suite!` a way to make it empty.

mod absence;
pub mod leases;
mod manners;
mod orders;
mod packing;
mod players;
mod tournaments;

use self::absence::*;
use self::orders::*;
use self::packing::*;
use self::tournaments::*;
use super::samples::*;
use super::*;
use crate::engine::Mark;
use crate::referee::{Rating, Seat};
use manners::*;
use players::*;

macro_rules! suite {
    ($backend:ident, $open:expr) => {
        suite!($backend, $open => [
            every_kind_of_record_reads_back_the_same,
            appends_follow_each_other_in_one_commit,
            a_conflict_affects_only_its_own_write,
            a_rematch_is_stored_whole_or_not_at_all,
            a_deleted_game_is_gone_and_its_cursor_is_dead,
            a_rename_shows_in_every_game_and_outlasts_a_rematch,
            a_visitor_adds_no_row,
            a_player_has_their_unfinished_games_oldest_first,
            due_games_come_earliest_first,
            a_probe_changes_nothing_that_is_read,
            a_history_is_paged_latest_first_and_hides_unlisted_games,
            a_result_changes_both_ratings_once,
            leaders_are_established_and_bots_stand_apart,
            a_code_works_once_and_in_time_and_only_the_latest,
            the_first_review_stays,
            time_away_unsettles_a_rating_and_gives_its_place_to_the_next,
            players_are_found_by_their_present_name_and_a_tag,
            a_player_has_their_challenges_and_the_latest_offers_of_a_rematch,
            a_fresh_offer_on_an_old_game_comes_before_those_that_were_ignored,
            a_game_keeps_its_latest_lines_until_it_is_deleted,
            a_player_has_one_seek_until_a_game_ends_it,
            an_endpoint_has_one_player_and_a_player_their_latest_endpoints,
            the_first_push_key_stays,
            a_span_of_uptime_only_grows_and_the_latest_are_kept,
            blocks_are_one_way_and_limited,
            hiding_can_be_undone,
            aborts_count_once_until_a_game_is_played_or_a_day_passes,
            a_batch_follows_the_last_or_changes_nothing,
            a_role_replaces_the_last_and_keeps_its_player,
            due_tournaments_come_earliest_first,
            open_tournaments_come_fullest_and_then_newest_first,
            a_player_has_their_tournaments_unfinished_and_then_newest_first,
            one_commit_takes_the_largest_round,
            a_tournament_is_read_as_of_one_moment,
            a_recovery_code_works_until_it_is_replaced,
            signing_out_ends_one_device_with_its_subscriptions_and_the_transfer_code,
            a_locked_name_holds_until_it_is_unlocked,
            the_delisted_and_the_banned_give_way_on_the_leaderboard,
            erasing_removes_one_player_and_leaves_their_opponent_whole,
            a_report_is_kept_once_and_with_the_name_of_its_time,
            players_are_paged_by_id,
            packing_in_any_order_changes_nothing_that_is_read,
            a_packed_game_gains_records_until_it_is_deleted,
            a_page_has_present_names_and_nothing_erased,
        ]);
    };
    ($backend:ident, $open:expr => [$($case:ident,)*]) => {
        mod $backend {
            use super::*;
            $(
                #[tokio::test]
                async fn $case() {
                    let (store, _kept_alive) = $open;
                    super::$case(&store).await;
                    store.close().await.unwrap();
                }
            )*
        }
    };
}

suite!(memory, (Memory::default(), ()));
suite!(stood_in, (stand_in::Database::with(None).connect(stand_in::Direct, false), ()));
suite!(sqlite, {
    let folder = tempfile::tempdir().unwrap();
    (Sqlite::open(&folder.path().join("ninefold.db")).unwrap(), folder)
});
#[cfg(feature = "cluster")]
suite!(postgres, {
    let service = crate::store::postgres::services::Postgres::new().await;
    (Postgres::open(&service.url(), Sharing::Alone).await.unwrap(), service)
});

async fn every_kind_of_record_reads_back_the_same(store: &dyn Backend) {
    let games = every_kind();
    store.commit(games.iter().map(creation).collect()).await.unwrap();
    for game in &games {
        assert_holds(store, game).await;
    }
    assert_eq!(read(store, 999).await, None);
    write_slow_play(store).await;
    assert_holds_slow_play(store).await;
    write_tournaments(store).await;
    assert_holds_tournaments(store).await;
    write_orders(store).await;
    assert_holds_orders(store).await;
}

async fn appends_follow_each_other_in_one_commit(store: &dyn Backend) {
    let mut game = game(1, 1, Some(2));
    let start = create(store, &game).await;
    // Enough to show a sort of sequence numbers as text or as single bytes.
    let moves: Vec<_> = (0..300).map(a_move).collect();
    let after = |count| start.after(&moves[..count]);
    let writes = moves.iter().enumerate().map(|(n, record)| append(after(n), record.clone()));
    let ends: Vec<_> = (1..=moves.len()).map(|n| Ok(Some(after(n)))).collect();
    assert_eq!(store.commit(writes.collect()).await.unwrap(), ends);
    assert_eq!(read(store, 1).await.unwrap().end, after(moves.len()));
    game.records.extend(moves);
    assert_holds(store, &game).await;
}

async fn a_conflict_affects_only_its_own_write(store: &dyn Backend) {
    let (mut first, second) = (game(1, 1, Some(2)), game(2, 3, None));
    let at = create(store, &first).await;
    let writes = vec![
        append(at, a_move(1)),
        append(at, seat(Mark::O, 9)),
        append(Cursor { seq: at.seq + 2, ..at }, a_move(2)),
        summarise(at, over(first.summary, Outcome::X)),
        Write::Delete(at),
        creation(&game(1, 9, None)),
        creation(&second),
        creation(&game(2, 9, None)),
    ];
    let taken: Vec<_> = store.commit(writes).await.unwrap().iter().map(Result::is_ok).collect();
    assert_eq!(taken, [true, false, false, false, false, false, true, false]);
    first.records.push(a_move(1));
    assert_holds(store, &first).await;
    assert_holds(store, &second).await;
    assert_eq!(store.reader().player(id(9)).await.unwrap(), None);
}

fn rematch(at: Cursor, next: &NewGame) -> Write {
    let records = vec![record(Fact::Rematched { next: next.code })];
    Write::Append(Append {
        rematch: Some(Box::new(next.clone())),
        ..Append::new(at, records, None)
    })
}

async fn a_rematch_is_stored_whole_or_not_at_all(store: &dyn Backend) {
    let (mut old, other, next) = (game(1, 1, Some(2)), game(2, 3, None), game(3, 2, Some(1)));
    let at = create(store, &old).await;
    create(store, &other).await;

    assert_eq!(write(store, rematch(at, &game(2, 2, Some(1)))).await, Err(Conflict));
    assert_eq!(write(store, rematch(Cursor { seq: 1, ..at }, &next)).await, Err(Conflict));
    assert_holds(store, &old).await;
    assert_holds(store, &other).await;
    assert_eq!(read(store, 3).await, None);

    let end = write(store, rematch(at, &next)).await.unwrap();
    assert_eq!(end, Some(read(store, 1).await.unwrap().end));
    old.records.push(record(Fact::Rematched { next: next.code }));
    assert_holds(store, &old).await;
    assert_holds(store, &next).await;
}

async fn a_deleted_game_is_gone_and_its_cursor_is_dead(store: &dyn Backend) {
    let kept = game(1, 1, Some(2));
    create(store, &kept).await;
    let at = create(store, &due_at(5, game(2, 1, Some(3)))).await;
    assert_eq!(write(store, Write::Delete(at)).await, Ok(None));
    assert_eq!(read(store, 2).await, None);
    assert_eq!(store.reader().due(Time(u64::MAX)).await.unwrap(), []);
    assert_eq!((unfinished(store, 1).await, unfinished(store, 3).await), (vec![code(1)], vec![]));
    assert_holds(store, &kept).await;

    // The newest game's key must not pass to the next one, which is as long.
    assert!(create(store, &game(3, 4, Some(5))).await.game > at.game);
    assert_eq!(write(store, append(at, a_move(1))).await, Err(Conflict));
    assert_eq!(write(store, Write::Delete(at)).await, Err(Conflict));
}

async fn a_rename_shows_in_every_game_and_outlasts_a_rematch(store: &dyn Backend) {
    let at = create(store, &game(1, 1, Some(2))).await;
    assert_eq!(write(store, Write::Rename(id(1), "Ada".into())).await, Ok(None));
    write(store, rematch(at, &game(2, 2, Some(1)))).await.unwrap();
    assert_eq!(store.reader().player(id(1)).await.unwrap().unwrap().name, "Ada");
    for (number, names) in [(1, ["Ada", "Zoë '2'"]), (2, ["Zoë '2'", "Ada"])] {
        let records = read(store, number).await.unwrap().records;
        assert_eq!(seated(&records).map(|person| &person.name).collect::<Vec<_>>(), names);
    }
}

async fn a_visitor_adds_no_row(store: &dyn Backend) {
    assert_eq!(write(store, Write::Rename(id(1), "Ada".into())).await, Ok(None));
    assert_eq!(store.reader().player(id(1)).await.unwrap(), None);
}

async fn a_player_has_their_unfinished_games_oldest_first(store: &dyn Backend) {
    let variant = "gomoku".parse().unwrap();
    let finished = game(9, 1, Some(2));
    let finished_at = create(store, &finished).await;
    let invitation_at = create(store, &game(8, 3, None)).await;
    create(store, &NewGame { variant, ..game(7, 1, None) }).await;
    create(store, &game(6, 2, Some(3))).await;
    assert_eq!(unfinished(store, 1).await, [code(9), code(7)]);

    let summary = game(8, 3, Some(1)).summary;
    let joined = Write::Append(Append::new(invitation_at, vec![seat(Mark::O, 1)], Some(summary)));
    let ended = summarise(finished_at, over(finished.summary, Outcome::O));
    store.commit(vec![joined, ended]).await.unwrap();
    let expected = [(code(8), summary), (code(7), game(7, 1, None).summary)];
    assert_eq!(store.reader().player(id(1)).await.unwrap().unwrap().games, expected);
}

async fn due_games_come_earliest_first(store: &dyn Backend) {
    let plain = game(1, 1, None);
    create(store, &plain).await;
    let last = create(store, &due_at(3_000, game(2, 1, None))).await;
    let first = create(store, &due_at(900, game(3, 1, None))).await;
    create(store, &due_at(2_000, game(4, 1, None))).await;
    assert_eq!(store.reader().due(Time(899)).await.unwrap(), []);
    assert_eq!(store.reader().due(Time(2_000)).await.unwrap(), [code(3), code(4)]);
    assert_eq!(store.reader().due(Time(u64::MAX)).await.unwrap(), [code(3), code(4), code(2)]);

    // A finished game may be due too, for deletion.
    let aborted = Summary { due: Some(Time(10)), ..over(plain.summary, Outcome::Aborted) };
    store.commit(vec![summarise(last, aborted), summarise(first, plain.summary)]).await.unwrap();
    assert_eq!(store.reader().due(Time(u64::MAX)).await.unwrap(), [code(2), code(4)]);
}

async fn a_probe_changes_nothing_that_is_read(store: &dyn Backend) {
    let game = game(1, 1, Some(2));
    create(store, &game).await;
    assert_eq!(store.commit(vec![Write::Probe; 2]).await.unwrap(), [Ok(None); 2]);
    assert_holds(store, &game).await;
}
