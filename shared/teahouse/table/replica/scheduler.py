"""Does a table's jobs as they fall due."""

import asyncio
import secrets
from collections.abc import Callable

import structlog

from teahouse.platform.base.clock import steady_ms
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.base.tasks import Tasks
from teahouse.platform.nats.bus import Bus
from teahouse.rules.parsing.errors import Refusal
from teahouse.table.model import scheduled_entries
from teahouse.table.model.schedule import Job, JobKind
from teahouse.table.replica.broadcast import Broadcast
from teahouse.table.replica.follower import TableFollower
from teahouse.table.replica.outbox import notices_to_send, send_notices
from teahouse.table.replica.presence import Presence

# The replica that wrote the last entry runs the clock. The others step in this much later.
STEP_IN_MS = 2000
_STALL_MS = 1000
_RETRY_MS = 500

log = structlog.get_logger()


class Scheduler:
    """Its own times are by the steady clock, and a job's by the table's."""

    def __init__(
        self,
        bus: Bus,
        tasks: Tasks,
        follower: TableFollower,
        broadcast: Broadcast,
        presence: Presence,
        done: Callable[[], None],
    ) -> None:
        self.busy = False
        self._bus = bus
        self._tasks = tasks
        self._follower = follower
        self._broadcast = broadcast
        self._presence = presence
        self._done = done
        self._timer: asyncio.TimerHandle | None = None
        self._timer_ms = 0
        self._stalled_ms = steady_ms()  # nothing is known of the time before the table was loaded
        self._retry_ms = 0
        self._stale = False

    @property
    def job_due_ms(self) -> int | None:
        """When this replica should do the next job."""
        job = self._follower.job
        state = self._follower.state
        # Closing needs no rules, so an operator can close a table whose game is gone.
        if job is None or (state.game is None and (state.playing or not state.seating.closing)):
            return None
        return self._follower.clock.as_steady(job.due_ms) + (
            0 if self._follower.wrote_last else STEP_IN_MS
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
        if (job_ms := self.job_due_ms) is not None and (due is None or job_ms < due):
            due = job_ms
        if self._broadcast.anybody or self._runs_a_deadline():
            silent_ms = max(steady_ms(), self._follower.in_step_ms + self._silence_ms())
            due = silent_ms if due is None else min(due, silent_ms)
        return None if due is None else max(due, self._retry_ms)

    def _runs_a_deadline(self) -> bool:
        job = self._follower.job
        return self._follower.wrote_last and job is not None and job.clock_started_ms is not None

    def _silence_ms(self) -> int:
        """A sixth of a turn, after which a lost republish or an outage is suspected."""
        job = self._follower.job
        if job is None or job.clock_started_ms is None:
            return STEP_IN_MS
        return min(5000, max(100, (job.due_ms - job.clock_started_ms) // 6))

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
        table_id = self._follower.state.seating.table_id
        try:
            await self._do_what_is_due()
        except Unavailable as error:
            log.warning("a table must wait", table=table_id, cause=str(error))
            self._retry_ms = steady_ms() + _RETRY_MS
        except Exception:
            log.exception("a table's job failed", table=table_id)
            self._retry_ms = steady_ms() + 10 * _RETRY_MS
        self.busy = False
        self._done()

    async def _do_what_is_due(self) -> None:
        follower = self._follower
        job, sequence, due = follower.job, follower.sequence, self.job_due_ms
        if job is None or due is None or due > steady_ms() or self._stale:
            await follower.refresh()
            self._stale = False
            async with follower.lock:
                self._broadcast.follow_wall_clock()
            return
        stepping_in = not follower.wrote_last

        def is_wanted() -> bool:
            """An entry that leaves the job due does not put it off, or a flood of them could."""
            if stepping_in:
                return follower.sequence == sequence
            next_, now = follower.job, follower.clock.now_ms()
            return next_ is not None and next_[1:] == job[1:] and next_.due_ms <= now

        if job.clock_started_ms is not None or stepping_in:
            await follower.refresh()
        async with follower.lock:
            if not is_wanted():
                return
            called_for = scheduled_entries.called_for(job, follower.state)
            notices = notices_to_send(follower.state) if job.kind is JobKind.NOTIFY else []
        await send_notices(self._bus, notices)
        absent = await self._presence.absent_among(called_for)
        if self._lost_time(job, stepping_in):
            ways: list[scheduled_entries.MakeEntry] = [scheduled_entries.restart_clocks]
        else:
            ways = scheduled_entries.ways_to_do(job, absent, notices, secrets.token_bytes)
        await self._try_each(ways, is_wanted)

    def _lost_time(self, job: Job, stepping_in: bool) -> bool:
        """Whether an outage may have eaten into this deadline. Stepping in means that one has."""
        if job.clock_started_ms is None:
            return False
        follower = self._follower
        disturbed_ms = max(
            self._bus.disturbed_ms,
            follower.disturbed_ms,
            follower.clock.jumped_ms,
            self._stalled_ms,
        )
        return stepping_in or disturbed_ms > follower.clock.as_steady(job.clock_started_ms)

    async def _try_each(
        self, ways: list[scheduled_entries.MakeEntry], is_wanted: Callable[[], bool]
    ) -> None:
        make, *others = ways
        try:
            await self._follower.submit(lambda state: make(state) if is_wanted() else None)
        except Refusal as refusal:
            if not others:
                raise
            table_id = self._follower.state.seating.table_id
            log.error("a move for a seat failed", table=table_id, reason=refusal.reason_name)
            await self._try_each(others, is_wanted)
