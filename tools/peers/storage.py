"""The rows that weigh the store and read from it, beside another build."""

import random
import sqlite3
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bench import Bench
from processes import Failed
from stores import can_pack, large_store, look_up, pack
from table import alternate, line, number

MOVES = 60
ROUNDS, WARM_ROUNDS = 9, 3
TICKS_A_ROUND, GAMES_A_TICK = 100, 10
GAMES_A_PLAYER = 20
INITIAL_MS, INCREMENT_MS, THOUGHT_MS = 300_000, 3_000, 5_000
# It stands for a game in play's 0, so that the server does not load games that keep no rules.
FAR_OFF_MS = 1 << 60

Value = bytes | str | float


def page_beside(bench: Bench, other: Path) -> Iterator[list[str]]:
    """Each build makes a store of its own, of random games."""
    games = bench.size(100_000)

    def pages(build: Bench) -> partial[dict[str, float]]:
        store = large_store(build, games)
        return partial(look_up, build, store, "pages", store.pages[1])

    builds = ("Ninefold", pages(bench)), ("Other build", pages(replace(bench, server=other)))
    ours, theirs = alternate(bench, *builds)
    yield line(f"CPU a page of a player with {games // 10:,} games", ours, "cpu_us", theirs)


def sizes(bench: Bench, other: Path, postgres: str | None) -> Iterator[list[str]]:
    """`postgres` is the URL of a database without the schema `ninefold`, which comes and goes.

    The games are seeded, so one run is enough. Only a build with the feature `cluster` can use
    PostgreSQL. If `other` cannot, this build without packing stands in for it.
    """
    theirs = replace(bench, server=other)
    yield size_line("SQLite", in_sqlite(bench), "Other build", in_sqlite(theirs))
    if postgres:
        ours = in_postgres(bench, postgres)
        try:
            name, beside = "Other build", in_postgres(theirs, postgres)
        except Failed:
            name, beside = "Not packed", in_postgres(bench, postgres, may_pack=False)
        yield size_line("PostgreSQL", ours, name, beside)


def size_line(store: str, ours: float, name: str, beside: float) -> list[str]:
    work = f"A finished, rated game of {MOVES} moves in {store}, with its indexes"
    return [work, f"{number(ours)} B", f"{name}: {number(beside)} B", f"{ours / beside:.2f}×", ""]


def varints(*numbers: int) -> bytes:
    encoded = bytearray()
    for rest in numbers:
        while rest >= 128:
            encoded.append(rest & 127 | 128)
            rest >>= 7
        encoded.append(rest)
    return bytes(encoded)


@dataclass
class Game:
    """Its records are as in src/store/codec. Its cells are random, and its times a person's."""

    key: int
    players: Sequence[bytes]
    at: int
    # The chance that it moves in a tick, so that games do not end in the order of their keys.
    pace: float
    round_trips_ms: Sequence[int]
    left_ms: list[int]
    moves: int = 0
    unwritten: bytes = b""

    def opening(self) -> bytes:
        opened = varints(1, self.at, 0, 8) + b"ultimate"
        opened += varints(1, INITIAL_MS, INCREMENT_MS, 1, 1, 0, 0)
        seats = (varints(1, self.at, 1, seat) + self.players[seat] + b"\0" for seat in (0, 1))
        return opened + b"".join(seats)

    def move(self, rng: random.Random) -> bytes:
        side, took = self.moves % 2, 300 + int(rng.expovariate(1 / THOUGHT_MS))
        refund = self.round_trips_ms[side] + rng.randrange(30)
        self.left_ms[side] = max(1, self.left_ms[side] - took + refund) + INCREMENT_MS
        self.at, self.moves = self.at + took, self.moves + 1
        moved = varints(1, self.at, 2, *divmod(rng.randrange(81), 9), self.left_ms[side])
        return moved + (varints(1, self.at, 6, 0, 0, 1, *self.left_ms) * (self.moves == MOVES))


class Traffic:
    """The rows that a server writes for games that begin and end at a steady rate, as SQL.

    The load generator cannot stand in: nobody would wait for games at a person's pace.
    """

    def __init__(self, bench: Bench, *, postgres: bool) -> None:
        self.rng, self.postgres = random.Random(1), postgres
        self.ticks = bench.size(TICKS_A_ROUND)
        games = ROUNDS * self.ticks * GAMES_A_TICK
        self.players = [self.rng.randbytes(16) for _ in range(2 + 2 * games // GAMES_A_PLAYER)]
        self.ratings = dict.fromkeys(self.players, (0, 1500.0, 350.0))
        self.playing: list[Game] = []
        self.begun = self.finished = 0

    def insert(self, into: str, rows: Sequence[Sequence[Value]]) -> str:
        def literal(value: Value) -> str:
            if isinstance(value, bytes):
                return f"'\\x{value.hex()}'" if self.postgres else f"x'{value.hex()}'"
            return repr(value)

        values = ",".join(f"({','.join(map(literal, row))})" for row in rows)
        return f"INSERT INTO {into} VALUES {values};" if rows else ""

    def update(self, games: Sequence[Game], change: str) -> str:
        keys = ",".join(str(game.key) for game in games)
        return f"UPDATE games SET {change} WHERE id IN ({keys});" if games else ""

    def round(self) -> str:
        """The first lasts until games end."""
        steps: list[str] = []
        until = self.finished + self.ticks * GAMES_A_TICK
        while self.finished < until:
            steps += self.begin(), self.move(), self.end()
        return "\n".join(steps)

    def begin(self) -> str:
        rng, new = self.rng, []
        for _ in range(GAMES_A_TICK):
            self.begun += 1
            at, pace = 1_800_000_000_000 + 1_000 * self.begun, rng.uniform(0.5, 1)
            trips = rng.randrange(10, 150), rng.randrange(10, 150)
            players = rng.sample(self.players, 2)
            new.append(Game(self.begun, players, at, pace, trips, [INITIAL_MS] * 2))
        self.playing += new
        table = "games (id, code, variant, status, x, o, due_ms"
        rows: list[list[Value]] = [
            # An odd factor scatters the codes and repeats none.
            [game.key, f"{game.key * 2654435761 % 2**32:08X}", "ultimate", "playing"]
            for game in new
        ]
        for row, game in zip(rows, new, strict=True):
            row += *game.players, FAR_OFF_MS, *([3] if self.postgres else [])
        games = self.insert(table + (", length)" if self.postgres else ")"), rows)
        return games + self.events([(game.key, 0, game.opening(), 3) for game in new])

    def events(self, runs: Sequence[tuple[int, int, bytes, int]]) -> str:
        return self.insert("events", [run[:3] if self.postgres else run for run in runs])

    def move(self) -> str:
        """PostgreSQL gets a row for each move, and SQLite one for all, as from its journal."""
        moving = [game for game in self.playing if self.rng.random() < game.pace]
        if self.postgres:
            runs = [(game.key, 3 + game.moves, game.move(self.rng), 1) for game in moving]
            return self.update(moving, "length = length + 1") + self.events(runs)
        for game in moving:
            game.unwritten += game.move(self.rng)
        return self.events([(g.key, 3, g.unwritten, MOVES + 1) for g in moving if g.moves == MOVES])

    def end(self) -> str:
        ended = [game for game in self.playing if game.moves == MOVES]
        self.playing = [game for game in self.playing if game.moves < MOVES]
        self.finished += len(ended)
        history: list[Sequence[Value]] = []
        changes: list[Sequence[Value]] = []
        for game in ended:
            for player in game.players:
                played, *before = self.ratings[player]
                after = self.rng.gauss(1500, 200), self.rng.uniform(50, 350)
                self.ratings[player] = (played + 1, *after)
                history.append((player, b"", game.at, game.key))
                changes.append((player, "ultimate", played + 1, game.key, game.at, *before, *after))
        over = "status = 'over', result = 'x'" + (", length = length + 1" if self.postgres else "")
        parked = self.update(ended, over) + self.update(ended, "due_ms = NULL")
        return parked + self.insert("history", history) + self.insert("rating_changes", changes)


def growth(weighings: Sequence[tuple[int, Counter[str]]]) -> float:
    """Bytes a game after the first rounds, in which the room for games in play is made."""
    (few, before), (many, after) = weighings[WARM_ROUNDS - 1], weighings[-1]
    each = {name: (after[name] - before[name]) / (many - few) for name in after}
    print(" ", *(f"{name}={size:.0f}" for name, size in each.items() if size), file=sys.stderr)
    return sum(each.values())


def in_sqlite(bench: Bench) -> float:
    traffic, weighings = Traffic(bench, postgres=False), []
    with bench.empty_store() as file:
        with bench.new_server(file):
            pass
        with closing(sqlite3.connect(file, isolation_level=None)) as db:
            for _ in range(ROUNDS):
                db.executescript(f"BEGIN; {traffic.round()} COMMIT")
                if can_pack(db):
                    pack(bench, file, lambda sql: db.execute(sql).fetchone()[0])
                sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
                weighings.append((traffic.finished, Counter(file=db.execute(sql).fetchone()[0])))
    return growth(weighings)


def psql(url: str, sql: str) -> list[list[str]]:
    command = ["psql", "--no-psqlrc", "--quiet", "--csv", "--tuples-only", "-vON_ERROR_STOP=1", url]
    sql = f"SET search_path = ninefold; SET synchronous_commit = off; {sql}"
    try:
        done = subprocess.run(command, input=sql, text=True, capture_output=True, check=False)
    except FileNotFoundError:
        raise Failed("it needs psql") from None
    if done.returncode != 0:
        raise Failed(" ".join(done.stderr.split())[:200])
    return [row.split(",") for row in done.stdout.splitlines()]


@contextmanager
def spare_schema(url: str) -> Iterator[None]:
    # This fails if there is one already, which must not be dropped.
    psql(url, "CREATE SCHEMA ninefold")
    try:
        yield
    finally:
        psql(url, "DROP SCHEMA ninefold CASCADE")


def in_postgres(bench: Bench, url: str, *, may_pack: bool = True) -> float:
    """Every file of the schema counts, after a plain VACUUM in each round."""
    weigh = """
        SELECT relname, pg_table_size(oid) FROM pg_class
        WHERE relnamespace = 'ninefold'::regnamespace AND relkind IN ('r', 'i')
    """
    traffic, weighings = Traffic(bench, postgres=True), []
    with spare_schema(url):
        with bench.new_server(url):
            packs = may_pack and psql(url, "SELECT to_regclass('packed') IS NULL") == [["f"]]
        for _ in range(ROUNDS if packs else WARM_ROUNDS + 1):
            psql(url, traffic.round())
            if packs:
                pack(bench, url, lambda sql: int(psql(url, sql)[0][0]))
            found = psql(url, f"VACUUM; {weigh}")
            weighings.append((traffic.finished, Counter({name: int(size) for name, size in found})))
    return growth(weighings)
