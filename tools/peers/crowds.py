"""The rows in which much happens at once: a round's end, a large audience and a server's death."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack

from bench import Bench
from processes import DRIVER_CORE, SERVER_CORE, Failed, Figures, Word, figures_of, pinned, serve
from storage import spare_schema
from table import alternate, line

Lines = Iterator[list[str]]

# Nobody makes a line of 26, so one game lasts for the whole run.
ENDLESS = "26x26k26"


def until_seated(driver: subprocess.Popen[str]) -> None:
    log = []
    for text in driver.stderr or ():
        if text.startswith("seated"):
            return
        log.append(text.strip())
    raise Failed(" ".join(log[-3:]))


def round_end(bench: Bench) -> Lines:
    games = bench.size(9000)
    paced = ("--games", games, "--pace", "1s")
    ours, steady = alternate(
        bench,
        ("together", lambda: bench.ninefold(*paced, "--round", 2, seconds=10)),
        ("Steady", lambda: bench.ninefold(*paced, "--mixed", seconds=10)),
    )
    work = f"{games:,} games at a move a second, which end and begin again together"
    yield line(f"p99 to the opponent, {work}", ours, "p99_ms", steady)
    yield line("The same, p99 from a game's end until the next", ours, "opening_p99_ms")


def watched(bench: Bench, spectators: int) -> Figures:
    """The players' figures. The spectators have their core only while they do not want it."""
    with bench.new_server(None) as server, ExitStack() as stack:
        game = f"--games 1 --listed --variant {ENDLESS} --pace 40ms --warm-up 12s --duration 10s"
        command: list[Word] = [bench.load, server.address, "--json"]
        players = stack.enter_context(pinned(DRIVER_CORE, *command, *game.split()))
        if not spectators:
            return figures_of(players)
        watch = ("chrt", "--idle", 0, *command, "watch", spectators, "--duration", "23s")
        began, crowd = time.monotonic(), stack.enter_context(pinned(DRIVER_CORE, *watch))
        until_seated(crowd)
        if time.monotonic() - began > 12:
            raise Failed("the spectators were not seated within the warm-up")
        figures = figures_of(players)
        figures_of(crowd)
        return figures


def gallery(bench: Bench) -> Lines:
    crowd = bench.size(10_000)
    ours, alone = alternate(
        bench,
        ("watched", lambda: watched(bench, crowd)),
        ("No spectators", lambda: watched(bench, 0)),
    )
    yield line(f"p99 to the opponent, one game with {crowd:,} spectators", ours, "p99_ms", alone)


def three_servers(bench: Bench, games: int, postgres: str, nats: str, *, kill: bool) -> Figures:
    with ExitStack() as stack:
        command = (*bench.server_command(postgres), "--nats", nats)
        both = f"{SERVER_CORE},{DRIVER_CORE}"
        servers = [stack.enter_context(serve(*command, cores=both)) for _ in range(3)]
        also = [f"--also={server.address.rpartition(':')[2]}" for server in servers[1:]]
        words: list[Word] = [*also, "failover", "--games", games, "--duration", "12s", "--json"]
        driver = stack.enter_context(pinned(DRIVER_CORE, bench.load, servers[0].address, *words))
        until_seated(driver)
        time.sleep(5)
        if kill:
            # The first has the lobby too.
            os.kill(servers[0].pid, signal.SIGKILL)
        return figures_of(driver)


def failover(bench: Bench, postgres: str, nats: str) -> Lines:
    def run(games: int, *, kill: bool) -> Figures:
        with spare_schema(postgres):
            return three_servers(bench, games, postgres, nats, kill=kill)

    few, some, many = map(bench.size, (200, 2000, 6000))
    ours, unharmed, *smaller = alternate(
        bench,
        ("killed", lambda: run(many, kill=True)),
        ("None killed", lambda: run(many, kill=False)),
        (f"{some:,} games", lambda: run(some, kill=True)),
        (f"{few:,} games", lambda: run(few, kill=True)),
    )
    work = "The longest stall when a server of three is killed"
    yield line(f"{work}, {many:,} games", ours, "seconds", unharmed)
    yield from (line(f"The same, {each.name}", each, "seconds") for each in smaller)
