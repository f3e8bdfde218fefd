"""What a round of Dou Dizhu adds to a climbing one: a landlord, two farmers and the kitty."""

from teahouse.climbing.doudizhu.rulebook import DoudizhuRulebook
from teahouse.climbing.round import ClimbingRound
from teahouse.v1 import climbing_pb2 as pb
from teahouse.v1.cards_pb2 import Card


class DoudizhuRound(ClimbingRound):
    """A climbing round with a landlord, who takes the kitty, and two farmers."""

    rulebook: DoudizhuRulebook
    _landlord: int | None = None

    @property
    def has_landlord(self) -> bool:
        return self._landlord is not None

    @property
    def landlord(self) -> int:
        assert self._landlord is not None
        return self._landlord

    @property
    def farmers(self) -> list[int]:
        """The two farmers, starting with the seat after the landlord."""
        return self.seats_from(self.landlord)[1:]

    def make_landlord(self, seat: int) -> None:
        kitty = list(map(Card.ValueType, self.stock))
        self._landlord, self.stock = seat, []
        self.give(seat, kitty)
        self.table_top.MergeFrom(pb.ClimbingView(landlord=seat, kitty=kitty))
        self.show_multipliers()
        chosen = pb.ClimbingLandlordChosen(seat=seat, kitty=kitty)
        self.tell(pb.ClimbingEvent(landlord_chosen=chosen))

    def multiplier(self, seat: int) -> int:
        if seat == self._landlord:
            return sum(map(self.product_for, self.farmers))
        return self.product_for(seat) if self.has_landlord else 0

    def public_cards(self) -> set[int]:
        return super().public_cards().union(self.table_top.kitty)
