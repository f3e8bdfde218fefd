"""Loading a table from NATS in its first round and in its hundredth, as far into each."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from teahouse.platform.settings import Settings
from teahouse.platform.streams import declare_streams
from teahouse.table.log import TableLog
from teahouse.table.table_copy import TableCopy
from tests.bench.serving import quick_play
from tests.halls import Hall
from tests.table.shipped import FAMILIES, public_table

ROUNDS = 1, 100
MOVES = 12
TABLES = 10
TIMES = 30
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
        table.do_due_chores()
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
                (rounds, seed, TableLog(bus, family.name, f"{seed}-{rounds}"))
                for seed in range(TABLES)
                for rounds in ROUNDS
            ]
            for rounds, seed, log in logs:
                await _write(log, _entries(rounds, seed))
            for rounds, _, log in logs * TIMES:
                copy, started = (
                    TableCopy(log, family, "bench", lambda *_: None),
                    time.perf_counter(),
                )
                await copy.refresh()
                times[rounds].append(1000 * (time.perf_counter() - started))
                assert copy.state.round.number == rounds
    return [statistics.median(each) for each in times.values()]
