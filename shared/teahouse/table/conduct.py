"""What all the Play streams of a replica share: their timers, limits and measures."""

from teahouse.platform import metrics
from teahouse.platform.idle import IdleWatch
from teahouse.platform.process import Process
from teahouse.table.chat import ChatRules
from teahouse.table.connection import Connection
from teahouse.table.pace import Pace

SILENT_INTERVALS = 2.5


class Conduct:
    def __init__(self, process: Process, family: str) -> None:
        settings, interval_seconds = process.settings, process.settings.heartbeat_seconds
        self.heartbeats = IdleWatch(interval_seconds, Connection.beat)
        self.silence = IdleWatch(SILENT_INTERVALS * interval_seconds, Connection.end_as_silent)
        self.pace = Pace(settings)
        self.chat = ChatRules(process.words)
        self.move_seconds = metrics.MOVE_SECONDS.labels(family)
        # Seldom wanted, and gathering a request's ids for its span and log line takes time.
        self.traces_requests = settings.log_level == "debug" or bool(settings.otlp_endpoint)
