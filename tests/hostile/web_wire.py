"""The hostile suite's calls, by the web transport."""

import asyncio
from contextlib import contextmanager, suppress

import aiohttp
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass

from teahouse.sdk._rpc.web_errors import from_http, from_last_words
from teahouse.v1.web_pb2 import StreamStart
from tests.hostile.rpcs import METHODS
from tests.hostile.wire import Wire, path_of


def as_json(request):
    """None if JSON can't say it, as with a time past the year 9999."""
    with suppress(json_format.Error, ValueError):
        text = json_format.MessageToJson(request, indent=None, ensure_ascii=False)
        if json_format.Parse(text, type(request)()) == request:
            return text.encode()
    return None


class WebWire(Wire):
    def __init__(self, session):
        self.prefers_json = True
        self._session = session

    async def post(self, name, token, body, encoding="json"):
        """Gives the response. A failure is raised as gRPC would raise it."""
        headers = {"Content-Type": f"application/{encoding}"}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        async with self._session.post(path_of(name), data=body, headers=headers) as answer:
            data = await answer.read()
        if answer.status != 200:
            raise from_http(answer.status, data)
        response_type = GetMessageClass(METHODS[name].output_type)
        if encoding == "json":
            return json_format.Parse(data, response_type())
        return response_type.FromString(data)

    async def _first_response(self, name, token, request):
        if METHODS[name].server_streaming:
            with self.opened(name, token, request) as call:
                return await call.read()
        if self.prefers_json and (body := as_json(request)):
            return await self.post(name, token, body)
        return await self.post(name, token, request.SerializeToString(), "proto")

    @contextmanager
    def opened(self, name, token, request, later=None):
        """`later` is a queue of a stream's further requests."""

        async def send():
            socket = await connecting
            try:
                for message in StreamStart(token=token), request:
                    await socket.send_bytes(message.SerializeToString())
                while True:
                    await socket.send_bytes((await later.get()).SerializeToString())
            except ConnectionError:  # The hall has ended the stream, and the reader learns why.
                await asyncio.Future()
            finally:
                await socket.close()

        later = later or asyncio.Queue()
        connecting = asyncio.ensure_future(self._session.ws_connect(path_of(name)))
        sending = asyncio.create_task(send())
        try:
            yield _Reader(connecting, GetMessageClass(METHODS[name].output_type))
        finally:
            sending.cancel()


class _Reader:
    def __init__(self, connecting, response_type):
        self._connecting, self._response_type = connecting, response_type

    async def read(self):
        message = await (await self._connecting).receive()
        if message.type is aiohttp.WSMsgType.TEXT:
            raise from_last_words(message.data)
        return self._response_type.FromString(message.data)
