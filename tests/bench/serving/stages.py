"""What is measured: the floor, or a hall, with tables of clients playing on it."""

import asyncio
import math
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from teahouse.cli.catalog import families, find_game, sdk_family
from teahouse.cli.children import child
from teahouse.platform.collector import calm_collector
from teahouse.sdk import Client, new_device_secret
from tests.bench.serving import floor, quick_play
from tests.bench.serving.pace import Pace
from tests.bench.serving.seats import FloorSeat, Seat, Table
from tests.bench.serving.usage import cpu_seconds, resident_bytes
from tests.halls import Hall
from tests.ports import free_port

_BELOW = "NATS", "PostgreSQL"  # which are not the services
_SETTLING_DOWN_SECONDS = 2
_SEATING_AT_ONCE = 60
# While others are being seated, each table moves just often enough to miss no deadline.
_IDLING_SECONDS = 7
_MOVES_IN_A_ROUND = {"doudizhu": 40, "xuezhan": 70}  # roughly


@dataclass
class Tally:
    """What was counted in one or more stretches of time."""

    seconds: float = 0
    moves: int = 0
    rounds: int = 0
    cpu_seconds: Counter = field(default_factory=Counter)  # by process
    latencies_seconds: list = field(default_factory=list)

    def add(self, other):
        for name, more in vars(other).items():
            setattr(self, name, getattr(self, name) + more)

    @property
    def micros_a_move(self):
        return {name: 1e6 * seconds / self.moves for name, seconds in self.cpu_seconds.items()}

    @property
    def services_micros(self):
        return sum(micros for name, micros in self.micros_a_move.items() if name not in _BELOW)

    def latency_ms(self, percentile):
        return 1000 * statistics.quantiles(self.latencies_seconds, n=100)[percentile - 1]


class Stage(AsyncExitStack):
    """A client's fault ends the run, since its figures would mean nothing."""

    async def __aenter__(self):
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.hall = await self.enter_async_context(Hall(folder))
        self.pace, self.tables = Pace(), {}
        self.pids = {"NATS": self.hall.nats.process.pid}
        self._tasks, self._faults = set(), []
        self.push_async_callback(self._send_clients_away)
        self.spawn(self.pace.run())
        return self

    def spawn(self, work):
        task = asyncio.create_task(work)
        task.add_done_callback(lambda _: task.cancelled() or self._faults.append(task.exception()))
        self._tasks.add(task)

    async def wait(self, seconds):
        await asyncio.sleep(seconds)
        if self._faults:
            raise self._faults[0]

    async def measure(self, moves_per_second, seconds):
        """Afterwards nobody moves."""
        pace = self.pace
        pace.moves_per_second = moves_per_second
        await self.wait(_SETTLING_DOWN_SECONDS)
        pace.latencies_seconds = []
        started, moves, rounds, before = time.monotonic(), pace.moves, pace.rounds, self._cpu()
        await self.wait(seconds)
        pace.moves_per_second = 0
        return Tally(
            time.monotonic() - started,
            pace.moves - moves,
            pace.rounds - rounds,
            Counter({name: used - before[name] for name, used in self._cpu().items()}),
            pace.latencies_seconds[:],
        )

    async def play_rounds(self, rounds):
        """As fast as they will go."""
        until, self.pace.moves_per_second = self.pace.rounds + rounds, math.inf
        while self.pace.rounds < until:
            await self.wait(0.1)
            self.pace.latencies_seconds.clear()

    def resident_bytes(self):
        return {name: resident_bytes(pid) for name, pid in self.pids.items() if name not in _BELOW}

    def _cpu(self):
        return {name: cpu_seconds(pid) for name, pid in self.pids.items()}

    async def _send_clients_away(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        for table in self.tables.values():
            for seat in table.seats:
                await seat.stream.channel.close()


def _show_complaints(log_path):
    lines = [line for line in log_path.read_text().splitlines() if '"level": "info"' not in line]
    if lines:
        print(
            f"The services wrote {len(lines)} lines of complaint:",
            *lines[:5],
            sep="\n",
            file=sys.stderr,
        )


class Floor(Stage):
    async def start(self, tables):
        command = [sys.executable, "-m", floor.__name__, self.hall.nats.url]
        server = self.hall.enter_context(child(command, stdout=subprocess.PIPE))
        self.pids["floor"] = server.pid
        address = (await asyncio.to_thread(server.stdout.readline)).split()[-1].decode()
        for number in range(tables):
            table = self.tables[number] = Table(str(number))
            for seat in [FloorSeat(address, table, self.pace) for _ in range(3)]:
                await seat.join()
                self.spawn(seat.play())
            self.pace.in_turn(table.seats[0].move)


class Tables(Stage):
    """Each service is a process, as in production: with its limits, logs and metrics."""

    async def start(self, game_id, postgres=None, replicas=1):
        self._game = find_game(game_id)
        [self.family] = (family.name for family in families() if game_id in family.game_ids)
        self.replicas = [self.family, *(f"{self.family} {n + 1}" for n in range(1, replicas))]
        hall, names = self.hall, [*self.replicas, "settlement", "matchmaking"]
        del hall.settings["calls_per_second"]
        hall.settings |= {"hurry": False, "starting_gold": 100_000}
        if postgres:
            hall.settings["database_url"] = postgres.new_database()
            self.pids["PostgreSQL"] = postgres.pid
        own = {name: {"metrics_listen": f"127.0.0.1:{free_port()}"} for name in names}
        log_path = hall.folder / "services.log"
        self.callback(_show_complaints, log_path)
        await hall.spawn(*names, own=own, stderr=hall.enter_context(log_path.open("wb")))
        self.pids |= {name: hall.processes[name].pid for name in names}

    async def grow_to(self, tables):
        players = iter(range((tables - len(self.tables)) * self._game.seats[0]))

        async def seat_some():
            for _ in players:
                await self._seat_a_guest()
                self.pace.moves_per_second = len(self.tables) / _IDLING_SECONDS

        await asyncio.gather(*(seat_some() for _ in range(_SEATING_AT_ONCE)))
        while any(table.unpaced_moves for table in self.tables.values()):
            await self.wait(0.1)
        assert len(self.tables) == tables
        calm_collector()  # or its pauses here would count as the hall's

    async def _seat_a_guest(self):
        addresses = self.hall.addresses
        async with Client(addresses["matchmaking"]) as client:
            await client.sign_in_guest(new_device_secret())
            table_id = (await client.find_seat(f"{self._game.id}-beginner")).table_id
            metadata = await client._session.metadata()
        head_start = random.Random(len(self.tables)).randrange(_MOVES_IN_A_ROUND[self._game.id])
        table = self.tables.setdefault(table_id, Table(table_id, head_start))
        address = addresses[self.replicas[len(table.seats) % len(self.replicas)]]
        choose, family = getattr(quick_play, self._game.id), sdk_family(self.family)
        self.spawn(Seat(address, metadata, family, choose, table, self.pace).play())
