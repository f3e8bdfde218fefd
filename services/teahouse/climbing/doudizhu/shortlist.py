"""The plays that the Dou Dizhu bot chooses among."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from teahouse.climbing.doudizhu.shapes import BOMB, ROCKET, SHAPES
from teahouse.climbing.doudizhu.worth import (
    ROCKET_GROUP,
    TALLIES,
    Group,
    count_of,
    hand_worth,
    tally,
)
from teahouse.climbing.hands import strength, strength_of_rank
from teahouse.v1.climbing_pb2 import Combination

_MAX_OPTIONS = 12


class PlayOption(NamedTuple):
    """A hint that the bot may choose, with its main part worked out."""

    hint: Combination
    group: Group
    size: int
    is_bomb: bool


def option_of(hint: Combination) -> PlayOption:
    size = len(hint.cards)
    if hint.kind == ROCKET:
        return PlayOption(hint, ROCKET_GROUP, size, is_bomb=True)
    shape = SHAPES[hint.kind]
    group = strength_of_rank(hint.rank), shape.width, size // shape.cards_a_rank
    return PlayOption(hint, group, size, is_bomb=hint.kind == BOMB)


def shortlist(cards: Sequence[int], hints: Sequence[Combination]) -> list[PlayOption]:
    """The hints that are worth weighing.

    Of hints that differ only in attached cards or in the wild card, it keeps the one whose cards
    are least missed. If too many are left, it keeps those that break up the hand least.
    """
    hand = tally(cards)
    alike: dict[tuple[int, int, int], list[Combination]] = {}
    for hint in hints:
        alike.setdefault((hint.kind, hint.rank, len(hint.cards)), []).append(hint)

    @cache
    def worth_without(copies: int) -> dict[int, float]:
        return {
            card: hand_worth(hand - TALLIES[card] * min(copies, count_of(hand, strength(card))))
            for card in cards
        }

    def least_missed(same: list[Combination]) -> Combination:
        same = [hint for hint in same if not hint.wilds] or same
        if len(same) == 1:
            return same[0]
        in_pairs = same[0].kind != ROCKET and SHAPES[same[0].kind].pairs
        worths = worth_without(2 if in_pairs else 1)
        return max(same, key=lambda hint: sum(map(worths.__getitem__, hint.cards)))

    def worth_kept(hint: Combination) -> float:
        played = tally(hint.cards)
        return math.inf if played == hand else hand_worth(played) + hand_worth(hand - played)

    chosen = [least_missed(same) for same in alike.values()]
    if len(chosen) > _MAX_OPTIONS:
        chosen = sorted(chosen, key=worth_kept, reverse=True)[:_MAX_OPTIONS]
    return list(map(option_of, chosen))
