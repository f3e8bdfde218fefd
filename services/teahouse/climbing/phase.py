"""One part of a climbing round, such as the bidding or the tricks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from teahouse.climbing.moves import PASS, verb_word
from teahouse.rules.parsing.errors import move_not_allowed
from teahouse.rules.round import AnyRound
from teahouse.rules.shuffle import RandomStream
from teahouse.v1 import climbing_pb2 as pb

# Each phase names the kind of round that it acts on. This class needs only what every round has.
RoundT = TypeVar("RoundT", bound=AnyRound)


class Phase(ABC, Generic[RoundT]):
    """Takes a round's moves for a while, then calls its `next_phase`, `finish` or `void`."""

    name: ClassVar[pb.ClimbingPhase.ValueType]
    in_turns: ClassVar[bool] = True

    def __init__(self, round_: RoundT) -> None:
        self.round = round_

    @abstractmethod
    def open(self) -> None: ...

    @abstractmethod
    def verbs(self) -> Sequence[pb.ClimbingVerb.ValueType]:
        """The kinds of move that are being asked for."""

    @abstractmethod
    def hear(self, seat: int, move: pb.ClimbingMove) -> None:
        """Makes a move that has one of those verbs, and comes from a seat that may move."""

    def play(self, seat: int, move: pb.ClimbingMove) -> None:
        if not self.may_move(seat):
            self.round.check_asked(seat)
        if move.verb not in self.verbs():
            wanted = " or ".join(map(verb_word, self.verbs()))
            raise move_not_allowed(f"the move now is {wanted}, not {verb_word(move.verb)}")
        self.hear(seat, move)

    def may_move(self, seat: int) -> bool:
        return seat in self.round.step.waiting

    def choices(self, seat: int) -> pb.ClimbingChoices:
        return pb.ClimbingChoices(verbs=self.verbs())

    def default_move(self, seat: int, stream: RandomStream | None) -> pb.ClimbingMove:
        return pb.ClimbingMove(verb=PASS)

    def end_stage(self) -> None:
        raise NotImplementedError(f"{type(self).__name__} has no timed stage")

    def add_to(self, view: pb.ClimbingView) -> None:
        """Adds what everybody knows of this phase."""
        if self.round.outcome:
            view.phase = pb.CLIMBING_PHASE_OVER
            return
        view.phase = self.name
        if self.in_turns:
            view.turn = self.round.step.waiting[0]
