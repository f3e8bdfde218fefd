"""Does a table's chores as they fall due."""

import asyncio
from collections.abc import Callable

import structlog

from teahouse.platform.bus import Bus
from teahouse.platform.clock import steady_ms
from teahouse.platform.errors import Unavailable
from teahouse.platform.tasks import Tasks
from teahouse.rules.errors import Refusal
from teahouse.table import chore_entries
from teahouse.table.audience import Audience
from teahouse.table.chores import Chore, Job
from teahouse.table.outbox import notices_to_send, send_notices
from teahouse.table.presence import Presence
from teahouse.table.table_copy import TableCopy

# The replica that wrote the last entry runs the clock. The others step in this much later.
STEP_IN_MS = 2000
_STALL_MS = 1000
_RETRY_MS = 500

log = structlog.get_logger()


class Keeper:
    """Its own times are by the steady clock, and a chore's by the table's."""

    def __init__(
        self,
        bus: Bus,
        tasks: Tasks,
        copy: TableCopy,
        audience: Audience,
        presence: Presence,
        done: Callable[[], None],
    ) -> None:
        self.busy = False
        self._bus = bus
        self._tasks = tasks
        self._copy = copy
        self._audience = audience
        self._presence = presence
        self._done = done
        self._timer: asyncio.TimerHandle | None = None
        self._timer_ms = 0
        self._stalled_ms = steady_ms()  # nothing is known of the time before the table was loaded
        self._retry_ms = 0
        self._stale = False

    @property
    def chore_due_ms(self) -> int | None:
        """When this replica should do the next chore."""
        chore = self._copy.chore
        state = self._copy.state
        # Closing needs no rules, so an operator can close a table whose game is gone.
        if chore is None or (state.game is None and (state.playing or not state.seating.closing)):
            return None
        return self._copy.clock.as_steady(chore.due_ms) + (
            0 if self._copy.wrote_last else STEP_IN_MS
        )

    def suspect_gap(self) -> None:
        self._stale = True
        self.set_timer()

    def set_timer(self) -> None:
        """One that is set for too early is left, since setting it anew at each move costs more."""
        if self.busy or (due := self._wanted_ms()) is None:
            return
        if self._timer is None or due < self._timer_ms:
            self.stop_timer()
            now, self._timer_ms = steady_ms(), due
            # A millisecond over, since the loop's clock rounds differently.
            delay_seconds = (due - now + 1) / 1000 if due > now else 0
            self._timer = asyncio.get_running_loop().call_later(delay_seconds, self._wake)

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _wanted_ms(self) -> int | None:
        due = steady_ms() if self._stale else None
        if (chore_ms := self.chore_due_ms) is not None and (due is None or chore_ms < due):
            due = chore_ms
        if self._audience.anybody or self._runs_a_deadline():
            silent_ms = max(steady_ms(), self._copy.in_step_ms + self._silence_ms())
            due = silent_ms if due is None else min(due, silent_ms)
        return None if due is None else max(due, self._retry_ms)

    def _runs_a_deadline(self) -> bool:
        chore = self._copy.chore
        return self._copy.wrote_last and chore is not None and chore.clock_started_ms is not None

    def _silence_ms(self) -> int:
        """A sixth of a turn, after which a lost republish or an outage is suspected."""
        chore = self._copy.chore
        if chore is None or chore.clock_started_ms is None:
            return STEP_IN_MS
        return min(5000, max(100, (chore.due_ms - chore.clock_started_ms) // 6))

    def _wake(self) -> None:
        self._timer = None
        if steady_ms() > self._timer_ms + _STALL_MS:
            self._stalled_ms = steady_ms()
        if (due := self._wanted_ms()) is None or due > steady_ms():
            self._done()
        else:
            self.busy = True
            self._tasks.spawn(self._work())

    async def _work(self) -> None:
        table_id = self._copy.state.seating.table_id
        try:
            await self._do_what_is_due()
        except Unavailable as error:
            log.warning("a table must wait", table=table_id, cause=str(error))
            self._retry_ms = steady_ms() + _RETRY_MS
        except Exception:
            log.exception("a table's chore failed", table=table_id)
            self._retry_ms = steady_ms() + 10 * _RETRY_MS
        self.busy = False
        self._done()

    async def _do_what_is_due(self) -> None:
        copy = self._copy
        chore, sequence, due = copy.chore, copy.sequence, self.chore_due_ms
        if chore is None or due is None or due > steady_ms() or self._stale:
            await copy.refresh()
            self._stale = False
            async with copy.lock:
                self._audience.follow_wall_clock()
            return
        stepping_in = not copy.wrote_last

        def is_wanted() -> bool:
            """An entry that leaves the chore due does not put it off, or a flood of them could."""
            if stepping_in:
                return copy.sequence == sequence
            next_, now = copy.chore, copy.clock.now_ms()
            return next_ is not None and next_[1:] == chore[1:] and next_.due_ms <= now

        if chore.clock_started_ms is not None or stepping_in:
            await copy.refresh()
        async with copy.lock:
            if not is_wanted():
                return
            called_for = chore_entries.called_for(chore, copy.state)
            notices = notices_to_send(copy.state) if chore.job is Job.NOTIFY else []
        await send_notices(self._bus, notices)
        absent = await self._presence.absent_among(called_for)
        if self._lost_time(chore, stepping_in):
            ways: list[chore_entries.MakeEntry] = [chore_entries.restart_clocks]
        else:
            ways = chore_entries.ways_to_do(chore, absent, notices)
        await self._try_each(ways, is_wanted)

    def _lost_time(self, chore: Chore, stepping_in: bool) -> bool:
        """Whether an outage may have eaten into this deadline. Stepping in means that one has."""
        if chore.clock_started_ms is None:
            return False
        copy = self._copy
        disturbed_ms = max(
            self._bus.disturbed_ms, copy.disturbed_ms, copy.clock.jumped_ms, self._stalled_ms
        )
        return stepping_in or disturbed_ms > copy.clock.as_steady(chore.clock_started_ms)

    async def _try_each(
        self, ways: list[chore_entries.MakeEntry], is_wanted: Callable[[], bool]
    ) -> None:
        make, *others = ways
        try:
            await self._copy.submit(lambda state: make(state) if is_wanted() else None)
        except Refusal as refusal:
            if not others:
                raise
            table_id = self._copy.state.seating.table_id
            log.error("a move for a seat failed", table=table_id, reason=refusal.reason_name)
            await self._try_each(others, is_wanted)
