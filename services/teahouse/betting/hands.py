"""What the hands of all five games have in common."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from teahouse.rules.cards import rank_of, write_cards
from teahouse.rules.parsing.errors import Refusal, malformed_move
from teahouse.rules.parsing.text import enum_word
from teahouse.v1.betting_pb2 import BettingHand, BettingHandKind
from teahouse.v1.cards_pb2 import Card
from teahouse.v1.errors_pb2 import Reason

Kind: TypeAlias = BettingHandKind.ValueType
Cards = Sequence[Card.ValueType]


class HandValue(NamedTuple):
    """How good a hand is. Within one game, the better hand is the greater tuple."""

    level: int  # its kind's place in the game's order
    tiebreak: tuple[int, ...]
    kind: Kind


class Ladder:
    """A game's kinds from low to high, each with its Chinese name."""

    def __init__(self, names_zh: Mapping[Kind, str]) -> None:
        self._names_zh = names_zh
        self.levels = {kind: level for level, kind in enumerate(names_zh)}

    def hand(self, kind: Kind, *tiebreak: int) -> HandValue:
        return HandValue(self.levels[kind], tiebreak, kind)

    def named(self, kind: Kind, cards: Cards) -> BettingHand:
        return BettingHand(kind=kind, cards=cards, name=english(kind), name_zh=self._names_zh[kind])


def kind_word(kind: Kind) -> str:
    return enum_word(BettingHandKind.DESCRIPTOR, kind)


def english(kind: Kind) -> str:
    word = kind_word(kind)
    if word.startswith("points_"):
        return "1 point" if word == "points_1" else f"{word[-1]} points"
    return word.replace("_", " ").capitalize()


def take_named(
    named: Cards, held: Cards, count: int, *, suits_count: bool = True
) -> list[Card.ValueType]:
    """The held cards that a split names, in the order of the hand."""
    if len(named) != count:
        raise malformed_move(f"a split names {count} cards, not {len(named)}")
    left = list(held)
    # Exact matches go first, so that a card matched by rank never takes one of theirs.
    for card in sorted(named, key=lambda card: card not in held):
        alike = [] if suits_count else [c for c in left if rank_of(c) == rank_of(card)]
        if card not in left and not alike:
            written = write_cards(named)
            raise Refusal(Reason.REASON_NOT_IN_HAND, f"the hand lacks {written}", cards=written)
        left.remove(card if card in left else alike[0])
    return [card for card in held if card not in left]
