#!/usr/bin/env python3
"""Measures the CPU a move of a lone server and of a cluster, and prints a table in Markdown.

PostgreSQL and NATS must run on this machine, and do nothing else. docs/cluster.md has the method.
"""

import argparse
import os
import statistics
import tempfile
import time
import urllib.request
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

from processes import (
    DRIVER_CORE,
    TARGET,
    Server,
    Word,
    allow_all_descriptors,
    figures_of,
    pinned,
    serve,
)

PROGRAMS = {"ninefold-server": "Servers", "postgres": "PostgreSQL", "nats-server": "NATS"}
WARM_UP_S, MEASURE_S = 3, 6
LOADS = {
    "1,000 games flat out": ["--games", "1000"],
    "1,000 games, a move a second": ["--games", "1000", "--pace", "1s", "--mixed"],
}


def cpu_us() -> Counter[str]:
    """What each program's processes have used so far."""
    used: Counter[str] = Counter()
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            name, _, fields = stat.read_text().partition("(")[2].rpartition(")")
            ticks = sum(map(int, fields.split()[11:15]))
            used[name] += ticks * 1_000_000 // os.sysconf("SC_CLK_TCK")
    return used


def moves(servers: list[Server]) -> int:
    total = 0
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for server in servers:
        with direct.open(f"http://{server.address}/metrics") as metrics:
            total += int(metrics.read().partition(b"\nninefold_moves_total ")[2].split()[0])
    return total


def run(binaries: Path, count: int, flags: list[Word], load: list[str]) -> list[float]:
    """Gives the moves a second, the CPU a move of each program, and their sum."""
    with ExitStack() as stack:
        command = (binaries / "ninefold-server", "--listen", "127.0.0.1:0", "--limits", "off")
        servers = [stack.enter_context(serve(*command, "--log=warn", *flags)) for _ in range(count)]
        also = [f"--also={server.address.rpartition(':')[2]}" for server in servers[1:]]
        words = [servers[0].address, *also, *load, f"--duration={WARM_UP_S + MEASURE_S + 1}s"]
        with pinned(DRIVER_CORE, binaries / "ninefold-load", *words, "--json") as driver:
            next((line for line in driver.stderr or () if line.startswith(f"{WARM_UP_S} s:")), None)
            moves_before, cpu_before = moves(servers), cpu_us()
            time.sleep(MEASURE_S)
            made, cpu = moves(servers) - moves_before, cpu_us() - cpu_before
            figures_of(driver)
    each = [cpu[program] / made for program in PROGRAMS]
    return [made / MEASURE_S, *each, sum(each)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True, metavar="URL", help="a spare PostgreSQL database")
    parser.add_argument("--nats", required=True, metavar="URL")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--binaries", type=Path, default=TARGET / "release", metavar="FOLDER")
    args = parser.parse_args()
    allow_all_descriptors()

    results: dict[str, list[list[float]]] = {}
    for _ in range(args.runs):
        for work, load in LOADS.items():
            with tempfile.TemporaryDirectory() as folder:
                setups: dict[str, tuple[int, list[Word]]] = {
                    "One server, SQLite": (1, ["--store", Path(folder) / "store.db"]),
                    "One server, PostgreSQL": (1, ["--store", args.store]),
                    "Three servers": (3, ["--store", args.store, "--nats", args.nats]),
                }
                for name, (count, flags) in setups.items():
                    figures = run(args.binaries, count, flags, load)
                    results.setdefault(f"{work} | {name}", []).append(figures)

    headings = ["Load", "Set-up", "Moves a second", *PROGRAMS.values(), "In all"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row, runs in results.items():
        rate, *costs = (statistics.median(column) for column in zip(*runs, strict=True))
        print(f"| {row} | {rate:,.0f} | {' | '.join(f'{cost:,.0f} µs' for cost in costs)} |")


if __name__ == "__main__":
    main()
