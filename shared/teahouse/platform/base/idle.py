"""One timer for many things that each may go quiet for too long."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
# A timeout may fire late by this share of its length, so that one timer serves many items.
_LATE_SHARE = 1 / 30


class IdleWatch(Generic[T]):
    """Calls `on_idle` once for each item that has not been touched for `seconds`.

    A touch costs a tenth of setting and cancelling a timer, and there are several for each move.
    """

    def __init__(self, seconds: float, on_idle: Callable[[T], object]) -> None:
        self.seconds = seconds
        self._on_idle = on_idle
        self._due: OrderedDict[T, float] = OrderedDict()  # the soonest first
        self._timer: asyncio.TimerHandle | None = None

    def touch(self, item: T) -> None:
        self._due[item] = time.monotonic() + self.seconds
        self._due.move_to_end(item)
        if self._timer is None:
            self._wake_in(self.seconds)

    def forget(self, item: T) -> None:
        self._due.pop(item, None)

    def _wake_in(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._sweep)

    def _sweep(self) -> None:
        now = time.monotonic()
        try:
            while self._due and self._soonest() <= now:
                self._on_idle(self._due.popitem(last=False)[0])
        finally:
            self._timer = None
            if self._due:
                self._wake_in(max(self._soonest() - now, self.seconds * _LATE_SHARE))

    def _soonest(self) -> float:
        return next(iter(self._due.values()))
