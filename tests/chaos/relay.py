"""A TCP relay on loopback, whose connections can be cut, stalled and watched."""

import asyncio
from contextlib import suppress

HOST = "127.0.0.1"


class Relay:
    def __init__(self, ports):
        """`ports` is called for each new connection, and gives those to try, in order."""
        self.connections = set()
        # Called with the connection, the bytes, and whether the side that connected sent them.
        # The bytes are lost unless it gives True.
        self.watcher = None
        self._ports = ports
        self._stalled = False
        self._servers = []

    async def __aenter__(self):
        self.address = await self.listen(self._ports)
        return self

    async def __aexit__(self, *_):
        for server in self._servers:
            server.close()
        self.cut()

    async def listen(self, ports):
        """Gives a new address of this relay, which leads to those ports."""
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: Connection(self, ports).near, HOST, 0)
        self._servers.append(server)
        return f"{HOST}:{server.sockets[0].getsockname()[1]}"

    def cut(self):
        for connection in list(self.connections):
            connection.cut()

    def stall(self, new_ones_too=True):
        """Nothing passes, not even a close, until `resume`."""
        self._stalled = new_ones_too
        for connection in self.connections:
            connection.stalled = True

    def resume(self):
        self._stalled = False
        for connection in list(self.connections):
            connection.stalled = False
            connection.pass_on()


class Connection:
    def __init__(self, relay, ports):
        self.near, self.far = _End(self), _End(self)
        self.port = None
        self.stalled = relay._stalled
        self._relay = relay
        self._dialling = asyncio.ensure_future(self._dial(ports))
        relay.connections.add(self)

    async def _dial(self, ports):
        for port in ports():
            self.port = port
            with suppress(OSError):
                await asyncio.get_running_loop().create_connection(
                    lambda: self.far, HOST, self.port
                )
                return
        self.far.connection_lost(None)

    def cut(self):
        self._forget()
        for end in self.near, self.far:
            if end.transport:
                end.transport.abort()

    def pass_on(self):
        if self.stalled:
            return
        for source, sink in (self.near, self.far), (self.far, self.near):
            if source.received and sink.transport:
                data, source.received = source.received, b""
                watcher = self._relay.watcher
                passes = watcher is None or watcher(self, data, source is self.near)
                if passes and not sink.transport.is_closing():
                    sink.transport.write(data)
        if self.near.lost or self.far.lost or self not in self._relay.connections:
            self._forget()
            for end in self.near, self.far:
                if end.transport:
                    end.transport.close()

    def _forget(self):
        self._relay.connections.discard(self)
        self._dialling.cancel()


class _End(asyncio.Protocol):
    def __init__(self, connection):
        self.transport = None
        self.received = b""
        self.lost = False
        self._connection = connection

    def connection_made(self, transport):
        self.transport = transport
        self._connection.pass_on()

    def data_received(self, data):
        self.received += data
        self._connection.pass_on()

    def connection_lost(self, _):
        self.lost = True
        self._connection.pass_on()
