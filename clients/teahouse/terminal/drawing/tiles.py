"""Mahjong tiles."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual.geometry import Region

from teahouse.terminal.drawing import palette
from teahouse.terminal.drawing.canvas import Canvas
from teahouse.terminal.texts import say
from teahouse.v1 import mahjong_pb2 as pb

TILE_COLUMNS = 4

_JADE = "#3fa877"
_SUITS = {
    1: ("sign_characters", palette.RED),
    2: ("sign_dots", palette.BLUE),
    3: ("sign_bamboo", palette.GREEN),
}


def suit_of(tile: int) -> int:
    return tile // 10


def suit_sign(suit: int) -> str:
    return say(_SUITS[suit][0])


def chip(*tiles: int, paper: str = palette.IVORY) -> Text:
    """One tile, or several of one suit, as in 123万."""
    suit = suit_of(tiles[0])
    ranks = "".join(str(tile % 10) for tile in tiles)
    return Text(ranks + suit_sign(suit), f"bold {_SUITS[suit][1]} on {paper}")


def in_line(tiles: Sequence[int]) -> Text:
    return Text(" ").join(chip(*suit) for _, suit in groupby(sorted(tiles), suit_of))


def meld_chip(meld: pb.MahjongMeld) -> Text:
    return chip(*[meld.tile] * (3 if meld.kind == pb.MAHJONG_MELD_KIND_PUNG else 4))


def backs(count: int) -> Text:
    return Text("▊" * count, _JADE)


def _rank_mark(tile: int) -> str:
    mark = say("tile_ranks")[tile % 10 - 1]
    return " " * (2 - cell_len(mark)) + mark


def draw_tile(canvas: Canvas, x: int, y: int, tile: int, paper: str = palette.IVORY) -> Region:
    ink = _SUITS[suit_of(tile)][1]
    for line, text in enumerate((_rank_mark(tile), suit_sign(suit_of(tile)))):
        canvas.put(x, y + line, "▏", f"{palette.EDGE} on {paper}")
        canvas.put(x + 1, y + line, set_cell_size(text, 3), f"bold {ink} on {paper}")
    canvas.put(x, y + 2, "▄" * TILE_COLUMNS, f"{_JADE} on {paper}")
    return Region(x, y, TILE_COLUMNS, 3)
