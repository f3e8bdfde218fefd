"""All that differs between Niu Niu and Ma Gu."""

from abc import ABC, abstractmethod
from typing import ClassVar

from teahouse.betting.banker import sets
from teahouse.betting.hands import Cards, HandValue, Kind, Ladder
from teahouse.v1.betting_pb2 import BettingOptions


class Scoring(ABC):
    """The banker wins between equal hands, so a kind that it always wins has no tiebreak."""

    ladder: ClassVar[Ladder]
    frees_the_bank: ClassVar[Kind]  # this kind or a better one, in any seat
    gives_points: ClassVar[bool]
    suits_count: ClassVar[bool]

    @abstractmethod
    def classify(self, held: Cards, options: BettingOptions) -> HandValue: ...

    @abstractmethod
    def multiplier(self, hand: HandValue, options: BettingOptions) -> int: ...

    def best_sets(self, held: Cards, options: BettingOptions) -> list[Cards]:
        """Those that a split may name, the one to show by default first."""
        return sets.best_sets(held, options)
