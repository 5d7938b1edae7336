//! Games that are packed.

use super::*;
use crate::referee::{Change, Rating};
use crate::store::{Conflict, Measure, PastEntry, Step};

/// A rated game of players 70 and 71, with 60 moves of up to 12 s on a clock of 5+3.
pub fn timed_game(number: u32) -> NewGame {
    let mut game = game(number, 70, Some(71));
    let clock = Clock::new(300_000, 3_000).ok();
    let setup = Setup { clock, origin: Origin::Lobby, rated: true, ..Setup::default() };
    game.records[0] = record(Fact::Opened(setup));
    let (mut at, mut left) = (game.records[0].at, [300_000; 2]);
    for ply in 0..60 {
        let scattered = (ply + u64::from(number)).pow(2) * 7_919;
        let (took, refund, side) =
            (300 + scattered % 11_700, 30 + scattered % 23, ply as usize % 2);
        (at, left[side]) = (at + took, left[side] + 3_000 + refund - took);
        let cell = (scattered as usize % 9, ply as usize % 9);
        game.records.push(Record { at, fact: Fact::Moved { at: cell, left_ms: left[side] } });
    }
    game
}

fn timed_ending(number: u32) -> Conclusion {
    let result = [Outcome::X, Outcome::O, Outcome::Draw][number as usize % 3];
    // Far enough apart for ratings to age.
    let at = Time(1_700_000_000_000 + u64::from(number) * 500_000_000);
    Conclusion { at, unlisted: number.is_multiple_of(5), ..rated(70, 71, result) }
}

/// Stores [`timed_game`] in three commits. Gives its end.
pub async fn play_timed(store: &dyn Backend, number: u32) -> Cursor {
    let mut game = timed_game(number);
    let moves = game.records.split_off(3);
    let at = create(store, &game).await;
    let at = write(store, Write::Append(Append::new(at, moves, None))).await.unwrap().unwrap();
    write(store, ending(at, timed_ending(number))).await.unwrap().unwrap()
}

/// One sweep. Gives how many games it packed, or `None` if the back end packs nothing.
pub async fn pack_all(store: &dyn Backend) -> Option<u32> {
    let (mut after, mut packed) = (None, 0);
    loop {
        let swept = store.pack(after)?.await.unwrap();
        (after, packed) = (swept.last, packed + swept.packed);
        if after.is_none() {
            return Some(packed);
        }
    }
}

pub async fn steps(store: &dyn Backend, player: u8, limit: u32) -> Vec<Step> {
    store.reader().steps(id(player), Variant::default(), limit).await.unwrap()
}

/// As the player sees them.
pub async fn past_games(store: &dyn Backend, player: u8) -> Vec<PastEntry> {
    let page =
        Page { player: id(player), viewer: Some(id(player)), before: Place::LATEST, limit: 99 };
    store.reader().past(page).await.unwrap().map_or(Vec::new(), |past| past.entries)
}

fn late_record() -> Record {
    Record { at: Time(5), fact: Fact::Offered { what: Proposal::Rematch, by: Seat::Second } }
}

/// Packs whatever is finished, with games that fill more than one run of rating changes. The last of
/// them then gains a record.
pub async fn write_packed(store: &dyn Backend) {
    for number in 70..88 {
        play_timed(store, number).await;
    }
    assert!(pack_all(store).await >= Some(18));
    write_all(store, [append(read(store, 87).await.unwrap().end, late_record())]).await;
}

pub async fn assert_holds_packed(store: &dyn Backend) {
    let (mut ratings, mut expected) = (ByMark::<Rating>::default(), Vec::new());
    for number in 70..88 {
        let (end, mut records) = (timed_ending(number), timed_game(number).records);
        let (result, reason) = (end.result, Reason::Resignation);
        records.push(record(Fact::Ended { result, reason, time_ms: None }));
        records.extend((number == 87).then(late_record));
        let stored = read(store, number).await.unwrap();
        assert_eq!(stored.records, records);

        let before = ByMark::from_fn(|mark| ratings[mark].aged(end.at));
        ratings = end.rate(before);
        // The last bits of a rating may differ between systems.
        let Change { before: old, after: new } = stored.changes.unwrap().o;
        for (found, rating) in [(old, before.o.estimate), (new, ratings.o.estimate)] {
            let off = (found.points - rating.points).hypot(found.deviation - rating.deviation);
            assert!(off < 1e-6, "{found:?} {rating:?}");
        }
        let (room, is_listed) = (code(number), !end.unlisted);
        expected.insert(0, Step { room, is_listed, ended: end.at, estimate: new });
    }
    assert_eq!(steps(store, 71, 99).await, expected);
    assert_eq!(player(store, 71).await.ratings[0].1.last_game, ratings.o.last_game);
    let end = read(store, 70).await.unwrap().end;
    assert_eq!(
        write(store, summarise(Cursor { seq: 0, ..end }, game(70, 70, None).summary)).await,
        Err(Conflict)
    );
    write_all(store, [Write::Append(Append::new(end, Vec::new(), None))]).await;
}

/// For an empty SQL back end. `run` runs a statement, and `count` counts a table's rows.
pub async fn assert_packing_passes_over_what_it_cannot_read(
    store: &dyn Backend,
    run: impl AsyncFn(&str),
    count: impl AsyncFn(&str) -> i64,
) {
    finish(store, 1, rated(1, 2, Outcome::X)).await;
    for number in 2..=9 {
        play_timed(store, number).await;
    }
    // Player 2's id is all twos, which as a record begins with version 2.
    let newer = "(SELECT id FROM players WHERE name LIKE '%2%')";
    run(&format!("UPDATE events SET record = {newer} WHERE game = 1 AND seq = 3")).await;
    run("DELETE FROM events WHERE game = 2 AND seq = 0").await;
    let unreadable = count("events WHERE game <= 2").await;

    assert_eq!((pack_all(store).await, pack_all(store).await), (Some(7), Some(0)));
    assert_eq!((count("events").await, count("rating_changes").await), (unreadable, 4));
    assert!(matches!(store.reader().game(code(1)).await, Err(StoreError::Newer)));
    assert!(matches!(store.reader().game(code(2)).await, Err(StoreError::Damaged("game"))));
    let shown = past_games(store, 70).await.into_iter().map(|entry| entry.game.is_some());
    assert_eq!(Vec::from_iter(shown), [true, true, true, true, true, true, true, false]);

    // Nothing is added to a run that cannot be read.
    run(&format!("UPDATE rating_runs SET changes = {newer}")).await;
    play_timed(store, 10).await;
    let before = read(store, 10).await;
    assert_eq!((pack_all(store).await, read(store, 10).await), (Some(1), before));
    assert_eq!(count(&format!("rating_runs WHERE changes = {newer}")).await, 2);

    write_all(
        store,
        [measure(70, Measure::Erase), Write::Delete(read(store, 10).await.unwrap().end)],
    )
    .await;
    assert_eq!((count("rating_runs").await, count("packed").await), (1, 7));
}
