"""A few fields to fill in. It stays open, with the reason, if the hall refuses them."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, VerticalScroll
from textual.widgets import Checkbox, Input, Label, Static

from teahouse.terminal.action import Action
from teahouse.terminal.screens.page import Page, ResultT
from teahouse.terminal.session import Session
from teahouse.terminal.texts import option_name, option_value, say


class Field(NamedTuple):
    name: str  # the key of its label or, for a game's option, the option's name
    value: str = ""
    is_option: bool = False


class FormScreen(Page[ResultT]):
    """Asks for some fields, and submits them to the hall."""

    def __init__(
        self,
        session: Session,
        heading_key: str,
        fields: Sequence[Field],
        submit: Callable[..., Awaitable[ResultT]],
    ) -> None:
        """`submit` is given the fields' values, in order, and its answer is the page's result."""
        super().__init__(session)
        self._heading_key, self._fields, self._submit = heading_key, fields, submit
        self._inputs = [_input(field) for field in fields]
        self._sending = False

    def heading(self) -> str:
        return say(self._heading_key)

    def body(self) -> ComposeResult:
        with Container(classes="body"), VerticalScroll(classes="card", can_focus=False):
            for widget in self._inputs:
                yield Horizontal(Label(), widget, classes="field")
            yield Static(id="problem", classes="error")

    def fill(self) -> None:
        self.query_one(".card").border_title = self.heading()
        for label, field in zip(self.query(Label), self._fields, strict=True):
            label.update(Text(option_name(field.name) if field.is_option else say(field.name)))
        for tick in self.query(Checkbox):
            tick.label = option_value(str(tick.value).lower())

    def on_checkbox_changed(self) -> None:
        self.fill()

    def buttons(self) -> Iterator[Action]:
        yield Action("enter", say("confirm"), self._confirm)

    def keys(self) -> Iterator[Action]:
        if len(self._fields) > 1:
            yield Action("tab", say("next_field"), self.focus_next)
        yield from super().keys()

    def press(self, key: str) -> bool:
        if move := {"down": self.focus_next, "up": self.focus_previous}.get(key):
            move()
        return move is not None

    def _confirm(self) -> None:
        if not self._sending:
            self._sending = True
            self.attempt(self._send())

    async def _send(self) -> None:
        values = [
            widget.value if isinstance(widget, Input) else str(widget.value).lower()
            for widget in self._inputs
        ]
        try:
            self.close(await self._submit(*values))
        finally:
            self._sending = False

    def warn(self, text: str) -> None:
        if self.is_open:
            self.query_one("#problem", Static).update(Text(text))


class _Tick(Checkbox):
    BUTTON_INNER = "✓"


def _input(field: Field) -> Input | Checkbox:
    if field.is_option and field.value in ("true", "false"):
        return _Tick(value=field.value == "true", compact=True)
    return Input(field.value, password=field.name.endswith("password"), compact=True)
