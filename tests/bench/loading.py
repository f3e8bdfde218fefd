"""Loading a table from NATS: in its first round and its hundredth, and deep into a long one."""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from teahouse.cli.base.catalog import sdk_family
from teahouse.platform.auth.tokens import PLAYER
from teahouse.platform.base.settings import Settings
from teahouse.platform.nats.streams import declare_streams
from teahouse.table.adapters.nats_log_store import NatsLogStore
from teahouse.table.adapters.system import SystemClock
from teahouse.table.replica.follower import TableFollower
from teahouse.table.replica.table_clock import TableClock
from teahouse.table.replica.table_log import TableLog
from teahouse.v1.table_pb2 import Join, TableAction
from tests.bench.serving import quick_play
from tests.support.halls import Hall
from tests.table.long_rounds import UNSYNCED, long_jigsaw, write_among_others
from tests.table.shipped import FAMILIES, public_table

ROUNDS = 1, 100
MOVES = 12
TABLES = 10
TIMES = 30
LONG_ROUND_ENTRIES = 24_000
_STACK_GOLD = 1_000_000


def _entries(rounds, seed):
    table, rng = public_table("doudizhu", seed=seed, watched=()), random.Random(seed)
    table.arrive(*[_STACK_GOLD] * 3)
    for number in range(1, rounds + 1):
        table.deal()
        moves = 0
        while table.state.playing and (number < rounds or moves < MOVES):
            [seat] = table.rules.step.waiting
            move = quick_play.doudizhu(table.rules.view(seat), table.rules.choices(seat), rng)
            table.request(table.state.round.arrivals[seat], move=move)
            moves += 1
        table.do_due_jobs()
    return table.entries


async def _write(log, entries):
    sequence = 0
    for entry in entries:
        entry.previous_sequence = sequence
        sequence = await log.append(entry)


async def measure():
    """Gives the median milliseconds for each of ROUNDS. They take turns."""
    family, times = FAMILIES["doudizhu"], {rounds: [] for rounds in ROUNDS}
    with tempfile.TemporaryDirectory() as folder:
        async with Hall(Path(folder)) as hall:
            bus = await hall.bus()
            await declare_streams(bus, Settings(**hall.settings))
            logs = [
                (rounds, seed, TableLog(NatsLogStore(bus, family.name), f"{seed}-{rounds}"))
                for seed in range(TABLES)
                for rounds in ROUNDS
            ]
            for rounds, seed, log in logs:
                await _write(log, _entries(rounds, seed))
            for rounds, _, log in logs * TIMES:
                follower, started = (
                    TableFollower(log, family, "bench", lambda *_: None, TableClock(SystemClock())),
                    time.perf_counter(),
                )
                await follower.refresh()
                times[rounds].append(1000 * (time.perf_counter() - started))
                assert follower.state.round.number == rounds
    return [statistics.median(each) for each in times.values()]


async def measure_long_round():
    """Gives the seconds from a SIGKILL to the first view on another replica, and its longest stall.

    Other tables have written three entries for each of this one's.
    """
    with tempfile.TemporaryDirectory() as folder:
        async with Hall(Path(folder), nats_config=UNSYNCED, hurry=False) as hall:
            await hall.spawn("puzzle", "puzzle 2")
            await write_among_others(await hall.bus(), long_jigsaw(LONG_ROUND_ENTRIES), others=3)
            first, second = [
                await hall.enter_async_context(grpc.aio.insecure_channel(hall.addresses[name]))
                for name in ("puzzle", "puzzle 2")
            ]
            await _first_view(hall, first)
            started = time.perf_counter()
            hall.kill("puzzle")
            viewing, stalls = asyncio.create_task(_first_view(hall, second)), []
            while not viewing.done():
                asked = time.perf_counter()
                await HealthStub(second).Check(HealthCheckRequest())
                stalls.append(time.perf_counter() - asked)
                await asyncio.wait([viewing], timeout=0.02)
            assert viewing.result().view.jigsaw.HasField("last_miss")
            return time.perf_counter() - started, max(stalls)


async def _first_view(hall, channel):
    family, token = sdk_family("puzzle"), hall.signer.sign("p1", PLAYER, 600)
    call = family.stub_type(channel).Play(metadata=[("authorization", f"Bearer {token}")])
    await call.write(family.request_type(table=TableAction(join=Join(table_id="t"))))
    return (await call.read()).update
