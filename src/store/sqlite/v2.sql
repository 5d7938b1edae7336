-- A row now holds a run of records, of which `seq` numbers the first.
ALTER TABLE events ADD COLUMN count INTEGER NOT NULL DEFAULT 1;

-- The latest moves of all games, a row for each commit, until they are folded into `events`.
CREATE TABLE journal (
    position INTEGER PRIMARY KEY, -- the bytes before it
    entries  BLOB NOT NULL
) STRICT;

-- The games that were won or drawn.
CREATE TABLE history (
    player   BLOB NOT NULL,
    viewer   BLOB NOT NULL, -- who may see it there; empty for anyone
    ended_ms INTEGER NOT NULL,
    game     INTEGER NOT NULL,
    PRIMARY KEY (player, viewer, ended_ms, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    player     BLOB NOT NULL,
    variant    TEXT NOT NULL,
    points     REAL NOT NULL,
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL,
    games      INTEGER NOT NULL,
    bot        INTEGER NOT NULL,
    PRIMARY KEY (player, variant)
) STRICT, WITHOUT ROWID;

CREATE INDEX leaders ON ratings (variant, bot, points DESC, player) WHERE deviation <= 110;

CREATE TABLE rating_changes (
    player        BLOB NOT NULL,
    variant       TEXT NOT NULL,
    number        INTEGER NOT NULL, -- among the player's rated games of the variant, from 1
    game          INTEGER NOT NULL,
    ended_ms      INTEGER NOT NULL,
    old_points    REAL NOT NULL,
    old_deviation REAL NOT NULL,
    points        REAL NOT NULL,
    deviation     REAL NOT NULL,
    PRIMARY KEY (player, variant, number),
    UNIQUE (game, player)
) STRICT, WITHOUT ROWID;

-- The ids of second tokens.
CREATE TABLE aliases (
    id     BLOB PRIMARY KEY,
    player BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE transfers (
    hash       BLOB PRIMARY KEY,
    player     BLOB NOT NULL UNIQUE,
    expires_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX transfers_by_expiry ON transfers (expires_ms);

CREATE TABLE reviews (
    game INTEGER PRIMARY KEY,
    json TEXT NOT NULL
) STRICT;
