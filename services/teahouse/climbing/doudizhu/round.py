"""What a round of Dou Dizhu adds to a climbing one: a landlord, two farmers and the kitty."""

from teahouse.climbing.doudizhu.rulebook import DoudizhuRulebook
from teahouse.climbing.round import ClimbingRound
from teahouse.v1 import climbing_pb2 as pb
from teahouse.v1.cards_pb2 import Card


class DoudizhuRound(ClimbingRound):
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
        """From the seat after the landlord."""
        return self.seats_from(self.landlord)[1:]

    @property
    def shown_kitty(self) -> list[Card.ValueType]:
        return list(map(Card.ValueType, self.position.stock)) if self.has_landlord else []

    def make_landlord(self, seat: int) -> None:
        self._landlord = seat
        self.give(seat, self.stock)
        self.stock = []
        chosen = pb.ClimbingLandlordChosen(seat=seat, kitty=self.shown_kitty)
        self.tell(pb.ClimbingEvent(landlord_chosen=chosen))

    def multiplier(self, seat: int) -> int:
        if not self.has_landlord:
            return 0
        return sum(map(self.product_for, self.farmers if seat == self.landlord else [seat]))

    def view(self, seat: int | None) -> pb.ClimbingView:
        view = super().view(seat)
        if self.has_landlord:
            view.landlord = self.landlord
            view.kitty.extend(self.shown_kitty)
        return view

    def public_cards(self) -> set[int]:
        return super().public_cards().union(self.shown_kitty)
