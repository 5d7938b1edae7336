"""Many games of ultimate at once, as tensors, each seen from the side to move."""

from dataclasses import dataclass

import torch
from torch import Tensor

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

ANY_BOARD = 9
OPEN, MINE, THEIRS, DRAWN = range(4)

# For each board: my cells, their cells, the cells that win it for me and for them (9 each), won
# by me, won by them, drawn, wins the game for me, wins it for them, must be played in.
# src/computer/ultimate/features.rs must agree.
FEATURES = 9 * 42
# Matrix products are fastest on multiples of 64.
PADDED_FEATURES = 384

LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
NINE = torch.arange(9, device=DEVICE)


def _mask(cells: Tensor) -> Tensor:
    return (cells * 2**NINE).sum(-1)


_SETS = torch.arange(512, device=DEVICE)
HAS_LINE = torch.stack([_SETS & line == line for line in LINES]).any(0)
COMPLETES_LINE = HAS_LINE[_SETS[:, None] | 2**NINE]

# A small board is a number in base 3: a digit is 0 for empty, 1 for mine and 2 for theirs.
_DIGITS = torch.arange(3**9, device=DEVICE)[:, None] // 3**NINE % 3
_MINE, _THEIRS = _DIGITS == MINE, _DIGITS == THEIRS
SWAPPED = ((2 * _MINE + _THEIRS) * 3**NINE).sum(-1)
STATUS = torch.where((_DIGITS != 0).all(-1), DRAWN, OPEN)
STATUS = torch.where(HAS_LINE[_mask(_THEIRS)], THEIRS, STATUS)
STATUS = torch.where(HAS_LINE[_mask(_MINE)], MINE, STATUS)
_IS_OPEN = (STATUS == OPEN)[:, None]
FREE = (_DIGITS == 0) & _IS_OPEN
PATTERN = torch.cat(
    [
        _MINE & _IS_OPEN,
        _THEIRS & _IS_OPEN,
        COMPLETES_LINE[_mask(_MINE)] & FREE,
        COMPLETES_LINE[_mask(_THEIRS)] & FREE,
        torch.stack([STATUS == MINE, STATUS == THEIRS, STATUS == DRAWN], -1),
    ],
    -1,
)


@dataclass(frozen=True)
class Games:
    boards: Tensor
    next_board: Tensor
    plies: Tensor
    # True where the game is `ultimate:count`.
    counts: Tensor

    @staticmethod
    def start(size: int) -> "Games":
        """The first half are `ultimate`, and the rest `ultimate:count`."""
        zeros = torch.zeros(size, dtype=torch.long, device=DEVICE)
        counts = torch.arange(size, device=DEVICE) >= size // 2
        return Games(zeros[:, None].repeat(1, 9), zeros + ANY_BOARD, zeros, counts)

    def legal(self) -> Tensor:
        wanted = self.next_board[:, None]
        allowed = (wanted == NINE) | (wanted == ANY_BOARD)
        return (FREE[self.boards] & allowed[:, :, None]).flatten(1)

    def features(self) -> Tensor:
        status = STATUS[self.boards]
        decisive = [
            COMPLETES_LINE[_mask(status == side)] & (status == OPEN) for side in (MINE, THEIRS)
        ]
        whole = torch.stack([*decisive, self.next_board[:, None] == NINE], -1)
        features = torch.cat([PATTERN[self.boards], whole], -1).flatten(1)
        return torch.nn.functional.pad(features, (0, PADDED_FEATURES - FEATURES))

    def play(self, moves: Tensor) -> tuple["Games", Tensor, Tensor]:
        """The games after a move each, which of them ended, and the movers' results.

        A move is 9 * board + cell. A game that ends starts again.
        """
        cells = moves % 9
        boards = self.boards.scatter_add(1, (moves // 9)[:, None], (3**cells)[:, None])
        status = STATUS[boards]
        won = HAS_LINE[_mask(status == MINE)]
        over = won | (status != OPEN).all(-1)
        lead = (status == MINE).sum(-1) - (status == THEIRS).sum(-1)
        result = torch.where(won, 1, lead.sign() * (over & self.counts)).float()
        closed = status.gather(1, cells[:, None])[:, 0] != OPEN
        after = Games(
            SWAPPED[boards] * ~over[:, None],
            torch.where(closed | over, ANY_BOARD, cells),
            (self.plies + 1) * ~over,
            self.counts,
        )
        return after, over, result


def sample(weights: Tensor) -> Tensor:
    """An index for each row, in proportion to its weights."""
    race = torch.empty(weights.shape, device=DEVICE).exponential_().clamp_(min=1e-12)
    return (weights / race).argmax(-1)
