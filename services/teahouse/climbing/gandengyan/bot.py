"""A Gan Deng Yan player that works from its seat's view alone."""

from collections.abc import Iterable
from functools import cache

from teahouse.climbing.gandengyan.rulebook import POWERS, GandengyanRulebook
from teahouse.climbing.hands import TWO, Hand, strength
from teahouse.climbing.moves import PASS, playing
from teahouse.climbing.rulebook import Play
from teahouse.rules.cards import SMALL_JOKER
from teahouse.v1.climbing_pb2 import ClimbingChoices, ClimbingMove, ClimbingView, Combination

Strengths = tuple[int, ...]  # lowest first

# Burdens are in turns: an ordinary play takes one, and one that wins the lead gives some back.
_TWOS_BURDEN = 0.2
_BOMB_BURDEN = -0.3
_SPARE_JOKER_BURDEN = 0.0
# Each card left is paid for if another seat goes out.
_CARD_BURDEN = 0.1
_STRANDED_BURDEN = 5.0
# How much burden the bot accepts to take the lead from a seat that is, or is not, nearly out.
_PRICE_IN_DANGER = 1.5
_USUAL_PRICE = 0.3


def choose(view: ClimbingView, choices: ClimbingChoices) -> ClimbingMove:
    if not choices.hints:
        return ClimbingMove(verb=PASS)
    hand = _strengths(view.hand)
    plays = {_strengths(p.cards): _burden(p) for p in _by_burden(view)}

    @cache
    def burden(left: Strengths) -> float:
        """The burden of these cards, when they are divided into plays in the best way."""
        if not left:
            return 0
        ways = [
            cost + burden(rest)
            for cards, cost in plays.items()
            if cards[0] == left[0] and (rest := _without(left, cards)) is not None
        ]
        if left[0] >= SMALL_JOKER:
            ways.append(_SPARE_JOKER_BURDEN if view.stock_count else _STRANDED_BURDEN)
        return min(ways)

    def burden_after(hint: Combination) -> float:
        rest = _without(hand, _strengths(hint.cards)) or ()
        # A lone joker can't follow, and without a card drawn it can't lead either.
        lone_joker = len(rest) == 1 and rest[0] >= SMALL_JOKER
        return burden(rest) + _CARD_BURDEN * len(rest) + lone_joker

    if going_out := [hint for hint in choices.hints if len(hint.cards) == len(hand)]:
        best = going_out[-1]  # the one that multiplies most
    else:
        best = min(choices.hints, key=burden_after)
        if view.HasField("to_beat"):
            in_danger = view.seats[view.to_beat.seat].card_count <= 2
            price = _PRICE_IN_DANGER if in_danger else _USUAL_PRICE
            if burden_after(best) > burden(hand) + _CARD_BURDEN * len(hand) + price:
                return ClimbingMove(verb=PASS)
    return playing(best)


def _by_burden(view: ClimbingView) -> list[Play]:
    """Every play in the hand, with the best reading of any cards last."""
    plays = GandengyanRulebook().plays_in(Hand(view.hand))
    return sorted(plays, key=_burden, reverse=True)


def _burden(play: Play) -> float:
    return _BOMB_BURDEN if play.kind in POWERS else _TWOS_BURDEN if play.top == TWO else 1


def _strengths(cards: Iterable[int]) -> Strengths:
    return tuple(sorted(map(strength, cards)))


def _without(held: Strengths, taken: Strengths) -> Strengths | None:
    left = list(held)
    for each in taken:
        if each not in left:
            return None
        left.remove(each)
    return tuple(left)
