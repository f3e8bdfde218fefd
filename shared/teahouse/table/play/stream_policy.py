"""What all the Play streams of a replica share: their timers, limits and measures."""

from teahouse.platform.base.idle import IdleWatch
from teahouse.platform.process import Process
from teahouse.platform.telemetry import metrics
from teahouse.table.play.rate_limits import RateLimits
from teahouse.table.replica.chat import ChatRules
from teahouse.table.replica.send_queue import SendQueue

SILENT_INTERVALS = 2.5


class StreamPolicy:
    def __init__(self, process: Process, family: str) -> None:
        settings, interval_seconds = process.settings, process.settings.heartbeat_seconds
        self.heartbeats = IdleWatch(interval_seconds, SendQueue.beat)
        self.silence = IdleWatch(SILENT_INTERVALS * interval_seconds, SendQueue.end_as_silent)
        self.rate_limits = RateLimits(settings)
        self.chat = ChatRules(process.words)
        self.move_seconds = metrics.MOVE_SECONDS.labels(family)
        # Seldom wanted, and gathering a request's ids for its span and log line takes time.
        self.traces_requests = settings.log_level == "debug" or bool(settings.otlp_endpoint)
