"""A hand in a climbing game, where ranks rise from 3 to A, then 2, and suits never count."""

from collections.abc import Iterable, Sequence
from typing import cast

from teahouse.rules import cards
from teahouse.rules.parsing.errors import Refusal, malformed_move
from teahouse.v1.cards_pb2 import Card, Rank
from teahouse.v1.errors_pb2 import Reason

LOWEST, TWO = 3, 15
_CARDS = frozenset(Card.values()) - {Card.CARD_UNSPECIFIED}


def strength_of_rank(rank: int) -> int:
    return TWO if rank == 2 else rank


def rank_with(strength: int) -> Rank.ValueType:
    return Rank.ValueType(2 if strength == TWO else strength)


# By card, with or without its suit.
_STRENGTHS = [strength_of_rank(cards.rank_of(card)) for card in range(max(_CARDS) + 1)]
_PLACES = [10 * held + cards.suit_of(card) for card, held in enumerate(_STRENGTHS)]
strength = _STRENGTHS.__getitem__  # a card's rank, but with the 2 above the ace


def in_order(hand: Iterable[int]) -> list[Card.ValueType]:
    return cast("list[Card.ValueType]", sorted(hand, key=_PLACES.__getitem__))


class Hand:
    """The cards that a seat holds, in order and grouped by strength."""

    def __init__(self, dealt: Iterable[int] = ()) -> None:
        self.cards = in_order(dealt)
        self.groups: dict[int, tuple[int, ...]] = {}  # by strength, lowest first
        for card in self.cards:
            held = _STRENGTHS[card]
            self.groups[held] = (*self.groups.get(held, ()), card)

    def remove(self, played: Iterable[int]) -> None:
        for card in played:
            self.cards.remove(Card.ValueType(card))
            group = self.groups[held := _STRENGTHS[card]]
            if len(group) == 1:
                del self.groups[held]
            else:
                place = group.index(card)
                self.groups[held] = group[:place] + group[place + 1 :]

    def match_by_rank(self, named: Sequence[Card.ValueType]) -> list[Card.ValueType]:
        """Finds the held cards that a move names: the same card if held, else one of its rank."""
        if not named or not _CARDS.issuperset(named):
            raise malformed_move("a play needs one or more cards, each of them a real one")
        left = self.cards.copy()
        matched, others = [], []
        for card in named:
            if card in left:
                left.remove(card)
                matched.append(card)
            else:
                others.append(card)
        for card in others:
            alike = next((held for held in left if strength(held) == strength(card)), None)
            if alike is None:
                written = cards.write_ranks(in_order(named)[:25])
                raise Refusal(Reason.REASON_NOT_IN_HAND, f"the hand lacks {written}", cards=written)
            left.remove(alike)
            matched.append(alike)
        return matched
