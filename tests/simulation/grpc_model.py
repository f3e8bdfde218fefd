"""Carries gRPC calls between the real SDK and the real server's handlers, through a gateway."""

import asyncio
import random
from types import SimpleNamespace

import grpc
from grpc import StatusCode
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from tests.simulation.network import Connection

_PROBE_SECONDS = 0.5
_PROBE_PATIENCE_SECONDS = 2


class Server:
    """In place of `grpc.aio.server`."""

    def __init__(self):
        self.machine = asyncio.get_running_loop().machine
        self.machine.server = self
        self.listening = False
        self.calls = {}
        self._generic_handlers = []

    def add_generic_rpc_handlers(self, handlers):
        self._generic_handlers += handlers

    def add_insecure_port(self, _):
        return 1

    async def start(self):
        self.listening = True

    async def stop(self, grace_seconds):
        self.listening = False
        await asyncio.sleep(grace_seconds if self.calls else 0)
        self.cut_calls()

    def cut_calls(self):
        for call in list(self.calls):
            call.cut()

    def handler(self, path):
        details = SimpleNamespace(method=path)
        return next(filter(None, (each.service(details) for each in self._generic_handlers)))


class Gateway:
    """Sends each call to any ready replica, so that unlike a real one it splits a table's seats."""

    def __init__(self, replicas):
        self.replicas = replicas
        self._ready = {}

    def choose(self):
        servers = [each.server for each in self.replicas if each.server and each.server.listening]
        ready = [server for server in servers if self._ready.get(server, True)]
        return random.choice(ready or servers) if servers else None

    async def watch(self, replica):
        probe = Channel(lambda: replica.server).unary_unary(
            "/grpc.health.v1.Health/Check",
            HealthCheckRequest.SerializeToString,
            HealthCheckResponse.FromString,
        )
        while True:
            await asyncio.sleep(_PROBE_SECONDS)
            if (server := replica.server) and server.listening:
                try:
                    answer = await probe(HealthCheckRequest(), timeout=_PROBE_PATIENCE_SECONDS)
                    self._ready[server] = answer.status == HealthCheckResponse.SERVING
                except grpc.aio.AioRpcError:
                    self._ready[server] = False


class Channel:
    """In place of `grpc.aio.insecure_channel`."""

    def __init__(self, choose_server):
        self._choose_server = choose_server

    def stream_stream(self, path, request_serializer, response_deserializer, **_):
        def call(metadata=()):
            server = self._choose_server()
            return _Call(server, path, metadata, request_serializer, response_deserializer)

        return call

    def unary_stream(self, *arguments, **options):
        open_call = self.stream_stream(*arguments, **options)

        def call(request, metadata=(), timeout=None):
            (opened := open_call(metadata)).send(request)
            return opened

        return call

    def unary_unary(self, *arguments, **options):
        open_call = self.unary_stream(*arguments, **options)

        async def call(request, metadata=(), timeout=None):
            opened = open_call(request, metadata)
            try:
                async with asyncio.timeout(timeout):
                    return await opened.read()
            except TimeoutError:
                raise _error(StatusCode.DEADLINE_EXCEEDED, "Deadline Exceeded") from None
            finally:
                opened.cancel()

        return call

    async def close(self):
        """Its calls are cancelled by their callers."""


def _error(code, details, trailing=()):
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*trailing), details)


class _Call:
    """The client's end."""

    def __init__(self, server, path, metadata, encode, decode):
        self._encode, self._decode = encode, decode
        self._responses = asyncio.Queue()
        self._server = server
        self.connection = None
        if server is None:
            self._responses.put_nowait(_error(StatusCode.UNAVAILABLE, "no replica is up"))
            return
        self.connection = Connection(asyncio.get_running_loop().machine, server.machine)
        self._context = _Context(self, metadata)
        server.calls[self] = None
        self.connection.to_server.send(self._context.serve, server.handler(path))

    def send(self, request):
        if self.connection and self.connection.is_open:
            self.connection.to_server.send(self._context.requests.put_nowait, self._encode(request))

    async def write(self, request):
        self.send(request)

    async def read(self):
        response = await self._responses.get()
        if isinstance(response, Exception):
            raise response
        return self._decode(response) if isinstance(response, bytes) else response

    def respond(self, response):
        if self.connection.is_open:
            self.connection.to_client.send(self._responses.put_nowait, response)

    def end(self, status):
        self.respond(status)
        self.connection.is_open = False
        self._server.calls.pop(self, None)

    def cut(self):
        if self.connection and self.connection.is_open:
            self.connection.to_server.send(self._context.cancel)
            self.end(_error(StatusCode.UNAVAILABLE, "the connection was cut"))

    cancel = cut


class _Context:
    """The server's end."""

    def __init__(self, call, metadata):
        self.requests = asyncio.Queue()
        self._call = call
        self._metadata = metadata

    def serve(self, handler):
        self._task = asyncio.create_task(self._serve(handler))

    async def _serve(self, handler):
        try:
            if handler.stream_stream:
                await handler.stream_stream(None, self)
            else:
                request = await self.read()
                response = await (handler.unary_unary or handler.unary_stream)(request, self)
                if handler.unary_unary and response is not None:
                    self._call.respond(response)
        except grpc.aio.AbortError:
            return
        self._call.end(grpc.aio.EOF)

    def cancel(self):
        self._task.cancel()

    def invocation_metadata(self):
        return self._metadata

    def peer(self):
        return "ipv4:127.0.0.1:1"

    def done(self):
        return not self._call.connection.is_open

    async def send_initial_metadata(self, _):
        """No client waits for it."""

    async def read(self):
        return await self.requests.get()

    async def write(self, data):
        self._call.respond(data)

    async def abort(self, code, details="", trailing_metadata=()):
        self._call.end(_error(code, details, trailing_metadata))
        raise grpc.aio.AbortError
