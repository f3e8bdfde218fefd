"""One gRPC call: its limits, its request, and how a refusal becomes a status (AIP-193)."""

from collections.abc import Awaitable, Callable
from typing import Any, cast

import grpc
import structlog
from google.protobuf import any_pb2
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode
from grpc.aio import ServicerContext
from grpc_status import rpc_status

from teahouse.platform.base.errors import Unavailable
from teahouse.platform.rpc.limits import CallLimits
from teahouse.platform.rpc.status_codes import status_code
from teahouse.platform.rpc.streaming_call import parsed
from teahouse.platform.telemetry import metrics
from teahouse.platform.telemetry.tracing import span
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

Method = Callable[[Any, ServicerContext[Any, Any]], Awaitable[Any]]

log = structlog.get_logger()


def method_handler(method: MethodDescriptor, call: Method, limits: CallLimits) -> Any:
    """Wraps a servicer's method as a gRPC handler."""
    request_type = GetMessageClass(method.input_type)

    async def serve(data: Any, context: ServicerContext[Any, Any]) -> Any:
        if not method.server_streaming:
            limits.open_call(context)
            with span(method.full_name, dict(context.invocation_metadata() or ())):
                return await call(parsed(request_type, data), context)
        # A stream gets no span, since one that lasts for hours would tell nothing.
        stream = limits.open_stream(context, request_type)
        request = None if method.client_streaming else parsed(request_type, data)
        async with stream.until_ended():
            return await call(request, cast(ServicerContext[Any, Any], stream))

    async def guarded(data: Any, context: ServicerContext[Any, Any]) -> Any:
        try:
            return await serve(data, context)
        except Refusal as refusal:
            await _abort(context, refusal)
        except Unavailable as error:
            log.warning("a call could not be served", method=method.name, cause=str(error))
            message = "the hall can't answer just now: try again"
            await _abort(context, Refusal(Reason.REASON_UNAVAILABLE, message))
        except Exception as error:
            # A write fails when the client has gone, which is no fault of the server's.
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
    # A stream's responses are encoded by its StreamingCall.
    encode = (
        None if method.server_streaming else GetMessageClass(method.output_type).SerializeToString
    )
    return make(guarded, None, encode)


async def _abort(context: ServicerContext[Any, Any], refusal: Refusal) -> None:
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
