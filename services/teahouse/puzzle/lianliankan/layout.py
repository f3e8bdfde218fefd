"""Makes a shuffled deck into a board that can be cleared with no reshuffle."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from teahouse.puzzle.grid import Grid
from teahouse.puzzle.lianliankan.tile_grid import Pair, TileGrid
from teahouse.rules.round import Position


@dataclass(frozen=True, kw_only=True)
class Layout(Position):
    """The board with which every seat starts."""

    grid: Grid
    tiles: tuple[int, ...]
    swaps: tuple[Pair, ...] = ()  # what was done to the shuffled deck


def lay_out(seats: int, grid: Grid, shuffled: Sequence[int]) -> Layout:
    """Plays the board out, and wherever that sticks, swaps two of the tiles that are left.

    The links made before a swap touch neither of its tiles, so they still stand.
    """
    tiles, swaps = list(shuffled), []
    trial = TileGrid(grid, shuffled)
    while trial.occupied():
        if not _sweep(trial):
            first, second = _swap_that_frees(trial)
            swaps.append((first, second))
            for cells in tiles, trial.tiles:
                cells[first], cells[second] = cells[second], cells[first]
    return Layout(seats=seats, grid=grid, tiles=tuple(tiles), swaps=tuple(swaps))


def _sweep(board: TileGrid) -> bool:
    """Makes each link that is open when its turn comes. Gives whether there was any."""
    linked = False
    for first, second in board.matches():
        if board.tiles[first] and board.tiles[second] and board.joins(first, second):
            board.remove(first, second)
            linked = True
    return linked


def _swap_that_frees(board: TileGrid) -> Pair:
    # Some two tiles are always joined: the top ones of two columns, or two of a lone column.
    cells = board.occupied()
    kept, replaced = next(pair for pair in combinations(cells, 2) if board.joins(*pair))
    twin = next(cell for cell in cells if cell != kept and board.tiles[cell] == board.tiles[kept])
    return replaced, twin
