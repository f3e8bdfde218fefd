"""Connections between machines, which take time and can be stalled or cut."""

import asyncio
import random

_LATENCY_NS = 50_000, 1_500_000


class Pipe:
    """One direction of a connection. What is sent arrives in order, if it arrives."""

    def __init__(self, to_machine):
        self._loop = asyncio.get_running_loop()
        self._machine = to_machine
        self._last_ns = 0
        self._stalled = None

    def send(self, callback, *arguments):
        if self._stalled is not None:
            self._stalled.append((callback, arguments))
            return
        self._last_ns = max(self._last_ns, self._loop.now_ns + random.randrange(*_LATENCY_NS))
        self._loop.send(self._machine, self._last_ns, callback, *arguments)

    def stall(self):
        self._stalled = self._stalled or []

    def resume(self):
        stalled, self._stalled = self._stalled or (), None
        for callback, arguments in stalled:
            self.send(callback, *arguments)


class Connection:
    """Between a client and a server. Cutting it tells both ends."""

    def __init__(self, client, server):
        self.client, self.server = client, server
        self.to_client, self.to_server = Pipe(client), Pipe(server)
        self.is_open = True

    def stall(self):
        self.to_client.stall()
        self.to_server.stall()

    def resume(self):
        self.to_client.resume()
        self.to_server.resume()


class Socket(Connection):
    """A TCP connection between two asyncio protocols."""

    def __init__(self, client, client_protocol, server, server_protocol):
        super().__init__(client, server)
        self.client_end = _End(self, client_protocol, self.to_server)
        self.server_end = _End(self, server_protocol, self.to_client)
        self.client_end.other, self.server_end.other = self.server_end, self.client_end
        client_protocol.connection_made(self.client_end)
        self.to_server.send(server_protocol.connection_made, self.server_end)

    def cut(self):
        if self.is_open:
            self.is_open = False
            self.to_client.send(self.client_end.lose)
            self.to_server.send(self.server_end.lose)


class _End(asyncio.Transport):
    def __init__(self, socket, protocol, pipe):
        super().__init__({"machine": socket.client})
        self._socket = socket
        self._protocol = protocol
        self._pipe = pipe
        self._closed = False

    def write(self, data):
        if self._socket.is_open:
            self._pipe.send(self.other.receive, bytes(data))

    def receive(self, data):
        if not self._closed:
            self._protocol.data_received(data)

    def close(self):
        self._socket.cut()
        asyncio.get_running_loop().call_soon(self.lose)

    def lose(self):
        if not self._closed:
            self._closed = True
            self._protocol.connection_lost(None)

    def is_closing(self):
        return self._closed

    def pause_reading(self):
        """The reader's buffer has no limit that matters here."""

    resume_reading = pause_reading
