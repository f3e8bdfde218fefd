"""Visits every open table now and then, so that one with no replica still finishes and pays."""

import random
from contextlib import suppress

from nats.aio.msg import Msg

from teahouse.internal.v1.log_pb2 import Closing, Entry
from teahouse.platform.base.clock import steady_ms
from teahouse.platform.base.errors import Unavailable, checked_id
from teahouse.platform.nats.bus import Bus
from teahouse.table.clock.table_clock import TOLERANCE_MS
from teahouse.table.model import scheduled_entries
from teahouse.table.model.state import TableState
from teahouse.table.replica.registry import TableRegistry
from teahouse.table.replica.scheduler import STEP_IN_MS
from teahouse.table.replica.table_log import TableLog
from teahouse.v1.table_pb2 import StandUpReason

# How long a table waits for a replica that has its rules version.
UNPLAYABLE_MS = 5 * 60_000
# Longer than JetStream remembers message ids, so a later try to open the table is patrolled anew.
_UNOPENED_MS = 10 * 60_000


class Patrol:
    def __init__(self, bus: Bus, registry: TableRegistry, interval_seconds: float) -> None:
        self._bus = bus
        self._registry = registry
        self._interval_seconds = interval_seconds
        # By table: the last entry's time, and when this replica first lacked the rules for it.
        self._unplayable: dict[str, tuple[int, int]] = {}

    async def visit(self, message: Msg) -> float | None:
        """Gives the seconds until the next visit, or None when the table needs no more."""
        table_id = checked_id("table_id", message.data.decode())
        loaded = self._registry.tables.get(table_id)
        if (
            loaded and loaded.follower.due_ms > loaded.follower.clock.now_ms()
        ):  # it is being followed
            return self._next_visit_seconds()
        last = await TableLog(self._bus, self._registry.family.name, table_id).last()
        if last is None:
            if self._will_never_open(message):
                return None
        elif not last.entry.due_ms:
            self._unplayable.pop(table_id, None)
            return None
        elif self._may_be_overdue(last.entry):
            # Loading is enough: a table stays loaded until its late jobs are done.
            with suppress(Unavailable):
                async with self._registry.table(table_id) as table:
                    await table.follower.submit(self._end_if_unplayable)
        return self._next_visit_seconds()

    def _next_visit_seconds(self) -> float:
        return self._interval_seconds * random.uniform(0.5, 1.5)

    def _wall_ms(self) -> int:
        return self._registry.wall_ns() // 1_000_000

    def _will_never_open(self, message: Msg) -> bool:
        """The visits are counted too, since this clock may be far ahead of NATS's."""
        metadata = message.metadata
        visited_ms = (metadata.num_delivered - 1) * self._interval_seconds * 1000
        aged_ms = self._wall_ms() - metadata.timestamp.timestamp() * 1000
        return min(visited_ms, aged_ms) > _UNOPENED_MS

    def _may_be_overdue(self, last: Entry) -> bool:
        """A clock that is behind the log can't tell."""
        time_ms = self._wall_ms() - last.wall_ahead_ms
        return not last.time_ms - TOLERANCE_MS <= time_ms <= last.due_ms + STEP_IN_MS

    def _end_if_unplayable(self, state: TableState) -> Entry | None:
        table_id = state.seating.table_id
        time_ms, since_ms = self._unplayable.pop(table_id, (0, 0))
        if state.game is not None:
            return None
        since_ms = since_ms if time_ms == state.time_ms else steady_ms()
        self._unplayable[table_id] = state.time_ms, since_ms
        if steady_ms() < since_ms + UNPLAYABLE_MS:
            return None
        if state.playing:
            return scheduled_entries.void(state)
        if state.seating.closing:
            return None
        return Entry(closing=Closing(reason=StandUpReason.STAND_UP_REASON_CLOSED))
