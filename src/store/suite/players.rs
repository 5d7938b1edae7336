//! Histories, ratings, names, transfer codes and reviews.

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
            let entries = store.reader().past(page).await.unwrap().unwrap().entries;
            assert_eq!(Vec::from_iter(entries.iter().map(|it| (it.place, it.code))), found);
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
        let leaders =
            store.reader().leaders(Variant::default(), bots, Time(0), limit).await.unwrap();
        assert_eq!(leaders.iter().map(|leader| leader.id.0[0]).collect::<Vec<_>>(), expected);
    }
    assert_eq!(
        store.reader().leaders("gomoku".parse().unwrap(), false, Time(0), 9).await.unwrap(),
        []
    );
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

pub async fn time_away_unsettles_a_rating_and_gives_its_place_to_the_next(store: &dyn Backend) {
    let (variant, start) = (Variant::default(), conclusion(1, 2, Outcome::X).at);
    for number in 0..30 {
        let result = if number == 29 { Outcome::X } else { Outcome::Draw };
        finish(store, number, rated(1, 2, result)).await;
    }
    let away = player(store, 1).await;
    let aged = |periods| away.rating(variant, start + periods * Rating::PERIOD_MS).unwrap();
    let periods = (0..).find(|&periods| aged(periods).estimate.is_provisional()).unwrap();
    let now = start + periods * Rating::PERIOD_MS;
    let before =
        ByMark { x: player(store, 2).await.rating(variant, now).unwrap(), o: Rating::default() };
    assert!(before.x.estimate.deviation > player(store, 2).await.ratings[0].1.estimate.deviation);

    // The weaker player comes back.
    let draw = Conclusion { at: now, ..rated(2, 3, Outcome::Draw) };
    for number in 30..40 {
        finish(store, number, draw).await;
    }
    let change = Change { before: before.x.estimate, after: draw.rate(before).x.estimate };
    assert_eq!(read(store, 30).await.unwrap().changes.unwrap().x, change);
    let best = async |now| store.reader().leaders(variant, false, now, 1).await.unwrap().remove(0);
    let just_before = best(Time(now.0 - 1)).await;
    assert_eq!((just_before.id, just_before.rating), (id(1), aged(periods - 1)));
    assert_eq!(best(now).await.id, id(2));
}

pub async fn players_are_found_by_their_present_name_and_a_tag(store: &dyn Backend) {
    for (player, name) in [(0x21, "Ada"), (0x12, "aDA"), (0x13, "ada"), (4, "adam"), (5, "Éva")] {
        create(store, &game(player.into(), player, None)).await;
        write_all(store, [Write::Rename(id(player), name.into())]).await;
    }
    for (name, tag, limit, expected) in [
        ("ADA", "", 9, &[0x12, 0x13, 0x21][..]),
        ("ada", "", 2, &[0x12, 0x13]),
        ("ada", "1", 9, &[0x12, 0x13]),
        ("ada", "131", 9, &[0x13]),
        ("ada", &"21".repeat(16), 9, &[0x21]),
        ("ada", &"21".repeat(17), 9, &[]),
        ("ada", "é", 9, &[]),
        ("ad%", "", 9, &[]),
        ("ÉVA", "", 9, &[5]),
        ("éva", "", 9, &[]),
        (&person(4).name, "", 9, &[]),
    ] {
        let found = store.reader().named(name, tag, limit).await.unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|(id, _)| id.0[0])), expected, "{name}#{tag}");
    }
}
