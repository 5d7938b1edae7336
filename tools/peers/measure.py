#!/usr/bin/env python3
"""Measures the server beside its yardsticks, and prints a table in Markdown.

Needs Linux and two cores. docs/performance.md says what to build first, and what each row does.
"""

import argparse
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import Bench, run_floor
from crowds import failover, gallery, round_end
from fairness import fairness
from processes import (
    DRIVER_CORE,
    SERVER_CORE,
    TARGET,
    Failed,
    Figures,
    Word,
    allow_all_descriptors,
)
from storage import page_beside, sizes
from stores import large_store, look_up
from table import HEADINGS, alternate, line, others

Lines = Iterator[list[str]]


def flat_out(bench: Bench, *, in_memory: bool) -> Lines:
    games, store = bench.size(200), "memory" if in_memory else None
    ours, floor = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold("--games", games, store=store)),
        ("floor", lambda: bench.floor(games)),
    )
    work = f"{games} games flat out, {'in memory' if in_memory else 'SQLite'}"
    yield line(f"CPU a move, {work}", ours, "cpu_us", floor)
    yield line(f"Moves a second, {work}", ours, "per_second", floor)


def two_builds(bench: Bench, other: Path, *, in_memory: bool) -> Lines:
    games, store = bench.size(200), "memory" if in_memory else None
    run = partial(bench.side_by_side, other, "--games", games, store=store)
    (both,) = alternate(bench, ("both builds", run))
    work = f"CPU a move, {games} games flat out, {'in memory' if in_memory else 'SQLite'}"
    beside = f"Other build: {both.show('other_cpu_us')}"
    yield [work, both.show("cpu_us"), beside, both.show("ratio"), others(both)]


def colyseus(bench: Bench) -> Lines:
    games = bench.size(200)
    ours, theirs = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold("--games", games)),
        ("Colyseus", lambda: bench.colyseus(games)),
    )
    yield line(f"CPU a move, {games} games flat out, SQLite", ours, "cpu_us", theirs)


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
        yield line(work, ours, key, floor, beside_key="frame_cpu_us")


def idle(bench: Bench) -> Lines:
    games = bench.size(3000)
    ours, floor = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold("idle", "--games", games)),
        ("floor", lambda: run_floor("idle", games)),
    )
    yield line(f"Memory an idle seated socket, of {2 * games:,}", ours, "socket_kib", floor)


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
    yield line(f"p99 to the opponent, {work}", ours, "p99_ms", floor)
    yield line("Moves that were due but never made", ours, "overdue")
    yield line("One disk sync", disk, "sync_ms")
    yield line(f"CPU a move, {work}", ours, "cpu_us", tenth)


def steady(bench: Bench) -> Lines:
    """As `paced`, but long enough for pings, and with games that end and are replaced."""
    games, seconds = bench.size(9000), 20
    words = ("--games", games, "--pace", "1s", "--mixed")
    ours, floor = alternate(
        bench,
        ("Ninefold", lambda: bench.ninefold(*words, seconds=seconds)),
        ("floor", lambda: bench.floor(games, pace=1, seconds=5)),
    )
    work = f"{games:,} games at a move a second, which end and are replaced"
    yield line(f"p99 to the opponent, {work}", ours, "p99_ms", floor)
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
    yield line(f"{work} {ours.name}", ours, "cpu_us", tenth)


def pairing(bench: Bench, what: str) -> Lines:
    return tenfold(bench, "CPU a pairing, beside", what, 1000, "pair", "--games", 20, f"--{what}")


def stored(bench: Bench) -> Lines:
    stores = [large_store(bench, bench.size(games)) for games in (1_000_000, 100_000)]
    games, tenth_games, hellos, tenth_hellos = alternate(
        bench,
        *((f"{s.games:,} games", partial(look_up, bench, s, "games", s.codes)) for s in stores),
        *((f"{s.games:,} games", partial(look_up, bench, s, "players", s.tokens)) for s in stores),
    )
    among = f"{games.name} stored"
    yield line(f"CPU a look-up of a game, {among}", games, "cpu_us", tenth_games)
    yield line(f"CPU a returning `hello`, {among}", hellos, "cpu_us", tenth_hellos)
    yield line(f"Start-up, {among}", games, "start_ms", tenth_games)


def page(bench: Bench) -> Lines:
    store = large_store(bench, bench.size(1_000_000))
    few, many = (partial(look_up, bench, store, "pages", keys) for keys in store.pages)
    ours, hundredth = alternate(
        bench, (f"{store.games // 10:,} games", many), (f"{store.games // 1000:,} games", few)
    )
    yield line(f"CPU a page of a player with {ours.name}", ours, "cpu_us", hundredth)


def restart(bench: Bench) -> Lines:
    games = bench.size(9000)
    (ours,) = alternate(bench, ("Ninefold", lambda: bench.restart(games)))
    yield line(f"Start-up after `kill -9` with {games:,} games in play", ours, "start_ms")
    work = f"From then until {2 * games:,} sockets are back and every game has moved"
    yield line(work, ours, "seconds")


ROWS: dict[str, Callable[[Bench], Lines]] = {
    "sqlite": partial(flat_out, in_memory=False),
    "colyseus": colyseus,
    "memory": partial(flat_out, in_memory=True),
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
    "round": round_end,
    "gallery": gallery,
    "fairness": fairness,
}


def trickle(bench: Bench, other: Path) -> Lines:
    games = bench.size(1000)

    def play(build: Bench) -> Figures:
        return build.ninefold("--games", games, "--pace", "1s", "--mixed", seconds=6)

    ours, theirs = alternate(
        bench,
        ("Ninefold", partial(play, bench)),
        ("Other build", partial(play, replace(bench, server=other))),
    )
    yield line(f"CPU a move, {games:,} moves a second", ours, "cpu_us", theirs)
    yield line("The same, p99 to the opponent", ours, "p99_ms", theirs)


def rows_for(args: argparse.Namespace) -> dict[str, Callable[[Bench], Lines]]:
    """The rows that can run with what the flags give."""
    if args.beside:
        other = args.beside.resolve()
        return {
            "sqlite": partial(two_builds, other=other, in_memory=False),
            "memory": partial(two_builds, other=other, in_memory=True),
            "trickle": partial(trickle, other=other),
            "page": partial(page_beside, other=other),
            "size": partial(sizes, other=other, postgres=args.postgres),
        }
    if args.postgres and args.nats:
        return ROWS | {"failover": partial(failover, postgres=args.postgres, nats=args.nats)}
    return ROWS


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
    add("--beside", type=Path, metavar="BINARY", help="another build, for rows of their own")
    add("--postgres", metavar="URL", help="a spare database, for the rows size and failover")
    add("--nats", metavar="URL", help="for the row failover")
    add("--dir", type=Path, default=TARGET, help="where stores go for a while (default: target)")
    add("--shrink", type=positive, default=1, metavar="N", help="a quick trial at 1/N of the sizes")
    args = parser.parse_intermixed_args()
    if unknown := [row for row in args.rows if row not in rows_for(args)]:
        rows = ", ".join(rows_for(args))
        parser.error(f"with these flags there is no row {unknown[0]}; there are {rows}")
    paths = (args.server, args.load, args.dir, args.beside)
    if missing := [path for path in paths if path and not path.exists()]:
        parser.error(f"{missing[0]} is missing")
    if not {SERVER_CORE, DRIVER_CORE} <= os.sched_getaffinity(0):
        parser.error(f"it needs cores {SERVER_CORE} and {DRIVER_CORE}")
    return args


def main() -> int:
    args = arguments()
    # So that the servers and the stores go too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    allow_all_descriptors()
    table, status = [HEADINGS, ["---"] * len(HEADINGS)], 0
    with tempfile.TemporaryDirectory(prefix="measure-", dir=args.dir) as folder:
        server, load = args.server.resolve(), args.load.resolve()
        bench = Bench(server, load, Path(folder), args.runs, args.shrink)
        rows = rows_for(args)
        for row in args.rows or rows:
            print(f"{row}:", file=sys.stderr)
            try:
                table.extend(rows[row](bench))
            except Failed as why:
                print(f"  failed: {why}", file=sys.stderr)
                table.append([row, f"**failed**: {why}", *[""] * (len(HEADINGS) - 2)])
                status = 1
    for cells in table:
        print(f"| {' | '.join(cells)} |")
    return status


if __name__ == "__main__":
    sys.exit(main())
