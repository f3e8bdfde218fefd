"""Finds the plays in a hand that has no wild card."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import combinations
from operator import itemgetter
from typing import TypeAlias

from teahouse.climbing.doudizhu.shapes import (
    BOMB,
    JOKERS,
    PAIR,
    ROCKET,
    SHAPES,
    SINGLE,
    TRIO,
    Shape,
    most_attached,
)
from teahouse.climbing.hands import TWO, group_by_strength
from teahouse.climbing.hints import encode, part
from teahouse.climbing.rulebook import Cards, Kind
from teahouse.rules.cards import ACE, BIG_JOKER, SMALL_JOKER

Batch: TypeAlias = tuple[int, bytes]  # a top strength, and the hints of some plays that have it

_ONE_RANK = SINGLE, PAIR, TRIO, BOMB
# The other kinds that a hand may hold, by the most cards that it has of one rank.
_MIXED = [
    [kind for kind, shape in SHAPES.items() if kind not in _ONE_RANK and shape.width <= most]
    for most in range(5)
]


class Finder:
    """Each list of batches is cheapest first."""

    def __init__(self, hand: Sequence[int], most_cards: int) -> None:
        self._groups = group_by_strength(hand)
        self._most_cards = most_cards

    def leads(self, kinds: Collection[Kind]) -> list[Batch]:
        """All but the bombs and the rocket."""
        groups, most = self._groups, self._most_cards
        found = [_single_pair_and_trio(top, cards[:most]) for top, cards in groups.items()]
        for kind in _MIXED[max(map(len, groups.values()), default=0)]:
            if kind in kinds:
                for main in self._mains(SHAPES[kind]):
                    found.append(self._batch(kind, main))
        return by_top(found)

    def plays(self, kind: Kind, size: int, above: int = 0) -> list[Batch]:
        if size > self._most_cards:
            return []
        if kind in _ONE_RANK:
            return [
                _of_one_rank(top, cards[:size])
                for top, cards in self._groups.items()
                if top > above and len(cards) >= size
            ]
        shape = SHAPES[kind]
        return [
            self._batch(kind, main)
            for main in self._mains(shape)
            if main[-1] > above and len(main) * shape.cards_a_rank == size
        ]

    def rockets(self) -> list[Batch]:
        groups = self._groups
        if SMALL_JOKER in groups and BIG_JOKER in groups and self._most_cards >= len(JOKERS):
            both = part(groups[SMALL_JOKER] + groups[BIG_JOKER])
            return [(BIG_JOKER, encode(ROCKET, BIG_JOKER, [both]))]
        return []

    def _mains(self, shape: Shape) -> list[range]:
        """The ranks of each main part that the hand can fill, by top and then by length."""
        width, shortest = shape.width, shape.shortest_chain
        mains, run, previous = [], 0, 0
        for top, cards in self._groups.items():
            if len(cards) < width:
                continue
            run, previous = run + 1 if top == previous + 1 else 1, top
            if not shortest:
                mains.append(range(top, top + 1))
            elif run >= shortest and top <= ACE:
                for length in range(shortest, run + 1):
                    mains.append(range(top - length + 1, top + 1))
        return mains

    def _batch(self, kind: Kind, main: range) -> Batch:
        shape, top = SHAPES[kind], main[-1]
        if len(main) * shape.cards_a_rank > self._most_cards:
            return top, b""
        cards = part(self._main_cards(main, shape.width))
        return top, encode(kind, top, [cards], list(map(part, self._attachments(shape, main))))

    def _main_cards(self, main: range, width: int) -> Cards:
        cards: Cards = ()
        for rank in main:
            cards += self._groups.get(rank, ())[:width]
        return cards

    def _attachments(self, shape: Shape, main: range) -> list[Cards]:
        if shape.singles:
            return self._singles(shape.singles * len(main), main)
        if shape.pairs:
            return self._pairs(shape.pairs * len(main), main)
        return [()]

    def _singles(self, wanted: int, main: range) -> list[Cards]:
        if wanted == 1:
            return [cards[:1] for rank, cards in self._groups.items() if rank not in main]
        # Each group gives one of its offers or none. The jokers are one group: never both.
        groups = [
            [cards[:size] for size in range(1, min(len(cards), most_attached(rank, main)) + 1)]
            for rank, cards in self._groups.items()
            if rank not in main and rank <= TWO
        ]
        groups.append([self._groups[joker] for joker in JOKERS if joker in self._groups])
        by_size: list[list[Cards]] = [[()], *([] for _ in range(wanted))]
        for offers in groups:
            for size in range(wanted, 0, -1):
                for offer in offers:
                    if len(offer) <= size:
                        by_size[size] += [cards + offer for cards in by_size[size - len(offer)]]
        return by_size[wanted]

    def _pairs(self, wanted: int, main: range, but: int = 0) -> list[Cards]:
        pairs = [
            cards[:2]
            for rank, cards in self._groups.items()
            if len(cards) > 1 and rank not in main and rank != but
        ]
        return [sum(chosen, ()) for chosen in combinations(pairs, wanted)]


def by_top(batches: Iterable[Batch]) -> list[Batch]:
    return sorted(batches, key=itemgetter(0))


@cache  # a rank has 15 sets of suits
def _of_one_rank(top: int, cards: Cards) -> Batch:
    return top, encode(_ONE_RANK[len(cards) - 1], top, [part(cards)])


@cache
def _single_pair_and_trio(top: int, cards: Cards) -> Batch:
    sizes = range(1, min(len(cards), 3) + 1)
    return top, b"".join(_of_one_rank(top, cards[:size])[1] for size in sizes)
