"""`teahouse admin set-aside`."""

import asyncio
import json
from collections.abc import Collection
from typing import Annotated

import typer

from teahouse.cli import flags
from teahouse.cli.admin.command import app
from teahouse.cli.data_folder import DataFolder
from teahouse.cli.errors import CommandError
from teahouse.cli.local_nats import running_url
from teahouse.cli.running import run
from teahouse.platform import set_aside
from teahouse.platform.bus import Bus
from teahouse.platform.errors import Unavailable
from teahouse.platform.logs import configure_logs
from teahouse.platform.settings import Settings, load_settings
from teahouse.platform.tasks import Tasks

_CONNECT_SECONDS = 5


@app.command("set-aside")
def set_aside_command(
    data: flags.Data = None,
    replay: Annotated[bool, typer.Option("--replay", help="Send them all again.")] = False,
    discard: Annotated[
        list[int] | None, typer.Option(metavar="NUMBER", help="Drop this one for good.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """List the messages that a service could not handle: at TEAHOUSE_NATS_URL, or in an `up`."""
    # It talks to NATS itself, since the services may be what is broken.
    settings = load_settings()
    if data is not None or settings.nats_url is None:
        folder = DataFolder(data)
        password = folder.keys().nats_password
        if folder.running_address() is None:
            raise CommandError(f"no `teahouse up` is running in {folder.path}")
        settings = load_settings(
            nats_url=running_url(folder.path / "nats", password), nats_user=None
        )
    configure_logs("error")
    try:
        run(_work(settings, replay, discard or [], as_json))
    except Unavailable as error:
        raise CommandError(str(error)) from error
    except TimeoutError as error:
        raise CommandError("no answer from TEAHOUSE_NATS_URL") from error


async def _work(settings: Settings, replay: bool, discard: Collection[int], as_json: bool) -> None:
    bus = Bus(settings, Tasks())
    try:
        await asyncio.wait_for(bus.connect(), _CONNECT_SECONDS)
        messages = await set_aside.list_set_aside(bus)
        if missing := set(discard) - {message.number for message in messages}:
            raise CommandError(f"no message {min(missing)} has been set aside")
        for message in messages:
            state = "kept"
            if message.number in discard:
                await set_aside.discard(bus, message)
                state = "discarded"
            elif replay:
                await set_aside.replay(bus, message)
                state = "replayed"
            _show(message, state, as_json)
        if not messages and not as_json:
            print("no message has been set aside")
    finally:
        await bus.close()


def _show(message: set_aside.SetAside, state: str, as_json: bool) -> None:
    """Never its contents, which can hold a round's hidden cards."""
    number, consumer, subject, cause, data = message
    if as_json:
        shown = {"number": number, "consumer": consumer, "subject": subject, "bytes": len(data)}
        print(json.dumps({**shown, "cause": cause, "state": state}))
    else:
        print(f"{number:>5}  {state:<9}  {consumer:<11}  {subject}  {len(data)} bytes  {cause!r}")
