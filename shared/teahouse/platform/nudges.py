"""Wakes a player's open streams, on any replica, when what they watch may have changed."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from nats.aio.msg import Msg

from teahouse.platform.bus import Bus


class Nudges:
    """A nudge can be lost, so whoever waits for one also looks for itself now and then."""

    def __init__(self, bus: Bus, subject: str) -> None:
        # Called with the players of each nudge, and with None when any may have been missed.
        self.on_nudge: list[Callable[[list[str] | None], None]] = []
        self._bus = bus
        self._subject = subject
        self._watchers: dict[str, set[asyncio.Event]] = {}

    async def start(self) -> None:
        self._bus.on_gap.append(lambda: self._nudge(None))
        await self._bus.client.subscribe(self._subject, cb=self._receive)

    async def send(self, player_ids: Iterable[str]) -> None:
        if data := " ".join(player_ids).encode():
            await self._bus.hint(self._subject, data)

    @contextmanager
    def watching(self, player_id: str) -> Iterator[asyncio.Event]:
        nudged = asyncio.Event()
        watchers = self._watchers.setdefault(player_id, set())
        watchers.add(nudged)
        try:
            yield nudged
        finally:
            watchers.remove(nudged)
            if not watchers:
                del self._watchers[player_id]

    async def _receive(self, message: Msg) -> None:
        self._nudge(message.data.decode().split())

    def _nudge(self, player_ids: list[str] | None) -> None:
        for callback in self.on_nudge:
            callback(player_ids)
        for player_id in self._watchers if player_ids is None else player_ids:
            for nudged in self._watchers.get(player_id, ()):
                nudged.set()
