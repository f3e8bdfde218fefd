"""What a Dou Dizhu hand is worth: how easily it is shed, by its best division into plays."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TypeAlias

from teahouse.climbing.hands import LOWEST, TWO, strength
from teahouse.rules.cards import ACE, BIG_JOKER, DECK_54, SMALL_JOKER, WILD, card

# A play costs a turn, unless it is strong enough to win the lead back.
TURN = 10.0
BOMB_WORTH = 12.0
ROCKET_WORTH = 19.0
WILD_WORTH = 11.0
_CARRYING_WORTH = 6.0  # of the card or pair that a trio takes with it
_SHORTEST_CHAINS = {1: 5, 2: 3, 3: 2}

# The main part of a play: its top strength, its cards of each rank, and its number of ranks.
Group: TypeAlias = tuple[int, int, int]
Division: TypeAlias = tuple[float, tuple[Group, ...]]  # its worth, and its groups from the lowest
BOMB_WIDTH = 4
ROCKET_GROUP = BIG_JOKER, BOMB_WIDTH, 1

# A tally is a hand as one number: a hexadecimal digit counts each strength, the lowest last. So
# taking cards out is a subtraction.
_BITS, _DIGIT = 4, 0xF
_BELOW_JOKERS = (1 << _BITS * (SMALL_JOKER - LOWEST)) - 1
TALLIES: dict[int, int] = {
    each: 1 << _BITS * (strength(each) - LOWEST) for each in (*DECK_54, card(WILD))
}


def tally(cards: Iterable[int]) -> int:
    return sum(map(TALLIES.__getitem__, cards))


@cache
def _play_worth(top: int, width: int, length: int = 1) -> float:
    if width in (0, BOMB_WIDTH):
        return BOMB_WORTH if width else 0
    height: float = ((top - LOWEST) / (TWO - LOWEST)) ** 2.5
    hard_to_follow = 3.0 if length > 1 else 0.8 * (width - 1)
    return -TURN + hard_to_follow + 11.0 * height + (_CARRYING_WORTH * length if width == 3 else 0)


_APART = {rank: [_play_worth(rank, n) for n in range(5)] for rank in range(LOWEST, BIG_JOKER + 1)}


def count_of(hand: int, rank: int) -> int:
    return hand >> _BITS * (rank - LOWEST) & _DIGIT


def hand_worth(hand: int) -> float:
    """The worth of a hand that is given as a tally."""
    return divide(hand)[0]


@lru_cache(maxsize=50_000)
def divide(hand: int) -> Division:
    """The best division of a tally into plays.

    No chain crosses a missing rank, so each unbroken run of ranks is divided on its own.
    """
    if not hand & _BELOW_JOKERS:
        return _divide_jokers(*(count_of(hand, rank) for rank in (SMALL_JOKER, BIG_JOKER, WILD)))
    start = ((hand & -hand).bit_length() - 1) // _BITS
    stop = start + 1
    while stop + LOWEST <= ACE and hand >> _BITS * stop & _DIGIT:
        stop += 1
    run = hand & (1 << _BITS * stop) - 1
    if run == hand:
        return _divide_run(run, start + LOWEST, stop + LOWEST)
    (worth, groups), (more_worth, more_groups) = divide(run), divide(hand - run)
    return worth + more_worth, groups + more_groups


def _divide_run(run: int, rank: int, stop: int) -> Division:
    """The best of keeping the lowest rank apart, and of starting each chain from it."""
    one = 1 << _BITS * (rank - LOWEST)
    count = run // one & _DIGIT
    best, rest = divide(run - count * one)
    best, first = best + _APART[rank][count], (rank, count, 1)
    for width in range(1, min(count, 3) + 1):
        left = run - width * one
        for length in range(2, stop - rank + 1):
            top = rank + length - 1
            if count_of(run, top) < width:
                break
            left -= width * one << _BITS * (length - 1)
            if length >= _SHORTEST_CHAINS[width]:
                worth, groups = divide(left)
                if (worth := worth + _play_worth(top, width, length)) > best:
                    best, first, rest = worth, (top, width, length), groups
    return best, (first, *rest)


def _divide_jokers(small: int, big: int, wild: int) -> Division:
    if small and big:
        return ROCKET_WORTH + WILD_WORTH * wild, (ROCKET_GROUP,)
    if not (small or big):
        return WILD_WORTH * wild, ()
    joker = SMALL_JOKER if small else BIG_JOKER
    return (ROCKET_WORTH, (ROCKET_GROUP,)) if wild else (_APART[joker][1], ((joker, 1, 1),))
