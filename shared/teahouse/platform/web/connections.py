"""HTTP connections, and how long each may go unused."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web
from aiohttp.http import RawRequestMessage

from teahouse.platform.web.handover import SILENT

FIRST_REQUEST_SECONDS = 10
# This is longer than the gateways keep an idle connection, so that they are the ones to close it.
IDLE_SECONDS = 75
# The rest of a body that was refused is read for this long, or a reset could overtake the answer.
LINGER_SECONDS = 5


class Connections(web.Server):
    """aiohttp's server, which alone would give a first request as long as an idle connection."""

    def __init__(self, handle: Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]) -> None:
        super().__init__(
            self._take,
            request_factory=self._request,
            handler_cancellation=True,
            keepalive_timeout=IDLE_SECONDS,
            lingering_time=LINGER_SECONDS,
            auto_decompress=False,
            access_log=None,
            logger=SILENT,
        )
        self._handle = handle
        self._unused: dict[web.RequestHandler, asyncio.TimerHandle] = {}

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        loop = asyncio.get_running_loop()
        self._unused[handler] = loop.call_later(FIRST_REQUEST_SECONDS, transport.abort)

    def connection_lost(
        self, handler: web.RequestHandler, exc: BaseException | None = None
    ) -> None:
        super().connection_lost(handler, exc)
        self._stop_timing(handler)

    def _request(self, message: RawRequestMessage, *rest: Any) -> web.BaseRequest:
        """A host in the target can fail aiohttp, which then neither answers nor closes."""
        if message.url.absolute:
            message = message._replace(url=message.url.relative())
        return self._make_request(message, *rest)

    def _take(self, request: web.BaseRequest) -> Awaitable[web.StreamResponse]:
        self._stop_timing(request.protocol)
        return self._handle(request)

    def _stop_timing(self, handler: web.RequestHandler) -> None:
        if timer := self._unused.pop(handler, None):
            timer.cancel()
