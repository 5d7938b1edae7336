#!/usr/bin/env python3
"""Measures the server beside its yardsticks, and prints a table in Markdown.

Needs Linux and two cores. docs/performance.md says what to build first, and what each row does.
"""

import argparse
import hashlib
import json
import os
import resource
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent.parent / "target"
FLOOR = HERE / "floor/target/release"
COLYSEUS = HERE / "colyseus"

SERVER_CORE, DRIVER_CORE = 0, 1
DRIVER_PATIENCE_S = 180
WARM_UP_S = 1
# Bare, so that no variable can choose another store or host.
ENVIRONMENT = {"PATH": os.environ.get("PATH", os.defpath), "NODE_ENV": "production"}

Word = str | float | Path
Figures = dict[str, float]


class Failed(Exception):
    """A row could not be measured."""


# Processes


@contextmanager
def pinned(core: int, *command: Word) -> Iterator[subprocess.Popen[str]]:
    """Runs a process on one core, and kills it with SIGKILL afterwards."""
    with subprocess.Popen(
        ["taskset", "-c", str(core), *map(str, command)],
        env=ENVIRONMENT,
        text=True,
        stdout=subprocess.PIPE,
        # A server's complaints go straight to the terminal; a driver's progress does not.
        stderr=subprocess.PIPE if core == DRIVER_CORE else None,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@dataclass
class Server:
    address: str
    pid: int
    start_ms: float


@contextmanager
def serve(*command: Word) -> Iterator[Server]:
    began = time.monotonic()
    with pinned(SERVER_CORE, *command) as process:
        for line in process.stdout or ():
            if line.startswith("listening on http://"):
                start_ms = (time.monotonic() - began) * 1e3
                yield Server(line.strip().rpartition("/")[2], process.pid, start_ms)
                return
        raise Failed(f"{command[0]} did not start; is it built?")


def figures_of(driver: subprocess.Popen[str]) -> Figures:
    try:
        output, log = driver.communicate(timeout=DRIVER_PATIENCE_S)
    except subprocess.TimeoutExpired:
        raise Failed(f"a driver took more than {DRIVER_PATIENCE_S} s") from None
    if driver.returncode != 0:
        raise Failed(" ".join(log.splitlines()[-3:]) or f"a driver ended with {driver.returncode}")
    figures: Figures = json.loads(output)
    return figures


def drive(*command: Word) -> Figures:
    with pinned(DRIVER_CORE, *command) as driver:
        return figures_of(driver)


def others_cpu_s() -> float:
    """The machine's busy and stolen time, less that of this script and its finished children."""
    user, nice, system, _, _, irq, soft, steal = Path("/proc/stat").read_text().split()[1:9]
    ticks = sum(map(int, (user, nice, system, irq, soft, steal)))
    return ticks / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


# Large stores


@dataclass
class Store:
    """A store of finished games, with files of keys to look up in it."""

    file: Path
    games: int
    codes: Path
    tokens: Path
    # The ids of a player who is in a thousandth of the games, and of one who is in a tenth.
    pages: tuple[Path, Path]


def new_player() -> tuple[str, bytes]:
    """A token and its id, derived as in src/server/token.rs."""
    secret = os.urandom(32)
    checksum = hashlib.sha256(b"ninefold checksum" + secret).digest()[:4]
    return (secret + checksum).hex(), hashlib.sha256(b"ninefold player" + secret).digest()[:16]


def multiply(db: sqlite3.Connection, games: int, players: Sequence[bytes]) -> None:
    """Replaces the games in a store with `games` copies of the finished ones, among `players`.

    Player 0 is in a tenth of them and player 1 in a thousandth. Only this knows the schema.
    """
    db.execute("CREATE TEMP TABLE people (n INTEGER PRIMARY KEY, id BLOB)")
    db.executemany("INSERT INTO people VALUES (?, ?)", enumerate(players))
    half = (len(players) - 2) // 2
    db.executescript(f"""
        CREATE TEMP TABLE seeds AS SELECT * FROM games WHERE status = 'over';
        -- A record that seats a player has the id in it, at `x_at` or `o_at`.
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
        INSERT INTO events (game, seq, count, record) SELECT id, seq, count, CASE
            WHEN x_at THEN CAST(substr(record, 1, x_at - 1) || x || substr(record, x_at + 16) AS BLOB)
            WHEN o_at THEN CAST(substr(record, 1, o_at - 1) || o || substr(record, o_at + 16) AS BLOB)
            ELSE record END
            FROM copies CROSS JOIN records USING (seed);
        INSERT INTO history SELECT x, x'', id, id FROM copies
            UNION ALL SELECT o, x'', id, id FROM copies ORDER BY 1, 3;
    """)


# Single runs


@dataclass(frozen=True)
class Bench:
    server: Path
    load: Path
    folder: Path
    runs: int
    shrink: int

    def size(self, full: int) -> int:
        return max(1, full // self.shrink)

    def seconds(self, full: float) -> float:
        return full if self.shrink == 1 else 1

    def server_command(self, store: Word, address: str = "127.0.0.1:0") -> list[Word]:
        flags = f"--listen {address} --limits off --log warn"
        return [self.server, *flags.split(), "--store", store]

    @contextmanager
    def empty_store(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield Path(folder) / "store.db"

    def ninefold(self, *words: Word, seconds: float = 4, store: Word | None = None) -> Figures:
        """Runs `ninefold-load` on a new server, whose store is by default an empty file."""
        times = f"--warm-up {WARM_UP_S}s --duration {self.seconds(seconds)}s".split()
        with self.empty_store() as empty, serve(*self.server_command(store or empty)) as server:
            command = (self.load, server.address, *words, *times, "--pid", server.pid, "--json")
            return drive(*command) | {"start_ms": server.start_ms}

    def floor(self, games: int, spectators: int = 0, pace: int = 0, seconds: float = 4) -> Figures:
        return run_floor("play", games, spectators, pace, WARM_UP_S, self.seconds(seconds))

    def colyseus(self, games: int) -> Figures:
        if not (COLYSEUS / "node_modules").exists():
            raise Failed(f"run `npm ci` in {COLYSEUS}")
        with serve("node", COLYSEUS / "server.js") as server:
            # The long warm-up is for the compiler, which shares the core.
            times = self.seconds(8), self.seconds(5)
            return drive("node", COLYSEUS / "drive.js", server.address, server.pid, games, *times)

    def disk(self) -> Figures:
        """Times fdatasync after appending 4 KiB."""
        times = []
        with tempfile.TemporaryFile(dir=self.folder, buffering=0) as file:
            for _ in range(200):
                file.write(os.urandom(4096))
                began = time.perf_counter()
                os.fdatasync(file)
                times.append((time.perf_counter() - began) * 1e3)
        return {"sync_ms": statistics.median(times)}

    def restart(self, games: int) -> Figures:
        with self.empty_store() as store, serve(*self.server_command(store)) as first:
            command = (self.load, first.address, "return", "--games", games, "--json")
            with pinned(DRIVER_CORE, *command) as driver:
                log = []
                for line in driver.stderr or ():
                    if line.startswith("seated"):
                        break
                    log.append(line.strip())
                else:
                    raise Failed(" ".join(log[-3:]))
                os.kill(first.pid, signal.SIGKILL)
                # Its port and its lock are free once it has ended. `serve` reaps it.
                os.waitid(os.P_PID, first.pid, os.WEXITED | os.WNOWAIT)
                with serve(*self.server_command(store, first.address)) as second:
                    return figures_of(driver) | {"start_ms": second.start_ms}


def run_floor(*words: Word) -> Figures:
    with serve(FLOOR / "floor") as server:
        return drive(FLOOR / "drive", server.address, server.pid, *words)


@cache
def large_store(bench: Bench, games: int) -> Store:
    """Plays a few hundred games, and multiplies them. There is a player for every ten games."""
    print(f"making a store of {games:,} games", file=sys.stderr)
    folder = Path(tempfile.mkdtemp(dir=bench.folder))
    file = folder / "store.db"
    bench.ninefold("--games", 20, "--listed", seconds=1, store=file)
    tokens, ids = zip(*(new_player() for _ in range(max(4, games // 10))), strict=True)
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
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


# The table


@dataclass
class Series:
    """The runs of one kind."""

    name: str
    runs: list[Figures] = field(default_factory=list)

    def median(self, key: str) -> float:
        return statistics.median(run[key] for run in self.runs)

    def show(self, key: str) -> str:
        values = [run[key] for run in self.runs]
        spread = f" ({number(min(values))}–{number(max(values))})" if len(values) > 1 else ""
        return f"{number(self.median(key))}{UNITS[key.rpartition('_')[2]]}{spread}"


UNITS = {"us": " µs", "ms": " ms", "kib": " KiB", "seconds": " s", "second": "", "overdue": ""}
HEADINGS = ["Work", "Ninefold", "Beside", "Ratio", "Target", "Of the target", "Others"]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def alternate(bench: Bench, *kinds: tuple[str, Callable[[], Figures]]) -> list[Series]:
    """Runs each kind in turn, and then again, so that a slow minute falls on all alike."""
    series = [Series(name) for name, _ in kinds]
    for _ in range(bench.runs):
        for each, (name, run) in zip(series, kinds, strict=True):
            began, before = time.monotonic(), others_cpu_s()
            figures = run()
            figures["others"] = max(0, others_cpu_s() - before) / (time.monotonic() - began)
            each.runs.append(figures)
            shown = " ".join(f"{key}={number(value)}" for key, value in figures.items())
            print(f"  {name}: {shown}", file=sys.stderr)
    return series


def line(
    work: str,
    ours: Series,
    key: str,
    beside: Series | None = None,
    *,
    beside_key: str | None = None,
    times: float | None = None,
    most: float | None = None,
) -> list[str]:
    """The target, if there is one, is `times` the figure beside it or else `most`."""
    other = ratio = target = verdict = ""
    if most is not None:
        target = f"{number(most)}{UNITS[key.rpartition('_')[2]]}"
    if beside:
        base = beside.median(beside_key or key)
        other = f"{beside.name}: {beside.show(beside_key or key)}"
        ratio = f"{ours.median(key) / base:.2f}×" if base else ""
        if times is not None:
            target, most = f"{times}×", times * base
    if most:
        share = ours.median(key) / most
        verdict = f"{share:.2f}, {'met' if share <= 1 else '**missed**'}"
    others = max(run["others"] for run in ours.runs + (beside.runs if beside else []))
    return [work, ours.show(key), other, ratio, target, verdict, f"{others:.2f}"]


# The rows

Lines = Iterator[list[str]]


def flat_out(bench: Bench, *, in_memory: bool, times: float) -> Lines:
    games, store = bench.size(200), "memory" if in_memory else None
    ours, floor = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold("--games", games, store=store)),
        ("floor", lambda: bench.floor(games)),
    )
    work = f"{games} games flat out, {'in memory' if in_memory else 'SQLite'}"
    yield line(f"CPU a move, {work}", ours, "cpu_us", floor, times=times)
    yield line(f"Moves a second, {work}", ours, "per_second", floor)


def colyseus(bench: Bench) -> Lines:
    games = bench.size(200)
    ours, theirs = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold("--games", games)),
        ("Colyseus", lambda: bench.colyseus(games)),
    )
    yield line(f"CPU a move, {games} games flat out, SQLite", ours, "cpu_us", theirs, times=1.0)


def spectators(bench: Bench) -> Lines:
    crowd = bench.size(1000)
    ours, floor = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold("--games", 1, "--spectators", crowd, seconds=6)),
        ("floor", lambda: bench.floor(1, crowd)),
    )
    for work, key in (
        (f"CPU a frame, one game with {crowd:,} spectators", "frame_cpu_us"),
        ("The same, without the opening of new games", "play_frame_cpu_us"),
    ):
        yield line(work, ours, key, floor, beside_key="frame_cpu_us", times=1.15)


def idle(bench: Bench) -> Lines:
    games = bench.size(3000)
    ours, floor = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold("idle", "--games", games)),
        ("floor", lambda: run_floor("idle", games)),
    )
    yield line(
        f"Memory an idle seated socket, of {2 * games:,}", ours, "socket_kib", floor, most=12
    )


def paced(bench: Bench) -> Lines:
    few, many, seconds = bench.size(900), bench.size(9000), 5

    def play(games: int) -> Figures:
        return bench.ninefold("--games", games, "--pace", "1s", seconds=seconds)

    ours, floor, disk, tenth = alternate(
        bench,
        ("Ninefold", lambda: play(many)),
        ("floor", lambda: bench.floor(many, pace=1, seconds=seconds)),
        ("disk", bench.disk),
        (f"{few:,} games", lambda: play(few)),
    )
    work = f"{many:,} games at a move a second"
    most = 3 * (floor.median("p99_ms") + disk.median("sync_ms"))
    yield line(f"p99 to the opponent, {work}", ours, "p99_ms", floor, most=most)
    yield line("Moves that were due but never made", ours, "overdue")
    yield line("One disk sync", disk, "sync_ms")
    yield line(f"CPU a move, {work}", ours, "cpu_us", tenth, times=1.5)


def steady(bench: Bench) -> Lines:
    """As `paced`, but long enough for pings, and with games that end and are replaced."""
    games, seconds = bench.size(9000), 20
    words = ("--games", games, "--pace", "1s", "--mixed")
    ours, floor, disk = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold(*words, seconds=seconds)),
        ("floor", lambda: bench.floor(games, pace=1, seconds=5)),
        ("disk", bench.disk),
    )
    most = 3 * (floor.median("p99_ms") + disk.median("sync_ms"))
    work = f"{games:,} games at a move a second, which end and are replaced"
    yield line(f"p99 to the opponent, {work}", ours, "p99_ms", floor, most=most)
    yield line("The same, p50", ours, "p50_ms")
    yield line("The same, CPU a move", ours, "cpu_us", floor)
    yield line("The same, moves that were due but never made", ours, "overdue")


def tenfold(bench: Bench, work: str, what: str, full: int, *words: Word) -> Lines:
    """`words` end with the flag that takes the number."""
    few, many = bench.size(full // 10), bench.size(full)
    ours, tenth = alternate(
        bench,
        (f"{many:,} {what}", lambda: bench.ninefold(*words, many, seconds=3)),
        (f"{few:,} {what}", lambda: bench.ninefold(*words, few, seconds=3)),
    )
    yield line(f"{work} {ours.name}", ours, "cpu_us", tenth, times=1.5)


def pairing(bench: Bench, what: str) -> Lines:
    return tenfold(bench, "CPU a pairing, beside", what, 1000, "pair", "--games", 20, f"--{what}")


def look_up(bench: Bench, store: Store, what: str, keys: Path) -> Figures:
    figures = bench.ninefold("look-up", what, keys, seconds=2, store=store.file)
    if figures.get("page_games") == 0:
        raise Failed("the page has no games on it, so `multiply` does not fit this server's schema")
    return figures


def stored(bench: Bench) -> Lines:
    stores = [large_store(bench, bench.size(games)) for games in (1_000_000, 100_000)]
    games, tenth_games, hellos, tenth_hellos = alternate(
        bench,
        *((f"{s.games:,} games", partial(look_up, bench, s, "games", s.codes)) for s in stores),
        *((f"{s.games:,} games", partial(look_up, bench, s, "players", s.tokens)) for s in stores),
    )
    among = f"{games.name} stored"
    yield line(f"CPU a look-up of a game, {among}", games, "cpu_us", tenth_games, times=1.5)
    yield line(f"CPU a returning `hello`, {among}", hellos, "cpu_us", tenth_hellos, times=1.5)
    yield line(f"Start-up, {among}", games, "start_ms", tenth_games, most=1000)


def page(bench: Bench) -> Lines:
    store = large_store(bench, bench.size(1_000_000))
    few, many = (partial(look_up, bench, store, "pages", keys) for keys in store.pages)
    ours, hundredth = alternate(
        bench, (f"{store.games // 10:,} games", many), (f"{store.games // 1000:,} games", few)
    )
    yield line(f"CPU a page of a player with {ours.name}", ours, "cpu_us", hundredth, times=1.5)


def restart(bench: Bench) -> Lines:
    games = bench.size(9000)
    (ours,) = alternate(bench, ("Ninefold", lambda: bench.restart(games)))
    yield line(
        f"Start-up after `kill -9` with {games:,} games in play", ours, "start_ms", most=1000
    )
    work = f"From then until {2 * games:,} sockets are back and every game has moved"
    yield line(work, ours, "seconds", most=10)


ROWS: dict[str, Callable[[Bench], Lines]] = {
    "sqlite": partial(flat_out, in_memory=False, times=2.0),
    "colyseus": colyseus,
    "memory": partial(flat_out, in_memory=True, times=1.4),
    "spectators": spectators,
    "idle": idle,
    "paced": paced,
    "steady": steady,
    "games": lambda bench: tenfold(bench, "CPU a move, flat out in", "games", 9000, "--games"),
    "seeks": partial(pairing, what="seeks"),
    "followers": partial(pairing, what="followers"),
    "stored": stored,
    "page": page,
    "restart": restart,
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    add("--runs", type=positive, default=3, help="of each kind (default: 3)")
    add("--server", type=Path, default=TARGET / "release/ninefold-server", metavar="BINARY")
    add("--load", type=Path, default=TARGET / "release/ninefold-load", metavar="BINARY")
    add("--dir", type=Path, default=TARGET, help="where stores go for a while (default: target)")
    add("--shrink", type=positive, default=1, metavar="N", help="a quick trial at 1/N of the sizes")
    args = parser.parse_intermixed_args()
    if unknown := [row for row in args.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; there are {', '.join(ROWS)}")
    if missing := [path for path in (args.server, args.load, args.dir) if not path.exists()]:
        parser.error(f"{missing[0]} is missing")
    if not {SERVER_CORE, DRIVER_CORE} <= os.sched_getaffinity(0):
        parser.error(f"it needs cores {SERVER_CORE} and {DRIVER_CORE}")
    return args


def main() -> int:
    args = arguments()
    # So that the servers and the stores go too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    _, descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors))
    table, status = [HEADINGS, ["---"] * len(HEADINGS)], 0
    with tempfile.TemporaryDirectory(prefix="measure-", dir=args.dir) as folder:
        server, load = args.server.resolve(), args.load.resolve()
        bench = Bench(server, load, Path(folder), args.runs, args.shrink)
        for row in args.rows or ROWS:
            print(f"{row}:", file=sys.stderr)
            try:
                table.extend(ROWS[row](bench))
            except Failed as why:
                print(f"  failed: {why}", file=sys.stderr)
                table.append([row, f"**failed**: {why}", *[""] * (len(HEADINGS) - 2)])
                status = 1
    for cells in table:
        print(f"| {' | '.join(cells)} |")
    return status


if __name__ == "__main__":
    sys.exit(main())
