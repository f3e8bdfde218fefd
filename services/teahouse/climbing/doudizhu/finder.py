"""Finds the plays in a hand that has no wild card."""

from collections.abc import Mapping
from functools import cache, lru_cache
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
from teahouse.climbing.hands import TWO, strength
from teahouse.climbing.hints import Part, encode, part
from teahouse.climbing.rulebook import Cards, Kind
from teahouse.rules.cards import ACE, BIG_JOKER, SMALL_JOKER

Batch: TypeAlias = tuple[int, bytes]  # a top strength, and the hints of some plays that have it

_ALIKE = SINGLE, PAIR, TRIO, BOMB  # by size
# What is cached for cards of one rank stays small: a rank has only 15 sets of suits.
alike_part = cache(part)


class Finder:
    """Lists a hand's legal plays as encoded hints, cheapest first."""

    def __init__(self, groups: Mapping[int, Cards], max_cards: int) -> None:
        self._groups = groups
        self._max_cards = max_cards

    def leads(self, kinds: frozenset[Kind]) -> bytes:
        """Every play that can lead a trick, except the bombs and the rocket."""
        return by_top(self._lead_batches(kinds))

    def plays(self, kind: Kind, size: int, above: int) -> bytes:
        if kind not in _ALIKE:
            return by_top(self._batches(kind, range(size, size + 1), above))
        hints = b""
        for top, cards in self._groups.items():
            if top > above and len(cards) >= size:
                hints += _alike_hint(cards[:size])
        return hints

    def bombs(self) -> bytes:
        return self.plays(BOMB, 4, above=0) if 4 in map(len, self._groups.values()) else b""

    def rockets(self) -> bytes:
        groups = self._groups
        if SMALL_JOKER in groups and BIG_JOKER in groups and self._max_cards >= len(JOKERS):
            return encode(ROCKET, BIG_JOKER, alike_part(groups[SMALL_JOKER] + groups[BIG_JOKER]))
        return b""

    def _lead_batches(self, kinds: frozenset[Kind]) -> list[Batch]:
        groups, most = self._groups, self._max_cards
        found = [(top, _single_pair_and_trio(cards[:most])) for top, cards in groups.items()]
        for kind in _worth_seeking(kinds, tuple(sorted(map(len, groups.values())))):
            found += self._batches(kind, range(most + 1), above=0)
        return found

    def _batches(self, kind: Kind, sizes: range, above: int) -> list[Batch]:
        """The plays of one kind, ordered by their top strength and then by their length."""
        groups, shape = self._groups, SHAPES[kind]
        width, shortest = shape.width, shape.shortest_chain
        found, previous, run = [], 0, 0  # `run` counts the ranks in a row that have enough cards
        for top, cards in groups.items():
            if len(cards) < width:
                continue
            run = run + 1 if shortest and top == previous + 1 and top <= ACE else 1
            previous = top
            if run < shortest or top <= above:
                continue
            main = b""
            for length in range(1, run + 1):
                main = alike_part(groups[top - length + 1][:width]) + main
                if length >= shortest and length * shape.cards_a_rank in sizes:
                    attached = self._attachments(shape, range(top - length + 1, top + 1))
                    found.append((top, encode(kind, top, main, attached)))
        return found

    def _attachments(self, shape: Shape, main: range) -> list[Part]:
        if shape.singles:
            return self._singles(shape.singles * len(main), main)
        if shape.pairs:
            return self._pairs(shape.pairs * len(main), main)
        return [b""]

    def _singles(self, wanted: int, main: range) -> list[Part]:
        held = self._groups.items()
        if wanted == 1:
            return [alike_part(cards[:1]) for rank, cards in held if rank not in main]
        # Each group gives one of its offers, of a size, or none. Both jokers may not be attached.
        groups = [
            offers_of(cards[: most_attached(rank, main)])
            for rank, cards in held
            if rank not in main and rank <= TWO
        ]
        groups.append([(1, alike_part(cards)) for rank, cards in held if rank in JOKERS])
        by_size: list[list[Part]] = [[b""], *([] for _ in range(wanted))]
        for offers in groups:
            for total in range(wanted, 0, -1):
                for size, offer in offers:
                    if size <= total:
                        by_size[total] += [chosen + offer for chosen in by_size[total - size]]
        return by_size[wanted]

    def _pairs(self, wanted: int, main: range, but: int = 0) -> list[Part]:
        pairs = [
            alike_part(cards[:2])
            for rank, cards in self._groups.items()
            if len(cards) > 1 and rank not in main and rank != but
        ]
        return list(map(b"".join, combinations(pairs, wanted)))


def by_top(batches: list[Batch]) -> bytes:
    batches.sort(key=itemgetter(0))
    return b"".join([hints for _, hints in batches])


@lru_cache(2**10)
def _worth_seeking(kinds: frozenset[Kind], counts: tuple[int, ...]) -> list[Kind]:
    """The kinds of several ranks whose main part could be in a hand with these counts."""
    return [
        kind
        for kind, shape in SHAPES.items()
        if kind in kinds
        and kind not in _ALIKE
        and sum(count >= shape.width for count in counts) >= (shape.shortest_chain or 1)
    ]


@cache
def _alike_hint(cards: Cards) -> bytes:
    return encode(_ALIKE[len(cards) - 1], strength(cards[0]), part(cards))


@cache
def _single_pair_and_trio(cards: Cards) -> bytes:
    return b"".join(_alike_hint(cards[:size]) for size in (1, 2, 3) if size <= len(cards))


@cache
def offers_of(cards: Cards) -> list[tuple[int, Part]]:
    return [(size, part(cards[:size])) for size in range(1, len(cards) + 1)]
