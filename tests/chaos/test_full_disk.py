"""While NATS can store nothing, no move is acknowledged or shown. With room, play goes on."""

import resource
import sys
import time
from contextlib import AsyncExitStack, suppress

import nats.errors
import pytest

from tests.chaos.checker import check
from tests.chaos.evidence import gather_evidence
from tests.chaos.waits import together, until

STORE_BYTES = 16 << 20


@pytest.fixture(scope="module")
async def patrons(start_playing):
    async with AsyncExitStack() as owner:
        patrons = await start_playing(owner, ["gandengyan"], store_bytes=STORE_BYTES)
        await patrons.go_home()
        yield patrons


async def start_a_round(patrons):
    earlier = set(patrons.dealt)
    patrons.start_playing()
    await until(lambda: patrons.dealt.keys() - earlier)


async def check_nothing_is_acknowledged(patrons):
    """From one request that is turned away to the next, which is the same one sent again."""
    streams = patrons.seen.streams

    def turned_away_since(moment):
        return any(s.ended_at and s.ended_at > moment and s.requests for s in streams)

    began = time.monotonic()
    await until(lambda: turned_away_since(began))
    began = time.monotonic()
    await until(lambda: turned_away_since(began))
    assert [reply for s in streams for at, reply in s.replies if at > began] == []


async def fill(jetstream, piece):
    with suppress(nats.errors.Error):
        while True:
            await jetstream.publish("ballast", piece)


async def check_play_resumes(patrons):
    await patrons.play_on()
    assert check(await gather_evidence(patrons)) == {}


async def test_when_jetstream_reaches_its_storage_limit(patrons, owner):
    bus = await patrons.stack.connect_to_nats()
    owner.push_async_callback(bus.close)
    jetstream = bus.jetstream(timeout=30)
    await jetstream.add_stream(name="BALLAST", subjects=["ballast"], num_replicas=3)
    await start_a_round(patrons)

    for size in 500_000, 10_000, 200, 1:  # until not even a move would fit
        await fill(jetstream, bytes(size))
    await check_nothing_is_acknowledged(patrons)
    await jetstream.delete_stream("BALLAST")
    await check_play_resumes(patrons)


@pytest.mark.skipif(sys.platform != "linux", reason="prlimit is Linux's")
async def test_when_every_write_to_a_file_fails(patrons):
    nodes = patrons.stack.nodes
    await start_a_round(patrons)
    for node in nodes:
        resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (0, 0))
    await check_nothing_is_acknowledged(patrons)

    # nats-server keeps a stream stopped after a failed write, until it is started again.
    await together(*(node.end() for node in nodes))
    await together(*(node.start() for node in nodes))
    await check_play_resumes(patrons)
