"""Trains a large net by self-play from nothing. It is too slow to ship, and teaches the small one.

The net gives each move a prior and a value. Play follows the prior tilted towards the better
values. The prior then learns that tilted policy, and the value of each move played learns what
came of it.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from games import DEVICE, PADDED_FEATURES, Games, sample
from schedule import rounds

WIDTH, BLOCKS = 1024, 4
INPUTS = PADDED_FEATURES + 128

# Moves whose values differ by about this much are both played.
TEMPERATURE = 0.03
# How firmly the tilted policy is held to the prior.
CAUTION = 0.1
# The weight of what really happened next, against the net's own estimate.
TRACE = 0.85
PLIES_A_ROUND = 32
BATCHES_A_ROUND = 128


@dataclass(frozen=True)
class Opinion:
    inputs: Tensor
    legal: Tensor
    policy: Tensor
    value: Tensor


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(INPUTS, WIDTH)
        self.inner = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(BLOCKS))
        self.outer = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(BLOCKS))
        self.exit = nn.Linear(WIDTH, 192)
        # Each block starts as the identity, which trains well with no normalisation.
        for layer in [*self.outer, self.exit]:
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)

    def forward(self, inputs: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        """The log of each move's prior, and its value for the mover."""
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            x = self.entry(inputs.to(torch.bfloat16 if DEVICE.type == "cuda" else torch.float))
            for inner, outer in zip(self.inner, self.outer, strict=True):
                x = x + outer(inner(x).relu())
            heads = self.exit(x.relu()).float()
        return heads[:, :81].masked_fill(~legal, -1e4).log_softmax(-1), heads[:, 81:162].tanh()

    @torch.no_grad()
    def judge(self, games: Games) -> Opinion:
        legal = games.legal()
        inputs = torch.cat([games.features(), legal, games.counts[:, None]], -1)
        inputs = nn.functional.pad(inputs, (0, INPUTS - inputs.shape[1]))
        log_prior, values = self(inputs, legal)
        policy = ((values + CAUTION * log_prior) / (TEMPERATURE + CAUTION)).softmax(-1)
        return Opinion(inputs, legal, policy, (policy * values).sum(-1))


def choose(games: Games, opinion: Opinion, stray: float) -> tuple[Tensor, Tensor]:
    """A move for each game, and whether it was a random one. Openings stray the most."""
    strays = torch.rand_like(opinion.value) < stray + 0.5 / (1 + games.plies) ** 1.5
    return sample(torch.where(strays[:, None], opinion.legal.float(), opinion.policy)), strays


def self_play(teacher: Teacher, games: Games) -> tuple[Games, list[Tensor]]:
    """Plays on, and gives inputs, legal moves, policies, moves, and what each move was worth."""
    plies = []
    for _ in range(PLIES_A_ROUND):
        opinion = teacher.judge(games)
        moves, strays = choose(games, opinion, stray=0.03)
        games, over, result = games.play(moves)
        plies.append((opinion, moves, strays, over, result))

    rows = []
    reply_worth = teacher.judge(games).value
    for opinion, moves, strays, over, result in reversed(plies):
        worth = torch.where(over, result, -reply_worth)
        rows.append((opinion.inputs, opinion.legal, opinion.policy, moves, worth))
        # What followed a random move says nothing of the position before it.
        reply_worth = opinion.value.lerp(worth, TRACE * ~strays)
    return games, [torch.cat(column) for column in zip(*rows, strict=True)]


def train(minutes: float, size: int) -> Teacher:
    teacher: Teacher = Teacher().to(DEVICE)
    optimiser = torch.optim.AdamW(teacher.parameters(), 7e-4, (0.9, 0.98), fused=True)
    games, positions = Games.start(size), 0
    for report in rounds(optimiser, minutes):
        games, columns = self_play(teacher, games)
        positions += size * PLIES_A_ROUND
        for batch in torch.randperm(size * PLIES_A_ROUND, device=DEVICE).chunk(BATCHES_A_ROUND):
            inputs, legal, policy, moves, worth = (column[batch] for column in columns)
            log_prior, values = teacher(inputs, legal)
            prior_loss = -(policy * log_prior).sum(-1).mean()
            value_loss = (values.gather(1, moves[:, None])[:, 0] - worth).square().mean()
            optimiser.zero_grad()
            (prior_loss + 4 * value_loss).backward()
            nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
            optimiser.step()
        if report:
            start = teacher.judge(Games.start(2)).value.tolist()
            print(
                f"{positions:>13,} positions: prior loss {prior_loss:.3f}, "
                f"value loss {value_loss:.4f}, X starts at {start[0]:+.2f} ({start[1]:+.2f} :count)",
                flush=True,
            )
    print(f"{positions:,} positions in all")
    return teacher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="where to save the net")
    parser.add_argument("--minutes", type=float, default=5.2)
    parser.add_argument("--games", type=int, default=65536, help="played side by side")
    options = parser.parse_args()
    torch.manual_seed(9)
    torch.save(train(options.minutes, options.games).half().state_dict(), options.output)


if __name__ == "__main__":
    main()
