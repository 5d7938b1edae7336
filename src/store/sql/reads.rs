//! [`Reader`] for any SQL database.

use super::{Row, Values, integer, is_listed, last_game, millis, orders, values};
use crate::engine::Variant;
use crate::protocol::{Phase, RoomCode, TournamentCode};
use crate::referee::{Person, PlayerId, Rating, Seat, Time};
use crate::store::orders::ORDERS_AT_ONCE;
use crate::store::players::ids_tagged;
use crate::store::tournaments::each_once;
use crate::store::{
    Answer, GameId, KeptLine, Order, Orders, Page, Past, Place, Ranked, Reader, Report, Role, Span,
    Step, StoreError, StoredDevice, StoredDevices, StoredGame, StoredPlayer, StoredSeek,
    StoredTournament, Subscription, Summary, TokenState, TournamentSummary, codec,
};
use futures::{FutureExt, TryFutureExt};
use std::cmp::Reverse;

pub trait Database: Send + Sync {
    /// `id, name` of up to `$4` players with ids from `$2` to `$3`, in order, whose name is `$1` once
    /// A to Z are in lower case.
    const NAMESAKES: &str;

    /// The rows of each statement. All get the same `values`.
    fn select(&self, statements: &'static [&'static str], values: Values) -> Answer<Vec<Vec<Row>>>;

    /// The same, and all from one moment, which may cost more.
    fn select_snapshot(
        &self,
        statements: &'static [&'static str],
        values: Values,
    ) -> Answer<Vec<Vec<Row>>>;

    /// `id, code, variant` and the summary of each game that is due, in order.
    fn select_due(&self, by_ms: i64) -> Answer<Vec<Vec<Row>>>;

    /// The `code` of each tournament that is due, in order.
    fn select_due_tournaments(&self, by_ms: i64) -> Answer<Vec<Vec<Row>>>;

    fn load(&self, code: RoomCode) -> Answer<Option<StoredGame>>;

    /// Begins with [`past_of`].
    fn load_past(&self, page: Page) -> Answer<Option<Past>>;
}

pub const PLAYER: &str = concat!(
    "SELECT id, name, hidden,
        (SELECT count FROM aborts WHERE player = id), (SELECT last_ms FROM aborts WHERE player = id),
        muted, banned, delisted, name_locked, erased,
        (SELECT seen_ms FROM devices WHERE id = $1), (SELECT signed_out FROM devices WHERE id = $1),
        variant, points, deviation, volatility, games, bot, ",
    last_game!(),
    " FROM players LEFT JOIN sanctions ON sanctions.player = id
        LEFT JOIN ratings ON ratings.player = id
    WHERE id = coalesce((SELECT player FROM aliases WHERE id = $1), $1) ORDER BY variant"
);

/// In no order, since an ORDER BY tempts PostgreSQL to walk all games by their keys.
pub const OWN_GAMES: &str = "
    SELECT id, code, variant, status, x, o, result, due_ms, awaits, offered_ms FROM games
    WHERE x = coalesce((SELECT player FROM aliases WHERE id = $1), $1) AND status <> 'over'
    UNION ALL
    SELECT id, code, variant, status, x, o, result, due_ms, awaits, offered_ms FROM games
    WHERE o = coalesce((SELECT player FROM aliases WHERE id = $1), $1) AND status <> 'over'
    UNION ALL SELECT * FROM (
        SELECT id, code, variant, status, x, o, result, due_ms, awaits, offered_ms FROM games
        WHERE awaits = coalesce((SELECT player FROM aliases WHERE id = $1), $1) AND status = 'over'
        ORDER BY offered_ms DESC, id DESC LIMIT 10
    ) AS awaiting";

/// Two ranges of the key, each cut off at the limit.
pub const HISTORY: &str = "
    SELECT ended_ms, game, (SELECT code FROM games WHERE id = game) FROM (
        SELECT * FROM (
            SELECT ended_ms, game FROM history
            WHERE player = $1 AND viewer = $2 AND (ended_ms, game) < ($3, $4)
            ORDER BY ended_ms DESC, game DESC LIMIT $5
        ) AS unlisted UNION ALL SELECT * FROM (
            SELECT ended_ms, game FROM history
            WHERE player = $1 AND viewer = $6 AND (ended_ms, game) < ($3, $4)
            ORDER BY ended_ms DESC, game DESC LIMIT $5
        ) AS listed
    ) AS page ORDER BY ended_ms DESC, game DESC LIMIT $5";

pub fn page_values(page: Page) -> Values {
    let Page { player, viewer, before: Place { ended_ms, game }, limit } = page;
    values![player, viewer, ended_ms, game.0, limit, super::ANYONE]
}

/// The latest `$3` changes are among that many that are not packed, and the runs that could hold them.
pub const STEPS: [&str; 2] = [
    concat!(
        "SELECT number, (SELECT code FROM games WHERE id = game), ",
        is_listed!(),
        ", ended_ms, points, deviation FROM rating_changes AS step
        WHERE player = $1 AND variant = $2 ORDER BY number DESC LIMIT $3"
    ),
    "SELECT changes FROM rating_runs WHERE player = $1 AND variant = $2
    ORDER BY run DESC LIMIT CAST($3 AS bigint) / 16 + 2",
];

/// It passes over those whom [`Rating::aged`] makes provisional by `$4`, given the length of a period
/// and the square of the scale.
pub const LEADERS: &str = concat!(
    "SELECT player, (SELECT name FROM players WHERE id = player),
        points, deviation, volatility, games, bot, ",
    last_game!(),
    " FROM ratings
    WHERE variant = $1 AND bot = $2 AND deviation <= 110
        AND deviation * deviation + $6 * volatility * volatility * (($4 - ",
    last_game!(),
    ") / $5) <= 110 * 110
        AND (SELECT delisted OR banned FROM sanctions WHERE player = ratings.player) IS NOT TRUE
    ORDER BY points DESC, player LIMIT $3"
);

pub const CHAT: &str = "
    SELECT number, seat, author, text FROM chat
    WHERE game = (SELECT id FROM games WHERE code = $1) ORDER BY number";

pub const BLOCKED: &str = "
    SELECT blocked, (SELECT name FROM players WHERE id = blocked) FROM blocks
    WHERE player = $1 ORDER BY blocked";

pub const SUBSCRIPTIONS: &str = "
    SELECT endpoint, p256dh, auth, device FROM subscriptions
    WHERE player = $1 ORDER BY made_ms, endpoint";

/// The devices, and when the recovery code was made.
pub const DEVICES: [&str; 2] = [
    "SELECT token, (SELECT label FROM devices WHERE id = token),
        (SELECT seen_ms FROM devices WHERE id = token) AS seen_ms FROM (
        SELECT id AS token FROM players WHERE id = $1 UNION ALL SELECT id FROM aliases WHERE player = $1
    ) AS tokens WHERE (SELECT signed_out FROM devices WHERE id = token) IS NOT TRUE
    ORDER BY seen_ms DESC NULLS LAST, token LIMIT 100",
    "SELECT made_ms FROM recoveries WHERE player = $1",
];

pub const CHATTED_IN: &str = "
    SELECT (SELECT code FROM games WHERE id = game) FROM chat
    WHERE author = $1 AND text <> '' GROUP BY game ORDER BY game";

/// The summary, the roles and the batches.
pub const TOURNAMENT: [&str; 3] = [
    "SELECT length, card, unlisted, is_over, players, due_ms FROM tournaments WHERE code = $1",
    "SELECT player, (SELECT name FROM players WHERE id = player),
        organised, entered, rank, half_points
    FROM roles WHERE tournament = (SELECT id FROM tournaments WHERE code = $1) ORDER BY player",
    "SELECT batch FROM batches
    WHERE tournament = (SELECT id FROM tournaments WHERE code = $1) ORDER BY seq",
];

/// The fullest, and the newest.
pub const OPEN_TOURNAMENTS: [&str; 2] = [
    "SELECT card FROM tournaments WHERE NOT unlisted AND NOT is_over
    ORDER BY players DESC, id DESC LIMIT $1",
    "SELECT card FROM tournaments WHERE NOT unlisted AND NOT is_over ORDER BY id DESC LIMIT $1",
];

/// Two ranges of an index: up to `$2` that are listed, and up to `$3` that are not.
pub const OWN_TOURNAMENTS: &str = "
    SELECT (SELECT card FROM tournaments WHERE id = tournament),
        organised, entered, rank, half_points
    FROM (
        SELECT * FROM (
            SELECT * FROM roles WHERE player = $1 AND unlisted = false AND (organised OR entered)
            ORDER BY is_over, tournament DESC LIMIT $2
        ) AS shown UNION ALL SELECT * FROM (
            SELECT * FROM roles WHERE player = $1 AND unlisted = true AND (organised OR entered)
            ORDER BY is_over, tournament DESC LIMIT $3
        ) AS hidden
    ) AS page ORDER BY is_over, tournament DESC LIMIT $2";

impl<D: Database> Reader for D {
    fn game(&self, code: RoomCode) -> Answer<Option<StoredGame>> {
        self.load(code)
    }

    fn player(&self, id: PlayerId) -> Answer<Option<StoredPlayer>> {
        self.select(&[PLAYER, OWN_GAMES], values![id]).map(|found| player(found?)).boxed()
    }

    fn due(&self, by: Time) -> Answer<Vec<RoomCode>> {
        list(self.select_due(millis(by)), |row| listed_game(row).map(|(_, code, ..)| code))
    }

    fn history(&self, page: Page) -> Answer<Vec<(Place, RoomCode)>> {
        list(self.select(&[HISTORY], page_values(page)), |row| {
            Ok((Place { ended_ms: row.get()?, game: GameId(row.get()?) }, row.code()?))
        })
    }

    fn past(&self, page: Page) -> Answer<Option<Past>> {
        self.load_past(page)
    }

    fn steps(&self, player: PlayerId, variant: Variant, limit: u32) -> Answer<Vec<Step>> {
        let latest = move |mut found: Vec<Vec<Row>>| {
            let runs =
                readable(found.split_off(1), |row| codec::unpack_steps(&row.get::<Vec<_>>()?));
            let mut steps = readable(found, |row| Ok((row.get()?, row.step()?)));
            steps.extend(runs.iter().flatten().map(|it| (it.number, it.step)));
            steps.sort_by_key(|&(number, _)| Reverse(number));
            steps.into_iter().take(limit as usize).map(|(_, step)| step).collect()
        };
        let values = values![player, variant.to_string(), limit];
        self.select_snapshot(&STEPS, values).map_ok(latest).boxed()
    }

    fn leaders(&self, variant: Variant, bots: bool, now: Time, limit: u32) -> Answer<Vec<Ranked>> {
        let (period, scale) = (Rating::PERIOD_MS as i64, Rating::SCALE);
        let values = values![variant.to_string(), bots, limit, millis(now), period, scale * scale];
        list(self.select(&[LEADERS], values), move |row| {
            Ok(Ranked { id: row.get()?, name: row.get()?, rating: row.rating()?.aged(now) })
        })
    }

    fn review(&self, code: RoomCode) -> Answer<Option<String>> {
        const REVIEW: &str =
            "SELECT json FROM reviews WHERE game = (SELECT id FROM games WHERE code = $1)";
        let found = list(self.select(&[REVIEW], values![code.to_string()]), Row::get);
        found.map_ok(|mut found| found.pop()).boxed()
    }

    fn chat(&self, code: RoomCode) -> Answer<Vec<KeptLine>> {
        list(self.select(&[CHAT], values![code.to_string()]), |row| {
            let (number, seat): (_, u8) = (row.number()?, row.get()?);
            let &seat = Seat::BOTH.get(usize::from(seat)).ok_or(StoreError::Damaged("line"))?;
            Ok(KeptLine { number, seat, author: row.get()?, text: row.get()? })
        })
    }

    fn blocked(&self, player: PlayerId) -> Answer<Vec<(PlayerId, String)>> {
        list(self.select(&[BLOCKED], values![player]), id_and_name)
    }

    fn seeks(&self) -> Answer<Vec<StoredSeek>> {
        const SEEKS: &str = "
            SELECT player, (SELECT name FROM players WHERE id = player), bot,
                variant, per_move_ms, rated, bots, rating, made_ms
            FROM seeks ORDER BY made_ms, player";
        list(self.select(&[SEEKS], Values::new()), |row| {
            Ok(StoredSeek {
                person: Person { id: row.get()?, name: row.get()?, bot: row.get()? },
                variant: row.variant()?,
                per_move_ms: row.number()?,
                rated: row.get()?,
                bots: row.get()?,
                rating: row.get()?,
                made: row.get()?,
            })
        })
    }

    fn subscriptions(&self, player: PlayerId) -> Answer<Vec<Subscription>> {
        list(self.select(&[SUBSCRIPTIONS], values![player]), |row| {
            Ok(Subscription {
                endpoint: row.get()?,
                p256dh: row.get()?,
                auth: row.get()?,
                device: row.get()?,
            })
        })
    }

    fn push_key(&self) -> Answer<Option<Vec<u8>>> {
        let found = list(self.select(&["SELECT secret FROM push_key"], Values::new()), Row::get);
        found.map_ok(|mut found| found.pop()).boxed()
    }

    fn uptime(&self) -> Answer<Vec<Span>> {
        const UPTIME: &str = "SELECT from_ms, to_ms FROM uptime ORDER BY from_ms";
        list(self.select(&[UPTIME], Values::new()), |row| {
            Ok(Span { from: row.get()?, to: row.get()? })
        })
    }

    fn named(&self, name: &str, tag: &str, limit: u32) -> Answer<Vec<(PlayerId, String)>> {
        let Some((lowest, highest)) = ids_tagged(tag) else {
            return std::future::ready(Ok(Vec::new())).boxed();
        };
        let values = values![name.to_ascii_lowercase(), lowest, highest, limit];
        list(self.select(&[D::NAMESAKES], values), id_and_name)
    }

    fn tournament(&self, code: TournamentCode) -> Answer<Option<StoredTournament>> {
        let found = self.select_snapshot(&TOURNAMENT, values![code.to_string()]);
        found.map(|found| tournament(found?)).boxed()
    }

    fn tournaments_due(&self, by: Time) -> Answer<Vec<TournamentCode>> {
        list(self.select_due_tournaments(millis(by)), Row::tournament_code)
    }

    fn open_tournaments(&self, limit: u32) -> Answer<Vec<String>> {
        let cards = list(self.select_snapshot(&OPEN_TOURNAMENTS, values![limit]), Row::get);
        cards.map_ok(each_once).boxed()
    }

    fn tournaments_of(
        &self,
        player: PlayerId,
        with_unlisted: bool,
        limit: u32,
    ) -> Answer<Vec<(String, Role)>> {
        let values = values![player, limit, if with_unlisted { limit } else { 0 }];
        list(self.select(&[OWN_TOURNAMENTS], values), |row| Ok((row.get()?, row.role()?)))
    }

    fn devices(&self, player: PlayerId) -> Answer<StoredDevices> {
        let read = |mut found: Vec<Vec<Row>>| {
            let recovery = readable(found.split_off(1), Row::get).pop();
            let device = |row: &mut Row| {
                Ok(StoredDevice { id: row.get()?, label: row.get()?, seen: row.get()? })
            };
            StoredDevices { devices: readable(found, device), recovery }
        };
        self.select(&DEVICES, values![player]).map_ok(read).boxed()
    }

    fn chatted_in(&self, player: PlayerId) -> Answer<Vec<RoomCode>> {
        list(self.select(&[CHATTED_IN], values![player]), Row::code)
    }

    fn players_after(&self, id: Option<PlayerId>, limit: u32) -> Answer<Vec<(PlayerId, String)>> {
        const PLAYERS: &str = "SELECT id, name FROM players WHERE id > $1 ORDER BY id LIMIT $2";
        let after = id.map_or(Vec::new(), |id| id.0.to_vec());
        list(self.select(&[PLAYERS], values![after, limit]), id_and_name)
    }

    fn orders(&self, which: Orders) -> Answer<Vec<(u64, Order)>> {
        let found = match which {
            Orders::After(number) => {
                self.select(&[orders::AFTER], values![integer(number), ORDERS_AT_ONCE])
            }
            Orders::OpenAfter(number) => {
                self.select(&[orders::OPEN], values![integer(number), ORDERS_AT_ONCE])
            }
            Orders::Last => self.select(&[orders::LAST], Values::new()),
            Orders::Logged(limit) => self.select(&[orders::LOGGED], values![limit]),
        };
        list(found, orders::order)
    }

    fn reports(&self) -> Answer<Vec<(u64, Report)>> {
        list(self.select(&[orders::REPORTS], Values::new()), orders::report)
    }
}

fn tournament(mut found: Vec<Vec<Row>>) -> Result<Option<StoredTournament>, StoreError> {
    let Some(mut row) = found.remove(0).pop() else { return Ok(None) };
    let length: u32 = row.get()?;
    let summary = TournamentSummary {
        card: row.get()?,
        unlisted: row.get()?,
        is_over: row.get()?,
        players: row.get()?,
        due: row.get()?,
    };
    let role = |mut row: Row| Ok((row.get()?, row.get()?, row.role()?));
    let roles = found.remove(0).into_iter().map(role).collect::<Result<_, StoreError>>()?;
    let batches = found.remove(0).into_iter().map(|mut row| row.get());
    let batches: Vec<_> = batches.collect::<Result<_, _>>()?;
    if batches.len() != length as usize {
        return Err(StoreError::Damaged("tournament"));
    }
    Ok(Some(StoredTournament { batches, summary, roles }))
}

fn player(mut found: Vec<Vec<Row>>) -> Result<Option<StoredPlayer>, StoreError> {
    let (mut own, mut ratings) = (None, Vec::new());
    for mut row in found.remove(0) {
        let basics = (row.get()?, row.get()?, row.get()?, row.aborts()?, row.sanctions()?);
        own = Some((basics, TokenState { seen: row.get()?, signed_out: row.flag()? }));
        // There is no variant in the one row of a player who has no rating.
        if let Ok(variant) = row.variant() {
            ratings.push((variant, row.rating()?));
        }
    }
    let Some(((id, name, hidden, aborts, sanctions), token)) = own else { return Ok(None) };
    let mut games = readable(found, |row| Ok((listed_game(row)?, row.get::<Time>()?)));
    games.sort_by_key(|&((game, _, summary), offered)| {
        ((summary.phase == Phase::Over).then_some(Reverse((offered, game))), game)
    });
    let games = games.into_iter().map(|((_, code, summary), _)| (code, summary)).collect();
    Ok(Some(StoredPlayer { id, name, games, ratings, hidden, aborts, sanctions, token }))
}

/// From the rows of [`PLAYER`].
pub fn past_of(rows: Vec<Row>) -> Result<Option<Past>, StoreError> {
    Ok(player(vec![rows])?.and_then(Past::of))
}

fn listed_game(row: &mut Row) -> Result<(GameId, RoomCode, Summary), StoreError> {
    let (game, code) = (GameId(row.get()?), row.code()?);
    // A game of an unknown variant could not be loaded.
    row.variant()?;
    Ok((game, code, row.summary()?))
}

fn id_and_name(row: &mut Row) -> Result<(PlayerId, String), StoreError> {
    Ok((row.get()?, row.get()?))
}

fn list<T: 'static>(
    found: Answer<Vec<Vec<Row>>>,
    read: impl Fn(&mut Row) -> Result<T, StoreError> + Send + 'static,
) -> Answer<Vec<T>> {
    found.map_ok(move |found| readable(found, read)).boxed()
}

/// A row that cannot be read costs only itself.
fn readable<T>(found: Vec<Vec<Row>>, read: impl Fn(&mut Row) -> Result<T, StoreError>) -> Vec<T> {
    let warn_of_damage = |error: &StoreError| {
        if !matches!(error, StoreError::Newer) {
            tracing::warn!(%error, "a row is left out of a list");
        }
    };
    let rows = found.into_iter().flatten();
    rows.filter_map(|mut row| read(&mut row).inspect_err(warn_of_damage).ok()).collect()
}
