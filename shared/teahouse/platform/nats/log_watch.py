"""Whether the tables' logs are still there."""

from collections.abc import Callable

from nats.js import api
from nats.js.errors import NotFoundError

from teahouse.platform.base.clock import now_ms
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.base.tasks import patiently
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats

ELECTION_MS = 10_000
_LOST = "NATS has lost its data, so the tables that were open will be voided"


class LogWatch:
    """Calls `on_lost` if NATS comes back without the stream that this process started on."""

    def __init__(self, bus: Bus, on_lost: Callable[[str], object]) -> None:
        self._bus = bus
        self._on_lost = on_lost
        self._description: str | None = None
        self._reached_ms = now_ms()
        self._missing_since_ms: int | None = None

    async def start(self) -> None:
        self._description = (await patiently(self._stream)).config.description

    async def check(self) -> None:
        """Fails once the log has been out of reach for longer than an election takes."""
        try:
            stream = await self._stream()
            if stream.cluster and stream.cluster.replicas and not stream.cluster.leader:
                raise Unavailable("the log has no leader")
        except Unavailable as error:
            self._note_missing(isinstance(error.__cause__, NotFoundError))
            if now_ms() > self._reached_ms + ELECTION_MS:
                raise
        else:
            self._reached_ms, self._missing_since_ms = now_ms(), None
            if stream.config.description != self._description:
                self._on_lost(_LOST)

    def _note_missing(self, missing: bool) -> None:
        # A server that is still starting can deny a stream that it has.
        self._missing_since_ms = (self._missing_since_ms or now_ms()) if missing else None
        if self._missing_since_ms and now_ms() > self._missing_since_ms + ELECTION_MS:
            self._on_lost(_LOST)

    async def _stream(self) -> api.StreamInfo:
        with reaching_nats("reach the log"):
            return await self._bus.jetstream.stream_info(subjects.LOG_STREAM)
