"""How fast a player may send on its Play streams."""

import asyncio

from teahouse.platform.rate_limit import RateLimit
from teahouse.platform.settings import Settings
from teahouse.rules.errors import Refusal

_BURST_SECONDS = 2
# Past this many times the limit, even refusing costs too much, so the stream is read more slowly.
_FLOOD_FACTOR = 5


class Pace:
    def __init__(self, settings: Settings) -> None:
        moves = settings.moves_per_second
        messages = _FLOOD_FACTOR * moves + round(1 / settings.heartbeat_seconds)
        self._limited = not settings.hurry or "moves_per_second" in settings.model_fields_set
        self._moves = RateLimit("moves", moves, _BURST_SECONDS * moves)
        self._messages = RateLimit("messages", messages, _BURST_SECONDS * messages)

    def take_request(self, player_id: str) -> None:
        """Refuses with RATE_LIMITED."""
        if self._limited:
            self._moves.take(player_id)

    async def wait_to_read(self, player_id: str) -> None:
        while self._limited:
            try:
                self._messages.take(player_id)
                return
            except Refusal as refusal:
                await asyncio.sleep(int(refusal.parameters["retry_after_ms"]) / 1000)
