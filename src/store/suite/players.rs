//! Histories, ratings, transfer codes and reviews.

use super::*;

pub async fn a_history_is_paged_latest_first_and_hides_unlisted_games(store: &dyn Backend) {
    for number in 1..=7 {
        // Games 4 and 5 end in the same millisecond, and 2 and 6 are unlisted.
        let mut end = conclusion(1, if number == 6 { 3 } else { 2 }, Outcome::X);
        (end.at, end.unlisted) = (Time([0, 10, 20, 5, 40, 40, 60, 70][number]), number % 4 == 2);
        finish(store, number as u32, end).await;
    }
    for (viewer, expected) in [
        (None, &[7, 5, 4, 1, 3][..]),
        (Some(9), &[7, 5, 4, 1, 3]),
        (Some(2), &[7, 5, 4, 2, 1, 3]),
        (Some(1), &[7, 6, 5, 4, 2, 1, 3]),
    ] {
        let mut page =
            Page { player: id(1), viewer: viewer.map(id), before: Place::LATEST, limit: 2 };
        for games in expected.chunks(2).chain([&[][..]]) {
            let found = store.reader().history(page).await.unwrap();
            let codes: Vec<_> = games.iter().copied().map(code).collect();
            assert_eq!(found.iter().map(|&(_, code)| code).collect::<Vec<_>>(), codes);
            page.before =
                found.last().map_or(page.before, |last| last.0.to_string().parse().unwrap());
        }
    }
}

pub async fn a_result_changes_both_ratings_once(store: &dyn Backend) {
    let (win, draw) = (rated(1, 2, Outcome::X), rated(3, 1, Outcome::Draw));
    let first = create(store, &game(1, 1, Some(2))).await;
    let second = create(store, &game(2, 3, Some(1))).await;
    let writes = vec![ending(first, win), ending(first, win), ending(second, draw)];
    let taken: Vec<_> = store.commit(writes).await.unwrap().iter().map(Result::is_ok).collect();
    assert_eq!(taken, [true, false, true]);
    finish(store, 3, conclusion(1, 2, Outcome::O)).await;

    let after_win = win.rate(ByMark::default());
    let after_draw = draw.rate(ByMark { x: Rating::default(), o: after_win.x });
    for (player, rating) in [(1, after_draw.o), (2, after_win.o), (3, after_draw.x)] {
        let stored = store.reader().player(id(player)).await.unwrap().unwrap();
        assert_eq!(stored.ratings, [(Variant::default(), rating)]);
    }
    let change = Change { before: after_win.x.estimate, after: after_draw.o.estimate };
    assert_eq!(read(store, 2).await.unwrap().changes.unwrap().o, change);
    assert_eq!(read(store, 3).await.unwrap().changes, None);
    let steps = store.reader().steps(id(1), Variant::default(), 9).await.unwrap();
    let steps: Vec<_> = steps.iter().map(|step| (step.room, step.estimate)).collect();
    assert_eq!(steps, [(code(2), change.after), (code(1), change.before)]);
}

pub async fn leaders_are_established_and_bots_stand_apart(store: &dyn Backend) {
    finish(store, 100, rated(4, 5, Outcome::X)).await;
    for number in 0..60 {
        let (x, o) = [(1, 2), (2, 3), (3, 1)][number as usize % 3];
        let mut end = rated(x, o, if number == 59 { Outcome::X } else { Outcome::Draw });
        end.bots.o = number == 0;
        finish(store, number, end).await;
    }
    for (bots, limit, expected) in [(false, 9, &[3, 1][..]), (false, 1, &[3]), (true, 9, &[2])] {
        let leaders = store.reader().leaders(Variant::default(), bots, limit).await.unwrap();
        assert_eq!(leaders.iter().map(|leader| leader.id.0[0]).collect::<Vec<_>>(), expected);
    }
    assert_eq!(store.reader().leaders("gomoku".parse().unwrap(), false, 9).await.unwrap(), []);
}

pub async fn a_code_works_once_and_in_time_and_only_the_latest(store: &dyn Backend) {
    for (hash, player) in [(1, 1), (2, 1), (3, 2)] {
        write(store, transfer(hash, player)).await.unwrap();
    }
    let tries = vec![redeem(1, 10, 0), redeem(3, 11, 1_000), redeem(2, 12, 999), redeem(2, 13, 0)];
    let taken: Vec<_> = store.commit(tries).await.unwrap().iter().map(Result::is_ok).collect();
    assert_eq!(taken, [false, false, true, false]);
    let player = store.reader().player(id(12)).await.unwrap().unwrap();
    assert_eq!((player.id, &*player.name), (id(1), "visitor"));
    assert_eq!(store.reader().player(id(13)).await.unwrap(), None);
}

pub async fn the_first_review_stays(store: &dyn Backend) {
    finish(store, 1, conclusion(1, 2, Outcome::X)).await;
    assert_eq!(store.reader().review(code(1)).await.unwrap(), None);
    let review = |number, json: &str| Write::Review(code(number), json.into());
    store.commit(vec![review(1, "[1]"), review(1, "[2]"), review(2, "[3]")]).await.unwrap();
    assert_eq!(store.reader().review(code(1)).await.unwrap().unwrap(), "[1]");
    assert_eq!(store.reader().review(code(2)).await.unwrap(), None);
}
