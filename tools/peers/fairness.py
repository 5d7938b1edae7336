"""What ordinary players see while one other address takes all it can, within the default limits."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from bench import Bench
from processes import DRIVER_CORE, Failed, Figures, drive, pinned, serve
from table import alternate, line

GREEDS = {
    "qr": "QR codes on 200 connections",
    "pages": "pages and assets on 200 connections",
    "look-ups": "look-ups, exports and reviews on 200 connections",
    "churn": "200 sockets that come and go",
    "requests": "requests on 1,000 sockets",
    "moves": "250 games flat out",
    "computer": "115 games against level 8 on `26x26`",
    "all": "all of the above at once",
    "long-search": "one game against level 8",
    "spectators": "one game flat out with 998 spectators",
    "followers": "900 sockets that follow the lobby",
}
SECONDS = 3


def beside(bench: Bench, greed: str | None) -> Figures:
    with ExitStack() as stack:
        store = stack.enter_context(bench.empty_store())
        flags = ("--listen", "127.0.0.1:0", "--log", "warn", "--store", store)
        server = stack.enter_context(serve(bench.server, *flags))
        hog = None
        if greed:
            # It shares the players' core, and must not be what delays them.
            command = ("nice", "-n", 19, bench.load, server.address, "hog", greed)
            hog = stack.enter_context(pinned(DRIVER_CORE, *command, "--duration", "30s"))
            said = hog.stderr.readline().strip() if hog.stderr else ""
            if said != "hogging":
                raise Failed(said or "the hog did not start")
        words = ("--games", 10, "--duration", f"{bench.seconds(SECONDS)}s", "--json")
        figures = drive(bench.load, server.address, "bystand", *words)
        if hog and hog.poll() is not None:
            raise Failed(f"the hog stopped early: {hog.communicate()[1].strip()}")
        return figures


def fairness(bench: Bench) -> Iterator[list[str]]:
    kinds = ((greed, partial(beside, bench, greed)) for greed in GREEDS)
    quiet, *hogged = alternate(bench, ("Quiet", partial(beside, bench, None)), *kinds)
    for ours in hogged:
        yield line(f"p99 to the opponent, beside {GREEDS[ours.name]}", ours, "p99_ms", quiet)
        yield line("The same, the computer's reply, p50", ours, "reply_p50_ms", quiet)
