"""A unary call: one POST, by the Connect protocol."""

import asyncio
from http import HTTPStatus

from aiohttp import web
from aiohttp.http import HttpProcessingError
from google.rpc import code_pb2

from teahouse.platform.base.errors import invalid_field
from teahouse.platform.rpc.call import MAX_REQUEST_BYTES, Call
from teahouse.platform.rpc.dispatcher import Dispatcher, Method
from teahouse.platform.rpc.status import CallFailed, refused, too_large
from teahouse.platform.web.connect import CODECS, error_fields, http_status, json_bytes

BODY_SECONDS = 10
_MAX_TIMEOUT_DIGITS = 10
# An answer is one caller's own, and may hold text that another player wrote.
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


async def answer(
    dispatcher: Dispatcher,
    method: Method,
    request: web.BaseRequest,
    address: str,
    headers: dict[str, str],
) -> web.Response:
    if request.method != "POST":
        status, message = HTTPStatus.METHOD_NOT_ALLOWED, "this call is made with POST"
        return turned_down(status, code_pb2.UNIMPLEMENTED, message, Allow="POST")
    content_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    if (codec := CODECS.get(content_type)) is None:
        status, types = HTTPStatus.UNSUPPORTED_MEDIA_TYPE, {"Accept-Post": ", ".join(CODECS)}
        message = f"the content type must be {' or '.join(CODECS)}"
        return turned_down(status, code_pb2.UNIMPLEMENTED, message, **types)
    try:
        if headers.get("connect-protocol-version", "1") != "1":
            raise refused(invalid_field("connect-protocol-version", "be 1"))
        async with asyncio.timeout(_timeout_seconds(headers)):
            data = await _body(request)
            response = await dispatcher.answer(method, Call(address, headers), data, codec.parse)
    except TimeoutError:
        return failure(CallFailed(code_pb2.DEADLINE_EXCEEDED, "the call's time ran out"))
    except CallFailed as failed:
        return failure(failed)
    body = codec.encode(response)
    return web.Response(body=body, content_type=content_type, headers=_HEADERS)


def turned_down(status: int, code: int, message: str, **headers: str) -> web.Response:
    """The answer to a request that is no call at all."""
    return failure(CallFailed(code, message), status, headers)


def failure(
    failed: CallFailed, status: int | None = None, headers: dict[str, str] | None = None
) -> web.Response:
    return web.Response(
        status=status or http_status(failed),
        body=json_bytes(error_fields(failed)),
        content_type="application/json",
        headers=_HEADERS | (headers or {}),
    )


def _timeout_seconds(headers: dict[str, str]) -> float | None:
    if (text := headers.get("connect-timeout-ms")) is None:
        return None
    if not (text.isascii() and text.isdigit() and len(text) <= _MAX_TIMEOUT_DIGITS):
        raise refused(invalid_field("connect-timeout-ms", "be a number of up to ten digits"))
    return int(text) / 1000


async def _body(request: web.BaseRequest) -> bytes:
    if request.headers.get("Content-Encoding", "identity").lower() != "identity":
        raise CallFailed(code_pb2.UNIMPLEMENTED, "the only content encoding is identity")
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        raise too_large()
    if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    try:
        async with asyncio.timeout(BODY_SECONDS):
            await request.content.readexactly(MAX_REQUEST_BYTES + 1)
    except asyncio.IncompleteReadError as whole:
        return whole.partial
    except TimeoutError:
        message = f"a request's body must come within {BODY_SECONDS} seconds"
        raise CallFailed(code_pb2.DEADLINE_EXCEEDED, message) from None
    except (web.RequestPayloadError, HttpProcessingError, OSError):
        raise refused(invalid_field("request", "have a whole body")) from None
    raise too_large()
