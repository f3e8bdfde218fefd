"""Limits on how often something may happen, kept in this process's memory."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

# Keys whose buckets are full again are forgotten this often.
_SWEEP_NS = 1_000_000_000


def rate_limited(what: str, wait_ms: int) -> Refusal:
    message = f"too many {what}: try again in {math.ceil(wait_ms / 1000)} s"
    limit = what.replace(" ", "_").replace("-", "_")
    return Refusal(Reason.REASON_RATE_LIMITED, message, limit=limit, retry_after_ms=wait_ms)


class RateLimit:
    """A token bucket for each key: `burst` uses, refilled at `per_second`. A refusal costs none.

    Past `max_keys`, the key that has been quiet the longest is forgotten.
    """

    def __init__(
        self,
        what: str,
        per_second: float,
        burst: int,
        max_keys: int = 100_000,
        clock: Callable[[], int] = time.monotonic_ns,
    ) -> None:
        self._what = what
        self._turn_ns = round(1e9 / per_second)
        self._burst = burst
        self._most_keys = max_keys
        self._clock = clock
        # Each key maps to the time when its bucket will be full again.
        self._rested_ns: OrderedDict[Hashable, int] = OrderedDict()
        self._sweep_at_ns = 0

    def __len__(self) -> int:
        return len(self._rested_ns)

    def take(self, key: Hashable) -> None:
        """Refuses with RATE_LIMITED if the key's bucket is empty."""
        now_ns, keys = self._clock(), self._rested_ns
        if now_ns >= self._sweep_at_ns:
            self._forget_rested(now_ns)
        rested_ns = max(keys.get(key, now_ns), now_ns) + self._turn_ns
        wait_ns = rested_ns - now_ns - self._burst * self._turn_ns
        if wait_ns <= 0:
            keys[key] = rested_ns
        keys.move_to_end(key)
        if len(keys) > self._most_keys:
            keys.popitem(last=False)
        if wait_ns > 0:
            raise rate_limited(self._what, math.ceil(wait_ns / 1e6))

    def _forget_rested(self, now_ns: int) -> None:
        keys, self._sweep_at_ns = self._rested_ns, now_ns + _SWEEP_NS
        while keys and next(iter(keys.values())) <= now_ns:
            keys.popitem(last=False)
