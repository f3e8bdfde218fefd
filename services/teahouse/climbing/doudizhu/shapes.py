"""Dou Dizhu's combinations, in terms of strengths: 3 to 14, then 15 for the 2, then the jokers."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from teahouse.climbing.rulebook import Kind, Pattern
from teahouse.rules.cards import ACE, BIG_JOKER, SMALL_JOKER, WILD
from teahouse.v1.climbing_pb2 import CombinationKind

SINGLE = CombinationKind.COMBINATION_KIND_SINGLE
PAIR = CombinationKind.COMBINATION_KIND_PAIR
TRIO = CombinationKind.COMBINATION_KIND_TRIO
TRIO_SINGLE = CombinationKind.COMBINATION_KIND_TRIO_SINGLE
TRIO_PAIR = CombinationKind.COMBINATION_KIND_TRIO_PAIR
STRAIGHT = CombinationKind.COMBINATION_KIND_STRAIGHT
PAIR_CHAIN = CombinationKind.COMBINATION_KIND_PAIR_CHAIN
TRIO_CHAIN = CombinationKind.COMBINATION_KIND_TRIO_CHAIN
AIRPLANE_SINGLES = CombinationKind.COMBINATION_KIND_AIRPLANE_SINGLES
AIRPLANE_PAIRS = CombinationKind.COMBINATION_KIND_AIRPLANE_PAIRS
FOUR_SINGLES = CombinationKind.COMBINATION_KIND_FOUR_SINGLES
FOUR_PAIRS = CombinationKind.COMBINATION_KIND_FOUR_PAIRS
BOMB = CombinationKind.COMBINATION_KIND_BOMB
ROCKET = CombinationKind.COMBINATION_KIND_ROCKET

JOKERS = SMALL_JOKER, BIG_JOKER


class Shape(NamedTuple):
    """A main part of one rank or a chain of them, and what each of its ranks carries."""

    width: int
    shortest_chain: int = 0  # 0 for a main part of one rank
    singles: int = 0
    pairs: int = 0

    @property
    def cards_a_rank(self) -> int:
        return self.width + self.singles + 2 * self.pairs


SHAPES = {
    SINGLE: Shape(1),
    PAIR: Shape(2),
    TRIO: Shape(3),
    TRIO_SINGLE: Shape(3, singles=1),
    TRIO_PAIR: Shape(3, pairs=1),
    STRAIGHT: Shape(1, shortest_chain=5),
    PAIR_CHAIN: Shape(2, shortest_chain=3),
    TRIO_CHAIN: Shape(3, shortest_chain=2),
    AIRPLANE_SINGLES: Shape(3, shortest_chain=2, singles=1),
    AIRPLANE_PAIRS: Shape(3, shortest_chain=2, pairs=1),
    FOUR_SINGLES: Shape(4, singles=2),
    FOUR_PAIRS: Shape(4, pairs=2),
    BOMB: Shape(4),
}
ALL_KINDS = frozenset({*SHAPES, ROCKET})


@lru_cache(2**11)
def classify(strengths: tuple[int, ...], kinds: frozenset[Kind]) -> Pattern | None:
    counts = Counter(sorted(strengths))
    if not counts or WILD in counts or any(counts[joker] > 1 for joker in JOKERS):
        return None
    if tuple(counts) == JOKERS:
        return Pattern(ROCKET, BIG_JOKER, JOKERS)
    for kind, shape in SHAPES.items():
        length, spare = divmod(len(strengths), shape.cards_a_rank)
        long_enough = length >= shape.shortest_chain if shape.shortest_chain else length == 1
        if spare or not long_enough or kind not in kinds:
            continue
        full = [rank for rank, count in counts.items() if count == shape.width]
        for start, top in zip(full, full[length - 1 :], strict=False):
            main = range(start, top + 1)
            if len(main) != length or (shape.shortest_chain and top > ACE):
                continue
            rest = {rank: count for rank, count in counts.items() if rank not in main}
            if _may_attach(rest, main) and (not shape.pairs or set(rest.values()) == {2}):
                in_order = *sorted([*main] * shape.width), *Counter(rest).elements()
                return Pattern(kind, top, in_order)
    return None


def most_attached(rank: int, main: range) -> int:
    """How many cards of a rank may be attached: never four, nor a trio next to the chain."""
    return 2 if rank in (main.start - 1, main.stop) and rank <= ACE else 3


def _may_attach(attached: Mapping[int, int], main: range) -> bool:
    if SMALL_JOKER in attached and BIG_JOKER in attached:
        return False
    return all(count <= most_attached(rank, main) for rank, count in attached.items())
