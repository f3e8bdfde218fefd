"""Hands: whether one is a win, and what it is waiting for.

Sets never cross suits, so each suit is read by itself.
"""

from typing import NamedTuple

from teahouse.mahjong.hands.shapes import COMPLETE, TILE_SHAPES, completing, is_one_short, shape_of
from teahouse.mahjong.hands.tiles import COPIES, Suit, Tile, Tiles, by_suit, minus, plus, suit_of
from teahouse.v1 import mahjong_pb2 as pb

PUNG_MELD = pb.MAHJONG_MELD_KIND_PUNG
DISCARD_KONG = pb.MAHJONG_MELD_KIND_DISCARD_KONG
ADDED_KONG = pb.MAHJONG_MELD_KIND_ADDED_KONG
CONCEALED_KONG = pb.MAHJONG_MELD_KIND_CONCEALED_KONG

MAX_SUITS = 2


class Meld(NamedTuple):
    """A pung or a kong that has been laid on the table."""

    kind: pb.MahjongMeldKind.ValueType
    tile: Tile
    from_seat: int | None = None

    @property
    def tiles(self) -> Tiles:
        return (self.tile,) * (3 if self.kind == PUNG_MELD else 4)

    def to_message(self) -> pb.MahjongMeld:
        return pb.MahjongMeld(kind=self.kind, tile=self.tile, from_seat=self.from_seat)


class Hand(NamedTuple):
    """A seat's concealed tiles and melds.

    Its size says how many sets it needs, so the same code serves four seats and six.
    """

    concealed: Tiles
    melds: tuple[Meld, ...] = ()

    def plus(self, *tiles: Tile) -> "Hand":
        return Hand(plus(self.concealed, *tiles), self.melds)

    def minus(self, *tiles: Tile) -> "Hand":
        return Hand(minus(self.concealed, *tiles), self.melds)

    def with_meld(self, meld: Meld) -> "Hand":
        """Adds a meld whose tiles have already left the hand. An added kong replaces its pung."""
        if meld.kind == ADDED_KONG:
            melds = tuple(meld if old.tile == meld.tile else old for old in self.melds)
            return Hand(self.concealed, melds)
        return Hand(self.concealed, (*self.melds, meld))

    def pung_of(self, tile: Tile) -> Meld | None:
        return next((m for m in self.melds if m.tile == tile and m.kind == PUNG_MELD), None)

    @property
    def size(self) -> int:
        """The number of tiles, with a kong counted as three."""
        return len(self.concealed) + 3 * len(self.melds)

    @property
    def all_tiles(self) -> Tiles:
        tiles = self.concealed
        for meld in self.melds:
            tiles += meld.tiles
        return tiles

    @property
    def suits(self) -> set[Suit]:
        return set(map(suit_of, self.all_tiles))

    @property
    def is_seven_pairs(self) -> bool:
        return len(self.concealed) == 14 and self.concealed[::2] == self.concealed[1::2]

    @property
    def is_complete(self) -> bool:
        """Whether it is sets and a pair, or seven pairs, in any number of suits."""
        # Of 3n + 2 tiles in three suits, exactly one suit has the pair if each is complete.
        return len(self.concealed) % 3 == 2 and (
            COMPLETE.issuperset(map(shape_of, by_suit(self.concealed))) or self.is_seven_pairs
        )

    @property
    def is_win(self) -> bool:
        return self.is_complete and len(self.suits) <= MAX_SUITS

    def waits(self) -> list[Tile]:
        """The tiles that would make it a win, except any of which it holds all four."""
        if len(self.concealed) % 3 != 1 or len(suits := by_suit(self.concealed)) > MAX_SUITS:
            return []
        unfinished = [tiles for tiles in suits if shape_of(tiles) not in COMPLETE]
        found = _seventh_pair(self.concealed)
        if len(unfinished) <= 1:
            found += [tile for tiles in unfinished or suits for tile in completing(tiles)]
        if not found or (self.melds and len(self.suits) > MAX_SUITS):
            return []
        held = self.all_tiles
        return sorted({tile for tile in found if held.count(tile) < COPIES})

    def promising_discards(self) -> list[Tile]:
        """Every discard that would leave it with waits, and a few that would not."""
        suits = by_suit(self.concealed)
        if len(suits) > MAX_SUITS:
            return [tiles[0] for tiles in suits if len(tiles) == 1]
        if len(self.concealed) == 14 and len(set(self.concealed)) <= 8:  # it may have six pairs
            return list(self.concealed)
        shapes = list(map(shape_of, suits))
        unfinished = [shape for shape in shapes if shape not in COMPLETE]
        found = []
        for tiles, shape in zip(suits, shapes, strict=True):
            rest_is_complete = unfinished in ([], [shape])
            for tile in tiles:
                left = shape - TILE_SHAPES[tile]
                if left in COMPLETE or (rest_is_complete and is_one_short(left)):
                    found.append(tile)
        return found


def _seventh_pair(tiles: Tiles) -> list[Tile]:
    if len(tiles) != 13 or len(kinds := set(tiles)) > 7:
        return []
    odd = [tile for tile in kinds if tiles.count(tile) % 2]
    return odd if len(odd) == 1 else []
