"""The player's finished rounds."""

from collections.abc import Iterator

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from teahouse.terminal.action import Action
from teahouse.terminal.boards.by_game import GAMES
from teahouse.terminal.screens.page import Page
from teahouse.terminal.screens.replay import ReplayScreen
from teahouse.terminal.session import Session
from teahouse.terminal.texts import game_name, say
from teahouse.terminal.widgets.lazy_list import LazyList
from teahouse.terminal.widgets.listing import Listing, Value, change, local_time
from teahouse.v1.history_pb2 import FinishedRound


class HistoryScreen(Page[None]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rounds = LazyList(self.client.rounds())
        self._listing = Listing("rounds")

    def heading(self) -> str:
        return say("history")

    def body(self) -> ComposeResult:
        yield Static(id="summary", classes="note")
        yield self._listing

    def on_mount(self) -> None:
        self.attempt(self._read())

    def on_data_table_row_highlighted(self) -> None:
        self.attempt(self._read())

    async def _read(self) -> None:
        if await self._rounds.read_past(self._listing.cursor_row):
            self.redraw()

    def fill(self) -> None:
        none = self._rounds.is_whole and not self._rounds.items
        self.query_one("#summary", Static).update(
            Text(say("no_history" if none else "your_rounds"))
        )
        self._listing.show(("when", "game", "gold", "fee", "points"), map(_row, self._rounds.items))

    def buttons(self) -> Iterator[Action]:
        if self._rounds.items:
            yield Action("enter", say("replay"), self._replay)

    def on_data_table_row_selected(self) -> None:
        self._replay()

    def _replay(self) -> None:
        finished = self._rounds.items[self._listing.cursor_row]
        if finished.game_id in GAMES:
            self.app.push_screen(ReplayScreen(self.session, finished))
        else:
            self.warn(say("unknown_game"))


def _row(finished: FinishedRound) -> list[Value]:
    remarks = [say("void")] * finished.void + [say("for_score")] * finished.for_score
    game, share = " · ".join([game_name(finished.game_id), *remarks]), finished.share
    changes = map(change, (share.gold, -share.fee_gold, share.points))
    return [local_time(finished.end_time), game, *changes]
