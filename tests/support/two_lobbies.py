"""A hall with two matchmaking replicas, shared by a module. Each test has its own room."""

import asyncio
from contextlib import asynccontextmanager
from itertools import cycle

import pytest

from teahouse.sdk import Refused
from teahouse.v1.errors_pb2 import Reason
from tests.support.halls import Hall

REPLICAS = "matchmaking", "matchmaking 2"


def room(room_id, *lines, rate=10, game="doudizhu"):
    stacks = f"min_stack = {100 * rate}\nmax_stack = {500 * rate}"
    head = f'[[room]]\nid = "{room_id}"\ngame = "{game}"\nrate = {rate}\n{stacks}'
    return "\n".join([head, *lines, ""])


@asynccontextmanager
async def two_lobbies(request, rooms, **settings):
    folder = request.getfixturevalue("tmp_path_factory").mktemp("hall")
    if request.config.getoption("--postgres"):
        settings["database_url"] = request.getfixturevalue("postgres").new_database()
    climbing = {"climbing": "".join(rooms)}
    async with Hall(folder, rooms=climbing, trusted_proxies="127.0.0.1", **settings) as hall:
        await hall.run_all()
        await hall.run(REPLICAS[1])
        yield hall


async def guests(hall, count, address=None):
    """They use the replicas in turn, and come through a proxy if they have an address."""
    clients = [await hall.guest(via) for via, _ in zip(cycle(REPLICAS), range(count))]
    for client in clients if address else ():
        _forward(client._session, address)
    return clients


def _forward(session, address):
    direct = session.metadata

    async def forwarded():
        return (*await direct(), ("x-forwarded-for", address))

    session.metadata = forwarded


async def reason_for(call):
    with pytest.raises(Refused) as refused:
        await call
    return Reason.Name(refused.value.reason).removeprefix("REASON_")


async def outcomes(calls):
    """Makes them all at once. Gives each one's reason, or "OK"."""

    async def outcome(call):
        try:
            await call
        except Refused as refused:
            return Reason.Name(refused.reason).removeprefix("REASON_")
        return "OK"

    return await asyncio.gather(*map(outcome, calls))
