"""The tables that one replica of a game service has loaded."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from teahouse.internal.v1.calls_pb2 import SeatAnswer, SeatRequest, TableCommand, TableCommandAnswer
from teahouse.internal.v1.checks_pb2 import TableReport, TableReportRequest
from teahouse.platform.base.clock import now_ns
from teahouse.platform.base.errors import Unavailable, checked_id, is_id
from teahouse.platform.base.tasks import Tasks
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.platform.recovery.epoch import Epoch
from teahouse.platform.telemetry import metrics
from teahouse.rules.game import Family
from teahouse.table.clock.table_clock import TableClock
from teahouse.table.clock.time_calls import TimeCalls
from teahouse.table.model.requests import command_entry, seat_entry
from teahouse.table.replica.live_table import LiveTable
from teahouse.table.views.log_report import report


class TableRegistry:
    def __init__(
        self,
        bus: Bus,
        tasks: Tasks,
        epoch: Epoch,
        family: Family,
        wall_ns: Callable[[], int] = now_ns,
    ) -> None:
        self.wall_ns = wall_ns
        self.family = family
        self.tables: dict[str, LiveTable] = {}
        self._bus = bus
        self._tasks = tasks
        self._epoch = epoch
        self._replica_id = secrets.token_hex(4)
        self._time_calls = TimeCalls(bus, self._replica_id, self._time_of)
        epoch.on_changed.append(self._end_pauses)
        bus.on_gap.append(self._suspect_gaps)

    @asynccontextmanager
    async def table(self, table_id: str) -> AsyncIterator[LiveTable]:
        """Up to date with its log. One that has no log is there too, but not `opened`."""
        await self._time_calls.start_answering()
        if table_id not in self.tables:
            self.tables[table_id] = LiveTable(
                self._bus,
                self._tasks,
                self._epoch,
                self.family,
                table_id,
                self._replica_id,
                TableClock(self.wall_ns, partial(self._time_calls.ask, table_id)),
                forget=lambda: self.tables.pop(table_id),
            )
        table = self.tables[table_id]
        table.users += 1
        try:
            await table.load()
            yield table
        finally:
            table.users -= 1
            table.review()

    async def seat(self, request: SeatRequest) -> SeatAnswer:
        if self.family.game(request.settings.room.game_id) is None:
            raise Unavailable(f"this release has no game {request.settings.room.game_id}")
        async with self.table(request.table_id) as table:
            if not table.follower.sequence:
                await self._put_on_patrol(request.table_id)
            await table.follower.submit(
                lambda state: seat_entry(state, request, self._epoch.current or 0)
            )
            async with table.follower.lock:
                return SeatAnswer(last_arrival=table.follower.state.seating.last_arrival)

    async def command(self, command: TableCommand) -> TableCommandAnswer:
        if not is_id(command.table_id):
            return TableCommandAnswer(no_log=True)
        async with self.table(command.table_id) as table:
            await table.follower.submit(lambda state: command_entry(state, command))
            return TableCommandAnswer(no_log=not table.follower.sequence)

    async def report(self, request: TableReportRequest) -> TableReport:
        async with (
            self.table(checked_id("table_id", request.table_id)) as table,
            table.follower.lock,
        ):
            found = report(table.follower.state, table.follower.sequence)
            found.paused = table.pause.is_on
            self._end_pause_soon(request.table_id)
            return found

    async def measure(self) -> None:
        tables = self.tables.values()
        metrics.TABLES.labels(self.family.name).set(sum(t.follower.wrote_last for t in tables))
        metrics.SEATS.labels(self.family.name).set(sum(len(t.broadcast.queues) for t in tables))

    def send_clients_away(self) -> None:
        for table in self.tables.values():
            table.broadcast.send_away()

    async def _put_on_patrol(self, table_id: str) -> None:
        with reaching_nats("put a table on patrol"):
            await self._bus.jetstream.publish(
                subjects.patrol(self.family.name),
                table_id.encode(),
                headers={"Nats-Msg-Id": table_id},
            )

    def _time_of(self, table_id: str) -> int | None:
        table = self.tables.get(table_id)
        return table.follower.clock.now_ms() if table and table.follower.sequence else None

    def _end_pauses(self) -> None:
        for table_id in self.tables:
            self._end_pause_soon(table_id)

    def _end_pause_soon(self, table_id: str) -> None:
        """Or it would last until a player or a deadline needed the table."""

        async def end() -> None:
            with suppress(Unavailable):
                async with self.table(table_id) as table:
                    await table.pause.end()

        pause = self.tables[table_id].pause
        if pause.is_on and not pause.is_ending:
            self._tasks.spawn(end())

    def _suspect_gaps(self) -> None:
        for table in self.tables.values():
            table.scheduler.suspect_gap()
