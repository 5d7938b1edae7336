//! A game from its rows, packed or not.

use super::Row;
use crate::engine::ByMark;
use crate::protocol::RoomCode;
use crate::referee::{Change, Estimate, PlayerId};
use crate::store::rules::shown_changes;
use crate::store::{Cursor, GameId, Outline, PastEntry, Place, StoreError, StoredGame, codec};

/// What each dialect selects of a game: its code and its packed records, and then for X and for O the id,
/// the name, `old_points, old_deviation, points, deviation` from `rating_changes`, and the run of
/// `rating_runs` that has those instead.
struct Body {
    packed: Option<Vec<u8>>,
    names: ByMark<Option<(PlayerId, String)>>,
    changes: Option<ByMark<Change>>,
}

impl Body {
    fn read(code: RoomCode, mut row: Row) -> Result<Self, StoreError> {
        let packed = row.get()?;
        let mut side = || {
            let name = Option::zip(row.get()?, row.get()?);
            Ok::<_, StoreError>((name, change(code, &mut row)?))
        };
        let (x, o) = (side()?, side()?);
        Ok(Self {
            packed,
            names: ByMark { x: x.0, o: o.0 },
            changes: shown_changes(ByMark { x: x.1, o: o.1 }),
        })
    }

    fn name_of(&self, id: PlayerId) -> Result<String, StoreError> {
        let named = self.names.x.iter().chain(&self.names.o).find(|(player, _)| *player == id);
        named.map(|(_, name)| name.clone()).ok_or(StoreError::Damaged("player"))
    }
}

/// `None` unless the game changed this player's rating.
fn change(code: RoomCode, row: &mut Row) -> Result<Option<Change>, StoreError> {
    let mut estimate = || {
        let found = Option::zip(row.get()?, row.get()?);
        Ok::<_, StoreError>(found.map(|(points, deviation)| Estimate { points, deviation }))
    };
    if let (Some(before), Some(after)) = (estimate()?, estimate()?) {
        return row.get::<Option<Vec<u8>>>().map(|_| Some(Change { before, after }));
    }
    let Some(run) = row.get::<Option<Vec<u8>>>()? else { return Ok(None) };
    Ok(codec::unpack_steps(&run)?.iter().find(|it| it.step.room == code).map(|it| it.change()))
}

/// `row` has the key, the summary, whether there is chat, and the [`Body`]. `runs` follow any packed
/// records, and all together should be `length`.
pub fn whole(mut row: Row, runs: &[Vec<u8>], length: u32) -> Result<StoredGame, StoreError> {
    let (game, summary, has_chat) = (GameId(row.get()?), row.summary()?, row.get()?);
    let body = Body::read(row.code()?, row)?;
    let records = codec::decode_game(body.packed.as_deref(), runs, length, |id| body.name_of(id))?;
    let end = Cursor { game, seq: length };
    Ok(StoredGame { records, summary, end, changes: body.changes, has_chat })
}

/// `row` is a [`Body`]. `runs` are as for [`whole`], and are needed only if the game is not packed.
pub fn past(
    place: Place,
    mut row: Row,
    runs: impl FnOnce() -> Result<(Vec<Vec<u8>>, u32), StoreError>,
) -> Result<Option<PastEntry>, StoreError> {
    let Ok(code) = row.code() else { return Ok(None) };
    let game = Body::read(code, row).and_then(|body| {
        let name_of = |id| body.name_of(id);
        let (records, unread_moves) = match &body.packed {
            Some(packed) => codec::unpack_without_moves(packed, name_of)?,
            None => {
                let (runs, length) = runs()?;
                (codec::decode_game(None, &runs, length, name_of)?, 0)
            }
        };
        let players = ByMark::from_fn(|mark| body.names[mark].as_ref().map(|&(id, _)| id));
        let outline = Outline::new(records, unread_moves, players, body.changes);
        outline.ok_or(StoreError::Damaged("game"))
    });
    let game = match game {
        Ok(game) => Some(game),
        Err(error @ (StoreError::Damaged(_) | StoreError::Newer)) => {
            tracing::error!(%error, %code, "a game is left out of a history");
            None
        }
        Err(error) => return Err(error),
    };
    Ok(Some(PastEntry { place, code, game }))
}
