"""A table's chat: what has been said, the stock phrases, and who is muted."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Input, OptionList, Static

from teahouse.sdk import Table
from teahouse.terminal.action import Action
from teahouse.terminal.screens.page import Page
from teahouse.terminal.session import Session
from teahouse.terminal.texts import player_name, say, term
from teahouse.terminal.widgets.choices import set_choices
from teahouse.terminal.widgets.log import chat_line
from teahouse.v1.accounts_pb2 import Player
from teahouse.v1.table_pb2 import ChatMessage, Phrase

_PHRASES = Phrase.values()[1:]
_MAX_CHARACTERS = 200


class ChatScreen(Page[None]):
    AUTO_FOCUS = "#speech"

    def __init__(
        self, session: Session, table: Table[Any, Any], said: Sequence[ChatMessage]
    ) -> None:
        super().__init__(session)
        self._table, self._said = table, said
        self._speakers: list[Player] = []

    def heading(self) -> str:
        return say("chat")

    def body(self) -> ComposeResult:
        with Horizontal(classes="body"):
            with VerticalScroll(id="said", can_focus=False) as scroll:
                scroll.anchor()
                yield Static(id="lines")
            yield Vertical(OptionList(id="phrases"), OptionList(id="speakers"), id="lists")
        yield Input(id="speech", max_length=_MAX_CHARACTERS, compact=True)

    def keys(self) -> Iterator[Action]:
        yield Action("tab", say("phrases_and_mute"), self.focus_next)
        yield from super().keys()

    def fill(self) -> None:
        view = self._table.latest.table
        people = [*(p.player for p in view.players), *(message.player for message in self._said)]
        others = {p.id: p for p in people if not p.bot and p.id != self.session.player.id}
        self._speakers = list(others.values())
        mutes = [_box(view.muted.everybody, say("mute_everybody"))] + [
            _box(p.id in view.muted.player_ids, say("mute", name=player_name(p)))
            for p in self._speakers
        ]
        self.query_one("#lines", Static).update(Text("\n").join(map(chat_line, self._said)))
        self.query_one(Input).placeholder = say("say_something")
        set_choices(self.query_one("#phrases", OptionList), [term(Phrase, p) for p in _PHRASES])
        set_choices(self.query_one("#speakers", OptionList), mutes)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.attempt(self._say(event.value), "say")

    @on(OptionList.OptionSelected, "#phrases")
    def _say_phrase(self, event: OptionList.OptionSelected) -> None:
        self.attempt(self._say(_PHRASES[event.option_index]), "say")

    async def _say(self, words: str | Phrase.ValueType) -> None:
        await self._table.say(words)
        self.close()

    @on(OptionList.OptionSelected, "#speakers")
    def _switch_mute(self, event: OptionList.OptionSelected) -> None:
        self.attempt(self._mute(event.option_index))

    async def _mute(self, line: int) -> None:
        muted = self._table.latest.table.muted
        switched = {self._speakers[line - 1].id} if line else set()
        await self._table.set_muted(
            set(muted.player_ids) ^ switched, everybody=muted.everybody ^ (not line)
        )
        self.redraw()


def _box(ticked: bool, label: str) -> str:
    return f"[{'x' if ticked else ' '}] {label}"
