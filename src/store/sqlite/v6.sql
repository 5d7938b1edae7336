-- A finished game's first `count` records. Any later ones are in `events`.
CREATE TABLE packed (
    game    INTEGER PRIMARY KEY,
    count   INTEGER NOT NULL,
    x_run   INTEGER, -- which of the players' `rating_runs` have the game
    o_run   INTEGER,
    records BLOB NOT NULL
) STRICT;

-- The rows of `rating_changes` whose games are packed.
CREATE TABLE rating_runs (
    player   BLOB NOT NULL,
    variant  TEXT NOT NULL,
    run      INTEGER NOT NULL, -- their numbers divided by 16
    latest   INTEGER NOT NULL, -- the highest of those numbers, and when that game ended
    ended_ms INTEGER NOT NULL,
    changes  BLOB NOT NULL,
    PRIMARY KEY (player, variant, run)
) STRICT, WITHOUT ROWID;
