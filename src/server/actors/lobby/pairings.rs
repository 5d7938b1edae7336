//! Asks the store whether a seek has made its game already. A lobby may die, or a message be lost,
//! between storing a game and the end of its players' seeks.

use super::request::{Member, Request, SeekRequest};
use crate::protocol::{Phase, RoomCode};
use crate::referee::{Fact, Origin, PlayerId, Policy, Referee, Seat, Service, Time};
use crate::server::common::{Storage, clock};
use crate::server::transport::Input;
use crate::store::StoreError;
use futures::{StreamExt, TryStreamExt, stream};

const READS_AT_ONCE: usize = 4;

/// A live game in play that the lobby made.
pub struct Pairing {
    pub player: PlayerId,
    pub room: RoomCode,
    pub unmoved: [Option<PlayerId>; 2],
}

/// For the seeks that members bring with them, and `with_new` for a new one too.
pub async fn behind(
    storage: &Storage,
    input: &Input<Request>,
    with_new: bool,
) -> Result<Vec<Pairing>, StoreError> {
    let kept = |member: &Member| match member {
        Member::Visitor(visitor) => {
            visitor.seek.as_deref().and_then(|(it, made)| of_person(it, Time(*made)))
        }
        Member::Report(_) => None,
    };
    let seeks: Vec<_> = match input {
        Input::Members(change) => change.arrived.iter().filter_map(|(_, it)| kept(it)).collect(),
        Input::Request(_, _, Request::Seek(seek)) if with_new => {
            Vec::from_iter(of_person(seek, Time(u64::MAX)))
        }
        _ => Vec::new(),
    };
    let found = stream::iter(seeks).map(|(player, made)| find(storage, player, made));
    let found: Vec<_> = found.buffered(READS_AT_ONCE).try_collect().await?;
    Ok(found.into_iter().flatten().collect())
}

/// A bot may have many games, and the store ends a slow seek by itself.
fn of_person(seek: &SeekRequest, made: Time) -> Option<(PlayerId, Time)> {
    (!seek.client.person.bot && !seek.terms.is_slow()).then_some((seek.client.person.id, made))
}

/// One that began after the seek was `made`, or in which the player has yet to move.
async fn find(
    storage: &Storage,
    player: PlayerId,
    made: Time,
) -> Result<Option<Pairing>, StoreError> {
    let games =
        storage.read(|store| store.player(player)).await?.into_iter().flat_map(|it| it.games);
    for (room, _) in games.filter(|(_, game)| game.phase == Phase::Playing) {
        let records = match storage.read(|store| store.game(room)).await {
            Err(StoreError::Damaged(_) | StoreError::Newer) => continue,
            read => read?.map_or_else(Vec::new, |game| game.records),
        };
        let is_paired = |fact: &Fact| matches!(fact, Fact::Opened(it) if it.origin == Origin::Lobby && !it.is_slow());
        let Some(opened) = records.first().filter(|first| is_paired(&first.fact)) else { continue };
        let replayed =
            Referee::replay(room, &records, Policy::DEFAULT, Service::Down, clock::now());
        let Some(referee) = replayed.ok().filter(|it| it.phase() == Phase::Playing) else {
            continue;
        };
        let unmoved = Seat::BOTH
            .map(|seat| Some(referee.person(seat)?.id).filter(|_| !referee.has_moved(seat)));
        if opened.at >= made || unmoved.contains(&Some(player)) {
            return Ok(Some(Pairing { player, room, unmoved }));
        }
    }
    Ok(None)
}
