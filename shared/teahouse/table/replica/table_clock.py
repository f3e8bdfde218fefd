"""A table's own time, in which its entries and deadlines are reckoned.

It starts as the wall clock's, and then runs steadily, whatever is done to any machine's clock.
"""

from collections.abc import Awaitable, Callable

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.table.ports import Clock

# Clocks that differ by no more than this are taken to agree.
TOLERANCE_MS = 500
# Gives the table's time by the replica with this id, or None if that does not say.
AskReplica = Callable[[str], Awaitable[int | None]]


class TableClock:
    """One replica's reading of a table's time, kept as an offset from its steady clock."""

    def __init__(self, machine: Clock, ask: AskReplica | None = None) -> None:
        self.machine = machine
        self.jumped_ms = 0  # when an entry last put this reading forward, by the steady clock
        # True if the wall clock is behind the log and no other replica had the time. The table must
        # then stay loaded, or its time would start again from its last entry.
        self.kept_only_here = False
        self._ask = ask
        self._ahead_ms = self._wall_ahead_of_steady_ms()  # how far ahead of the steady clock

    def now_ms(self) -> int:
        return self.machine.steady_ms() + self._ahead_ms

    def now_ns(self) -> int:
        return self.machine.steady_ns() + self._ahead_ms * 1_000_000

    def as_steady(self, time_ms: int) -> int:
        return time_ms - self._ahead_ms

    def wall_ahead_ms(self) -> int:
        """How far the wall clock is ahead of the table's time. It is 0 while they agree."""
        ahead_ms = self._wall_ahead_of_steady_ms() - self._ahead_ms
        return ahead_ms if abs(ahead_ms) > TOLERANCE_MS else 0

    async def resume(self, last: Entry) -> None:
        """Takes the time from the last entry's writer, or failing that from the wall clock."""
        asked_ms = self.machine.steady_ms()
        told_ms = await self._ask(last.writer) if self._ask and last.writer else None
        self._ahead_ms = self._wall_ahead_of_steady_ms() - last.wall_ahead_ms
        if told_ms is None:
            self.kept_only_here = self.now_ms() < last.time_ms
        else:  # The answer was true at some moment between the question and now.
            least_ms, most_ms = told_ms - self.machine.steady_ms(), told_ms - asked_ms
            self._ahead_ms = min(max(self._ahead_ms, least_ms), most_ms)

    def reach(self, time_ms: int) -> None:
        """Moves forward to an entry's time, so that replicas that disagree come to the latest."""
        now = self.machine.steady_ms()
        if (behind_ms := time_ms - now - self._ahead_ms) > 0:
            self._ahead_ms += behind_ms
            if behind_ms > TOLERANCE_MS:
                self.jumped_ms = now

    def _wall_ahead_of_steady_ms(self) -> int:
        return (self.machine.wall_ns() - self.machine.steady_ns() + 500_000) // 1_000_000
