"""Dou Dizhu on each transport, with every append synced, beside Colyseus in the same run."""

from typing import NamedTuple

from tests.bench.rows import Row, cpu_detail
from tests.bench.serving.colyseus import Colyseus
from tests.bench.serving.stages import Tally
from tests.bench.serving.tables import Tables
from tests.bench.serving.usage import give_way

MOVES_PER_SECOND, FEW_TABLES = 500, 200
SECONDS_BETWEEN_MOVES, MAX_P99_MS = 3, 50
# Tables are added in steps. The last of each step arrive at this rate, while moves are timed.
STEP_TABLES, ARRIVING_TABLES, GUESTS_PER_SECOND = 500, 80, 10
_TURNS, _TURN_SECONDS, _IDLE_SECONDS = 3, 7, 20
_WARM_UP_SECONDS = 5


class Targets(NamedTuple):
    name: str
    move: float
    memory: float
    idle: float
    tables: int


TARGETS = {"web": Targets("the web", 2, 1, 2, 3_000), "grpc": Targets("gRPC", 3.3, 2, 4, 1_500)}


class AtRest(NamedTuple):
    """What a server uses with some tables, which have all been played on and now stand still."""

    tables: int
    micros_a_second: float
    resident_bytes: int

    def per_table_over(self, fewer):
        added = self.tables - fewer.tables
        idle_micros = (self.micros_a_second - fewer.micros_a_second) / added
        return idle_micros, (self.resident_bytes - fewer.resident_bytes) / added / 1000


async def move_cost(postgres):
    """The two take turns, so that a machine whose speed drifts slows both."""
    async with Colyseus() as peer:
        await peer.start()
        await peer.grow_to(FEW_TABLES)
        await peer.measure(MOVES_PER_SECOND, _WARM_UP_SECONDS)
        for transport, targets in TARGETS.items():
            async with Tables(transport, synced=True) as hall:
                await hall.start("doudizhu", postgres)
                await hall.grow_to(FEW_TABLES)
                await hall.measure(MOVES_PER_SECOND, _WARM_UP_SECONDS)
                ours, theirs = Tally(), Tally()
                for _ in range(_TURNS):
                    ours.add(await hall.measure(MOVES_PER_SECOND, _TURN_SECONDS))
                    theirs.add(await peer.measure(MOVES_PER_SECOND, _TURN_SECONDS))
            micros = ours.services_micros, theirs.services_micros
            yield _ratio_row("CPU for a move", targets.name, micros, "µs", targets.move, ours)


async def many_tables(postgres):
    """A table's cost is what more tables add, so it leaves out what an empty server uses."""
    async with Colyseus() as peer:
        await peer.start()
        few, many = await _at_rest(peer, FEW_TABLES), await _at_rest(peer, TARGETS["web"].tables)
    their_micros, their_kb = many.per_table_over(few)
    for transport, targets in TARGETS.items():
        async with Tables(transport, synced=True) as hall:
            await hall.start("doudizhu", postgres)
            for name in "matchmaking", "settlement", "PostgreSQL":  # as if on other machines
                give_way(hall.pids[name])
            few, capacity = await _at_rest(hall, FEW_TABLES), await _capacity(hall, targets)
            micros, kb = (await _at_rest(hall, len(hall.tables))).per_table_over(few)
        name, idle = targets.name, (micros, their_micros)
        yield _ratio_row("Memory for a table", name, (kb, their_kb), "KB", targets.memory)
        yield _ratio_row("CPU for an idle table", name, idle, "µs a second", targets.idle)
        yield capacity


async def _capacity(hall, targets):
    """Adds tables until the target is reached, or moves take too long."""
    held, steps = 0, []
    for count in range(STEP_TABLES, targets.tables + 1, STEP_TABLES):
        await hall.grow_to(count - ARRIVING_TABLES)
        tally = await hall.measure_arrivals(count, GUESTS_PER_SECOND, count / SECONDS_BETWEEN_MOVES)
        steps.append(f"{tally.latency_ms(99):.0f} at {count:,}")
        if tally.latency_ms(99) >= MAX_P99_MS:
            break
        held = count
    detail = f"p99 in ms: {', '.join(steps)}; at the last, {cpu_detail(tally)}"
    return Row(f"Tables on one replica, on {targets.name}", held, "", targets.tables, detail, True)


async def _at_rest(server, tables):
    await server.grow_to(tables)
    await server.measure(MOVES_PER_SECOND, _TURN_SECONDS)
    idle = await server.measure(0, _IDLE_SECONDS)
    micros = 1e6 * idle.services_seconds / idle.seconds
    return AtRest(tables, micros, sum(server.resident_bytes().values()))


def _ratio_row(measure, transport, both, unit, target, tally=None):
    ours, theirs = both
    detail = f"{ours:.0f} {unit} against {theirs:.0f}" + (f"; {cpu_detail(tally)}" if tally else "")
    return Row(f"{measure}, on {transport}", ours / theirs, "× Colyseus", target, detail)
