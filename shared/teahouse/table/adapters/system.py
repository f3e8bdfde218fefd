"""The machine's own clock and randomness."""

import random
import secrets
import time


class SystemClock:
    """The operating system's wall clock and monotonic clock."""

    def wall_ns(self) -> int:
        return time.time_ns()

    def steady_ns(self) -> int:
        return time.monotonic_ns()

    def steady_ms(self) -> int:
        return time.monotonic_ns() // 1_000_000


class SystemRandomness:
    """Secrets come from the operating system, and the rest from Python's generator."""

    def secret_bytes(self, count: int) -> bytes:
        return secrets.token_bytes(count)

    def uniform(self, low: float, high: float) -> float:
        return random.uniform(low, high)
