"""What the parts of a client share: its channels and its session."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Self, TypeVar

import grpc

from teahouse.sdk.channel import Channel
from teahouse.sdk.session import Session
from teahouse.v1.accounts_pb2 import ClientBuild

T = TypeVar("T")


class ClientBase:
    def __init__(
        self,
        address: str = "127.0.0.1:7700",
        *,
        platform: str = "python",
        build: int = 1,
        tls: grpc.ChannelCredentials | None = None,
        retry_seconds: float = 60,
        routes: Mapping[str, str] | None = None,
    ) -> None:
        self._main = Channel(address, tls, retry_seconds)
        self._routed = {
            name: Channel(to, tls, retry_seconds) for name, to in (routes or {}).items()
        }
        self._matchmaking = self._channel("matchmaking")
        self._settlement = self._channel("settlement")
        self._session = Session(self._matchmaking, ClientBuild(platform=platform, build=build))
        self._stood_up_from = ""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def connected(self) -> bool:
        """Whether the hall's address is answering, as far as the calls and streams have shown."""
        return self._main.grpc.get_state() is grpc.ChannelConnectivity.READY

    async def close(self) -> None:
        for channel in self._main, *self._routed.values():
            await channel.grpc.close()

    def _channel(self, service: str) -> Channel:
        return self._routed.get(service, self._main)

    async def _ask_matchmaking(self, method: Callable[..., Awaitable[T]], request: object) -> T:
        return await self._matchmaking.call(method, request, self._session)

    async def _ask_settlement(self, method: Callable[..., Awaitable[T]], request: object) -> T:
        return await self._settlement.call(method, request, self._session)
