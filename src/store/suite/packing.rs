//! Packing, which no reader may notice, and the games of a history's page.

use super::*;

pub async fn packing_in_any_order_changes_nothing_that_is_read(store: &dyn Backend) {
    write_everything(store).await;
    write_slow_play(store).await;
    let mut held = Vec::new();
    for number in 100..136 {
        let end = play_timed(store, number).await;
        if number % 7 == 2 {
            let summary = read(store, number).await.unwrap().summary;
            write_all(store, [summarise(end, Summary { due: Some(Time(999)), ..summary })]).await;
            held.push(summarise(end, summary));
        }
    }
    let all_that_is_read = async || {
        let (mut games, mut graphs) = (Vec::new(), Vec::new());
        for number in (1..=21).chain(100..136) {
            games.push(read(store, number).await.map(|it| (it.records, it.end, it.changes)));
        }
        for limit in [1, 6, 17, u32::MAX] {
            graphs.push(steps(store, 70, limit).await);
        }
        let leaders = store.reader().leaders(Variant::default(), false, Time(0), 9).await.unwrap();
        (games, graphs, leaders, player(store, 70).await, past_games(store, 71).await)
    };
    let (before, is_sql) = (all_that_is_read().await, pack_all(store).await.is_some());
    assert_eq!((before.1[3].len(), before.2.len()), (36, 2));
    assert_eq!(all_that_is_read().await, before);
    write_all(store, held).await;
    assert_eq!(pack_all(store).await, is_sql.then_some(6));
    assert_eq!(all_that_is_read().await, before);
    assert_holds_everything(store).await;
    assert_holds_slow_play(store).await;

    // The next game finds the rating aged since the last.
    let end = Conclusion { at: Time(1_900_000_000_000), ..rated(70, 72, Outcome::X) };
    finish(store, 200, end).await;
    let aged = before.3.rating(end.variant, end.at).unwrap().estimate;
    assert!(aged.deviation > before.3.ratings[0].1.estimate.deviation);
    assert_eq!(read(store, 200).await.unwrap().changes.unwrap().x.before, aged);
}

pub async fn a_packed_game_gains_records_until_it_is_deleted(store: &dyn Backend) {
    let mut end = play_timed(store, 1).await;
    let mut expected = read(store, 1).await.unwrap();
    for summary in [None, Some(expected.summary), None, Some(expected.summary)] {
        pack_all(store).await;
        let (stale, late) = (end, record(Fact::Alerted { time_is_short: summary.is_some() }));
        let append = Write::Append(Append::new(end, vec![late.clone()], summary));
        end = write(store, append.clone()).await.unwrap().unwrap();
        expected.records.push(late);
        expected.end = end;
        assert_eq!(read(store, 1).await.unwrap(), expected);
        pack_all(store).await;
        assert_eq!(read(store, 1).await.unwrap(), expected);
        assert_eq!(write(store, append).await, Err(Conflict));
        assert_eq!(write(store, Write::Delete(stale)).await, Err(Conflict));
    }
    write_all(store, [Write::Delete(end)]).await;
    assert_eq!(read(store, 1).await, None);
    assert_eq!(write(store, append(end, a_move(1))).await, Err(Conflict));
}

pub async fn a_page_has_present_names_and_nothing_erased(store: &dyn Backend) {
    play_timed(store, 1).await;
    pack_all(store).await;
    play_timed(store, 2).await;
    let kept = read(store, 1).await.unwrap().changes.unwrap().o;
    write_all(store, [Write::Rename(id(71), "Ada".into()), measure(70, Measure::Erase)]).await;
    write_all(store, [transfer(1, 71), redeem(1, 72, 0)]).await;
    let past = async |player| {
        let page = Page { player: id(player), viewer: None, before: Place::LATEST, limit: 9 };
        store.reader().past(page).await.unwrap()
    };
    assert_eq!((past(9).await, past(70).await, steps(store, 70, 9).await), (None, None, vec![]));

    let Past { id: own, name, ratings, entries } = past(72).await.unwrap();
    assert_eq!((own, &*name, ratings), (id(71), "Ada", player(store, 71).await.ratings));
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.code)), [code(2), code(1)]);
    for (entry, number) in entries.into_iter().zip([2, 1]) {
        let shown = entry.game.unwrap().show(entry.code, own).unwrap();
        assert_eq!([shown.players.x.name, shown.players.o.name], [ERASED_NAME, "Ada"]);
        assert_eq!((shown.side, shown.plies), (Mark::O, 60));
        let (ratings, changes) =
            (shown.ratings.unwrap(), read(store, number).await.unwrap().changes);
        assert_eq!((ratings.x.before, ratings.x.after), (1500, 1500));
        assert_eq!(ratings.o.after, changes.unwrap().o.after.rounded());
    }
    assert_eq!(read(store, 1).await.unwrap().changes.unwrap().o, kept);
}
