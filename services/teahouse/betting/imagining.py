"""How the Show Hand and Che Xuan bots imagine the cards that they can't see."""

from collections.abc import Iterable

from teahouse.betting.hands import Cards
from teahouse.betting.moves import ALL_IN, CALL, CHECK, RAISE, REST, SHOW_HAND
from teahouse.betting.pot_round import STILL_IN
from teahouse.rules.shuffle import RandomStream
from teahouse.v1.betting_pb2 import BettingSeat, BettingView
from teahouse.v1.cards_pb2 import Card

# A seat that bets is given the best of several imagined holdings, unless it is taken to bluff.
_HOLDINGS = {CHECK: 1, REST: 1, CALL: 2, RAISE: 4, ALL_IN: 3, SHOW_HAND: 4}
_BLUFF_ONE_IN = 2


def rivals(view: BettingView) -> list[BettingSeat]:
    return [s for seat, s in enumerate(view.seats) if seat != view.seat and s.status in STILL_IN]


def unseen_cards(view: BettingView, deck: Iterable[Card.ValueType]) -> list[Card.ValueType]:
    seen = {*view.cards, *(card for seat in view.seats for card in seat.face_up)}
    return [card for card in deck if card not in seen]


def holdings_to_choose_from(rival: BettingSeat, view: BettingView, stream: RandomStream) -> int:
    if not stream.below(_BLUFF_ONE_IN):
        return 1
    return _HOLDINGS.get(rival.last_move.verb, 1 if view.betting_number == 1 else 2)


def filled(held: Cards, size: int, left: list[Card.ValueType], stream: RandomStream) -> Cards:
    """Takes the cards that the hand lacks out of `left`."""
    return [*held, *[left.pop(stream.below(len(left))) for _ in range(size - len(held))]]
