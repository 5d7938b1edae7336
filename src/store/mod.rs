//! What is kept: the records of each game and tournament, a summary row to find it by, and those
//! who play.
//!
//! A back end implements [`Backend`] and must pass `suite`. [`Store`] puts one writer in front
//! of it, which commits whatever is waiting in one transaction.

mod absence;
mod codec;
mod devices;
mod leases;
mod memory;
mod orders;
mod packer;
mod past;
mod players;
#[cfg(feature = "cluster")]
mod postgres;
mod rules;
#[cfg(test)]
mod samples;
mod sql;
mod sqlite;
#[cfg(test)]
pub mod stand_in;
#[cfg(test)]
mod suite;
mod tournaments;
mod writer;

pub use absence::{KEPT_LINES, KeptLine, MOST_SUBSCRIPTIONS, Span, StoredSeek, Subscription};
pub use devices::{Recovery, StoredDevice, StoredDevices, Visit};
pub use leases::{Claim, Lease, Leases, Node, Owned, Roster};
pub use memory::Memory;
pub use orders::{Deed, ERASED_NAME, Measure, Order, Orders, Report, ReportedLine, Sanctions};
pub use packer::{Packer, Swept};
pub use past::{Outline, Past, PastEntry};
pub use players::{
    Aborts, CodeHash, MOST_BLOCKS, Page, Place, Ranked, Redemption, Step, StoredPlayer, TokenState,
    Transfer,
};
#[cfg(all(test, feature = "cluster"))]
pub use postgres::services;
#[cfg(feature = "cluster")]
pub use postgres::{CopyError, Postgres, PostgresError, Sharing, copy_to_postgres};
pub use sqlite::{BackupError, OpenError, Sqlite, back_up, restore};
pub use tournaments::{Role, StoredTournament, TournamentAppend, TournamentSummary};
pub use writer::{Health, Store};

use crate::engine::{ByMark, Variant};
use crate::protocol::{Outcome, Phase, RoomCode, TournamentCode};
use crate::referee::{Change, Conclusion, Conduct, Fact, Person, PlayerId, Record, Time};
use futures::future::BoxFuture;

/// A game's key. Keys rise, so the records of games in play lie together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(i64);

/// Where a game's next record goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    game: GameId,
    seq: u32,
}

impl Cursor {
    fn after(self, records: &[Record]) -> Self {
        Self { seq: self.seq + records.len() as u32, ..self }
    }
}

/// What can be asked of a game without replaying it. Ordinary moves do not change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    pub phase: Phase,
    /// `None` for a free seat, and for the computer's. A seat that is reserved has its player.
    pub players: ByMark<Option<PlayerId>>,
    pub result: Option<Outcome>,
    /// The game must be in memory by this time. Too early is harmless.
    pub due: Option<Time>,
    /// Who owes an answer to a challenge, or to an offer of a rematch in a finished game.
    pub awaits: Option<PlayerId>,
}

#[derive(Clone, Debug)]
pub struct NewGame {
    pub code: RoomCode,
    pub variant: Variant,
    pub records: Vec<Record>,
    pub summary: Summary,
    /// Whether its players' stored seeks are deleted in the same step.
    pub ends_seeks: bool,
    /// Whether, in a cluster, it is nobody's until it is claimed. A rematch always is.
    pub unowned: bool,
    /// Whether the lobby made it. In a cluster it is then a conflict unless this server has the lobby.
    pub paired: bool,
}

/// Records to add to a game, whose records must now end `at`.
#[derive(Clone, Debug)]
pub struct Append {
    pub at: Cursor,
    pub records: Vec<Record>,
    pub summary: Option<Summary>,
    /// Comes with the record that ends the game, so histories and ratings take it exactly once.
    pub conclusion: Option<Box<Conclusion>>,
    /// Created in the same step, so that no stored game names a rematch that is missing.
    pub rematch: Option<Box<NewGame>>,
    /// What the records do to the players' [`Aborts`].
    pub conduct: Vec<(PlayerId, Conduct, Time)>,
}

impl Append {
    pub fn new(at: Cursor, records: Vec<Record>, summary: Option<Summary>) -> Self {
        Self { at, records, summary, conclusion: None, rematch: None, conduct: Vec::new() }
    }
}

/// One change, which is made whole or not at all. A [`Person`] in it becomes a stored player, but is
/// not renamed.
#[derive(Clone, Debug)]
pub enum Write {
    Create(Box<NewGame>),
    Append(Append),
    /// A back end may also forget a player whom this leaves with no game.
    Delete(Cursor),
    /// Renames a stored player, and is otherwise ignored. It is a conflict if the name is locked. Only
    /// this and an order rename: a seat in a rematch may carry an old name.
    Rename(PlayerId, String),
    Transfer(Box<Transfer>),
    Redeem(Redemption),
    /// A finished game's review, as JSON. The first one stays.
    Review(RoomCode, String),
    /// Only the cursor's game matters, and the line is ignored if that is gone or another server's.
    /// It replaces one with the same number.
    Chat(Cursor, KeptLine),
    /// The first blocks the second. It is a conflict beyond [`MOST_BLOCKS`].
    Block(Box<[Person; 2]>),
    Unblock(PlayerId, PlayerId),
    Hide(Person, bool),
    /// Replaces the player's earlier one.
    Seek(Box<StoredSeek>),
    Unseek(PlayerId),
    /// An endpoint belongs to the player who subscribed it last. One of over 2,048 bytes is a conflict.
    Subscribe(Box<(Person, Subscription, Time)>),
    /// Ignored unless the endpoint is this player's.
    Unsubscribe(PlayerId, String),
    /// The server's secret key for Web Push. The first one stays.
    PushKey(Vec<u8>),
    /// Extends the span with the same start, or adds it.
    Uptime(Span),
    Tournament(Box<TournamentAppend>),
    Visit(Box<Visit>),
    Recovery(Box<Recovery>),
    Report(Box<Report>),
    Order(Box<Order>),
    /// Erases again what an erased player's last games and requests have left.
    Purge(PlayerId),
    /// The order with this number has had all its effects.
    Finish(u64),
    /// Changes nothing that is read, but fails whenever moves would.
    Probe,
}

/// The code is taken, the write is not at the end of its game or tournament, the transfer code is not
/// valid, the name is locked, or a block or a subscription is over a limit. Nothing was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

/// What became of one [`Write`]: after `Create` and `Append`, the game's new end.
pub type Written = Result<Option<Cursor>, Conflict>;

#[derive(Clone, Debug, PartialEq)]
pub struct StoredGame {
    /// Those of seated players carry their present names.
    pub records: Vec<Record>,
    pub summary: Summary,
    pub end: Cursor,
    /// What the result did to the players' ratings.
    pub changes: Option<ByMark<Change>>,
    /// Spares a game without chat a further query.
    pub has_chat: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the game was changed by someone else, or its code is taken")]
    Conflict,
    /// The write may or may not have been made.
    #[error("the store is not taking writes")]
    Unavailable,
    #[error("a stored {0} is damaged")]
    Damaged(&'static str),
    /// It holds a record, a term, a word or a variant that this version does not know.
    #[error("a newer Ninefold wrote this game")]
    Newer,
    #[error(transparent)]
    Backend(Box<dyn std::error::Error + Send + Sync>),
}

pub type Answer<T> = BoxFuture<'static, Result<T, StoreError>>;

/// A place to keep games.
pub trait Backend: Send + Sync + 'static {
    /// Makes the writes durable, in order and in one transaction. A conflict affects only its own
    /// write. Only one commit runs at a time.
    fn commit(&self, writes: Vec<Write>) -> Answer<Vec<Written>>;

    /// For a back end with nothing to wait for, and so nothing to gain from a batch. The others give
    /// the write back.
    #[allow(clippy::result_large_err, reason = "a box would cost every move an allocation")]
    fn commit_at_once(&self, write: Write) -> Result<Written, Write> {
        Err(write)
    }

    fn reader(&self) -> &dyn Reader;

    /// Overwrites what has been deleted, as far as this back end can. False if it must be asked again.
    fn scrub(&self) -> Answer<bool> {
        Box::pin(std::future::ready(Ok(true)))
    }

    /// Packs the next few finished games, which changes nothing that is read. It may run beside a
    /// commit. `None` from a back end that packs nothing.
    fn pack(&self, _after: Option<GameId>) -> Option<Answer<Swept>> {
        None
    }

    /// Tidies up after the last commit.
    fn close(&self) -> Answer<()>;
}

/// Reads do not wait for a commit, and see every one that has returned. A list leaves out the
/// entries that it cannot read.
pub trait Reader: Send + Sync {
    fn game(&self, code: RoomCode) -> Answer<Option<StoredGame>>;

    fn player(&self, id: PlayerId) -> Answer<Option<StoredPlayer>>;

    /// The games whose [`Summary::due`] is no later than `by`, earliest first.
    fn due(&self, by: Time) -> Answer<Vec<RoomCode>>;

    fn history(&self, page: Page) -> Answer<Vec<(Place, RoomCode)>>;

    /// The same page with its games and its player, who may be named by a second token's id. `None` if
    /// they are unknown or erased.
    fn past(&self, page: Page) -> Answer<Option<Past>>;

    /// A player's rating after each game, the latest first.
    fn steps(&self, player: PlayerId, variant: Variant, limit: u32) -> Answer<Vec<Step>>;

    /// The ratings of people or of bots that are still established at `now`, aged and best first.
    fn leaders(&self, variant: Variant, bots: bool, now: Time, limit: u32) -> Answer<Vec<Ranked>>;

    fn review(&self, code: RoomCode) -> Answer<Option<String>>;

    /// Oldest first.
    fn chat(&self, code: RoomCode) -> Answer<Vec<KeptLine>>;

    /// Those whom a player blocks, by id and with their present names.
    fn blocked(&self, player: PlayerId) -> Answer<Vec<(PlayerId, String)>>;

    /// Oldest first.
    fn seeks(&self) -> Answer<Vec<StoredSeek>>;

    /// Oldest first.
    fn subscriptions(&self, player: PlayerId) -> Answer<Vec<Subscription>>;

    fn push_key(&self) -> Answer<Option<Vec<u8>>>;

    /// In the order of their starts. They may overlap.
    fn uptime(&self) -> Answer<Vec<Span>>;

    /// The players with this name, whatever the case of A to Z, whose ids begin with the hexadecimal
    /// digits of `tag`. They come by id.
    fn named(&self, name: &str, tag: &str, limit: u32) -> Answer<Vec<(PlayerId, String)>>;

    /// All of it is from one moment.
    fn tournament(&self, code: TournamentCode) -> Answer<Option<StoredTournament>>;

    /// Those whose [`TournamentSummary::due`] is no later than `by`, earliest first.
    fn tournaments_due(&self, by: Time) -> Answer<Vec<TournamentCode>>;

    /// Of those that are neither unlisted nor over, the cards of the `limit` fullest and the `limit`
    /// newest, so that neither empty nor stale ones crowd out the rest. The fullest come first.
    fn open_tournaments(&self, limit: u32) -> Answer<Vec<String>>;

    /// The cards of those that a player has organised or is entered in: the ones that are not over
    /// first, and then the newest.
    fn tournaments_of(
        &self,
        player: PlayerId,
        with_unlisted: bool,
        limit: u32,
    ) -> Answer<Vec<(String, Role)>>;

    fn devices(&self, player: PlayerId) -> Answer<StoredDevices>;

    /// The games that keep a line of this player's.
    fn chatted_in(&self, player: PlayerId) -> Answer<Vec<RoomCode>>;

    /// Up to `limit` ids and names, by id.
    fn players_after(&self, id: Option<PlayerId>, limit: u32) -> Answer<Vec<(PlayerId, String)>>;

    /// Each with its number.
    fn orders(&self, which: Orders) -> Answer<Vec<(u64, Order)>>;

    /// Each with its number, oldest first.
    fn reports(&self) -> Answer<Vec<(u64, Report)>>;
}

/// The people whom `records` seat, or keep a seat for. One may come twice.
fn seated(records: &[Record]) -> impl Iterator<Item = &Person> {
    records.iter().filter_map(|record| match &record.fact {
        Fact::Seated { person, .. } | Fact::Reserved { person, .. } => Some(person),
        _ => None,
    })
}
