"""Wall-clock time, in milliseconds since 1970, and a steady clock for lengths of time."""

import time

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from teahouse.v1.heartbeat_pb2 import Heartbeat

DAY_MS = 86_400_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def now_ns() -> int:
    return time.time_ns()


def steady_ms() -> int:
    """A monotonic clock, whose readings mean nothing to another process."""
    return time.monotonic_ns() // 1_000_000


def timestamp(time_ms: int) -> Timestamp:
    return Timestamp(seconds=time_ms // 1000, nanos=time_ms % 1000 * 1_000_000)


def duration(seconds: float) -> Duration:
    return Duration(seconds=int(seconds), nanos=int(seconds % 1 * 1e9))


def heartbeat(interval_seconds: float, time_ms: int | None = None) -> Heartbeat:
    return Heartbeat(
        server_time=timestamp(time_ms or now_ms()), interval=duration(interval_seconds)
    )
