"""One suit's tiles as a number, and every such number that divides into sets and perhaps a pair."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from teahouse.mahjong.hands.tiles import ALL_TILES, RANKS, TILES_OF, Tile, Tiles, rank_of, suit_of

Shape: TypeAlias = int  # each hexadecimal digit counts a rank, from the right: 1123 is 0x112

MAX_SETS = 4
_RUN = 0x111
_RANK_SHAPES = [16 ** (rank - 1) for rank in RANKS]
TILE_SHAPES = {tile: _RANK_SHAPES[rank_of(tile) - 1] for tile in ALL_TILES}


def _made_of(alike: Sequence[Shape], run_starts: Sequence[Shape]) -> frozenset[Shape]:
    """Every shape made of up to four of these triplets and runs, with or without a pair."""
    sets = [0, *(3 * rank for rank in alike), *(_RUN * rank for rank in run_starts)]
    shapes = {0}
    for _ in range(MAX_SETS):
        shapes = _each_with_each(shapes, sets)
    return frozenset(_each_with_each(shapes, [0, *(2 * rank for rank in alike)]))


def _each_with_each(shapes: Iterable[Shape], groups: Sequence[Shape]) -> set[Shape]:
    """Adds each group to each shape, leaving out any sum that has five tiles of a rank.

    Such a sum is found by adding 3 to every digit, which takes a 5 or more to 8 or more.
    """
    sums = {shape + group for shape in shapes for group in groups}
    return {shape for shape in sums if not (shape + 0x333333333) & 0x888888888}


COMPLETE = _made_of(_RANK_SHAPES, _RANK_SHAPES[:7])
NO_RUNS = _made_of(_RANK_SHAPES, [])
# With a 1 or a 9 in each set, and in the pair.
ALL_TERMINALS = _made_of(_RANK_SHAPES[::8], _RANK_SHAPES[:7:6])


def shape_of(one_suit: Tiles) -> Shape:
    return sum(map(TILE_SHAPES.__getitem__, one_suit))


def is_one_short(shape: Shape) -> bool:
    return not COMPLETE.isdisjoint(map(shape.__add__, _RANK_SHAPES))


def completing(one_suit: Tiles) -> list[Tile]:
    shape, suit = shape_of(one_suit), suit_of(one_suit[0])
    return [tile for tile in TILES_OF[suit] if shape + TILE_SHAPES[tile] in COMPLETE]
