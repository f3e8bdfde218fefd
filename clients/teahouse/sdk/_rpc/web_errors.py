"""The web transport's failures, as the gRPC errors that the rest of the SDK handles."""

import base64
import json
from typing import Any

import grpc
from google.protobuf.any_pb2 import Any as Packed
from google.rpc import status_pb2
from grpc import StatusCode

# Reading JSON of another shape than is expected raises one of these.
_MISSHAPEN = ValueError, LookupError, TypeError, AttributeError
# What the Connect protocol makes of a failure that a gateway has answered for itself.
_BY_HTTP_STATUS = {
    400: StatusCode.INTERNAL,
    401: StatusCode.UNAUTHENTICATED,
    403: StatusCode.PERMISSION_DENIED,
    404: StatusCode.UNIMPLEMENTED,
    408: StatusCode.UNAVAILABLE,
    429: StatusCode.UNAVAILABLE,
}


class NotAHall(grpc.aio.AioRpcError):
    """Something else has answered at the hall's address."""

    def __init__(self, cause: str) -> None:
        super().__init__(StatusCode.UNAVAILABLE, grpc.aio.Metadata(), grpc.aio.Metadata(), cause)


def failure(code: StatusCode, message: str, *trailing: tuple[str, bytes]) -> grpc.aio.AioRpcError:
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*trailing), message)


def from_http(status: int, body: bytes) -> grpc.aio.AioRpcError:
    """For any answer but the one that was asked for."""
    if status < 300:
        return NotAHall("it answers with something else than a hall would, such as a page")
    if status < 400:
        return NotAHall(f"it redirects (HTTP status {status}): give the address that it leads to")
    try:
        return _from_fields(json.loads(body))
    except _MISSHAPEN:
        other = StatusCode.UNAVAILABLE if status >= 500 else StatusCode.UNKNOWN
        return failure(_BY_HTTP_STATUS.get(status, other), f"HTTP status {status}")


def from_last_words(text: str) -> grpc.aio.AioRpcError | None:
    """Reads the status that ends a stream. None is a success."""
    try:
        error = json.loads(text).get("error")
        return _from_fields(error) if error else None
    except _MISSHAPEN:
        return NotAHall("its socket sends text that no hall would")


def _from_fields(error: Any) -> grpc.aio.AioRpcError:
    """`error` is a Connect error's JSON."""
    details = [
        Packed(type_url=f"/{detail['type']}", value=base64.b64decode(detail["value"] + "=="))
        for detail in error.get("details", ())
    ]
    status = "grpc-status-details-bin", status_pb2.Status(details=details).SerializeToString()
    code = StatusCode[error["code"].upper().replace("CANCELED", "CANCELLED")]
    return failure(code, error.get("message", ""), status)
