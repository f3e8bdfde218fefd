"""All that differs between Niu Niu and Ma Gu."""

from abc import ABC, abstractmethod
from typing import ClassVar

from teahouse.betting.banker import sets
from teahouse.betting.hands import Cards, HandValue, Kind, Ladder
from teahouse.v1.betting_pb2 import BettingOptions


class Scoring(ABC):
    """Ranks and prices the hands of a game against a banker.

    The banker wins between equal hands, so a kind in which it wins every tie needs no tiebreak.
    """

    ladder: ClassVar[Ladder]
    # If any seat has this kind or a better one, the bank is contested again in the next round.
    frees_the_bank: ClassVar[Kind]
    gives_points: ClassVar[bool]
    suits_count: ClassVar[bool]

    @abstractmethod
    def classify(self, held: Cards, options: BettingOptions) -> HandValue: ...

    @abstractmethod
    def multiplier(self, hand: HandValue, options: BettingOptions) -> int: ...

    def best_sets(self, held: Cards, options: BettingOptions) -> list[Cards]:
        """The sets that a split may name. The first is the one that is shown by default."""
        return sets.best_sets(held, options)
