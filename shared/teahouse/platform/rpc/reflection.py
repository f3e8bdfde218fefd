"""gRPC reflection, held to the limits on calls and streams, since gateways expose it."""

import pkgutil
from collections.abc import AsyncIterator
from importlib import import_module
from typing import Any

from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection, reflection_pb2

from teahouse import v1
from teahouse.platform.rpc.call import StreamCall
from teahouse.platform.rpc.limits import CallLimits

REFLECTION: Any = reflection_pb2.DESCRIPTOR.services_by_name["ServerReflection"]


class Reflection:
    """Serves the library's reflection, counting each question as a call."""

    def __init__(self, limits: CallLimits) -> None:
        self._limits = limits
        self._library: Any = reflection.aio.ReflectionServicer(_service_names())

    async def ServerReflectionInfo(self, _: object, call: StreamCall) -> None:
        async def questions() -> AsyncIterator[Any]:
            while (question := await call.read()) is not None:
                self._limits.count_as_a_call(call)
                yield question

        async for answer in self._library.ServerReflectionInfo(questions(), None):
            await call.write(answer)


def _service_names() -> list[str]:
    """Names every service of the hall, since a gateway sends reflection to just one of them."""
    modules = (name for _, name, _ in pkgutil.iter_modules(v1.__path__) if name.endswith("_pb2"))
    files = (import_module(f"{v1.__name__}.{name}").DESCRIPTOR for name in modules)
    public = (service.full_name for file in files for service in file.services_by_name.values())
    return [health.SERVICE_NAME, reflection.SERVICE_NAME, *public]
