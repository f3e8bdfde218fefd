"""Positions made of hands and a stock, whatever the pieces are."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.fields import Fields
from teahouse.rules.round import Position
from teahouse.rules.shuffle import RandomStream

PositionT = TypeVar("PositionT", bound=Position)


def read_hands(fields: Fields, read: Callable[[str], Sequence[int]]) -> list[Sequence[int]]:
    hands = [read(text) for text in fields.list_of("hands", str)]
    for seat, hand in enumerate(hands):
        if not hand:
            raise Unreadable(f"the hand of seat {seat} is empty")
    return hands


def reshuffle(
    position: PositionT, hidden: Sequence[Iterable[int]], stream: RandomStream
) -> PositionT:
    """Deals the hidden pieces afresh among their places.

    `hidden` lists them for each hand and then for the stock. Where a pile has several equal pieces,
    the last of them are taken to be the hidden ones.
    """
    piles = [list(pile) for pile in (*position.hands, position.stock)]
    places = []
    for pile, pieces in zip(piles, hidden, strict=True):
        left = Counter(pieces)
        for index in reversed(range(len(pile))):
            if left[pile[index]]:
                left[pile[index]] -= 1
                places.append((pile, index))
    shuffled = stream.shuffled([pile[index] for pile, index in places])
    for (pile, index), piece in zip(places, shuffled, strict=True):
        pile[index] = piece
    return replace(position, hands=tuple(map(tuple, piles[:-1])), stock=tuple(piles[-1]))
