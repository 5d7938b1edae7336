//! Games for the store's tests. The stores in `tests/data` hold some of these, so add to them and
//! change none.

mod absence;
mod orders;
mod packing;
mod tournaments;

pub use absence::*;
pub use orders::*;
pub use packing::*;
pub use tournaments::*;

use super::{
    Append, Backend, Cursor, NewGame, Page, Place, Redemption, StoreError, StoredGame,
    StoredPlayer, Summary, Transfer, Write, Written, seated,
};
use crate::computer::Level;
use crate::engine::{ByMark, Mark, Variant};
use crate::protocol::{Clock, Outcome, Phase, Proposal, Reason, RoomCode};
use crate::referee::{
    BySeat, Conclusion, Fact, Origin, Person, PlayerId, Record, Seat, Setup, Time,
};

pub fn code(number: u32) -> RoomCode {
    format!("{number:08}").parse().unwrap()
}

pub fn id(number: u8) -> PlayerId {
    PlayerId([number; 16])
}

pub fn record(fact: Fact) -> Record {
    Record { at: Time(1_700_000_000_000), fact }
}

pub fn person(player: u8) -> Person {
    Person { id: id(player), name: format!("Zoë '{player}'"), bot: player == 2 }
}

pub fn seat(mark: Mark, player: u8) -> Record {
    record(Fact::Seated { seat: Seat::opening_as(mark), person: person(player) })
}

/// A move that `number` tells from others. The store knows no rules.
pub fn a_move(number: u64) -> Record {
    record(Fact::Moved { at: (4, 0), left_ms: number })
}

/// A game between the players with these numbers.
pub fn game(number: u32, x: u8, o: Option<u8>) -> NewGame {
    let mut records = vec![record(Fact::Opened(Setup::default())), seat(Mark::X, x)];
    records.extend(o.map(|o| seat(Mark::O, o)));
    let summary = Summary {
        phase: if o.is_some() { Phase::Playing } else { Phase::Waiting },
        players: ByMark { x: Some(id(x)), o: o.map(id) },
        result: None,
        due: None,
        awaits: None,
    };
    let (code, variant) = (code(number), Variant::default());
    NewGame { code, variant, records, summary, ends_seeks: false, unowned: false, paired: false }
}

pub fn due_at(millis: u64, game: NewGame) -> NewGame {
    NewGame { summary: Summary { due: Some(Time(millis)), ..game.summary }, ..game }
}

pub fn over(summary: Summary, result: Outcome) -> Summary {
    Summary { phase: Phase::Over, result: Some(result), due: None, ..summary }
}

/// Every kind of record and every word of the first release. Player 1 has two unfinished games, 1 and
/// 2, which are due in the opposite order.
pub fn every_kind() -> Vec<NewGame> {
    let variant = "6x7k4:exact".parse().unwrap();
    let clock = Clock::new(300_000, 3_000).ok();
    let mut playing = NewGame { variant, ..due_at(100, game(2, 2, Some(1))) };
    playing.records[0] = record(Fact::Opened(Setup {
        variant,
        clock,
        origin: Origin::Lobby,
        rated: true,
        ..Setup::default()
    }));
    playing.records.push(record(Fact::Moved { at: (5, 6), left_ms: 299_999 }));
    for what in [Proposal::Undo, Proposal::Draw, Proposal::Rematch] {
        playing.records.push(record(Fact::Offered { what, by: Seat::First }));
        playing.records.push(record(Fact::Declined { what, by: Seat::Second }));
    }
    playing.records.push(record(Fact::Undone { plies: 1 }));

    let mut games = vec![due_at(200, game(1, 1, None)), playing];
    let endings = [
        (Outcome::X, Reason::Line),
        (Outcome::Draw, Reason::NoMoves),
        (Outcome::Draw, Reason::NoLineLeft),
        (Outcome::O, Reason::Count),
        (Outcome::X, Reason::Resignation),
        (Outcome::O, Reason::Timeout),
        (Outcome::Draw, Reason::Agreement),
        (Outcome::Aborted, Reason::Abandoned),
    ];
    for (number, (result, reason)) in (3..).zip(endings) {
        let mut game = game(number, 1, Some(2));
        let origin = if number == 3 { Origin::Lobby } else { Origin::Invitation };
        let setup = Setup { origin, unlisted: number == 4, ..Setup::default() };
        game.records[0] = record(Fact::Opened(setup));
        let time_ms = (reason == Reason::Timeout).then_some(BySeat([0, 10_800_000]));
        game.records.push(record(Fact::Ended { result, reason, time_ms }));
        game.records.push(record(Fact::Rematched { next: code(number + 1) }));
        game.summary = over(game.summary, result);
        games.push(game);
    }

    let mut solo = game(11, 3, None);
    solo.records[0] =
        record(Fact::Opened(Setup { computer: Level::new(8).ok(), ..Setup::default() }));
    solo.summary.phase = Phase::Playing;
    games.push(solo);
    games
}

pub fn creation(game: &NewGame) -> Write {
    Write::Create(Box::new(game.clone()))
}

pub fn append(at: Cursor, record: Record) -> Write {
    Write::Append(Append::new(at, vec![record], None))
}

/// Appends no record, and changes only the summary.
pub fn summarise(at: Cursor, summary: Summary) -> Write {
    Write::Append(Append::new(at, Vec::new(), Some(summary)))
}

pub fn conclusion(x: u8, o: u8, result: Outcome) -> Conclusion {
    Conclusion {
        at: Time(1_700_000_000_000),
        variant: Variant::default(),
        players: ByMark { x: Some(id(x)), o: Some(id(o)) },
        bots: ByMark::default(),
        result,
        unlisted: false,
        for_points: false,
    }
}

pub fn rated(x: u8, o: u8, result: Outcome) -> Conclusion {
    Conclusion { for_points: true, ..conclusion(x, o, result) }
}

pub fn ending(at: Cursor, conclusion: Conclusion) -> Write {
    let Conclusion { players, result, .. } = conclusion;
    let ended = record(Fact::Ended { result, reason: Reason::Resignation, time_ms: None });
    let summary =
        Summary { phase: Phase::Over, players, result: Some(result), due: None, awaits: None };
    let append = Append::new(at, vec![ended], Some(summary));
    Write::Append(Append { conclusion: Some(Box::new(conclusion)), ..append })
}

/// A code that expires at time 1,000.
pub fn transfer(hash: u8, player: u8) -> Write {
    let (hash, player, name) = ([hash; 32], id(player), "visitor".into());
    Write::Transfer(Box::new(Transfer { hash, player, name, now: Time(0), expires: Time(1_000) }))
}

pub fn redeem(hash: u8, alias: u8, now: u64) -> Write {
    Write::Redeem(Redemption { hash: [hash; 32], alias: id(alias), now: Time(now) })
}

/// Stores a game, and then its end.
pub async fn finish(store: &dyn Backend, number: u32, conclusion: Conclusion) {
    let player = |mark| conclusion.players[mark].unwrap().0[0];
    let at = create(store, &game(number, player(Mark::X), Some(player(Mark::O)))).await;
    write(store, ending(at, conclusion)).await.unwrap();
}

/// Something for every table of the first release: [`every_kind`], and what
/// [`assert_holds_everything`] looks for. [`write_slow_play`] and [`write_tournaments`] fill the others.
pub async fn write_everything(store: &dyn Backend) {
    store.commit(every_kind().iter().map(creation).collect()).await.unwrap();
    finish(store, 20, Conclusion { unlisted: true, ..rated(5, 6, Outcome::X) }).await;
    let at = create(store, &game(21, 5, Some(6))).await;
    let review = Write::Review(code(20), "{}".into());
    let rest = [append(at, a_move(7)), transfer(1, 5), redeem(1, 7, 0), transfer(2, 6), review];
    write_all(store, rest).await;
}

pub async fn assert_holds_everything(store: &dyn Backend) {
    let mut in_play = game(21, 5, Some(6));
    in_play.records.push(a_move(7));
    for game in every_kind().iter().chain([&in_play]) {
        assert_holds(store, game).await;
    }
    let reader = store.reader();
    let winner = reader.player(id(7)).await.unwrap().unwrap();
    assert_eq!((winner.id, winner.ratings[0].1.estimate.rounded()), (id(5), 1662));
    assert_eq!(winner.ratings[0].1.last_game, Some(Time(1_700_000_000_000)));
    assert_eq!(read(store, 20).await.unwrap().changes.unwrap().o.after.rounded(), 1338);
    assert_eq!(history(store, 5, Some(6)).await, [code(20)]);
    assert_eq!(history(store, 5, None).await, []);
    assert_eq!(reader.review(code(20)).await.unwrap().unwrap(), "{}");
    assert_eq!(reader.due(Time(200)).await.unwrap(), [code(2), code(1)]);
    assert_eq!(write(store, redeem(2, 8, 0)).await, Ok(None));
    let end = read(store, 21).await.unwrap().end;
    assert!(write(store, append(end, a_move(8))).await.is_ok());
    assert!(create(store, &game(22, 5, None)).await.game > end.game);
}

/// For an empty SQL back end, on which `run` runs a statement.
pub async fn assert_newer_rows_cost_only_themselves(store: &dyn Backend, run: impl AsyncFn(&str)) {
    for number in 1..=4 {
        create(store, &due_at(5, game(number, 1, Some(2)))).await;
    }
    finish(store, 5, rated(1, 2, Outcome::X)).await;
    finish(store, 6, Conclusion { variant: "gomoku".parse().unwrap(), ..rated(1, 2, Outcome::X) })
        .await;
    run("UPDATE games SET variant = 'hexagon' WHERE id = 1").await;
    // Player 2's id is all twos, which as a record begins with version 2.
    run("UPDATE events SET record = (SELECT id FROM players WHERE name LIKE '%2%') WHERE game = 1")
        .await;
    run("UPDATE games SET status = 'adjourned' WHERE id = 2").await;
    run("UPDATE games SET result = 'forfeit' WHERE id = 3").await;
    run("UPDATE ratings SET variant = 'hexagon' WHERE variant = 'gomoku'").await;

    for number in 1..=3 {
        assert!(matches!(store.reader().game(code(number)).await, Err(StoreError::Newer)));
    }
    assert_eq!(unfinished(store, 1).await, [code(4)]);
    assert_eq!(store.reader().due(Time(5)).await.unwrap(), [code(4)]);
    finish(store, 7, rated(1, 2, Outcome::Draw)).await;
    let ratings = store.reader().player(id(1)).await.unwrap().unwrap().ratings;
    let games: Vec<_> = ratings.iter().map(|&(variant, rating)| (variant, rating.games)).collect();
    assert_eq!(games, [(Variant::default(), 2)]);
}

pub async fn history(store: &dyn Backend, player: u8, viewer: Option<u8>) -> Vec<RoomCode> {
    let page =
        Page { player: id(player), viewer: viewer.map(id), before: Place::LATEST, limit: 99 };
    store.reader().history(page).await.unwrap().into_iter().map(|(_, code)| code).collect()
}

pub async fn write(store: &dyn Backend, write: Write) -> Written {
    let [written] = store.commit(vec![write]).await.unwrap().try_into().unwrap();
    written
}

/// In one commit, and with no conflict.
pub async fn write_all(store: &dyn Backend, writes: impl IntoIterator<Item = Write>) {
    let written = store.commit(writes.into_iter().collect()).await.unwrap();
    assert!(written.iter().all(Result::is_ok), "{written:?}");
}

pub async fn player(store: &dyn Backend, number: u8) -> StoredPlayer {
    store.reader().player(id(number)).await.unwrap().expect("the player is stored")
}

pub async fn create(store: &dyn Backend, game: &NewGame) -> Cursor {
    write(store, creation(game)).await.unwrap().unwrap()
}

pub async fn read(store: &dyn Backend, number: u32) -> Option<StoredGame> {
    store.reader().game(code(number)).await.unwrap()
}

pub async fn listed_games(store: &dyn Backend, number: u8) -> Vec<RoomCode> {
    player(store, number).await.games.into_iter().map(|(code, _)| code).collect()
}

pub async fn unfinished(store: &dyn Backend, player: u8) -> Vec<RoomCode> {
    let player = store.reader().player(id(player)).await.unwrap();
    let games = player.into_iter().flat_map(|player| player.games);
    games.filter(|(_, summary)| summary.phase != Phase::Over).map(|(code, _)| code).collect()
}

/// The store has exactly this game, and knows its players.
pub async fn assert_holds(store: &dyn Backend, game: &NewGame) {
    let stored = store.reader().game(game.code).await.unwrap().expect("the game is stored");
    assert_eq!((&stored.records, stored.summary), (&game.records, game.summary));
    assert_eq!(stored.end.seq as usize, game.records.len());
    for person in seated(&game.records) {
        assert_eq!(store.reader().player(person.id).await.unwrap().unwrap().name, person.name);
    }
}
