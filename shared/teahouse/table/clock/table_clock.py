"""A table's own time, in which its entries and deadlines are reckoned.

It starts as the wall clock's, and then runs steadily, whatever is done to any machine's clock.
"""

import time
from collections.abc import Awaitable, Callable

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform.base.clock import now_ns, steady_ms

# Clocks that differ by no more than this are taken to agree.
TOLERANCE_MS = 500
# Gives the table's time by the replica with this id, or None if that does not say.
AskReplica = Callable[[str], Awaitable[int | None]]


class TableClock:
    """One replica's reading of it."""

    def __init__(self, wall_ns: Callable[[], int] = now_ns, ask: AskReplica | None = None) -> None:
        self.jumped_ms = 0  # by the steady clock
        # The wall clock is behind the log and nobody else has the time, so only this can count it.
        self.kept_only_here = False
        self._wall_ns = wall_ns
        self._ask = ask
        self._ahead_ms = self._wall_ahead_of_steady_ms()  # of the steady clock

    def now_ms(self) -> int:
        return steady_ms() + self._ahead_ms

    def now_ns(self) -> int:
        return time.monotonic_ns() + self._ahead_ms * 1_000_000

    def as_steady(self, time_ms: int) -> int:
        return time_ms - self._ahead_ms

    def wall_ahead_ms(self) -> int:
        ahead_ms = self._wall_ahead_of_steady_ms() - self._ahead_ms
        return ahead_ms if abs(ahead_ms) > TOLERANCE_MS else 0

    async def resume(self, last: Entry) -> None:
        """Takes the time from the last entry's writer, or failing that from the wall clock."""
        asked_ms = steady_ms()
        told_ms = await self._ask(last.writer) if self._ask and last.writer else None
        self._ahead_ms = self._wall_ahead_of_steady_ms() - last.wall_ahead_ms
        if told_ms is None:
            self.kept_only_here = self.now_ms() < last.time_ms
        else:  # it was told at some moment between the question and now
            self._ahead_ms = min(max(self._ahead_ms, told_ms - steady_ms()), told_ms - asked_ms)

    def reach(self, time_ms: int) -> None:
        """No entry is in the future, so replicas that disagree come to the latest time."""
        now = steady_ms()
        if (behind_ms := time_ms - now - self._ahead_ms) > 0:
            self._ahead_ms += behind_ms
            if behind_ms > TOLERANCE_MS:
                self.jumped_ms = now

    def _wall_ahead_of_steady_ms(self) -> int:
        return round((self._wall_ns() - time.monotonic_ns()) / 1_000_000)
