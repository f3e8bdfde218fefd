"""A finished round, update by update, on the same board as a live table."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from teahouse.sdk.history import update_of
from teahouse.terminal.action import Action
from teahouse.terminal.boards.by_game import GAMES
from teahouse.terminal.drawing import palette
from teahouse.terminal.drawing.canvas import Canvas
from teahouse.terminal.screens.page import Page
from teahouse.terminal.session import Session
from teahouse.terminal.shuffle_verdict import verdict_afterwards
from teahouse.terminal.texts import game_name, say, term
from teahouse.terminal.widgets.board_widget import BoardWidget
from teahouse.terminal.widgets.canvas_widget import CanvasWidget
from teahouse.terminal.widgets.listing import local_time
from teahouse.terminal.widgets.log import draw_log
from teahouse.terminal.widgets.result import result_parts
from teahouse.v1.history_pb2 import FinishedRound, MadeBy, ReplayStep

_STEP_SECONDS = 0.7


class ReplayScreen(Page[None]):
    """Steps through a finished round. The position after the last step shows the result."""

    AUTO_FOCUS = ""

    def __init__(self, session: Session, finished: FinishedRound) -> None:
        super().__init__(session)
        self._finished = finished
        self.board = GAMES[finished.game_id].board()
        self._board_widget = BoardWidget(self.board)
        self._steps: list[ReplayStep] = []
        self._position = -1
        self._playing = False

    def heading(self) -> str:
        finished = self._finished
        return f"{game_name(finished.game_id)} · {say('replay')} · {local_time(finished.end_time)}"

    def status(self) -> Text:
        count = len(self._steps)
        return Text(say("replay_step", number=min(self._position + 1, count), of=count))

    def body(self) -> ComposeResult:
        yield self._board_widget

    def foot(self) -> ComposeResult:
        yield CanvasWidget(self._draw_log, palette.BAR, "log")

    def on_mount(self) -> None:
        self.attempt(self._load())
        self.set_interval(_STEP_SECONDS, self._play_on)

    async def _load(self) -> None:
        self._steps = [step async for step in self.client.replay(self._finished.id)]
        self._go_to(0)
        self.board.shuffle = await verdict_afterwards(self.session, self._finished.id)
        self.redraw()

    def warn(self, text: str) -> None:
        super().warn(text)
        self.close()

    def buttons(self) -> Iterator[Action]:
        if self._steps:
            yield Action("home", say("to_the_start"), partial(self._go_to, 0))
            yield Action("left", say("step_back"), partial(self._go_to, self._position - 1))
            yield Action("space", say("pause" if self._playing else "play_on"), self._switch)
            yield Action("right", say("step_on"), partial(self._go_to, self._position + 1))
            yield Action("end", say("result"), partial(self._go_to, len(self._steps)))

    def press(self, key: str) -> bool:
        return self._board_widget.press(key)

    def _switch(self) -> None:
        self._playing = not self._playing

    def _play_on(self) -> None:
        if self._playing:
            self._playing = self._position + 1 < len(self._steps)
            self._go_to(self._position + 1)

    def _go_to(self, position: int) -> None:
        position = max(0, min(position, len(self._steps)))
        if position < self._position:
            self.board.forget()
            self._position = -1
        for step in self._steps[self._position + 1 : position + 1]:
            if update := update_of(step):
                update.ClearField("choices")  # there is nothing left to choose
                self.board.show(update)
        self._position = position
        self.redraw()

    def fill(self) -> None:
        if self._position == len(self._steps):
            self._board_widget.cover(
                say("result"), [*result_parts(self.board)], self.board.shuffle_mark()
            )
        else:
            self._board_widget.uncover()

    def _draw_log(self, canvas: Canvas) -> None:
        marks = [
            say("said", name=self.board.name(mark.seat), what=term(MadeBy, mark.made_by))
            for step in self._steps[self._position : self._position + 1]
            for mark in step.moves
        ]
        draw_log(canvas, self.board, [], Text(" · ".join(marks), palette.GOLD))
