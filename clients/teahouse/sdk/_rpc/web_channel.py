"""The web transport, in the shape of a gRPC channel, so that the generated stubs work on it."""

import asyncio
import json
import ssl
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

import aiohttp
import grpc

from teahouse.sdk._rpc.web_errors import failure, from_fields, from_http, lost
from teahouse.v1.web_pb2 import StreamStart

Encode = Callable[[Any], bytes]
Decode = Callable[[bytes], Any]
Metadata = Iterable[tuple[str, str]]

# A gateway that accepts and then hangs must not cost a whole turn.
_CONNECT_SECONDS = 5
_CLOSE_SECONDS = 1
_BROKEN = aiohttp.ClientError, OSError
_UNARY_HEADERS = {"Content-Type": "application/proto", "Connect-Protocol-Version": "1"}


class WebChannel:
    """Makes a POST for each call, and a WebSocket for each stream. It keeps no cookies."""

    def __init__(self, url: str, tls: ssl.SSLContext | None, proxy: str | None) -> None:
        self.is_answering = False
        self.sockets: set[asyncio.Task[None]] = set()
        self._url = url
        self._tls = tls
        self._proxy = proxy if proxy is None or "://" in proxy else f"http://{proxy}"
        self._session: aiohttp.ClientSession | None = None
        self._closed = False

    @property
    def session(self) -> aiohttp.ClientSession:
        if self._closed:
            raise grpc.aio.UsageError("the channel is closed")
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=self._tls or True, limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS),
            proxy=self._proxy,
        )
        return self._session

    def get_state(self) -> grpc.ChannelConnectivity:
        states = grpc.ChannelConnectivity
        return states.READY if self.is_answering else states.TRANSIENT_FAILURE

    async def close(self) -> None:
        self._closed = True
        for task in self.sockets:
            task.cancel()
        await asyncio.gather(*self.sockets, return_exceptions=True)
        if self._session:
            await self._session.close()

    def unary_unary(
        self, path: str, request_serializer: Encode, response_deserializer: Decode, **_: object
    ) -> Callable[..., Awaitable[Any]]:
        async def call(request: Any, metadata: Metadata = (), timeout: float | None = None) -> Any:
            try:
                async with asyncio.timeout(timeout):
                    body = await self._post(path, request_serializer(request), dict(metadata))
            except TimeoutError:
                raise failure(grpc.StatusCode.DEADLINE_EXCEEDED, "Deadline Exceeded") from None
            except _BROKEN as error:
                self.is_answering = False
                raise lost(error) from error
            return response_deserializer(body)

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
        headers = _UNARY_HEADERS | metadata
        posting = self.session.post(
            self._url + path, data=data, headers=headers, allow_redirects=False
        )
        async with posting as response:
            body = await response.read()
        self.is_answering = True
        if response.status != 200:
            raise from_http(response.status, body)
        if response.content_type != "application/proto":
            raise failure(grpc.StatusCode.UNKNOWN, f"{self._url} does not answer as a hall does")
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
        self._channel = channel
        self._encode, self._decode = encode, decode
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue()
        self._socket: asyncio.Future[aiohttp.ClientWebSocketResponse | Exception] = asyncio.Future()
        token = metadata.pop("authorization", "").partition(" ")[2]
        query = {"table": table} if (table := metadata.pop("teahouse-table", None)) else None
        self._unsent.put_nowait(StreamStart(token=token, metadata=metadata).SerializeToString())
        self._task = asyncio.create_task(self._carry(channel.session, url, query))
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
            return self._decode(frame.data)
        if frame.type is not aiohttp.WSMsgType.TEXT:
            self._channel.is_answering = False
            raise failure(grpc.StatusCode.UNAVAILABLE, "the socket closed with no status")
        if error := json.loads(frame.data).get("error"):
            raise from_fields(error)
        return grpc.aio.EOF

    def cancel(self) -> None:
        self._task.cancel()

    async def _carry(
        self, session: aiohttp.ClientSession, url: str, query: dict[str, str] | None
    ) -> None:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                patience = aiohttp.ClientWSTimeout(ws_close=_CLOSE_SECONDS)
                socket = await session.ws_connect(url, params=query, timeout=patience)
        except aiohttp.WSServerHandshakeError as error:
            self._socket.set_result(from_http(error.status))
            return
        except _BROKEN as error:
            self._channel.is_answering = False
            self._socket.set_result(lost(error))
            return
        self._channel.is_answering = True
        self._socket.set_result(socket)
        try:
            with suppress(*_BROKEN):  # The reader gets the status, so a failed write adds nothing.
                while True:
                    await socket.send_bytes(await self._unsent.get())
            await asyncio.Future()
        finally:
            await socket.close()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._channel.sockets.discard(task)
        if not self._socket.done():
            self._socket.set_result(failure(grpc.StatusCode.CANCELLED, "the stream was closed"))
