"""Makes stores of a million games in seconds, from a few that were really played."""

import hashlib
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench import Bench
from processes import Failed, Figures, Word

PACKING_PATIENCE_S = 120

# Both dialects can run it.
UNPACKED_GAMES = """
    SELECT count(*) FROM games WHERE status = 'over' AND due_ms IS NULL
        AND id NOT IN (SELECT game FROM packed)
"""


@dataclass
class Store:
    """A store of finished games, with files of keys to look up in it."""

    file: Path
    games: int
    codes: Path
    tokens: Path
    # The ids of a player who is in a thousandth of the games, and of one who is in a tenth.
    pages: tuple[Path, Path]

    def warm(self) -> None:
        """Some virtual machines drop idle pages from the kernel's cache within seconds."""
        with self.file.open("rb", buffering=0) as file:
            while file.read(1 << 20):
                pass


def new_player() -> tuple[str, bytes]:
    """A token and its id, derived as in src/server/edge/token.rs."""
    secret = os.urandom(32)
    checksum = hashlib.sha256(b"ninefold checksum" + secret).digest()[:4]
    return (secret + checksum).hex(), hashlib.sha256(b"ninefold player" + secret).digest()[:16]


def can_pack(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'packed'").fetchone() is not None


def pack(bench: Bench, store: Word, count: Callable[[str], int]) -> None:
    """Runs a server until it has packed the finished games. `count` runs a query on its store."""
    deadline = time.monotonic() + PACKING_PATIENCE_S
    with bench.new_server(store):
        while count(UNPACKED_GAMES):
            if time.monotonic() > deadline:
                raise Failed(f"the server did not pack its games in {PACKING_PATIENCE_S} s")
            time.sleep(0.1)


def reseated(blob: str) -> str:
    """SQL for `blob` with the id of `x` at `x_at` and that of `o` at `o_at`, where those are not 0."""
    for player in "xo":
        before, after = f"substr({blob}, 1, {player}_at - 1)", f"substr({blob}, {player}_at + 16)"
        blob = f"iif({player}_at, CAST({before} || {player} || {after} AS BLOB), {blob})"
    return blob


def multiply(db: sqlite3.Connection, games: int, players: Sequence[bytes]) -> None:
    """Replaces the games in a store with `games` copies of the finished ones, among `players`.

    Player 0 is in a tenth of them and player 1 in a thousandth. The store may be of any version
    from 2 on, and the copies are packed if the games were.
    """
    db.execute("CREATE TEMP TABLE people (n INTEGER PRIMARY KEY, id BLOB)")
    db.executemany("INSERT INTO people VALUES (?, ?)", enumerate(players))
    half = (len(players) - 2) // 2
    db.executescript(f"""
        CREATE TEMP TABLE seeds AS SELECT * FROM games WHERE status = 'over';
        CREATE TEMP TABLE records (seed INTEGER, seq INTEGER, count, record, x_at, o_at,
                                   PRIMARY KEY (seed, seq)) WITHOUT ROWID;
        INSERT INTO records
            SELECT seeds.rowid, seq, count, record, instr(record, x), instr(record, o)
            FROM seeds JOIN events ON game = seeds.id;
        CREATE TEMP TABLE copies (id INTEGER PRIMARY KEY, seed INTEGER, x, o);
        WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers LIMIT {games})
        INSERT INTO copies SELECT i, 1 + i % (SELECT count(*) FROM seeds),
            (SELECT id FROM people WHERE n = iif(i % 10 = 0, 0, 2 + i / 10 % {half})),
            (SELECT id FROM people WHERE n = iif(i % 1000 = 1, 1, 2 + {half} + i % {half}))
            FROM numbers;

        DELETE FROM events; DELETE FROM games; DELETE FROM players;
        DELETE FROM journal; DELETE FROM history;
        INSERT INTO players (id, name) SELECT id, 'player-' || n FROM people;
        -- An odd factor scatters the codes and repeats none.
        INSERT INTO games (id, code, variant, status, x, o, result)
            SELECT c.id, printf('%08X', c.id * 2654435761 % 4294967296), variant, status,
                   c.x, c.o, result
            FROM copies c CROSS JOIN seeds ON seeds.rowid = seed;
        INSERT INTO events (game, seq, count, record) SELECT id, seq, count, {reseated("record")}
            FROM copies CROSS JOIN records USING (seed);
        INSERT INTO history SELECT x, x'', id, id FROM copies
            UNION ALL SELECT o, x'', id, id FROM copies ORDER BY 1, 3;
    """)
    if can_pack(db):
        db.executescript(f"""
            CREATE TEMP TABLE blobs (seed INTEGER PRIMARY KEY, count, records, x_at, o_at);
            INSERT INTO blobs
                SELECT seeds.rowid, count, records, instr(records, x), instr(records, o)
                FROM seeds JOIN packed ON game = seeds.id;
            DELETE FROM packed;
            INSERT INTO packed (game, count, records) SELECT id, count, {reseated("records")}
                FROM copies CROSS JOIN blobs USING (seed);
        """)


@cache
def large_store(bench: Bench, games: int) -> Store:
    """Plays a few hundred games, and multiplies them. There is a player for every ten games."""
    print(f"making a store of {games:,} games", file=sys.stderr)
    folder = Path(tempfile.mkdtemp(dir=bench.folder))
    file = folder / "store.db"
    bench.ninefold("--games", 20, "--listed", seconds=1, store=file)
    tokens, ids = zip(*(new_player() for _ in range(max(4, games // 10))), strict=True)
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        # Or the server would be packing a million games while it is measured.
        if can_pack(db):
            pack(bench, file, lambda sql: db.execute(sql).fetchone()[0])
        db.executescript("""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            PRAGMA cache_size = -300000; PRAGMA temp_store = MEMORY;
        """)
        multiply(db, games, ids)
        codes = db.execute("SELECT code FROM games ORDER BY random() LIMIT 100000").fetchall()
        db.execute("PRAGMA journal_mode = WAL")
    # Or the kernel would write it out during a measurement.
    os.sync()

    def keys(name: str, lines: Sequence[str]) -> Path:
        (folder / name).write_text("\n".join(lines))
        return folder / name

    pages = keys("few", [ids[1].hex()]), keys("many", [ids[0].hex()])
    return Store(file, games, keys("codes", [c for (c,) in codes]), keys("tokens", tokens), pages)


def look_up(bench: Bench, store: Store, what: str, keys: Path) -> Figures:
    store.warm()
    figures = bench.ninefold("look-up", what, keys, seconds=2, store=store.file)
    if figures.get("page_games") == 0:
        raise Failed("the page has no games on it, so `multiply` does not fit this server's schema")
    return figures
