"""Finds the plays in a hand that has Zigong's wild card."""

from collections.abc import Iterator, Mapping

from teahouse.climbing.doudizhu.finder import Batch, Finder, alike_part, by_top, offers_of
from teahouse.climbing.doudizhu.shapes import BOMB, ROCKET, SHAPES, SINGLE, Shape
from teahouse.climbing.hands import LOWEST, TWO
from teahouse.climbing.hints import Part, encode, part
from teahouse.climbing.rulebook import Cards, Kind
from teahouse.rules.cards import ACE, BIG_JOKER, SMALL_JOKER, WILD, card

WILD_CARD = card(WILD)
_WILD_AS = {rank: part((WILD_CARD,), ((WILD_CARD, rank),)) for rank in range(LOWEST, BIG_JOKER + 1)}


class WildFinder(Finder):
    """A Finder that can use the wild card. Of equally high plays, those without it come first."""

    def __init__(self, groups: Mapping[int, Cards], max_cards: int) -> None:
        natural = {rank: cards for rank, cards in groups.items() if rank != WILD}
        self._counts = [len(natural.get(rank, ())) for rank in range(BIG_JOKER + 1)]
        self._max_with_wild = min(max_cards, sum(self._counts) + 1)
        # A play of every other card would leave the wild one alone.
        super().__init__(natural, min(max_cards, sum(self._counts) - 1))

    def leads(self, kinds: frozenset[Kind]) -> bytes:
        found = self._lead_batches(kinds)
        for kind in SHAPES:
            if kind in kinds and kind != BOMB:
                found += self._wild_batches(kind, range(self._max_with_wild + 1), above=0)
        return by_top(found)

    def plays(self, kind: Kind, size: int, above: int) -> bytes:
        sizes = range(size, size + 1)
        natural = self._batches(kind, sizes, above) if size <= self._max_cards else []
        return by_top([*natural, *self._wild_batches(kind, sizes, above)])

    def bombs(self) -> bytes:
        return self.plays(BOMB, 4, above=0)

    def rockets(self) -> bytes:
        hints = super().rockets()
        if small := self._groups.get(SMALL_JOKER):
            hints += encode(ROCKET, BIG_JOKER, alike_part(small) + _WILD_AS[BIG_JOKER])
        if big := self._groups.get(BIG_JOKER):
            hints += encode(ROCKET, BIG_JOKER, _WILD_AS[SMALL_JOKER] + alike_part(big))
        return hints

    def _wild_batches(self, kind: Kind, sizes: range, above: int) -> Iterator[Batch]:
        if kind == SINGLE:  # the wild card is never played alone
            return
        shape = SHAPES[kind]
        for main in self._nearly_filled(shape, above):
            if len(main) * shape.cards_a_rank not in sizes:
                continue
            top, attached = main[-1], self._attachments(shape, main)
            short = [rank for rank in main if self._counts[rank] < shape.width]
            if not short:
                natural = self._main_part(main, shape.width, wild_rank=None)
                yield top, encode(kind, top, natural, self._wild_attachments(shape, main))
            for rank in short or main:
                yield top, encode(kind, top, self._main_part(main, shape.width, rank), attached)

    def _nearly_filled(self, shape: Shape, above: int) -> Iterator[range]:
        """The ranks of each main part that the hand lacks at most one card of."""
        lacks = [max(0, shape.width - count) for count in self._counts]
        shortest, longest = (shape.shortest_chain, ACE) if shape.shortest_chain else (1, 1)
        for top in range(max(above + 1, LOWEST), (ACE if shape.shortest_chain else TWO) + 1):
            lacking = 0
            for length in range(1, min(longest, top - LOWEST + 1) + 1):
                lacking += lacks[top - length + 1]
                if lacking > 1:
                    break
                if length >= shortest:
                    yield range(top - length + 1, top + 1)

    def _main_part(self, main: range, width: int, wild_rank: int | None) -> Part:
        made = b""
        for rank in main:
            cards = self._groups.get(rank, ())
            if rank == wild_rank:
                made += alike_part(cards[: width - 1]) + _WILD_AS[rank]
            else:
                made += alike_part(cards[:width])
        return made

    def _wild_attachments(self, shape: Shape, main: range) -> list[Part]:
        if shape.singles:
            others = self._singles(shape.singles * len(main) - 1, main)
            return [chosen + _WILD_AS[self._unused_rank(main, chosen)] for chosen in others]
        if shape.pairs:
            return [
                pairs + alike_part(cards[:1]) + _WILD_AS[rank]
                for rank, cards in self._groups.items()
                if rank not in main and rank <= TWO
                for pairs in self._pairs(shape.pairs * len(main) - 1, main, but=rank)
            ]
        return []

    def _unused_rank(self, main: range, attached: Part) -> int:
        """As a single, the wild card is as good at any legal rank, so one of them will do."""
        rank = LOWEST
        while rank in main or (self._counts[rank] and self._is_among(rank, attached)):
            rank += 1
        return rank

    def _is_among(self, rank: int, attached: Part) -> bool:
        """Whether the encoded cards include one of this rank.

        The bytes can't match by chance: a part starts with its length, and no card's number is so
        small.
        """
        return any(offer in attached for _, offer in offers_of(self._groups[rank]))
