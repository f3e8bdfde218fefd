"""A cursor over a hand, and the places in it that have been picked."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from textual.geometry import Region

from teahouse.terminal.drawing import palette
from teahouse.terminal.drawing.canvas import Canvas

PieceT = TypeVar("PieceT", bound=int)


class Selection(Generic[PieceT]):
    """Which card or tile of a hand the cursor is on, and which have been picked."""

    def __init__(self) -> None:
        self.hand: list[PieceT] = []
        self.places: set[int] = set()
        self.cursor = 0

    @property
    def picked(self) -> list[PieceT]:
        return [self.hand[place] for place in sorted(self.places)]

    def hold(self, hand: Iterable[PieceT]) -> None:
        """Takes the latest hand. What was picked stays picked while the hand is the same."""
        if (new := list(hand)) != self.hand:
            self.hand = new
            self.places.clear()
            self.cursor = max(0, min(self.cursor, len(new) - 1))

    def pick(self, pieces: Iterable[int], alike: Callable[[int], int] = int) -> None:
        self.places.clear()
        for piece in pieces:
            if places := self.unpicked(lambda held: alike(held) == alike(piece)):  # noqa: B023
                self.toggle(places[0])

    def unpicked(self, wanted: Callable[[int], bool]) -> list[int]:
        return [p for p, held in enumerate(self.hand) if wanted(held) and p not in self.places]

    def toggle(self, place: int) -> None:
        self.cursor = place
        self.places ^= {place}

    def press(self, key: str) -> None:
        if not self.hand:
            return
        if key in ("left", "right"):
            self.cursor = (self.cursor + (1 if key == "right" else -1)) % len(self.hand)
        elif key in ("space", "up"):
            self.toggle(self.cursor)
        elif key in ("down", "backspace"):
            self.places.clear()

    def draw_cursor(self, canvas: Canvas, spots: Sequence[Region]) -> None:
        if spots:
            canvas.put(spots[self.cursor].x + 1, spots[self.cursor].bottom, "▲", palette.GOLD)
