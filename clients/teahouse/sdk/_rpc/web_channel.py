"""The web transport, in the shape of a gRPC channel, so that the generated stubs work on it."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

import aiohttp
import grpc
from google.protobuf.message import DecodeError

from teahouse.sdk._rpc import web_connections
from teahouse.sdk._rpc.web_connections import BROKEN, CONNECT_SECONDS, lost
from teahouse.sdk._rpc.web_errors import NotAHall, failure, from_http, from_last_words
from teahouse.sdk.errors import TeahouseError
from teahouse.v1.web_pb2 import StreamStart

Encode = Callable[[Any], bytes]
Decode = Callable[[bytes], Any]
Metadata = Iterable[tuple[str, str]]
OpenSession = Callable[[ssl.SSLContext | None, str | None], aiohttp.ClientSession]

_CLOSE_SECONDS = 1
_UNARY_HEADERS = {"Content-Type": "application/proto", "Connect-Protocol-Version": "1"}
_UNANSWERED = grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED


class WebChannel:
    """Makes a POST for each call, and a WebSocket for each stream. It keeps no cookies."""

    def __init__(self, url: str, tls: ssl.SSLContext | None, proxy: str | None) -> None:
        self.sockets: set[asyncio.Task[None]] = set()
        self._url = url
        self._tls = tls
        self._proxy = proxy
        self._sessions: dict[OpenSession, aiohttp.ClientSession] = {}
        self._is_answering = False
        self._closed = False

    def session(self, open_session: OpenSession) -> aiohttp.ClientSession:
        """Each is opened on first use, since a client may be made before there is an event loop."""
        if self._closed:
            raise TeahouseError("the client has been closed")
        if open_session not in self._sessions:
            self._sessions[open_session] = open_session(self._tls, self._proxy)
        return self._sessions[open_session]

    def get_state(self) -> grpc.ChannelConnectivity:
        states = grpc.ChannelConnectivity
        if self._closed:
            return states.SHUTDOWN
        return states.READY if self._is_answering else states.TRANSIENT_FAILURE

    def received(self, decode: Decode, data: bytes) -> Any:
        self._is_answering = True
        try:
            return decode(data)
        except DecodeError:
            raise self.failed(NotAHall("it sends messages that no hall would")) from None

    def failed(self, error: grpc.aio.AioRpcError) -> grpc.aio.AioRpcError:
        """Notes whether the hall is answering, which a refusal shows as well as a success."""
        self._is_answering = error.code() not in _UNANSWERED
        return error

    async def close(self) -> None:
        self._closed = True
        for task in self.sockets:
            _cancel_once(task)
        try:
            await asyncio.gather(*self.sockets, return_exceptions=True)
        finally:
            for session in self._sessions.values():
                await session.close()

    def unary_unary(
        self, path: str, request_serializer: Encode, response_deserializer: Decode, **_: object
    ) -> Callable[..., Awaitable[Any]]:
        async def call(request: Any, metadata: Metadata = (), timeout: float | None = None) -> Any:
            try:
                async with asyncio.timeout(timeout):
                    body = await self._post(path, request_serializer(request), dict(metadata))
            except TimeoutError:
                silent = failure(grpc.StatusCode.DEADLINE_EXCEEDED, "it went silent")
                raise self.failed(silent) from None
            except BROKEN as error:
                raise self.failed(lost(error)) from error
            return self.received(response_deserializer, body)

        return call

    def stream_stream(
        self, path: str, request_serializer: Encode, response_deserializer: Decode, **_: object
    ) -> Callable[..., "WebStream"]:
        def call(metadata: Metadata = ()) -> WebStream:
            url = self._url + path
            return WebStream(self, url, dict(metadata), request_serializer, response_deserializer)

        return call

    def unary_stream(self, *arguments: Any, **options: Any) -> Callable[..., "WebStream"]:
        open_stream = self.stream_stream(*arguments, **options)

        def call(request: Any, metadata: Metadata = ()) -> WebStream:
            (stream := open_stream(metadata)).send(request)
            return stream

        return call

    async def _post(self, path: str, data: bytes, metadata: dict[str, str]) -> bytes:
        posting = self.session(web_connections.session_for_calls).post(
            self._url + path, data=data, headers=_UNARY_HEADERS | metadata, allow_redirects=False
        )
        async with posting as response:
            body = await response.read()
        if response.status != 200 or response.content_type != "application/proto":
            raise self.failed(from_http(response.status, body))
        return body


class WebStream:
    """One stream. A task connects, writes and closes; the caller reads, and so sets the pace."""

    def __init__(
        self,
        channel: WebChannel,
        url: str,
        metadata: dict[str, str],
        encode: Encode,
        decode: Decode,
    ) -> None:
        session = channel.session(web_connections.session_for_sockets)
        self._channel = channel
        self._encode, self._decode = encode, decode
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue()
        self._socket: asyncio.Future[aiohttp.ClientWebSocketResponse | Exception] = asyncio.Future()
        token = metadata.pop("authorization", "").partition(" ")[2]
        query = {"table": table} if (table := metadata.pop("teahouse-table", None)) else None
        self._unsent.put_nowait(StreamStart(token=token, metadata=metadata).SerializeToString())
        self._task = asyncio.create_task(self._carry(session, url, query))
        channel.sockets.add(self._task)
        self._task.add_done_callback(self._finished)

    def send(self, request: Any) -> None:
        self._unsent.put_nowait(self._encode(request))

    async def write(self, request: Any) -> None:
        self.send(request)

    async def read(self) -> Any:
        socket = (
            self._socket.result() if self._socket.done() else await asyncio.shield(self._socket)
        )
        if isinstance(socket, Exception):
            raise socket
        frame = await socket.receive()
        if frame.type is aiohttp.WSMsgType.BINARY:
            return self._channel.received(self._decode, frame.data)
        if frame.type is not aiohttp.WSMsgType.TEXT:
            cut = failure(grpc.StatusCode.UNAVAILABLE, "the socket closed with no status")
            raise self._channel.failed(cut)
        if error := from_last_words(frame.data):
            raise self._channel.failed(error)
        return grpc.aio.EOF

    def cancel(self) -> None:
        _cancel_once(self._task)

    async def _carry(
        self, session: aiohttp.ClientSession, url: str, query: dict[str, str] | None
    ) -> None:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                socket = await session.ws_connect(url, params=query)
        except (grpc.aio.AioRpcError, *BROKEN) as error:
            refused = error if isinstance(error, grpc.aio.AioRpcError) else lost(error)
            self._socket.set_result(self._channel.failed(refused))
            return
        self._socket.set_result(socket)
        try:
            with suppress(*BROKEN):  # The reader gets the status, so a failed write adds nothing.
                while True:
                    await socket.send_bytes(await self._unsent.get())
            await asyncio.Future()
        finally:
            with suppress(TimeoutError):
                async with asyncio.timeout(_CLOSE_SECONDS):
                    await socket.close()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._channel.sockets.discard(task)
        error = None if task.cancelled() else task.exception()
        if not self._socket.done():
            closed = failure(grpc.StatusCode.CANCELLED, "the stream was closed")
            self._socket.set_result(error if isinstance(error, Exception) else closed)


def _cancel_once(task: asyncio.Task[None]) -> None:
    """A second cancellation would interrupt the closing of the socket, and leave it open."""
    if not task.cancelling():
        task.cancel()
