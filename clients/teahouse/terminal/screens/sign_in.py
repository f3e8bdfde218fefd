"""The screen for signing in. A player who is remembered goes straight past it."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Static

from teahouse.terminal.action import Action
from teahouse.terminal.screens.form import Field, FormScreen
from teahouse.terminal.screens.page import Page
from teahouse.terminal.session import Session
from teahouse.terminal.texts import say
from teahouse.v1.accounts_pb2 import Player


class SignInScreen(Page[None]):
    def __init__(self, session: Session, why_not_signed_in: str) -> None:
        super().__init__(session)
        self._why = why_not_signed_in

    def heading(self) -> str:
        return say("teahouse")

    def body(self) -> ComposeResult:
        yield Container(Static(id="why", classes="card"), classes="body")

    def on_mount(self) -> None:
        if not self._why:
            self._enter(self.session.sign_in_as_before)

    def fill(self) -> None:
        text = Text(f"\n{self._why or say('signing_in')}\n", justify="center")
        self.query_one("#why", Static).update(text)

    def warn(self, text: str) -> None:
        self._why = text
        self.redraw()

    def buttons(self) -> Iterator[Action]:
        if self._why:
            yield Action("g", say("as_guest"), partial(self._enter, self.session.sign_in_as_guest))
            yield Action("s", say("sign_in"), partial(self._ask, "sign_in", self.client.sign_in))
            yield Action("n", say("sign_up"), partial(self._ask, "sign_up", self.client.sign_up))

    def keys(self) -> Iterator[Action]:
        yield Action("escape", say("quit"), self.app.exit)

    def _enter(self, sign_in: Callable[[], Awaitable[None]]) -> None:
        async def enter() -> None:
            await sign_in()
            self.close()

        self.attempt(enter(), "enter")

    def _ask(self, heading_key: str, call: Callable[[str, str], Awaitable[Player]]) -> None:
        async def submit(login_name: str, password: str) -> bool:
            await self.session.sign_in_to_account(call(login_name.strip(), password))
            return True

        form = FormScreen(
            self.session, heading_key, [Field("login_name"), Field("password")], submit
        )
        self.app.push_screen(form, lambda signed_in: self.close() if signed_in else None)
