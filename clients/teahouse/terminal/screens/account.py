"""Who the player is: its nickname, and the password that lets it sign in elsewhere."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Static

from teahouse.terminal.action import Action
from teahouse.terminal.drawing import palette
from teahouse.terminal.screens.form import Field, FormScreen
from teahouse.terminal.screens.page import Page
from teahouse.terminal.texts import plain, player_name, say
from teahouse.v1.accounts_pb2 import Account


class AccountScreen(Page[bool]):
    """Changes the nickname and password. Its result is true if the player has signed out."""

    _account: Account | None = None

    def heading(self) -> str:
        return say("account")

    def body(self) -> ComposeResult:
        yield Container(Static(id="account", classes="card"), classes="body")

    def on_mount(self) -> None:
        self.attempt(self._show(self.client.account()))

    async def _show(self, asking: Awaitable[Account]) -> None:
        self._account = await asking
        self.session.player = self._account.player
        self.redraw()

    def fill(self) -> None:
        if account := self._account:
            login_name = plain(account.login_name)
            text = Text.assemble(
                (f"\n{player_name(account.player)}\n", f"bold {palette.GOLD}"),
                (f"{account.player.id}\n\n", palette.FAINT),
                say("linked_as", name=login_name) if login_name else say("only_a_guest"),
                "\n",
            )
            self.query_one("#account", Static).update(text)

    def buttons(self) -> Iterator[Action]:
        if not self._account:
            return
        nickname = [Field("nickname", player_name(self._account.player))]
        yield self._form("n", "set_nickname", nickname, self.client.set_nickname)
        if not self._account.login_name:
            fields = [Field("login_name"), Field("password")]
            yield self._form("p", "link_password", fields, self.client.link_password)
        yield Action("o", say("sign_out"), lambda: self.attempt(self._sign_out()))

    def _form(
        self,
        key: str,
        heading_key: str,
        fields: list[Field],
        call: Callable[..., Awaitable[Account]],
    ) -> Action:
        def open_form() -> None:
            self.app.push_screen(FormScreen(self.session, heading_key, fields, submit))

        submit = partial(self._change, call)
        return Action(key, say(heading_key), open_form)

    async def _change(self, call: Callable[..., Awaitable[Account]], *values: str) -> None:
        await self._show(call(*values))

    async def _sign_out(self) -> None:
        await self.client.sign_out()
        self.close(True)
