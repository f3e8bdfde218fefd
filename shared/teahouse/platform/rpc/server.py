"""The gRPC server, and how refusals become statuses (AIP-193)."""

import socket
from collections.abc import Awaitable, Callable
from typing import Any, cast

import grpc
import structlog
from google.protobuf import any_pb2
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode
from grpc.aio import ServicerContext
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_status import rpc_status

from teahouse.platform.base.errors import StartupError, Unavailable
from teahouse.platform.base.settings import Address
from teahouse.platform.rpc.health import HEALTH, Health
from teahouse.platform.rpc.limits import CallLimits
from teahouse.platform.rpc.open_stream import parsed
from teahouse.platform.rpc.reflection import REFLECTION, Reflection
from teahouse.platform.rpc.status_codes import status_code
from teahouse.platform.telemetry import metrics
from teahouse.platform.telemetry.tracing import span
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

Context = ServicerContext[Any, Any]
Method = Callable[[Any, Context], Awaitable[Any]]

MAX_REQUEST_BYTES = 64 * 1024
MOST_CALLS_ON_A_CONNECTION = 1_000
OPTIONS = {
    "grpc.so_reuseport": 0,  # or a second server would silently share the port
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
    "grpc.max_concurrent_streams": MOST_CALLS_ON_A_CONNECTION,
    # Requests are small, so the pings that size a connection's window would only cost time.
    "grpc.http2.bdp_probe": 0,
    "grpc.enable_channelz": 0,
    # Room for every client to reconnect at once.
    "grpc.server.max_pending_requests": 20_000,
    "grpc.server.max_pending_requests_hard_limit": 40_000,
}

log = structlog.get_logger()


class Server:
    def __init__(self, health_: Health, limits: CallLimits) -> None:
        self._limits = limits
        self._health = health_
        self._server = grpc.aio.server(options=list(OPTIONS.items()))

    def add(self, service: ServiceDescriptor, servicer: object) -> None:
        """Each of the servicer's methods is a coroutine: streams go through its context."""
        handlers = {
            method.name: _handler(method, getattr(servicer, method.name), self._limits)
            for method in service.methods
        }
        self._add_handlers(service, handlers)

    async def start(
        self, address: Address, credentials: grpc.ServerCredentials | None = None
    ) -> Address:
        """Gives the address, with the port chosen if it was 0."""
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
        """A probe passes no gate, so that no flood from its address can fail it."""
        check = grpc.unary_unary_rpc_method_handler(
            self._health.Check, HealthCheckRequest.FromString, HealthCheckResponse.SerializeToString
        )
        watch = _handler(HEALTH.methods_by_name["Watch"], self._health.Watch, self._limits)
        self._add_handlers(HEALTH, {"Check": check, "Watch": watch})

    def _add_handlers(self, service: ServiceDescriptor, handlers: dict[str, Any]) -> None:
        generic = grpc.method_handlers_generic_handler(service.full_name, handlers)
        self._server.add_generic_rpc_handlers([generic])


def check_can_listen(address: Address, setting: str) -> None:
    """gRPC would not say why it can't."""
    try:
        found = socket.getaddrinfo(address.host.strip("[]"), address.port, type=socket.SOCK_STREAM)
        family, _, _, _, socket_address = found[0]
        socket.create_server(socket_address, family=family).close()
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (while")[0]
        raise StartupError(f"{setting}: can't listen on {address}: {cause}") from error


def _handler(method: MethodDescriptor, call: Method, limits: CallLimits) -> Any:
    request_type = GetMessageClass(method.input_type)

    async def serve(data: Any, context: Context) -> Any:
        if not method.server_streaming:
            limits.open_call(context)
            with span(method.full_name, dict(context.invocation_metadata() or ())):
                return await call(parsed(request_type, data), context)
        # With no span, since one hours long would tell nothing.
        stream = limits.open_stream(context, request_type)
        request = None if method.client_streaming else parsed(request_type, data)
        async with stream.until_ended():
            return await call(request, cast(Context, stream))

    async def guarded(data: Any, context: Context) -> Any:
        try:
            return await serve(data, context)
        except Refusal as refusal:
            await _abort(context, refusal)
        except Unavailable as error:
            log.warning("a call could not be served", method=method.name, cause=str(error))
            message = "the hall can't answer just now: try again"
            await _abort(context, Refusal(Reason.REASON_UNAVAILABLE, message))
        except Exception as error:
            # A write to a client that has gone.
            if context.done() or isinstance(error, grpc.aio.InternalError):
                return None
            log.exception("a call failed", method=method.name)
            await context.abort(StatusCode.INTERNAL, "the server failed; its log has the cause")

    if method.client_streaming:
        make: Any = grpc.stream_stream_rpc_method_handler
    elif method.server_streaming:
        make = grpc.unary_stream_rpc_method_handler
    else:
        make = grpc.unary_unary_rpc_method_handler
    # Requests are parsed here, since gRPC would blame bad bytes on the server.
    # A stream's responses are encoded by its OpenStream.
    encode = (
        None if method.server_streaming else GetMessageClass(method.output_type).SerializeToString
    )
    return make(guarded, None, encode)


async def _abort(context: Context, refusal: Refusal) -> None:
    metrics.REFUSALS.labels(refusal.reason_name).inc()
    code = status_code(refusal.reason)
    detail = any_pb2.Any()
    detail.Pack(
        error_details_pb2.ErrorInfo(
            reason=refusal.reason_name, domain="teahouse", metadata=refusal.parameters
        )
    )
    status = status_pb2.Status(code=code.value[0], message=refusal.message, details=[detail])
    await context.abort(code, refusal.message, rpc_status.to_status(status).trailing_metadata)
