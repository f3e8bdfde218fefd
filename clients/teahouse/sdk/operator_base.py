"""What the parts of an operator's client share: its channels and its token."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Self, TypeVar

import grpc

from teahouse.sdk.channel import Channel, Metadata
from teahouse.sdk.errors import Refused
from teahouse.v1.errors_pb2 import Reason

T = TypeVar("T")


class _FixedToken:
    def __init__(self, token: str) -> None:
        self._token = token

    async def metadata(self) -> Metadata:
        return (("authorization", f"Bearer {self._token}"),)

    def expire(self) -> bool:
        return False


class OperatorBase:
    def __init__(
        self,
        address: str,
        token: str,
        *,
        tls: grpc.ChannelCredentials | None = None,
        retry_seconds: float = 10,
        routes: Mapping[str, str] | None = None,
    ) -> None:
        if not (token.isascii() and token.isprintable()):
            raise Refused(Reason.REASON_TOKEN_INVALID, "the operator token is malformed")
        self._matchmaking, self._settlement = (
            Channel((routes or {}).get(name, address), tls, retry_seconds)
            for name in ("matchmaking", "settlement")
        )
        self._token = _FixedToken(token)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._matchmaking.grpc.close()
        await self._settlement.grpc.close()

    async def _ask_matchmaking(self, method: Callable[..., Awaitable[T]], request: object) -> T:
        return await self._matchmaking.call(method, request, self._token)

    async def _ask_settlement(self, method: Callable[..., Awaitable[T]], request: object) -> T:
        return await self._settlement.call(method, request, self._token)
