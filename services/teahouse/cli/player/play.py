"""`teahouse play`: finds a hall, or starts one, and opens the terminal client on it."""

import asyncio
import math
import sys
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path

import grpc

from teahouse.cli.base.catalog import find_game
from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.running import interrupt_on_stop_signals, run
from teahouse.cli.local.halls import Target, bypass_proxy
from teahouse.cli.local.local_hall import LocalHall, local_hall
from teahouse.cli.player.player_profile import load_profile, profile_path
from teahouse.sdk import Client
from teahouse.sdk._rpc.transports import open_channel
from teahouse.terminal.app import TeahouseApp
from teahouse.terminal.profile import Profile
from teahouse.terminal.session import Session
from teahouse.terminal.texts import LANGUAGES

_FIRST_ANSWER_SECONDS = 5


def run_play(game: str | None, target: Target, profile_name: str, language: str | None) -> int:
    game_id = find_game(game).id if game else ""
    if language not in (None, *LANGUAGES):
        raise CommandError(f"--language must be {' or '.join(LANGUAGES)}")
    target.check_server()
    tls = target.credentials()
    path = profile_path(target.data, target.server, profile_name)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CommandError("play needs a terminal")
    interrupt_on_stop_signals()
    if target.server:
        return run(_play(target.server, tls, _profile(path, language), game_id))
    with local_hall(target.data) as hall:
        bypass_proxy(hall.address)
        return run(
            _with_hall_running(hall, _play(hall.address, tls, _profile(path, language), game_id))
        )


def _profile(path: Path, language: str | None) -> Profile:
    profile = load_profile(path)
    if language in LANGUAGES:
        profile.language = language
        # If the profile can't be saved, the language still applies to this run.
        with suppress(OSError):
            profile.save()
    return profile


async def _with_hall_running(hall: LocalHall, playing: Awaitable[int]) -> int:
    restarting = asyncio.create_task(hall.keep_running())
    try:
        return await playing
    finally:
        restarting.cancel()
        with suppress(asyncio.CancelledError):
            await restarting


async def _play(
    address: str, tls: grpc.ChannelCredentials | None, profile: Profile, game_id: str
) -> int:
    # Once the hall has answered, no outage is too long to wait out.
    async with Client(address, platform="terminal", tls=tls, retry_seconds=math.inf) as client:
        await _check_answers(address, tls)
        app = TeahouseApp(Session(client, profile), game_id)
        await app.run_async()
        return app.return_code or 0


async def _check_answers(address: str, tls: grpc.ChannelCredentials | None) -> None:
    channel = open_channel(address, tls)
    try:
        async with channel, asyncio.timeout(_FIRST_ANSWER_SECONDS):
            await channel.channel_ready()
    except TimeoutError:
        doubt = "is its certificate trusted?" if tls else "is it running, and does it need --tls?"
        raise CommandError(f"no answer from {address}: {doubt}") from None
