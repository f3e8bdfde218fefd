"""gRPC health: readiness follows what the process needs, and liveness follows nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import structlog
from grpc import StatusCode
from grpc.aio import ServicerContext
from grpc_health.v1 import health_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from teahouse.platform import metrics
from teahouse.platform.errors import Unavailable

HEALTH: Any = health_pb2.DESCRIPTOR.services_by_name["Health"]
_CHECK_SECONDS = 1
_PATIENCE_SECONDS = 5

log = structlog.get_logger()


class Health:
    """In grpcio's own servicer, one watcher that does not read blocks every change of status."""

    def __init__(self) -> None:
        # Each raises Unavailable while what it checks is away.
        self.checks: list[Callable[[], Awaitable[None]]] = []
        # Called at each check that fails.
        self.on_unready: list[Callable[[], None]] = []
        self._in_service = False
        self._ready = False
        self._changed = asyncio.Event()

    async def Check(
        self, request: HealthCheckRequest, context: ServicerContext[Any, Any]
    ) -> HealthCheckResponse:
        status = self._status(request.service)
        if status.status == HealthCheckResponse.SERVICE_UNKNOWN:
            await context.abort(StatusCode.NOT_FOUND, "ask for readiness or liveness")
        return status

    async def Watch(self, request: HealthCheckRequest, context: ServicerContext[Any, Any]) -> None:
        sent = None
        while True:
            if (status := self._status(request.service)) == sent:
                await self._changed.wait()
            else:
                await context.write(sent := status)

    async def set_in_service(self, in_service: bool) -> None:
        """False while starting, and again while draining."""
        self._in_service = in_service
        self._report(in_service)

    async def check(self) -> None:
        await asyncio.sleep(_CHECK_SECONDS)
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                for check in self.checks:
                    await check()
        except (Unavailable, TimeoutError) as error:
            if self._ready:
                log.warning("not ready", cause=str(error) or "a check timed out")
            self._report(False)
            for callback in self.on_unready:
                callback()
        else:
            self._report(self._in_service)

    def _report(self, ready: bool) -> None:
        metrics.READY.set(ready)
        if ready != self._ready:
            self._ready = ready
            self._changed.set()  # which wakes all who wait now
            self._changed.clear()

    def _status(self, service: str) -> HealthCheckResponse:
        if service not in ("", "readiness", "liveness"):
            return HealthCheckResponse(status=HealthCheckResponse.SERVICE_UNKNOWN)
        if self._ready or service == "liveness":
            return HealthCheckResponse(status=HealthCheckResponse.SERVING)
        return HealthCheckResponse(status=HealthCheckResponse.NOT_SERVING)
