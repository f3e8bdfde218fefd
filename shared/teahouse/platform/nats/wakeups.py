"""Wakes a player's open streams, on any replica, when what they watch may have changed."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from nats.aio.msg import Msg

from teahouse.platform.nats.bus import Bus


class Wakeups:
    """Tells every replica which players' data has changed.

    A wakeup can be lost, so whoever waits for one also polls now and then.
    """

    def __init__(self, bus: Bus, subject: str) -> None:
        # Called with the players of each wakeup, and with None when any may have been missed.
        self.on_wakeup: list[Callable[[list[str] | None], None]] = []
        self._bus = bus
        self._subject = subject
        self._watchers: dict[str, set[asyncio.Event]] = {}

    async def start(self) -> None:
        self._bus.on_gap.append(lambda: self._wakeup(None))
        await self._bus.client.subscribe(self._subject, cb=self._receive)

    async def send(self, player_ids: Iterable[str]) -> None:
        if data := " ".join(player_ids).encode():
            await self._bus.hint(self._subject, data)

    @contextmanager
    def watching(self, player_id: str) -> Iterator[asyncio.Event]:
        woken = asyncio.Event()
        watchers = self._watchers.setdefault(player_id, set())
        watchers.add(woken)
        try:
            yield woken
        finally:
            watchers.remove(woken)
            if not watchers:
                del self._watchers[player_id]

    async def _receive(self, message: Msg) -> None:
        self._wakeup(message.data.decode().split())

    def _wakeup(self, player_ids: list[str] | None) -> None:
        for callback in self.on_wakeup:
            callback(player_ids)
        for player_id in self._watchers if player_ids is None else player_ids:
            for woken in self._watchers.get(player_id, ()):
                woken.set()
