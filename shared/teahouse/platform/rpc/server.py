"""The gRPC server, its options, and the services that it offers."""

import socket
from typing import Any

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from grpc.aio import ServicerContext
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from teahouse.platform.base.errors import StartupError
from teahouse.platform.base.settings import Address
from teahouse.platform.rpc.call import method_handler
from teahouse.platform.rpc.health import HEALTH, Health
from teahouse.platform.rpc.limits import CallLimits
from teahouse.platform.rpc.reflection import REFLECTION, Reflection

Context = ServicerContext[Any, Any]

MAX_REQUEST_BYTES = 64 * 1024
MAX_CALLS_ON_A_CONNECTION = 1_000
OPTIONS = {
    "grpc.so_reuseport": 0,  # Otherwise a second server would silently share the port.
    "grpc.max_receive_message_length": MAX_REQUEST_BYTES,
    # Clients may ping, with a call open or not, and a slow network may bunch their pings up.
    "grpc.keepalive_permit_without_calls": 1,
    "grpc.http2.min_ping_interval_without_data_ms": 2_000,
    # A connection is closed if it never begins HTTP/2, or goes long without a call.
    "grpc.server_handshake_timeout_ms": 10_000,
    "grpc.max_connection_idle_ms": 600_000,
    # The server pings too, so a client that has vanished keeps its connection for under a minute.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 20_000,
    "grpc.http2.ping_timeout_ms": 20_000,
    "grpc.http2.max_pings_without_data": 0,
    "grpc.max_concurrent_streams": MAX_CALLS_ON_A_CONNECTION,
    # Requests are small, so the pings that size a connection's window would only cost time.
    "grpc.http2.bdp_probe": 0,
    "grpc.enable_channelz": 0,
    # Room for every client to reconnect at once.
    "grpc.server.max_pending_requests": 20_000,
    "grpc.server.max_pending_requests_hard_limit": 40_000,
}


class Server:
    """The gRPC server of a process, to which each service adds its servicers."""

    def __init__(self, health_: Health, limits: CallLimits) -> None:
        self._limits = limits
        self._health = health_
        self._server = grpc.aio.server(options=list(OPTIONS.items()))

    def add(self, service: ServiceDescriptor, servicer: object) -> None:
        """Each of the servicer's methods is a coroutine: streams go through its context."""
        handlers = {
            method.name: method_handler(method, getattr(servicer, method.name), self._limits)
            for method in service.methods
        }
        self._add_handlers(service, handlers)

    async def start(
        self, address: Address, credentials: grpc.ServerCredentials | None = None
    ) -> Address:
        """Returns the address, with the port chosen if it was 0."""
        self._add_health()
        self.add(REFLECTION, Reflection(self._limits))
        try:
            if credentials is None:
                port = self._server.add_insecure_port(str(address))
            else:
                port = self._server.add_secure_port(str(address), credentials)
        except RuntimeError as error:
            raise StartupError(f"can't listen on {address}") from error
        await self._server.start()
        return Address(address.host, port)

    async def stop(self, grace_seconds: float) -> None:
        await self._server.stop(grace_seconds)

    def _add_health(self) -> None:
        """A probe is exempt from the limits, so that no flood from its address can fail it."""
        check = grpc.unary_unary_rpc_method_handler(
            self._health.Check, HealthCheckRequest.FromString, HealthCheckResponse.SerializeToString
        )
        watch = method_handler(HEALTH.methods_by_name["Watch"], self._health.Watch, self._limits)
        self._add_handlers(HEALTH, {"Check": check, "Watch": watch})

    def _add_handlers(self, service: ServiceDescriptor, handlers: dict[str, Any]) -> None:
        generic = grpc.method_handlers_generic_handler(service.full_name, handlers)
        self._server.add_generic_rpc_handlers([generic])


def check_can_listen(address: Address, setting: str) -> None:
    """Fails with the cause if the address can't be bound, which gRPC would not report."""
    try:
        found = socket.getaddrinfo(address.host.strip("[]"), address.port, type=socket.SOCK_STREAM)
        family, _, _, _, socket_address = found[0]
        socket.create_server(socket_address, family=family).close()
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (while")[0]
        raise StartupError(f"{setting}: can't listen on {address}: {cause}") from error
