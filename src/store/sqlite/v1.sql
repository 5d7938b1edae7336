-- Only those who have taken a seat. The id is a hash of the token, which is not stored.
CREATE TABLE players (
    id   BLOB PRIMARY KEY,
    name TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- A summary of each game's events, to find it by.
CREATE TABLE games (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    code    TEXT NOT NULL UNIQUE,
    variant TEXT NOT NULL,
    status  TEXT NOT NULL, -- waiting, playing or over
    x       BLOB,
    o       BLOB,
    result  TEXT,          -- x, o, draw or aborted
    due_ms  INTEGER        -- when it must next be loaded, since the Unix epoch
) STRICT;

CREATE INDEX unfinished_as_x ON games (x) WHERE status <> 'over';
CREATE INDEX unfinished_as_o ON games (o) WHERE status <> 'over';
CREATE INDEX games_due ON games (due_ms) WHERE due_ms IS NOT NULL;

CREATE TABLE events (
    game   INTEGER NOT NULL,
    seq    INTEGER NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (game, seq)
) STRICT, WITHOUT ROWID;

-- One row, rewritten to learn whether the disk takes writes.
CREATE TABLE probe (
    id     INTEGER PRIMARY KEY,
    filler BLOB NOT NULL
) STRICT;
