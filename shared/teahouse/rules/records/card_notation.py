"""Deals and moves of playing cards, as the records of any card game write them."""

from collections.abc import Sequence

from teahouse.rules import cards
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.fields import Fields
from teahouse.rules.positions import read_hands
from teahouse.rules.round import Position
from teahouse.v1.cards_pb2 import Card


def read_deal(
    fields: Fields, deck: Sequence[int], *, suits_count: bool, hand_size: int | None = None
) -> Position:
    """Reads the keys `hands` and `stock`. With no `hand_size`, a hand may be of any size."""
    piles = read_hands(fields, cards.read_cards)
    for seat, pile in enumerate(piles):
        if hand_size not in (None, len(pile)):
            raise Unreadable(
                f"the hand of seat {seat} must have {hand_size} cards, not {len(pile)}"
            )
    piles.append(cards.read_cards(fields.get("stock", str, "")))
    *hands, stock = cards.from_deck(piles, deck, suits_count=suits_count)
    return Position(seats=len(hands), hands=tuple(hands), stock=stock)


def with_suit(card: Card.ValueType, *, suits_count: bool) -> Card.ValueType:
    """A move must name real cards, so where suits don't count, a bare rank is given any."""
    if cards.suit_of(card) or cards.rank_of(card) > cards.ACE:
        return card
    if suits_count:
        raise Unreadable(f"{cards.write_card(card)} needs a suit: s, h, c or d")
    return cards.card(cards.rank_of(card), cards.SPADES)
