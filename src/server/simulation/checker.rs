//! Holds what the players saw against what is stored, once a run is over.

use super::journal::{Ending, Journal, SeenGame};
use crate::director::{Director, Policy};
use crate::engine::{ByMark, Mark, Variant};
use crate::protocol::{
    Closure, Entrant, Format, Outcome, Reason, RoomCode, Tournament, TournamentCode, TournamentPage,
};
use crate::referee::{self, Fact, Origin, PlayerId, Rating, Referee, Service, Time};
use crate::store::stand_in::{Database, at_once};
use crate::store::{Reader, StoredGame};
use std::collections::{BTreeMap, BTreeSet};

/// A move may be charged this much beyond its player's thinking: for its way there and back, and for
/// hitches that are too short to be noticed.
const SLACK_MS: u64 = 500;

type Games = BTreeMap<RoomCode, (Referee, StoredGame)>;

/// Gives the violations. Each begins with a word for its kind.
pub fn check(journal: &Journal, database: &Database) -> Vec<String> {
    let (mut found, mut games) = (Vec::new(), Games::new());
    for room in database.games() {
        let stored = at_once(database.memory.game(room)).unwrap();
        let policy = referee::Policy::DEFAULT;
        match Referee::replay(room, &stored.records, policy, Service::Down, Time(u64::MAX)) {
            Ok(referee) => _ = games.insert(room, (referee, stored)),
            Err(why) => found.push(format!("fork: in {room}, {why}")),
        }
    }
    let missing = journal.games.keys().filter(|room| !games.contains_key(room));
    found.extend(missing.map(|room| format!("lost: {room} was seen, and cannot be loaded")));
    for (room, (referee, stored)) in &games {
        let unseen = SeenGame::default();
        let seen = journal.games.get(room).unwrap_or(&unseen);
        found
            .extend(check_game(seen, referee, stored).err().map(|why| format!("{why}, in {room}")));
    }
    found.extend(check_origins(journal, &games));
    found.extend(check_ratings(database, &games).err());
    for (code, seen) in &journal.tournaments {
        let checked = check_tournament(*code, seen.as_ref().unwrap(), database, &games);
        found.extend(checked.err().map(|why| format!("{why}, in {code}")));
    }
    found.extend(journal.waits.iter().map(|(who, what)| format!("stuck: {who} waits for {what}")));
    found
}

macro_rules! require {
    ($condition:expr, $($why:tt)+) => {
        if !$condition {
            return Err(format!($($why)+));
        }
    };
}

fn players(referee: &Referee) -> impl Iterator<Item = PlayerId> {
    let ByMark { x, o } = referee.player_ids();
    x.into_iter().chain(o)
}

fn check_game(seen: &SeenGame, referee: &Referee, stored: &StoredGame) -> Result<(), String> {
    let moves = referee.engine().moves();
    require!(moves.starts_with(&seen.moves), "lost: a move that was seen is not stored");
    let reached = players(referee).all(|player| seen.reached_by.contains(&player));
    require!(reached, "unreached: a player never came in");
    let Some(Ending { plies, result, reason, ratings }) = seen.ending.clone() else {
        return Err("stuck: nobody saw the end".into());
    };
    let end = referee.snapshot(Time(0), None, 0);
    let is_stored = (moves.len(), end.result, end.reason) == (plies, Some(result), Some(reason));
    require!(is_stored, "lost: the ending that was seen is not stored");
    require!(
        seen.next.is_none_or(|next| end.next == Some(next)),
        "lost: the rematch is not stored"
    );
    let shown = ratings.map(|it| [it.x, it.o].map(|it| (it.before, it.after)));
    let kept =
        stored.changes.map(|it| [it.x, it.o].map(|it| (it.before.rounded(), it.after.rounded())));
    require!(shown == kept, "rating: {shown:?} was seen, and {kept:?} is stored");
    let is_forfeit = matches!(reason, Reason::Timeout | Reason::Abandoned);
    require!(!is_forfeit || seen.slept_at == Some(plies), "unfair: {reason:?} at ply {plies}");
    check_charges(seen, referee, stored)
}

fn check_charges(seen: &SeenGame, referee: &Referee, stored: &StoredGame) -> Result<(), String> {
    let Some(clock) = referee.setup().clock.filter(|it| it.per_move_ms.is_none()) else {
        return Ok(());
    };
    let left = stored.records.iter().filter_map(|record| match record.fact {
        Fact::Moved { left_ms, .. } => Some(left_ms),
        _ => None,
    });
    for (pair, ply) in Vec::from_iter(left).windows(3).zip(2..) {
        let charged = (pair[0] + clock.increment_ms).saturating_sub(pair[2]);
        let thought = seen.thought_ms.get(&ply).copied().unwrap_or(0);
        require!(
            charged <= thought + SLACK_MS,
            "unfair: ply {ply} took {thought} ms and cost {charged}"
        );
    }
    Ok(())
}

/// No seek, challenge or rematch has made a second game.
fn check_origins(journal: &Journal, games: &Games) -> Vec<String> {
    let rematches: BTreeSet<_> = journal.games.values().filter_map(|game| game.next).collect();
    let mut found = Vec::new();
    for (origin, asked) in
        [(Origin::Lobby, &journal.seeks), (Origin::Invitation, &journal.challenges)]
    {
        for (&player, &asked) in asked {
            let firsts =
                games.values().map(|it| &it.0).filter(|it| !rematches.contains(&it.code()));
            let own =
                firsts.filter(|it| it.setup().origin == origin && it.seat_of(player).is_some());
            let made = Vec::from_iter(own.map(Referee::code));
            if made.len() > asked {
                found.push(format!("doubled: {player} asked for {asked} games, and got {made:?}"));
            }
        }
    }
    found
}

/// Each result is in its players' ratings once, and by Glicko-2 from what they had before it.
fn check_ratings(database: &Database, games: &Games) -> Result<(), String> {
    let mut rated = BTreeMap::<PlayerId, BTreeSet<RoomCode>>::new();
    for (&room, (referee, _)) in games {
        let counts = referee.conclusion().is_some_and(|it| it.for_points);
        for player in players(referee) {
            rated.entry(player).or_default().extend(counts.then_some(room));
        }
    }
    for (player, mut rooms) in rated {
        let mut before = Rating::default().estimate;
        let steps = at_once(database.memory.steps(player, Variant::default(), u32::MAX));
        for step in steps.iter().rev() {
            require!(rooms.remove(&step.room), "rating: {} counts twice for {player}", step.room);
            let (referee, stored) = &games[&step.room];
            let side = if referee.player_ids().x == Some(player) { Mark::X } else { Mark::O };
            let change = stored.changes.map(|changes| (changes[side].before, changes[side].after));
            let follows = change == Some((before, step.estimate));
            require!(follows, "rating: {} does not follow {player}'s last", step.room);
            before = step.estimate;
        }
        require!(rooms.is_empty(), "rating: {rooms:?} never counted for {player}");
    }
    Ok(())
}

fn check_tournament(
    code: TournamentCode,
    seen: &Tournament,
    database: &Database,
    games: &Games,
) -> Result<(), String> {
    let stored = at_once(database.memory.tournament(code)).ok_or("lost: it is not stored")?;
    let policy = Policy { most_players: u64::MAX, first_move_ms: 1, expiry_ms: 1 };
    let director = Director::replay(code, &stored.batches, |_| String::new(), policy);
    let page = director.map_err(|why| format!("fork: {why}"))?.page(Time(0), 1, None);
    let ended = page.card.reason;
    require!(ended == Some(Closure::Completed), "stuck: its end is {ended:?}");
    require!(seen.progress.rev <= page.progress.rev, "lost: more was seen than is stored");
    let own = games.iter().filter(|(_, it)| it.0.setup().tournament() == Some(code));
    let (mut made, mut listed) = (Vec::from_iter(own.map(|it| Some(*it.0))), Vec::new());
    for game in &page.games {
        let result = game.room.and_then(|room| games.get(&room)?.0.result());
        // An arena's last games end too late to count.
        let is_late = page.card.format == Format::Arena && game.result.is_none();
        require!(game.result == result || is_late, "points: {game:?} ended in {result:?}");
        listed.push(game.room);
    }
    listed.sort();
    made.sort();
    require!(listed == made, "points: its games are {made:?}, and it lists {listed:?}");
    for row in &page.standings {
        let points = points(&page, row);
        require!(
            row.points == points,
            "points: {} has {}, not {points}",
            row.player.id,
            row.points
        );
    }
    Ok(())
}

/// From the games and byes alone.
fn points(page: &TournamentPage, row: &Entrant) -> f64 {
    let byes = page.byes.iter().filter(|bye| bye.player.id == row.player.id);
    let (mut points, mut streak) = (byes.fold(0.0, |sum, bye| sum + bye.points), 0);
    for game in page.games.iter().filter(|it| it.x == row.player.id || it.o == row.player.id) {
        let side = if game.x == row.player.id { Mark::X } else { Mark::O };
        let share = match game.result {
            None => continue,
            Some(Outcome::Draw) => 0.5,
            Some(result) => f64::from(result == Outcome::won_by(side)),
        };
        points += match page.card.format {
            Format::Arena if streak >= 2 => 4.0 * share,
            Format::Arena => 2.0 * share,
            _ => share,
        };
        streak = if share == 1.0 { streak + 1 } else { 0 };
    }
    points
}
