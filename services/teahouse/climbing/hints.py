"""The hints of a prompt, as bytes.

A Zigong hand can have 2,500, and a message for each would cost several times the finding of them.
Protobuf reads messages written end to end as one, so each part is encoded once and then joined.
"""

from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from teahouse.climbing.hands import rank_with
from teahouse.climbing.rulebook import Cards, Kind, Wilds, wild_uses
from teahouse.v1.cards_pb2 import Card
from teahouse.v1.climbing_pb2 import ClimbingChoices, Combination

Part: TypeAlias = bytes  # a Combination with only some of its cards and wilds

# What stands before a hint of each length: the field's tag and the length, one byte each.
_TAG = ClimbingChoices(hints=[Combination()]).SerializeToString()[0]
_BEFORE = [bytes([_TAG, length]) for length in range(128)]


def part(cards: Cards, wilds: Wilds = ()) -> Part:
    made = Combination(cards=map(Card.ValueType, cards), wilds=wild_uses(wilds))
    return made.SerializeToString()


def encode(kind: Kind, top: int, main: Part, attached: Iterable[Part] = (b"",)) -> bytes:
    """A ClimbingChoices whose hints are the main part with each of the attached ones."""
    start, hints = _encoded_name(kind, top) + main, []
    for rest in attached:
        hints.append(_BEFORE[len(start) + len(rest)] + start + rest)
    return b"".join(hints)


@cache
def _encoded_name(kind: Kind, top: int) -> bytes:
    return Combination(kind=kind, rank=rank_with(top)).SerializeToString()
