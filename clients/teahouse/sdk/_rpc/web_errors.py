"""The web transport's failures, as the gRPC errors that the rest of the SDK handles."""

import base64
import json
from typing import Any

import grpc
from google.protobuf.any_pb2 import Any as Packed
from google.rpc import status_pb2
from grpc import StatusCode

# What the Connect protocol makes of a failure that a gateway has answered for itself.
_BY_HTTP_STATUS = {
    400: StatusCode.INTERNAL,
    401: StatusCode.UNAUTHENTICATED,
    403: StatusCode.PERMISSION_DENIED,
    404: StatusCode.UNIMPLEMENTED,
    429: StatusCode.UNAVAILABLE,
    502: StatusCode.UNAVAILABLE,
    503: StatusCode.UNAVAILABLE,
    504: StatusCode.UNAVAILABLE,
}


def failure(code: StatusCode, message: str, *trailing: tuple[str, bytes]) -> grpc.aio.AioRpcError:
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*trailing), message)


def lost(error: BaseException) -> grpc.aio.AioRpcError:
    return failure(StatusCode.UNAVAILABLE, str(error) or type(error).__name__)


def from_http(status: int, body: bytes = b"") -> grpc.aio.AioRpcError:
    try:
        return from_fields(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError):
        return failure(_BY_HTTP_STATUS.get(status, StatusCode.UNKNOWN), f"HTTP status {status}")


def from_fields(error: Any) -> grpc.aio.AioRpcError:
    """`error` is a Connect error's JSON."""
    details = [
        Packed(type_url=f"/{detail['type']}", value=base64.b64decode(detail["value"] + "=="))
        for detail in error.get("details", ())
    ]
    status = "grpc-status-details-bin", status_pb2.Status(details=details).SerializeToString()
    code = StatusCode[error["code"].upper().replace("CANCELED", "CANCELLED")]
    return failure(code, error.get("message", ""), status)
