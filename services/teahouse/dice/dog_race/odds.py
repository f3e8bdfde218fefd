"""The dogs' strengths, and the exact odds that follow from them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import floor

from teahouse.rules.shuffle import RandomStream

Pair = tuple[int, int]  # the lower dog first

DOGS = range(1, 7)
PAIRS = list(combinations(DOGS, 2))
STRENGTHS = range(10, 41)


def draw_strengths(stream: RandomStream) -> tuple[int, ...]:
    return tuple(stream.choice(STRENGTHS) for _ in DOGS)


def pair_of(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


def chance_of(pair: Pair, strengths: Sequence[int]) -> Fraction:
    """That one of them wins and the other is then drawn from the rest, either way round."""
    total = sum(strengths)
    one, other = (strengths[dog - 1] for dog in pair)
    return Fraction(one * other, total) * (Fraction(1, total - one) + Fraction(1, total - other))


def odds_hundredths(strengths: Sequence[int], return_rate: float) -> dict[Pair, int]:
    # By way of text, so that 0.95 is 19/20 and not the float nearest to it.
    returned = Fraction(str(return_rate))
    return {pair: floor(100 * returned / chance_of(pair, strengths)) for pair in PAIRS}


def payout_gold(bet_gold: int, odds_hundredths: int) -> int:
    return bet_gold * odds_hundredths // 100
