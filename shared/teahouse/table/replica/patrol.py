"""Visits every open table now and then, so that one with no replica still finishes and pays."""

from contextlib import suppress

from teahouse.internal.v1.log_pb2 import Closing, Entry
from teahouse.platform.base.errors import Unavailable, checked_id
from teahouse.table.model import scheduled_entries
from teahouse.table.model.state import TableState
from teahouse.table.ports import PatrolVisit, Ports
from teahouse.table.replica.registry import TableRegistry
from teahouse.table.replica.scheduler import STEP_IN_MS
from teahouse.table.replica.table_clock import TOLERANCE_MS
from teahouse.table.replica.table_log import TableLog
from teahouse.v1.table_pb2 import StandUpReason

# How long a table waits for a replica that has its rules version.
UNPLAYABLE_MS = 5 * 60_000
# How long a table with no log stays on patrol. The queue forgets ids sooner than this, so a later
# try to open the table puts it on patrol again.
_UNOPENED_MS = 10 * 60_000


class Patrol:
    """Looks at a table's last entry on each visit, and loads the table if a job is overdue."""

    def __init__(self, ports: Ports, registry: TableRegistry, interval_seconds: float) -> None:
        self._ports = ports
        self._registry = registry
        self._interval_seconds = interval_seconds
        # By table: the last entry's time, and when this replica first lacked the rules for it.
        self._unplayable: dict[str, tuple[int, int]] = {}

    async def visit(self, visit: PatrolVisit) -> float | None:
        """Gives the seconds until the next visit, or None when the table needs no more."""
        table_id = checked_id("table_id", visit.table_id)
        if self._registry.is_on_time(table_id):
            return self._next_visit_seconds()
        last = await TableLog(self._ports.log_store, table_id).last()
        if last is None:
            if self._will_never_open(visit):
                return None
        elif not last.entry.due_ms:
            self._unplayable.pop(table_id, None)
            return None
        elif self._may_be_overdue(last.entry):
            # Loading is enough: a table stays loaded until its late jobs are done.
            with suppress(Unavailable):
                async with self._registry.table(table_id) as table:
                    await table.submit(self._end_if_unplayable)
        return self._next_visit_seconds()

    def _next_visit_seconds(self) -> float:
        return self._interval_seconds * self._ports.randomness.uniform(0.5, 1.5)

    def _wall_ms(self) -> int:
        return self._ports.clock.wall_ns() // 1_000_000

    def _will_never_open(self, visit: PatrolVisit) -> bool:
        """Visits are counted as well as time, since this clock may be far ahead of the queue's."""
        visited_ms = (visit.number - 1) * self._interval_seconds * 1000
        aged_ms = self._wall_ms() - visit.queued_ms
        return min(visited_ms, aged_ms) > _UNOPENED_MS

    def _may_be_overdue(self, last: Entry) -> bool:
        """True also if this clock is behind the log, since it then can't tell."""
        time_ms = self._wall_ms() - last.wall_ahead_ms
        return not last.time_ms - TOLERANCE_MS <= time_ms <= last.due_ms + STEP_IN_MS

    def _end_if_unplayable(self, state: TableState) -> Entry | None:
        """Voids the round or closes the table, if it has waited too long for its rules."""
        table_id = state.seating.table_id
        time_ms, since_ms = self._unplayable.pop(table_id, (0, 0))
        if state.game is not None:
            return None
        now_ms = self._ports.clock.steady_ms()
        since_ms = since_ms if time_ms == state.time_ms else now_ms
        self._unplayable[table_id] = state.time_ms, since_ms
        if now_ms < since_ms + UNPLAYABLE_MS:
            return None
        if state.playing:
            return scheduled_entries.void(state)
        if state.seating.closing:
            return None
        return Entry(closing=Closing(reason=StandUpReason.STAND_UP_REASON_CLOSED))
