"""Visits every open table now and then, so that one with no replica still finishes and pays."""

import random
from contextlib import suppress

from nats.aio.msg import Msg

from teahouse.internal.v1.log_pb2 import Closing, Entry
from teahouse.platform.bus import Bus
from teahouse.platform.clock import now_ms
from teahouse.platform.errors import Unavailable, checked_id
from teahouse.table import chore_entries
from teahouse.table.host import Host
from teahouse.table.keeper import STEP_IN_MS
from teahouse.table.log import TableLog
from teahouse.table.state import TableState
from teahouse.v1.table_pb2 import StandUpReason

# How long a table waits for a replica that has its rules version.
UNPLAYABLE_MS = 5 * 60_000
# Longer than JetStream remembers message ids, so a later try to open the table is patrolled anew.
_UNOPENED_MS = 10 * 60_000


class Patrol:
    def __init__(self, bus: Bus, host: Host, interval_seconds: float) -> None:
        self._bus = bus
        self._host = host
        self._interval_seconds = interval_seconds

    async def visit(self, message: Msg) -> float | None:
        """Gives the seconds until the next visit, or None when the table needs no more."""
        table_id = checked_id("table_id", message.data.decode())
        loaded = self._host.tables.get(table_id)
        if loaded and loaded.copy.due_ms > now_ms():  # this replica is following it
            return self._next_visit_seconds()
        last = await TableLog(self._bus, self._host.family.name, table_id).last()
        if last is None:
            if now_ms() > message.metadata.timestamp.timestamp() * 1000 + _UNOPENED_MS:
                return None
        elif not last.entry.due_ms:
            return None
        elif now_ms() > last.entry.due_ms + STEP_IN_MS:
            # Loading is enough: a table stays loaded until its late chores are done.
            with suppress(Unavailable):
                async with self._host.table(table_id) as table:
                    await table.copy.submit(_end_if_unplayable)
        return self._next_visit_seconds()

    def _next_visit_seconds(self) -> float:
        return self._interval_seconds * random.uniform(0.5, 1.5)


def _end_if_unplayable(state: TableState) -> Entry | None:
    if state.game is not None or now_ms() <= state.time_ms + UNPLAYABLE_MS:
        return None
    if state.playing:
        return chore_entries.void(state)
    if state.seating.closing:
        return None
    return Entry(closing=Closing(reason=StandUpReason.STAND_UP_REASON_CLOSED))
