"""Wall-clock time, in milliseconds since 1970."""

import time

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from teahouse.v1.heartbeat_pb2 import Heartbeat

DAY_MS = 86_400_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def timestamp(time_ms: int) -> Timestamp:
    return Timestamp(seconds=time_ms // 1000, nanos=time_ms % 1000 * 1_000_000)


def duration(seconds: float) -> Duration:
    return Duration(seconds=int(seconds), nanos=int(seconds % 1 * 1e9))


def heartbeat(interval_seconds: float) -> Heartbeat:
    return Heartbeat(server_time=timestamp(now_ms()), interval=duration(interval_seconds))
