-- Servers of earlier versions go on running, but cannot read these tables. So nothing is packed while
-- one of them has a lease, and none gets a lease afterwards.

-- A finished game's first `count` records. Any later ones are in `events`.
CREATE TABLE packed (
    game    bigint PRIMARY KEY,
    count   integer NOT NULL,
    x_run   integer, -- which of the players' `rating_runs` have the game
    o_run   integer,
    records bytea NOT NULL
);

-- The rows of `rating_changes` whose games are packed.
CREATE TABLE rating_runs (
    player   bytea NOT NULL,
    variant  text COLLATE "C" NOT NULL,
    run      integer NOT NULL, -- their numbers divided by 16
    latest   integer NOT NULL, -- the highest of those numbers, and when that game ended
    ended_ms bigint NOT NULL,
    changes  bytea NOT NULL,
    PRIMARY KEY (player, variant, run)
);

-- The lock is the packer's.
CREATE FUNCTION refuse_older_server() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(963013732, 3);
    IF EXISTS (SELECT FROM ninefold.packed) THEN
        RAISE 'a newer Ninefold has packed games, which this one cannot read; upgrade it';
    END IF;
    RETURN NEW;
END $$;

-- From this version on, a server's name ends with the version that it knows.
CREATE TRIGGER older_server BEFORE INSERT ON leases
    FOR EACH ROW WHEN (NEW.server !~ ' v[0-9]+$') EXECUTE FUNCTION refuse_older_server();
