"""Starts servers and their drivers, each on its own core."""

import json
import os
import resource
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent.parent / "target"

SERVER_CORE, DRIVER_CORE = 0, 1
DRIVER_PATIENCE_S = 180
# Bare, so that no variable can choose another store or host.
ENVIRONMENT = {"PATH": os.environ.get("PATH", os.defpath), "NODE_ENV": "production"}

Word = str | float | Path
Figures = dict[str, float]


class Failed(Exception):
    """A row could not be measured."""


def allow_all_descriptors() -> None:
    """Raises the soft limit to the hard one, for the processes started after it too."""
    _, descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors))


@contextmanager
def pinned(core: int | str, *command: Word) -> Iterator[subprocess.Popen[str]]:
    """Runs a process on the cores given, and kills it with SIGKILL afterwards."""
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
def serve(*command: Word, cores: int | str = SERVER_CORE) -> Iterator[Server]:
    began = time.monotonic()
    with pinned(cores, *command) as process:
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
