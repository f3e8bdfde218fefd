"""Counts cards: how likely another seat is to hold a better play."""

from collections.abc import Collection
from functools import cache
from math import comb

from teahouse.climbing.doudizhu.worth import BOMB_WIDTH, Group, count_of, tally
from teahouse.climbing.hands import LOWEST, TWO
from teahouse.rules.cards import ACE, BIG_JOKER, DECK_54, SMALL_JOKER
from teahouse.v1.climbing_pb2 import ClimbingView

_NATURAL_CARDS = frozenset(DECK_54)
_STRENGTHS = range(BIG_JOKER + 1)


class HiddenHand:
    """Another seat's cards: those known to be there, and the rest as drawn from the unseen ones.

    It leaves the wild card out of account.
    """

    def __init__(self, size: int, known: Collection[int], unseen: Collection[int]) -> None:
        self.size = size
        self._pool = len(unseen)
        self._drawn = min(size - len(known), self._pool)
        self._known, self._unseen = _counts(known), _counts(unseen)

    def chance_to_beat(self, group: Group) -> float:
        """The chance that it can beat the group with a play of the same shape."""
        top, width, length = group
        if width == length == 1:
            if any(self._known[top + 1 :]):
                return 1.0
            return _chance_of_at_least(1, sum(self._unseen[top + 1 :]), self._drawn, self._pool)
        if width * length > self.size:
            return 0.0
        lacks_all = 1.0
        for higher in range(top + 1, (ACE if length > 1 else TWO) + 1):
            has = 1.0
            for rank in range(higher - length + 1, higher + 1):
                has *= self._chance_to_hold(rank, width)
            lacks_all *= 1 - has
        if width == BOMB_WIDTH and top <= TWO:
            lacks_all *= 1 - self._chance_to_hold(SMALL_JOKER, 1) * self._chance_to_hold(
                BIG_JOKER, 1
            )
        return 1 - lacks_all

    def _chance_to_hold(self, rank: int, wanted: int) -> float:
        lacking = wanted - self._known[rank]
        return _chance_of_at_least(lacking, self._unseen[rank], self._drawn, self._pool)


def hidden_hands(view: ClimbingView) -> dict[int, HiddenHand]:
    """The other seats' hands. A shown hand is known, as is the unplayed part of the kitty."""
    played = {card for seat in view.seats for card in seat.played}
    known = {
        seat: set(public.shown_hand or (view.kitty if seat == view.landlord else ())) - played
        for seat, public in enumerate(view.seats)
        if seat != view.seat
    }
    unseen = _NATURAL_CARDS.difference(played, view.hand, *known.values())
    return {seat: HiddenHand(view.seats[seat].card_count, known[seat], unseen) for seat in known}


def _counts(cards: Collection[int]) -> list[int]:
    hand = tally(cards)
    return [count_of(hand, rank) if rank >= LOWEST else 0 for rank in _STRENGTHS]


@cache
def _chance_of_at_least(wanted: int, good: int, drawn: int, pool: int) -> float:
    fewer = range(min(wanted, drawn + 1))
    return 1 - sum(comb(good, n) * comb(pool - good, drawn - n) for n in fewer) / comb(pool, drawn)
