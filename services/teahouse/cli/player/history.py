"""`teahouse history`."""

import getpass
import os
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import NamedTuple

from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.figures import print_figures, print_rows
from teahouse.cli.base.listing import first, listed
from teahouse.cli.base.round_export import Exported, print_records
from teahouse.cli.base.round_figures import round_row, seat_replay_rows
from teahouse.cli.base.running import interrupt_on_stop_signals, run
from teahouse.cli.local.data_folder import DataFolder
from teahouse.cli.local.halls import Target, local_address
from teahouse.cli.local.local_hall import local_hall
from teahouse.cli.player.player_profile import load_profile, profile_path
from teahouse.rules.parsing.text import enum_words, plain, unknown
from teahouse.sdk import Client, TeahouseError
from teahouse.terminal.profile import Profile
from teahouse.v1.accounts_pb2 import Player
from teahouse.v1.history_pb2 import ReportKind

_USUAL_LIST = 20
_RETRY_SECONDS = 10


class PlayerFlags(NamedTuple):
    """The flags that name a player."""

    profile: str
    login_name: str | None
    refresh_token: str | None


class HistoryQuery(NamedTuple):
    """The flags that say what to list, replay, export or report."""

    round_id: str | None
    last: int | None
    export: bool
    report: str | None
    text: str
    as_json: bool


def run_history(query: HistoryQuery, who: PlayerFlags, target: Target) -> None:
    _check(query, who, target)
    password = _password(who.login_name) if who.login_name else ""
    interrupt_on_stop_signals()

    async def work(address: str) -> None:
        async with _signed_in(address, who, password, target) as (client, player_id):
            await _answer(client, player_id, query)

    with _hall(target) as address:
        run(work(address))


def _check(query: HistoryQuery, who: PlayerFlags, target: Target) -> None:
    server = target.server_address()
    if query.report is not None:
        _report_kind(query.report)
        if query.export or not query.round_id:
            raise CommandError("--report needs a ROUND, and does not go with --export")
    elif query.text:
        raise CommandError("--text goes with --report")
    if query.round_id and query.last:
        raise CommandError("name a ROUND or give --last, not both")
    path = profile_path(target.data, server, who.profile)
    if not (who.login_name or who.refresh_token or path.exists()):
        raise CommandError(
            f"`teahouse play` remembers no player here ({path}): give --login or --refresh-token"
        )


def _report_kind(word: str) -> ReportKind.ValueType:
    kinds = enum_words(ReportKind.DESCRIPTOR)
    if (kind := kinds.get(plain(word).lower())) is None:
        raise unknown("kind of report", word, kinds)
    return ReportKind.ValueType(kind)


def _password(login_name: str) -> str:
    """Gets the password, though never from a flag, which other users of the machine could read."""
    if password := os.environ.get("TEAHOUSE_PASSWORD"):
        return password
    if sys.stdin is None or not sys.stdin.isatty():
        raise CommandError("--login needs a terminal to ask the password on, or TEAHOUSE_PASSWORD")
    try:
        return getpass.getpass(f"Password of {login_name}: ")
    except EOFError:
        raise CommandError("no password was given") from None


@contextmanager
def _hall(target: Target) -> Iterator[str]:
    if server := target.server_address():
        yield server
        return
    # This fails for a folder with no hall, so that a mistyped one does not become a new hall.
    DataFolder(target.data).keys()
    with local_hall(target.data) as hall:
        yield local_address(hall.address, hall.web_url, target.transport)


@asynccontextmanager
async def _signed_in(
    address: str, who: PlayerFlags, password: str, target: Target
) -> AsyncIterator[tuple[Client, str]]:
    tls = target.credentials(address)
    async with Client(
        address, platform="terminal", tls=tls, retry_seconds=_RETRY_SECONDS
    ) as client:
        if who.login_name:
            player = await client.sign_in(who.login_name, password)
        elif who.refresh_token:
            player = await client.resume(who.refresh_token.strip())
        else:
            path = profile_path(target.data, target.server_address(), who.profile)
            player = await _sign_in_as_remembered(client, load_profile(path))
        try:
            yield client, player.id
        finally:
            # Nothing stores a session that a password began, so it is ended here.
            if who.login_name:
                with suppress(TeahouseError):
                    await client.sign_out()


async def _sign_in_as_remembered(client: Client, profile: Profile) -> Player:
    def remember(refresh_token: str) -> None:
        profile.refresh_token = refresh_token
        profile.save()

    if not profile.refresh_token:
        return await client.sign_in_guest(profile.device_secret)
    player = await client.resume(profile.refresh_token)
    # Only from here on: the saved token works until its successor is used, and a `play` that is
    # running has it too.
    client.on_refresh_token = remember
    return player


async def _answer(client: Client, player_id: str, query: HistoryQuery) -> None:
    async def record_of(round_id: str) -> Exported:
        found = await client.export_round(round_id)
        return Exported(found.record, {found.seat: player_id})

    round_id, as_json = query.round_id, query.as_json
    if round_id and query.report is not None:
        report_id = await client.report_round(round_id, _report_kind(query.report), query.text)
        print_figures({"report": report_id}, as_json)
    elif round_id and query.export:
        await print_records([round_id], record_of, as_json, each_is_needed=True)
    elif round_id:
        print_rows(seat_replay_rows([step async for step in client.replay(round_id)]), as_json)
    elif query.export:
        latest = await first(query.last or sys.maxsize, client.rounds())
        round_ids = [round_.id for round_ in reversed(latest)]
        await print_records(round_ids, record_of, as_json, each_is_needed=False)
    else:
        latest = await listed(client.rounds(), "--last", query.last, _USUAL_LIST)
        print_rows([round_row(round_) for round_ in latest], as_json)
