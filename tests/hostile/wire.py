"""Calls by name, with any token and any request, and no SDK to put them right."""

import asyncio
from contextlib import contextmanager
from typing import NamedTuple

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from teahouse.platform.rpc.call import MAX_REQUEST_BYTES
from teahouse.sdk import Refused
from teahouse.sdk.errors import from_status
from teahouse.v1.errors_pb2 import Reason
from tests.hostile.rpcs import METHODS

_TRIES = 4
# What grpcio's client puts in place of a status that overtakes its write (grpc/grpc#36066).
_LOST_STATUS = "Internal error from Core"


class Answer(NamedTuple):
    response: Message | None = None
    refusal: str | None = None


def shown(request):
    return ascii(str(request))[:600]


def is_too_large(request):
    return request.ByteSize() > MAX_REQUEST_BYTES


def path_of(name):
    return f"/{METHODS[name].containing_service.full_name}/{METHODS[name].name}"


class Wire:
    """Each transport's has `opened`, and `_first_response`, which fails as gRPC does."""

    async def call(self, name, token, request):
        """A stream's first response is its answer. A failure with no reason fails the test."""
        for _ in range(_TRIES):
            try:
                return Answer(await self._first_response(name, token, request))
            except grpc.aio.AioRpcError as error:
                refused = from_status(error)
            assert isinstance(refused, Refused), f"{name}: {refused}: {shown(request)}"
            if refused.reason != Reason.REASON_UNAVAILABLE:  # which a busy machine may cause
                return Answer(refusal=Reason.Name(refused.reason).removeprefix("REASON_"))
        raise AssertionError(f"{name} is never answered: {shown(request)}")


class GrpcWire(Wire):
    def __init__(self, channel):
        self._channel = channel

    async def _first_response(self, name, token, request):
        try:
            with self.opened(name, token, request) as call:
                return await (call.read() if METHODS[name].server_streaming else call)
        except grpc.aio.AioRpcError as error:
            if not METHODS[name].client_streaming or error.details() != _LOST_STATUS:
                raise
        # The hall refused before it had read anything, so it will again with nothing written.
        with self.opened(name, token, None, asyncio.Queue()) as call:
            return await call.read()

    @contextmanager
    def opened(self, name, token, request, later=None):
        """`later` is a queue of a stream's further requests."""

        async def requests():
            if request is not None:
                yield request
            while later and (another := await later.get()) is not None:
                yield another

        method = METHODS[name]
        kinds = (
            "stream" if s else "unary" for s in (method.client_streaming, method.server_streaming)
        )
        rpc = getattr(self._channel, "_".join(kinds))(
            path_of(name),
            lambda message: message.SerializeToString(),
            GetMessageClass(method.output_type).FromString,
        )
        metadata = [("authorization", f"Bearer {token}")] if token else []
        call = rpc(requests() if method.client_streaming else request, metadata=metadata)
        try:
            yield call
        finally:
            call.cancel()
            if later:
                later.put_nowait(None)
