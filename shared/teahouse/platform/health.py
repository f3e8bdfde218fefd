"""gRPC health: readiness follows what the process needs, and liveness follows nothing."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckResponse

from teahouse.platform import metrics
from teahouse.platform.errors import Unavailable

_CHECK_SECONDS = 1
_PATIENCE_SECONDS = 5

log = structlog.get_logger()


class Health:
    def __init__(self) -> None:
        self.servicer = health.aio.HealthServicer()
        # Each raises Unavailable while what it checks is away.
        self.checks: list[Callable[[], Awaitable[None]]] = []
        # Called at each check that fails.
        self.on_unready: list[Callable[[], None]] = []
        self._in_service = False
        self._ready = False

    async def set_in_service(self, in_service: bool) -> None:
        """False while starting, and again while draining."""
        self._in_service = in_service
        await self.servicer.set("liveness", HealthCheckResponse.SERVING)
        await self._report(in_service)

    async def check(self) -> None:
        await asyncio.sleep(_CHECK_SECONDS)
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                for check in self.checks:
                    await check()
        except (Unavailable, TimeoutError) as error:
            if self._ready:
                log.warning("not ready", cause=str(error) or "a check timed out")
            await self._report(False)
            for callback in self.on_unready:
                callback()
        else:
            await self._report(self._in_service)

    async def _report(self, ready: bool) -> None:
        self._ready = ready
        metrics.READY.set(ready)
        status = HealthCheckResponse.SERVING if ready else HealthCheckResponse.NOT_SERVING
        for name in "", "readiness":
            await self.servicer.set(name, status)
