"""`teahouse admin set-aside`."""

import asyncio
from collections.abc import Collection
from typing import Annotated

import typer

from teahouse.cli.admin.command import app
from teahouse.cli.base import flags
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.figures import Figures, print_rows
from teahouse.cli.base.running import run
from teahouse.cli.local.data_folder import DataFolder
from teahouse.cli.local.local_nats import running_url
from teahouse.internal.v1.news_pb2 import News, NewsAnswer, NewsRequest
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.base.settings import NatsSettings
from teahouse.platform.base.tasks import Tasks
from teahouse.platform.input.operator_action import operator_action
from teahouse.platform.nats import set_aside, subjects
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.notices import NEWS_FORMAT_VERSION
from teahouse.platform.telemetry.logging_setup import configure_logs
from teahouse.rules.parsing.errors import Refusal

_CONNECT_SECONDS = 5


@app.command("set-aside", rich_help_panel="Recovery")
def set_aside_command(
    data: flags.Data = None,
    replay: Annotated[bool, typer.Option("--replay", help="Send them all again.")] = False,
    discard: Annotated[
        list[int] | None, typer.Option(metavar="NUMBER", help="Drop this one for good.")
    ] = None,
    reason: flags.Why = "",
    as_json: flags.Json = False,
) -> None:
    """List the messages that a service could not handle: at TEAHOUSE_NATS_URL, or in an `up`."""
    if (replay or discard) and not reason:
        raise CommandError("--replay and --discard need --reason")
    # It talks to NATS itself, since the services may be what is broken.
    settings = NatsSettings.load()
    if data is not None or settings.nats_url is None:
        folder = DataFolder(data)
        password = folder.keys().nats_password
        if folder.running_address() is None:
            raise CommandError(f"no `teahouse up` is running in {folder.path}")
        settings = NatsSettings.load(
            nats_url=running_url(folder.path / "nats", password), nats_user=None
        )
    configure_logs("error")
    try:
        print_rows(run(_work(settings, replay, discard or [], reason)), as_json)
    except (Unavailable, Refusal) as error:
        raise CommandError(str(error)) from error
    except TimeoutError as error:
        raise CommandError("no answer from TEAHOUSE_NATS_URL") from error


async def _work(
    settings: NatsSettings, replay: bool, discard: Collection[int], reason: str
) -> list[Figures]:
    bus = Bus(settings, Tasks())
    try:
        await asyncio.wait_for(bus.connect(), _CONNECT_SECONDS)
        messages = await set_aside.list_set_aside(bus)
        if missing := set(discard) - {message.number for message in messages}:
            raise CommandError(f"no message {min(missing)} has been set aside")
        rows = []
        for message in messages:
            state = "kept"
            if message.number in discard:
                await _log(bus, "discard_message", message, reason)
                await set_aside.discard(bus, message)
                state = "discarded"
            elif replay:
                await _log(bus, "replay_message", message, reason)
                await set_aside.replay(bus, message)
                state = "replayed"
            rows.append(_row(message, state))
        return rows
    finally:
        await bus.close()


async def _log(bus: Bus, verb: str, message: set_aside.SetAside, reason: str) -> None:
    """Logs the operator's action. It is called before acting, so that nothing is done unlogged."""
    details = {"number": message.number, "consumer": message.consumer, "subject": message.subject}
    action = operator_action("nats", verb, "", reason, **details)
    news = News(format_version=NEWS_FORMAT_VERSION, action=action)
    try:
        await bus.call(subjects.NEWS, NewsRequest(news=[news]), NewsAnswer)
    except Unavailable as error:
        why = "settlement, which logs operators' actions, does not answer"
        raise CommandError(f"stopped at message {message.number}: {why}") from error


def _row(message: set_aside.SetAside, state: str) -> Figures:
    """Describes a message, but never shows its contents, which can hold a round's hidden cards."""
    return {
        "number": message.number,
        "state": state,
        "consumer": message.consumer,
        "subject": message.subject,
        "bytes": len(message.data),
        "cause": message.cause,
    }
