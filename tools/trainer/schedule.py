"""Training for a given time, whatever the machine gets done in it."""

import math
import time
from collections.abc import Iterator

import torch

WARM_UP = 0.02
REPORTS = 20


def rounds(optimiser: torch.optim.Optimizer, minutes: float) -> Iterator[bool]:
    """Yields until the time is up, and says when to report. The learning rate falls to zero."""
    start, reported = time.monotonic(), 0
    peak = optimiser.defaults["lr"]
    while (done := (time.monotonic() - start) / (60 * minutes)) < 1:
        for group in optimiser.param_groups:
            group["lr"] = peak * min(1, done / WARM_UP) * (1 + math.cos(math.pi * done)) / 2
        due = done * REPORTS >= reported + 0.9
        reported += due
        yield due
