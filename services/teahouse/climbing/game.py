"""What the climbing games have in common as Games: their notation, and their judge."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from teahouse.climbing import moves, narration, notation
from teahouse.climbing.phase import Phase
from teahouse.climbing.round import ClimbingRound
from teahouse.climbing.rulebook import Play, Rulebook, kind_word
from teahouse.rules import cards
from teahouse.rules.game import Game, Verdict
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.fields import Fields
from teahouse.rules.parsing.text import quoted
from teahouse.rules.round import Position, Setup
from teahouse.v1.climbing_pb2 import (
    ClimbingChoices,
    ClimbingEvent,
    ClimbingMove,
    ClimbingOptions,
    ClimbingView,
)
from teahouse.v1.table_pb2 import DealPlan


class ClimbingGame(
    Game[ClimbingOptions, ClimbingMove, ClimbingEvent, ClimbingView, ClimbingChoices]
):
    """The base of the climbing games. Each gives its deck, rulebook, round and phases."""

    options_type = ClimbingOptions
    move_type = ClimbingMove
    deck: ClassVar[Sequence[int]] = cards.DECK_54
    hand_size: ClassVar[int]
    round_type: ClassVar[type[ClimbingRound]]
    phases: ClassVar[Sequence[type[Phase[Any]]]]

    @abstractmethod
    def rulebook(self, options: ClimbingOptions) -> Rulebook: ...

    def plan(self, options: ClimbingOptions) -> DealPlan:
        return DealPlan(deck=self.deck, hand_size=self.hand_size)

    def start(self, setup: Setup[ClimbingOptions], position: Position) -> ClimbingRound:
        round_ = self.round_type(setup, position, self.rulebook(setup.options))
        round_.begin(self.phases)
        return round_

    def offered_moves(self, view: ClimbingView, choices: ClimbingChoices) -> list[ClimbingMove]:
        return moves.offered_moves(choices)

    def read_position(self, fields: Fields, options: ClimbingOptions) -> Position:
        return notation.read_position(fields, self.deck)

    write_position = staticmethod(notation.write_position)
    read_move = staticmethod(notation.read_move)
    write_move = staticmethod(notation.write_move)
    narrate = staticmethod(narration.narrate)

    def judge(self, hand: str, against: str | None, options: ClimbingOptions) -> Verdict:
        rulebook = self.rulebook(options)
        first, declared = self._read_hand(hand, rulebook)
        last = None if against is None else self._play_to_beat(against, rulebook)
        versus = None if last is None else "lose"
        match rulebook.readings(first, declared, last):
            case []:
                return Verdict("none", versus=versus, message=rulebook.why_none(first))
            case [play]:
                wins = last is not None and rulebook.beats(play, last)
                return Verdict(kind_word(play.kind), versus="win" if wins else versus)
            case readings:
                message = f"it could be {notation.write_readings(readings)}"
                return Verdict("ambiguous", versus=versus, message=message)

    def _play_to_beat(self, text: str, rulebook: Rulebook) -> Play:
        readings = rulebook.readings(*self._read_hand(text, rulebook))
        if len(readings) != 1:
            fault = (
                f"ambiguous: {notation.write_readings(readings)}" if readings else "no combination"
            )
            raise Unreadable(f"the second hand, {quoted(text)}, is {fault}")
        return readings[0]

    def _read_hand(self, text: str, rulebook: Rulebook) -> tuple[Sequence[int], dict[int, int]]:
        named, uses = notation.read_play(text)
        [hand] = cards.from_deck([named], self.deck, suits_count=False)
        return hand, rulebook.declared(hand, uses)
