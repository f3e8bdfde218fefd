"""The wall, from which tiles are drawn."""

from collections.abc import Sequence

from teahouse.mahjong.hands.tiles import Tile


class Wall:
    """The tiles still to be drawn. It is false once it is empty."""

    def __init__(self, stock: Sequence[int], seats: int) -> None:
        self._stock = stock
        self._seats = seats
        self.drawn_count = 0

    def __len__(self) -> int:
        return len(self._stock) - self.drawn_count

    @property
    def in_last_tiles(self) -> bool:
        """Whether fewer tiles than seats are left, so that every win is taken with no move."""
        return len(self) < self._seats

    def draw(self) -> Tile:
        self.drawn_count += 1
        return Tile(self._stock[self.drawn_count - 1])
