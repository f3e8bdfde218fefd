"""Doubling as Chengdu and Zigong do it: the farmers, then the landlord, and then both again."""

from collections.abc import Sequence
from typing import TypeVar

from teahouse.climbing.doudizhu.round import DoudizhuRound
from teahouse.climbing.moves import DOUBLE, PASS
from teahouse.climbing.phase import Phase
from teahouse.climbing.rulebook import Factor
from teahouse.v1 import climbing_pb2 as pb

RoundT = TypeVar("RoundT", bound=DoudizhuRound)
_STEPS = (
    pb.CLIMBING_DOUBLING_STEP_FARMERS,
    pb.CLIMBING_DOUBLING_STEP_LANDLORD,
    pb.CLIMBING_DOUBLING_STEP_FARMERS_AGAIN,
    pb.CLIMBING_DOUBLING_STEP_LANDLORD_AGAIN,
)


class Doubling(Phase[RoundT]):
    """Asks the farmers and the landlord in turn whether they double, at most twice each."""

    name = pb.CLIMBING_PHASE_DOUBLING

    def farmers_asked(self) -> list[int]:
        return self.round.farmers

    def factor(self, seat: int) -> Factor:
        return Factor(pb.CLIMBING_FACTOR_KIND_DOUBLE, 2)

    def open(self) -> None:
        self.steps = list(_STEPS)  # this one, and those to come
        # A farmer drops out when it, or the landlord, passes.
        self.farmers_in = self.farmers_asked()
        self.to_ask = list(self.farmers_in)
        self._ask_next()

    def verbs(self) -> Sequence[pb.ClimbingVerb.ValueType]:
        return PASS, DOUBLE

    def choices(self, seat: int) -> pb.ClimbingChoices:
        return pb.ClimbingChoices(verbs=self.verbs(), times=self.factor(seat).times)

    def hear(self, seat: int, move: pb.ClimbingMove) -> None:
        is_landlord = seat == self.round.landlord
        counts_for = self.farmers_in if is_landlord else [seat]
        self.round.say(seat, move)
        if move.verb == DOUBLE:
            self.round.multiply(self.factor(seat), seat, only=sorted(counts_for))
        else:
            self.farmers_in = [farmer for farmer in self.farmers_in if farmer not in counts_for]
        if not self.to_ask:
            del self.steps[0]
            self.to_ask = list(self.farmers_in) if is_landlord else [self.round.landlord]
        self._ask_next()

    def _ask_next(self) -> None:
        if self.farmers_in and self.steps:
            self.round.ask("double", self.to_ask.pop(0))
        else:
            self.round.next_phase()

    def add_to(self, view: pb.ClimbingView) -> None:
        super().add_to(view)
        view.doubling_step = self.steps[0]
