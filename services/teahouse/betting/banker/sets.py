"""Sets of three cards, and the points that they leave."""

from itertools import combinations

from teahouse.betting.hands import Cards
from teahouse.rules.cards import ACE, rank_of
from teahouse.v1.betting_pb2 import BettingOptions


def low_rank(card: int) -> int:
    """A card's rank, from 1 for the ace to 13 for the king."""
    rank = rank_of(card)
    return 1 if rank == ACE else rank


def total(cards: Cards) -> int:
    return sum(min(low_rank(card), 10) for card in cards)


def is_set(three: Cards, options: BettingOptions) -> bool:
    low, middle, high = sorted(map(low_rank, three))
    return (
        total(three) % 10 == 0
        or (options.run_sets and low + 1 == middle == high - 1)
        or (options.triple_sets and low == high)
    )


def points_beside(three: Cards, held: Cards) -> int:
    return (total(held) - total(three)) % 10 or 10


def best_sets(held: Cards, options: BettingOptions) -> list[Cards]:
    """The sets that leave the most points."""
    sets = [three for three in combinations(held, 3) if is_set(three, options)]
    most = max((points_beside(three, held) for three in sets), default=0)
    return [three for three in sets if points_beside(three, held) == most]


def points(held: Cards, options: BettingOptions) -> int:
    """The points that the best set leaves, from 1 to 10, or 0 if there is no set."""
    sets = best_sets(held, options)
    return points_beside(sets[0], held) if sets else 0


def rank_of_four(held: Cards) -> int:
    """The low rank of a four of a kind, or 0 with none."""
    ranks = sorted(map(low_rank, held))
    return ranks[2] if ranks.count(ranks[2]) == 4 else 0
