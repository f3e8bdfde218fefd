"""What a player's client and an operator's share: their channels, and calls with a token."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Self, TypeVar

from teahouse.sdk._rpc.channel import CALL_SECONDS, Channel, Credentials
from teahouse.sdk._rpc.transports import Tls

T = TypeVar("T")


class Caller:
    """The base of both clients. It owns the channels, and sends each call to its service's."""

    _credentials: Credentials

    def __init__(
        self,
        address: str,
        tls: Tls | None,
        retry_seconds: float,
        routes: Mapping[str, str] | None,
    ) -> None:
        self._main = Channel(address, tls, retry_seconds)
        self._routed = {
            name: Channel(to, tls, retry_seconds) for name, to in (routes or {}).items()
        }
        self._matchmaking = self._channel("matchmaking")
        self._settlement = self._channel("settlement")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for channel in self._main, *self._routed.values():
            await channel.transport.close()

    def _channel(self, service: str) -> Channel:
        return self._routed.get(service, self._main)

    async def _ask_matchmaking(
        self, method: Callable[..., Awaitable[T]], request: object, seconds: float = CALL_SECONDS
    ) -> T:
        return await self._matchmaking.call(method, request, self._credentials, seconds)

    async def _ask_settlement(
        self, method: Callable[..., Awaitable[T]], request: object, seconds: float = CALL_SECONDS
    ) -> T:
        return await self._settlement.call(method, request, self._credentials, seconds)
