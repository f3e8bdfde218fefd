"""What both puzzles have in common as games."""

from collections.abc import Mapping
from typing import ClassVar

from teahouse.puzzle import narration, notation
from teahouse.rules.game import Deadline, Game
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.fields import within
from teahouse.v1.puzzle_pb2 import PuzzleChoices, PuzzleEvent, PuzzleMove, PuzzleOptions, PuzzleView


class Puzzle(Game[PuzzleOptions, PuzzleMove, PuzzleEvent, PuzzleView, PuzzleChoices]):
    """The base of both puzzles, which seat no bots and whose prizes the house pays."""

    seats = range(1, 7)
    deadlines: ClassVar[Mapping[str, Deadline]] = {}  # the option time_limit sets the only one
    bot_takes_over = False
    pays_prizes = True
    options_type = PuzzleOptions
    move_type = PuzzleMove
    longest_side: ClassVar[int]

    def check_options(self, options: PuzzleOptions) -> None:
        within("the option rows", options.rows, 1, self.longest_side)
        within("the option columns", options.columns, 1, self.longest_side)
        check_seconds("time_limit", options.time_limit, 1, 3600)

    read_move = staticmethod(notation.read_move)
    write_move = staticmethod(notation.write_move)
    narrate = staticmethod(narration.narrate)


def check_seconds(option: str, seconds: float, least: int, most: int) -> None:
    if not least <= seconds <= most:
        raise Unreadable(
            f"the option {option} must be from {least} to {most:,} seconds, not {seconds:g}"
        )
