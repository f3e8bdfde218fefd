"""What a live table says of itself: the countdown, and the line of advice."""

import math

from rich.text import Text

from teahouse.terminal.drawing import palette
from teahouse.terminal.sitting import Sitting
from teahouse.terminal.texts import say

_HURRY_SECONDS = 5


def countdown(sitting: Sitting) -> Text:
    if sitting.farewell:
        return Text()
    if sitting.prompt.HasField("deadline"):
        seconds = math.ceil(sitting.table.seconds_left(sitting.prompt.deadline))
        words = say("ready_in" if sitting.is_asked_if_ready else "your_turn", seconds=seconds)
        return Text(words, palette.ALARM if seconds <= _HURRY_SECONDS else palette.IN_TURN)
    if sitting.view.HasField("deadline"):
        seconds = math.ceil(sitting.table.seconds_left(sitting.view.deadline))
        return Text(say("seconds_left", seconds=seconds))
    return Text()


def advice(sitting: Sitting) -> Text:
    """The most pressing thing that there is to say."""
    view, board = sitting.view, sitting.board
    if board.advice:
        return Text(board.advice, f"bold {palette.GOLD}")
    if view.private_table.HasField("vote") and not sitting.farewell:
        vote = view.private_table.vote
        yes, no = len(vote.agreed_player_ids), len(vote.refused_player_ids)
        return Text(say("vote_open", yes=yes, no=no), palette.ALARM)
    if view.HasField("result"):
        return board.shuffle_mark()
    if sitting.own.leaving or view.closing:
        return Text(say("standing_up" if sitting.own.leaving else "closing"), palette.GOLD)
    if sitting.own.auto_play:
        return Text(say("auto_playing"), palette.GOLD)
    if sitting.is_in_round:
        return Text(" · ".join(map(say, board.controls_in_use())), palette.FAINT)
    if sitting.is_seated and view.playing:
        return Text(say("next_round"), palette.FAINT)
    return Text()
