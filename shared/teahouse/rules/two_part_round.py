"""A round whose views are one public part, and a part for each seat."""

from abc import abstractmethod
from collections.abc import Iterable

from teahouse.rules.round import ChoicesT, EventT, MoveT, Round, ViewT


class TwoPartRound(Round[MoveT, EventT, ViewT, ChoicesT]):
    """Draws the public part of its views once for all seats, and adds each seat's own part.

    No field may be in both parts, so a seat's own facts can't go inside a public list.
    """

    @abstractmethod
    def public_view(self) -> ViewT:
        """A new message with what everybody knows, which is all that a spectator sees."""

    @abstractmethod
    def own_view(self, seat: int) -> ViewT:
        """What the seat knows besides."""

    def view(self, seat: int | None) -> ViewT:
        view = self.public_view()
        if seat is not None:
            view.MergeFrom(self.own_view(seat))
        return view

    def views(self, seats: Iterable[int | None]) -> list[bytes]:
        # Protobuf reads messages written end to end as one.
        public = self.public_view().SerializeToString()
        return [public if seat is None else public + self.encoded_own_view(seat) for seat in seats]

    def encoded_own_view(self, seat: int) -> bytes:
        return self.own_view(seat).SerializeToString()
