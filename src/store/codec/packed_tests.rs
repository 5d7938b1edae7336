//! Seeded records, moves and ratings, however unlikely, against the packed forms.

use super::packed::unpack;
use super::*;
use crate::engine::{ByMark, Decision, Mark};
use crate::protocol::Phase;
use crate::referee::{Change, Command, Estimate, Policy, Referee, Stakes};
use crate::store::samples::{code, every_kind, id, person, timed_game};
use crate::store::{Outline, Step};
use rand::prelude::*;

fn no_name(_: PlayerId) -> Result<String, StoreError> {
    Ok(String::new())
}

fn nameless(records: &[Record]) -> Vec<Record> {
    decode(&Run::new(0, records).bytes, no_name).unwrap()
}

/// As often an extreme as a number of any width, or one a little before or after `near`.
fn any_number(rng: &mut StdRng, near: u64) -> u64 {
    match rng.random_range(0..8) {
        0 => *[0, 1, u64::MAX, u64::MAX / 2, u64::MAX / 2 + 1].choose(rng).unwrap(),
        1 => rng.random::<u64>() >> rng.random_range(0..64),
        2 => near.wrapping_sub(rng.random_range(0..5_000)),
        3 => near,
        _ => near.wrapping_add(rng.random_range(0..5_000)),
    }
}

fn any_records(rng: &mut StdRng, others: &[Record]) -> Vec<Record> {
    let (mut at, mut left_ms) = (1_700_000_000_000, 60_000);
    let side = *[1, 3, 9, 26, 1 << 16].choose(rng).unwrap();
    let length = rng.random_range(1..80);
    let record = |_| {
        (at, left_ms) = (any_number(rng, at), any_number(rng, left_ms));
        let fact = match rng.random_ratio(1, 6) {
            true => others.choose(rng).unwrap().fact.clone(),
            false => {
                Fact::Moved { at: (rng.random_range(0..side), rng.random_range(0..side)), left_ms }
            }
        };
        Record { at: Time(at), fact }
    };
    (0..length).map(record).collect()
}

fn every_record() -> Vec<Record> {
    nameless(&Vec::from_iter(every_kind().into_iter().flat_map(|game| game.records)))
}

#[test]
fn any_records_read_back_exactly() {
    let others = every_record();
    for seed in 0..500 {
        let records = any_records(&mut StdRng::seed_from_u64(seed), &others);
        let bytes = pack(&records).unwrap_or_else(|| panic!("seed {seed}"));
        assert_eq!(unpack(&bytes, no_name).unwrap(), records, "seed {seed}");
    }
}

#[test]
fn bytes_cut_short_are_damage_and_changed_ones_never_panic() {
    let others = every_record();
    for seed in 0..20 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let bytes = pack(&any_records(rng, &others)).unwrap();
        for _ in 0..50 {
            let (place, mut changed) = (rng.random_range(0..bytes.len()), bytes.clone());
            let short = unpack(&bytes[..place], no_name);
            assert!(matches!(short, Err(StoreError::Damaged("record"))), "seed {seed}");
            changed[place] = rng.random();
            _ = (unpack(&changed, no_name), unpack_without_moves(&changed, no_name));
        }
    }
}

#[test]
fn a_later_form_is_newer() {
    assert!(matches!(unpack(&[2, 0], no_name), Err(StoreError::Newer)));
    assert!(matches!(unpack_steps(&[2, 0]), Err(StoreError::Newer)));
}

#[test]
fn a_timed_move_takes_under_four_bytes_and_an_untimed_one_under_three() {
    let mut records = nameless(&timed_game(1).records);
    let head = pack(&records[..3]).unwrap().len();
    assert!(pack(&records).unwrap().len() - head < 60 * 4);
    for record in &mut records {
        if let Fact::Moved { left_ms, .. } = &mut record.fact {
            *left_ms = 0;
        }
    }
    assert!(pack(&records).unwrap().len() - head < 60 * 3);
}

#[test]
fn any_rating_changes_read_back_exactly() {
    for seed in 0..200 {
        let (rng, mut steps) = (&mut StdRng::seed_from_u64(seed), Vec::new());
        let (mut ended, mut known) = (0, Estimate { points: 0.0, deviation: 0.0 });
        for _ in 0..rng.random_range(0..=CHANGES_IN_A_RUN) {
            let mut changed = |old: Estimate| {
                let [points, deviation] = [old.points, old.deviation]
                    .map(|it| if rng.random() { it } else { rng.random_range(-4e3..4e3) });
                Estimate { points, deviation }
            };
            let before = changed(known);
            known = changed(before);
            ended = any_number(rng, ended);
            let (room, is_listed) = (code(rng.random_range(0..100_000_000)), rng.random());
            let step = Step { room, is_listed, ended: Time(ended), estimate: known };
            steps.push(NumberedStep { number: rng.random(), before, step });
        }
        assert_eq!(unpack_steps(&pack_steps(&steps)).unwrap(), steps, "seed {seed}");
    }
}

/// With undos, Swap2's choices made in words or by moving, the computer, and starting positions.
fn play(rng: &mut StdRng) -> Referee {
    let name = *["classic", "ultimate", "gomoku:swap2"].choose(rng).unwrap();
    let start = (name == "classic" && rng.random()).then(|| "classic x2/3/3 o".parse().unwrap());
    let setup = Setup {
        variant: name.parse().unwrap(),
        clock: Clock::new(300_000, 3_000).ok().filter(|_| rng.random()),
        unlisted: rng.random(),
        computer: Level::new(3).ok().filter(|_| rng.random_ratio(1, 4)),
        ..Setup::default()
    };
    let (mut seats, now) = (BySeat([1, 2].map(|number| Some(person(number)))), Time(1));
    if setup.computer.is_some() {
        seats[*Seat::BOTH.choose(rng).unwrap()] = None;
    }
    let mut referee = Referee::open_from(start, code(1), setup, seats, Policy::DEFAULT, now);
    let order =
        |referee: &mut Referee, seat, command| referee.handle(now, seat, command, || code(2));
    for _ in 0..rng.random_range(0..20) {
        let (engine, seat) = (referee.engine(), *Seat::BOTH.choose(rng).unwrap());
        let choice = engine.options().choose(rng).filter(|_| rng.random());
        let at = engine.legal_moves().choose(rng).copied().map(Decision::Move);
        let Some(decision) = choice.copied().map(Decision::Choice).or(at) else { break };
        let command = Command::of(decision, None, 0);
        _ = order(&mut referee, seat, command)
            .or_else(|_| order(&mut referee, seat.other(), Command::of(decision, None, 0)));
        if rng.random_ratio(1, 10) {
            let (what, rev) = (Proposal::Undo, None);
            _ = order(&mut referee, seat, Command::Offer { what, rev });
            _ = order(&mut referee, seat.other(), Command::Accept { what, rev });
        }
    }
    if referee.phase() != Phase::Over {
        order(&mut referee, Seat::First, Command::Resign).unwrap();
    }
    referee
}

#[test]
fn an_outline_shows_what_the_referee_does() {
    let (mut undone, mut swapped, mut shown) = (0, 0, 0);
    for seed in 0..400 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut referee = play(rng);
        let mut estimate = || Estimate {
            points: rng.random_range(900.0..2_100.0),
            deviation: rng.random_range(60.0..160.0),
        };
        let changes = ByMark::from_fn(|_| Change { before: estimate(), after: estimate() });
        let changes = (seed % 2 == 0).then_some(changes);
        changes.into_iter().for_each(|changes| referee.set_stakes(Stakes::Settled(changes)));

        let (records, players) = (referee.take_records(), referee.player_ids());
        undone += records.iter().filter(|it| matches!(it.fact, Fact::Undone { .. })).count();
        let (packed, name_of) =
            (pack(&nameless(&records)).unwrap(), |id: PlayerId| Ok(person(id.0[0]).name));
        let (others, moves) = unpack_without_moves(&packed, name_of).unwrap();
        let outline = Outline::new(others, moves, players, changes).unwrap();
        assert_eq!(Outline::new(records, 0, players, changes).unwrap(), outline, "seed {seed}");
        // Only a game with a conclusion enters a history.
        for id in [1, 2].map(id).into_iter().filter(|_| referee.conclusion().is_some()) {
            let expected = referee.seat_of(id).and_then(|seat| referee.past_game(seat));
            assert_eq!(outline.clone().show(code(1), id), expected, "seed {seed}");
            shown += usize::from(expected.is_some());
        }
        swapped += usize::from(referee.mark_of(Seat::First) == Mark::O);
    }
    assert!(undone > 20 && swapped > 20 && shown > 400, "{undone} {swapped} {shown}");
}
