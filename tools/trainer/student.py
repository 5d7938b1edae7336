"""Trains the two small nets that ship, on the teacher's verdicts of its own games.

The arithmetic and the file layout must agree with src/computer/ultimate/net.rs.
"""

import argparse
from pathlib import Path

import torch
from torch import Tensor, nn

from games import DEVICE, FEATURES, PADDED_FEATURES, Games, sample
from schedule import rounds
from teacher import Teacher, choose

VARIANTS = ("ultimate", "ultimate-count")
# What 1.0 is as an integer, in each place.
SUM_ONE, PRODUCT_ONE, WEIGHT_ONE, OUTPUT_ONE = 255, 127, 64, 1024
# Enough for a whole game to be in the pool.
ROUNDS_KEPT = 96
BATCHES_A_ROUND = 8


def as_if(rounded: Tensor, exact: Tensor) -> Tensor:
    """The rounded value, with the exact one's gradient."""
    return exact + (rounded - exact).detach()


class Students(nn.Module):
    """One net for each variant, along the first dimension of everything."""

    def __init__(self, sums: int, hidden: int) -> None:
        super().__init__()
        self.w1 = nn.Parameter(0.05 * torch.randn(2, PADDED_FEATURES, sums))
        self.b1 = nn.Parameter(torch.full((2, 1, sums), 0.2))
        self.w2 = nn.Parameter(torch.randn(2, sums // 2, hidden) / sums**0.5)
        self.b2 = nn.Parameter(torch.full((2, 1, hidden), 0.4))
        self.w3 = nn.Parameter(torch.randn(2, hidden, 1) / hidden**0.5)
        self.b3 = nn.Parameter(torch.zeros(2, 1, 1))

    def forward(self, features: Tensor) -> Tensor:
        left, right = self.b1.baddbmm(features.float(), self.w1).clamp(0, 1).chunk(2, -1)
        products = left * right
        products = as_if((products * PRODUCT_ONE).floor() / PRODUCT_ONE, products)
        w2 = as_if((self.w2 * WEIGHT_ONE).round() / WEIGHT_ONE, self.w2)
        hidden = self.b2.baddbmm(products, w2).clamp(0, 1)
        score = self.b3.baddbmm(hidden, self.w3)[..., 0]
        return score * (1 + score.square()).rsqrt()

    @torch.no_grad()
    def keep_in_range(self) -> None:
        self.w1.clamp_(-2, 2)
        self.w2.clamp_(-127 / WEIGHT_ONE, 127 / WEIGHT_ONE)

    def export(self, variant: int) -> bytes:
        hidden_one = PRODUCT_ONE * WEIGHT_ONE
        # The four weights that one 32-bit lane multiplies lie together.
        w2 = self.w2[variant].unflatten(0, (-1, 4)).transpose(1, 2)
        parts = [
            (self.w1[variant, :FEATURES] * SUM_ONE, "<i2"),
            (self.b1[variant] * SUM_ONE, "<i2"),
            (w2 * WEIGHT_ONE, "i1"),
            (self.b2[variant] * hidden_one, "<i4"),
            (self.w3[variant] * OUTPUT_ONE, "<i4"),
            (self.b3[variant] * hidden_one * OUTPUT_ONE, "<i4"),
        ]
        return b"".join(p.detach().round().cpu().numpy().astype(t).tobytes() for p, t in parts)


def lessons(teacher: Teacher, games: Games) -> tuple[Games, Tensor, Tensor]:
    """Plays one move on. The search judges bad moves too, so half the lessons follow one."""
    opinion = teacher.judge(games)
    aside = teacher.judge(games.play(sample(opinion.legal.float()))[0])
    features = [o.inputs[:, :PADDED_FEATURES].unflatten(0, (2, -1)) for o in (opinion, aside)]
    values = [o.value.unflatten(0, (2, -1)) for o in (opinion, aside)]
    games = games.play(choose(games, opinion, stray=0.08)[0])[0]
    return games, torch.cat(features, 1), torch.cat(values, 1)


def train(students: Students, teacher: Teacher, minutes: float, size: int) -> None:
    optimiser = torch.optim.AdamW(students.parameters(), 3e-3, weight_decay=0.01, fused=True)
    features = torch.zeros(2, ROUNDS_KEPT, size, PADDED_FEATURES, dtype=torch.bool, device=DEVICE)
    values = torch.zeros(2, ROUNDS_KEPT, size, device=DEVICE)
    games, played = Games.start(size), ROUNDS_KEPT
    for slot in range(ROUNDS_KEPT):
        games, features[:, slot], values[:, slot] = lessons(teacher, games)

    for report in rounds(optimiser, minutes):
        slot, played = played % ROUNDS_KEPT, played + 1
        games, features[:, slot], values[:, slot] = lessons(teacher, games)
        picks = torch.randint(ROUNDS_KEPT * size, (BATCHES_A_ROUND, size // 2), device=DEVICE)
        for batch in picks:
            errors = students(features.flatten(1, 2)[:, batch]) - values.flatten(1)[:, batch]
            losses = errors.square().mean(1)
            optimiser.zero_grad()
            losses.sum().backward()
            optimiser.step()
            students.keep_in_range()
        if report:
            misses = ", ".join(f"{miss:.4f}" for miss in losses.sqrt().tolist())
            print(f"{played * size:>13,} positions each: errors {misses}", flush=True)


def write_samples(students: Students, folder: Path) -> None:
    """A random game for each variant, with the net's verdict after each move, for a Rust test."""
    games, ended = Games.start(2), [False, False]
    lines: list[list[str]] = [[], []]
    while not all(ended):
        moves = sample(games.legal().float())
        games, over, _ = games.play(moves)
        verdicts = students(games.features()[:, None])[:, 0]
        for variant in range(2):
            ended[variant] |= bool(over[variant])
            if not ended[variant]:
                lines[variant].append(f"{moves[variant]} {verdicts[variant]:.3f}\n")
    for name, text in zip(VARIANTS, lines, strict=True):
        (folder / f"{name}.sample").write_text("".join(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="what teacher.py saved")
    parser.add_argument("folder", type=Path, help="where to write the nets")
    parser.add_argument("--minutes", type=float, default=7)
    parser.add_argument("--games", type=int, default=65536, help="played side by side")
    parser.add_argument("--sums", type=int, default=512, help="the width of the first layer")
    parser.add_argument("--hidden", type=int, default=16, help="the width of the second")
    options = parser.parse_args()
    torch.manual_seed(9)
    torch.set_float32_matmul_precision("high")

    teacher = Teacher().to(DEVICE)
    teacher.load_state_dict(torch.load(options.teacher, map_location=DEVICE))
    students = Students(options.sums, options.hidden).to(DEVICE)
    train(students, teacher, options.minutes, options.games)
    options.folder.mkdir(parents=True, exist_ok=True)
    for variant, name in enumerate(VARIANTS):
        (options.folder / f"{name}.net").write_bytes(students.export(variant))
    write_samples(students, options.folder)


if __name__ == "__main__":
    main()
