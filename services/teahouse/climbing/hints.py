"""The hints of a prompt, as bytes.

A Zigong hand can have 2,500, and a message for each would cost several times the finding of them.
Protobuf reads messages written end to end as one, so each part is encoded once and then joined.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import TypeAlias

from teahouse.climbing.hands import rank_with
from teahouse.climbing.rulebook import Cards, Kind, Wilds, wild_uses
from teahouse.v1.cards_pb2 import Card
from teahouse.v1.climbing_pb2 import ClimbingChoices, Combination

Part: TypeAlias = bytes  # a Combination with only some of its cards and wilds

_CARDS: dict[int, Part] = {
    card: Combination(cards=[card]).SerializeToString() for card in Card.values()
}
# What stands before a hint of each length: the field's tag and the length, one byte each.
_TAG = ClimbingChoices(hints=[Combination()]).SerializeToString()[0]
_BEFORE = [bytes([_TAG, length]) for length in range(128)]


@lru_cache(2**11)
def part(cards: Cards, wilds: Wilds = ()) -> Part:
    return b"".join(map(_CARDS.__getitem__, cards)) + _encoded_wilds(wilds)


def encode(kind: Kind, top: int, mains: Iterable[Part], attached: Sequence[Part] = (b"",)) -> bytes:
    """A ClimbingChoices whose hints are each main part with each of the attached ones."""
    name, hints = _encoded_name(kind, top), []
    for main in mains:
        start = name + main
        hints += [_BEFORE[len(start) + len(rest)] + start + rest for rest in attached]
    return b"".join(hints)


@cache
def _encoded_name(kind: Kind, top: int) -> bytes:
    return Combination(kind=kind, rank=rank_with(top)).SerializeToString()


@cache
def _encoded_wilds(wilds: Wilds) -> bytes:
    return Combination(wilds=wild_uses(wilds)).SerializeToString()
