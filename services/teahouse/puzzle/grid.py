"""A board's cells, which the rules number from 0, row by row."""

from typing import NamedTuple

from teahouse.rules.parsing.errors import malformed_move
from teahouse.v1.puzzle_pb2 import PuzzleCell, TilePair


class Grid(NamedTuple):
    """The size of a board. It converts between the contract's cells and their numbers."""

    rows: int
    columns: int

    @property
    def size(self) -> int:
        return self.rows * self.columns

    def number(self, cell: PuzzleCell) -> int:
        """A cell's number. A cell off the board is refused."""
        if not (0 <= cell.row < self.rows and 0 <= cell.column < self.columns):
            last = f"{self.rows - 1},{self.columns - 1}"
            raise malformed_move(f"{write_cell(cell)} is off the board, which is 0,0 to {last}")
        return cell.row * self.columns + cell.column

    def cell(self, number: int) -> PuzzleCell:
        return PuzzleCell(row=number // self.columns, column=number % self.columns)

    def pair(self, first: int, second: int) -> TilePair:
        return TilePair(first=self.cell(first), second=self.cell(second))


def write_cell(cell: PuzzleCell) -> str:
    return f"{cell.row},{cell.column}"
