"""A server with tables of clients playing on it, and what that is found to cost."""

import asyncio
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from teahouse.cli.local.children import child
from tests.bench.serving import floor
from tests.bench.serving.pace import Pace
from tests.bench.serving.seats import FloorSeat, Table
from tests.bench.serving.usage import cpu_seconds, resident_bytes, stolen_seconds
from tests.support.halls import Hall

_BELOW = "NATS", "PostgreSQL"  # which are not the services
SETTLING_DOWN_SECONDS = 2


@dataclass
class Tally:
    """What was counted in one or more stretches of time."""

    seconds: float = 0
    moves: int = 0
    rounds: int = 0
    cpu_seconds: Counter = field(default_factory=Counter)  # by process
    latencies_seconds: list = field(default_factory=list)
    stolen_seconds: float = 0

    def add(self, other):
        for name, more in vars(other).items():
            setattr(self, name, getattr(self, name) + more)

    @property
    def micros_a_move(self):
        return {name: 1e6 * seconds / self.moves for name, seconds in self.cpu_seconds.items()}

    @property
    def services_seconds(self):
        return sum(seconds for name, seconds in self.cpu_seconds.items() if name not in _BELOW)

    @property
    def services_micros(self):
        return 1e6 * self.services_seconds / self.moves

    def latency_ms(self, percentile):
        return 1000 * statistics.quantiles(self.latencies_seconds, n=100)[percentile - 1]


class Stage(AsyncExitStack):
    """A client's fault ends the run, since its figures would mean nothing."""

    def __init__(self, transport="grpc", synced=False):
        super().__init__()
        self._transport = transport
        self._nats_config = {} if synced else {"jetstream": {"store_dir": "."}}

    async def __aenter__(self):
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        hall = Hall(folder, nats_config=self._nats_config, transport=self._transport)
        self.hall = await self.enter_async_context(hall)
        self.pace, self.tables = Pace(), {}
        self.pids = {"NATS": self.hall.nats.process.pid}
        self.faults = []
        self._pacing = asyncio.create_task(self.pace.run())
        self.callback(self._send_clients_away)
        return self

    async def wait(self, seconds):
        await asyncio.sleep(seconds)
        if self.faults:
            raise self.faults[0]
        if self._pacing.done():
            self._pacing.result()

    async def measure(self, moves_per_second, seconds):
        return await self.measure_during(lambda: self.wait(seconds), moves_per_second)

    async def measure_during(self, work, moves_per_second):
        """Afterwards nobody moves."""
        pace = self.pace
        pace.moves_per_second = moves_per_second
        await self.wait(SETTLING_DOWN_SECONDS)
        pace.latencies_seconds, stolen = [], stolen_seconds()
        started, moves, rounds, before = time.monotonic(), pace.moves, pace.rounds, self.cpu()
        await work()
        pace.moves_per_second = 0
        return Tally(
            time.monotonic() - started,
            pace.moves - moves,
            pace.rounds - rounds,
            self.cpu_since(before),
            pace.latencies_seconds[:],
            stolen_seconds() - stolen,
        )

    async def play_rounds(self, rounds):
        """As fast as they will go."""
        until, self.pace.moves_per_second = self.pace.rounds + rounds, math.inf
        while self.pace.rounds < until:
            await self.wait(0.1)
            self.pace.latencies_seconds.clear()

    def resident_bytes(self):
        return {name: resident_bytes(pid) for name, pid in self.pids.items() if name not in _BELOW}

    def cpu(self):
        return {name: cpu_seconds(pid) for name, pid in self.pids.items()}

    def cpu_since(self, before):
        return Counter({name: used - before[name] for name, used in self.cpu().items()})

    def _send_clients_away(self):
        self._pacing.cancel()
        for table in self.tables.values():
            for seat in table.seats:
                seat.leave()


class Floor(Stage):
    async def start(self):
        command = [sys.executable, "-m", floor.__name__, self.hall.nats.url]
        server = self.hall.enter_context(child(command, stdout=subprocess.PIPE))
        self.pids["floor"] = server.pid
        self._address = (await asyncio.to_thread(server.stdout.readline)).split()[-1].decode()

    async def grow_to(self, tables):
        for number in range(len(self.tables), tables):
            table = self.tables[number] = Table(str(number))
            for _ in range(3):
                await FloorSeat(table, self.pace, self.faults.append).join(self._address)
            self.pace.in_turn(table.seats[0].move)
