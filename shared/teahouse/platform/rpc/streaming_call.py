"""A stream as its servicer sees it, which the server can end from outside."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message
from grpc.aio import ServicerContext

from teahouse.platform.auth.revoked import Token
from teahouse.platform.base.errors import invalid_field
from teahouse.rules.parsing.errors import Refusal


def parsed(request_type: type[Message], data: bytes) -> Message:
    try:
        return request_type.FromString(data)
    except (DecodeError, UnicodeError):
        raise invalid_field("request", f"be a {request_type.DESCRIPTOR.full_name}") from None


class StreamingCall:
    """Wraps a streaming call's context, so that limits and revocations can end the call."""

    def __init__(
        self,
        context: ServicerContext[Any, Any],
        request_type: type[Message],
        token: Token | None,
    ) -> None:
        self.token = token
        # How many heartbeats the write in progress has waited for, if there is one.
        self.blocked_beats: int | None = None
        self._context = context
        self._request_type = request_type
        self._refusal: Refusal | None = None
        self._cut: asyncio.Timeout | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    @asynccontextmanager
    async def until_ended(self) -> AsyncIterator[None]:
        """`end` cancels the body, and this raises its refusal."""
        # Metadata goes first, since gRPC would send it twice if a first write were cancelled.
        await self._context.send_initial_metadata(())
        try:
            async with asyncio.timeout(None) as self._cut:
                yield
        except TimeoutError:
            if self._refusal is None:
                raise
        finally:
            self._cut = None
        if self._refusal:
            raise self._refusal

    def end(self, refusal: Refusal) -> None:
        if self._refusal is None and self._cut:
            self._refusal = refusal
            self._cut.reschedule(0)

    async def read(self) -> Any:
        data = await self._context.read()
        if data is grpc.aio.EOF:
            return data
        try:
            return parsed(self._request_type, data)
        except Refusal as refusal:
            # The reader may be a task of its own, whose exception would not end the call.
            self.end(refusal)
            raise

    async def write(self, response: Message | bytes) -> None:
        if self._refusal:
            raise self._refusal
        self.blocked_beats = 0
        try:
            data = response if isinstance(response, bytes) else response.SerializeToString()
            await self._context.write(data)
        finally:
            self.blocked_beats = None
