"""What all the Play streams of a replica share: their timers, limits and measures."""

from teahouse.platform.base.idle import IdleWatch
from teahouse.platform.input.word_list import WordList
from teahouse.platform.telemetry import metrics
from teahouse.table.play.rate_limits import RateLimits
from teahouse.table.replica.chat import ChatRules
from teahouse.table.replica.send_queue import SendQueue
from teahouse.table.settings import GameSettings

SILENT_INTERVALS = 2.5


class StreamPolicy:
    def __init__(
        self,
        settings: GameSettings,
        words: WordList,
        family: str,
        *,
        heartbeat_seconds: float,
        traces_requests: bool,
    ) -> None:
        self.heartbeats = IdleWatch(heartbeat_seconds, SendQueue.beat)
        self.silence = IdleWatch(SILENT_INTERVALS * heartbeat_seconds, SendQueue.end_as_silent)
        self.rate_limits = RateLimits(settings, heartbeat_seconds)
        self.chat = ChatRules(words)
        self.move_seconds = metrics.MOVE_SECONDS.labels(family)
        # Seldom wanted, and gathering a request's ids for its span and log line takes time.
        self.traces_requests = traces_requests
