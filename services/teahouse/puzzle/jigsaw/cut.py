"""A jigsaw's solution."""

from dataclasses import dataclass
from typing import NamedTuple

from teahouse.rules.round import Position

QUARTER_TURNS = 4


class Drop(NamedTuple):
    """One attempt to place a piece."""

    piece: int
    cell: int
    turns: int


@dataclass(frozen=True, kw_only=True)
class Cut(Position):
    """The solution: each piece's cell, and the clockwise quarter turns that it needs."""

    cells: tuple[int, ...]
    turns: tuple[int, ...]

    def fits(self, drop: Drop) -> bool:
        return (drop.cell, drop.turns) == (self.cells[drop.piece], self.turns[drop.piece])
