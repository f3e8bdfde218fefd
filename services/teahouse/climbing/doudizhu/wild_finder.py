"""Finds the plays in a hand that has Zigong's wild card."""

from collections.abc import Collection, Iterator, Sequence

from teahouse.climbing.doudizhu.finder import Batch, Finder, by_top
from teahouse.climbing.doudizhu.shapes import BOMB, ROCKET, SHAPES, SINGLE, Shape
from teahouse.climbing.hands import LOWEST, TWO
from teahouse.climbing.hints import Part, encode, part
from teahouse.climbing.rulebook import Cards, Kind
from teahouse.rules.cards import ACE, BIG_JOKER, SMALL_JOKER, WILD, card

WILD_CARD = card(WILD)


class WildFinder(Finder):
    """Of plays with one top, those without the wild card come first."""

    def __init__(self, hand: Sequence[int], most_cards: int) -> None:
        natural = [card for card in hand if card != WILD_CARD]
        # A play of every other card would leave the wild one alone.
        super().__init__(natural, min(most_cards, len(natural) - 1))
        self._most_with_wild = min(most_cards, len(hand))
        self._counts = [len(self._groups.get(rank, ())) for rank in range(BIG_JOKER + 1)]

    def leads(self, kinds: Collection[Kind]) -> list[Batch]:
        found = super().leads(kinds)
        for kind in SHAPES:
            if kind in kinds and kind != BOMB:
                found += self._wild_plays(kind, range(self._most_with_wild + 1), above=0)
        return by_top(found)

    def plays(self, kind: Kind, size: int, above: int = 0) -> list[Batch]:
        wild = self._wild_plays(kind, range(size, size + 1), above)
        return by_top([*super().plays(kind, size, above), *wild])

    def rockets(self) -> list[Batch]:
        ways = []
        if small := self._groups.get(SMALL_JOKER):
            ways.append(_with_wild(small, BIG_JOKER))
        if big := self._groups.get(BIG_JOKER):
            ways.append(_with_wild((), SMALL_JOKER, big))
        return [*super().rockets(), (BIG_JOKER, encode(ROCKET, BIG_JOKER, ways))]

    def _wild_plays(self, kind: Kind, sizes: range, above: int) -> Iterator[Batch]:
        if kind == SINGLE:  # the wild card is never played alone
            return
        shape = SHAPES[kind]
        for main in self._nearly_filled(shape, above):
            if len(main) * shape.cards_a_rank not in sizes:
                continue
            top, cards = main[-1], self._main_cards(main, shape.width)
            if len(cards) == len(main) * shape.width:
                yield top, encode(kind, top, [part(cards)], self._wild_attachments(shape, main))
            attached = list(map(part, self._attachments(shape, main)))
            yield top, encode(kind, top, self._wild_mains(main, shape.width, cards), attached)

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

    def _wild_mains(self, main: range, width: int, cards: Cards) -> Iterator[Part]:
        """The wild card fills the one gap or, with none, takes the last place of any rank."""
        short = [rank for rank in main if self._counts[rank] < width]
        for rank in short or main:
            place = (rank - main.start + 1) * width - 1
            yield _with_wild(cards[:place], rank, cards[place:] if short else cards[place + 1 :])

    def _wild_attachments(self, shape: Shape, main: range) -> list[Part]:
        if shape.singles:
            others = self._singles(shape.singles * len(main) - 1, main)
            return [_with_wild(cards, self._unused_rank(main, cards)) for cards in others]
        if shape.pairs:
            return [
                _with_wild((*pairs, cards[0]), rank)
                for rank, cards in self._groups.items()
                if rank not in main and rank <= TWO
                for pairs in self._pairs(shape.pairs * len(main) - 1, main, but=rank)
            ]
        return []

    def _unused_rank(self, main: range, attached: Cards) -> int:
        """As a single, the wild card is as good at any legal rank, so one of them will do."""
        rank = LOWEST
        while rank in main or (self._counts[rank] and self._groups[rank][0] in attached):
            rank += 1
        return rank


def _with_wild(before: Cards, taken: int, after: Cards = ()) -> Part:
    return part((*before, WILD_CARD, *after), ((WILD_CARD, taken),))
