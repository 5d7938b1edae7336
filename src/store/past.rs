//! A page of a player's history, which is made without replaying its games.

use super::{Place, StoredPlayer};
use crate::engine::{ByMark, Mark, Position, Variant};
use crate::protocol::{self, Outcome, PastGame, RatingChange, Reason, RoomCode, skeleton_field};
use crate::referee::{Change, Estimate, Fact, Person, PlayerId, Rating, Record, Setup, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Past {
    /// These three are as in [`StoredPlayer`].
    pub id: PlayerId,
    pub name: String,
    pub ratings: Vec<(Variant, Rating)>,
    /// The latest first.
    pub entries: Vec<PastEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PastEntry {
    pub place: Place,
    pub code: RoomCode,
    /// `None` for a game that is damaged or newer, which must not take the rest of the page with it.
    pub game: Option<Outline>,
}

/// All that a history shows of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    setup: Setup,
    start: Option<Position>,
    /// With their present names. The computer is nobody.
    people: ByMark<Option<Person>>,
    plies: usize,
    end: (Outcome, Reason, Time),
    changes: Option<ByMark<Change>>,
}

impl Past {
    /// With no entries yet. `None` if the player is erased.
    pub(super) fn of(player: StoredPlayer) -> Option<Self> {
        let StoredPlayer { id, name, ratings, sanctions, .. } = player;
        (!sanctions.erased).then_some(Self { id, name, ratings, entries: Vec::new() })
    }
}

impl Outline {
    /// `records` may lack `unread_moves`. `players` are the summary's, since Swap2 may have turned
    /// the seats round. `None` unless the records are a finished game's.
    pub(super) fn new(
        records: Vec<Record>,
        unread_moves: usize,
        players: ByMark<Option<PlayerId>>,
        changes: Option<ByMark<Change>>,
    ) -> Option<Self> {
        let (mut setup, mut start, mut people) = (None, None, ByMark::default());
        let mut plies = unread_moves;
        for Record { at, fact } in records {
            match fact {
                Fact::Opened(opened) => setup = Some(opened),
                Fact::SetOut(position) => start = Some(position),
                Fact::Seated { person, .. } => {
                    let mark = Mark::BOTH.into_iter().find(|&it| players[it] == Some(person.id))?;
                    people[mark] = Some(person);
                }
                Fact::Moved { .. } => plies += 1,
                Fact::Undone { plies: undone } => plies = plies.checked_sub(undone)?,
                Fact::Ended { result, reason, .. } => {
                    let end = (result, reason, at);
                    return Some(Self { setup: setup?, start, people, plies, end, changes });
                }
                Fact::Offered { .. } | Fact::Declined { .. } | Fact::Chose { .. } => {}
                Fact::Reserved { .. } | Fact::Alerted { .. } | Fact::Rematched { .. } => {}
            }
        }
        None
    }

    /// The same as the referee's `past_game` with nobody online, as a test checks.
    pub fn show(self, room: RoomCode, player: PlayerId) -> Option<PastGame> {
        let Self { setup, start, people, plies, end: (result, reason, ended), changes } = self;
        let is_own = |&mark: &Mark| people[mark].as_ref().is_some_and(|it| it.id == player);
        let side = Mark::BOTH.into_iter().find(is_own)?;
        let seat = |person: Option<Person>, mark| match person {
            Some(person) => Some(show_person(person, changes.map(|it| it[mark].before))),
            None => setup.computer.map(|level| show_computer(level.get())),
        };
        let rating_change = |Change { before, after }| RatingChange {
            before: before.rounded(),
            after: after.rounded(),
            provisional: after.is_provisional(),
        };
        Some(PastGame {
            room,
            variant: setup.variant,
            clock: setup.clock,
            side,
            players: ByMark { x: seat(people.x, Mark::X)?, o: seat(people.o, Mark::O)? },
            result,
            reason,
            start,
            plies,
            ended_ms: ended.0,
            unlisted: setup.unlisted,
            ratings: changes.map(|it| ByMark::from_fn(|mark| rating_change(it[mark]))),
        })
    }
}

fn show_person(Person { id, name, bot }: Person, rating: Option<Estimate>) -> protocol::Seat {
    protocol::Seat {
        id: hex::encode(id.0),
        skeleton: skeleton_field(&name),
        name,
        online: false,
        bot,
        computer: None,
        rating: rating.map(Estimate::rounded),
        provisional: rating.is_some_and(Estimate::is_provisional),
    }
}

fn show_computer(level: u8) -> protocol::Seat {
    let name = format!("Computer {level}");
    protocol::Seat {
        id: format!("computer-{level}"),
        skeleton: skeleton_field(&name),
        name,
        online: true,
        bot: false,
        computer: Some(level),
        rating: None,
        provisional: false,
    }
}
