"""A network between a client and a loopback port, which a test can break."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Relay:
    """With `page` set to a whole HTTP response, it answers each new connection with that."""

    def __init__(self, port):
        self.page = None
        self.is_frozen = False
        self.refuses = lambda head: None  # gives a page for a connection's first request
        self.connections = 0
        self._port = port
        self._writers = set()
        self._silenced = set()
        self._tasks = set()

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    def silence(self):
        """The connections that are open stay so, and never carry another byte."""
        self._silenced |= self._writers

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        self._writers.add(writer)
        self.connections += 1
        with suppress(OSError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            if page := self.page or self.refuses(head):
                writer.write(page)
                await reader.read()
            elif self.is_frozen:
                await reader.read()
            else:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
                self._writers.add(far_writer)
                far_writer.write(head)
                await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))
        if writer not in self._silenced:
            writer.close()

    async def _pass(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if writer not in self._silenced:
                    writer.write(data)
        if writer not in self._silenced:
            writer.close()


def page(status, *headers, body="<html>Sign in to use this network</html>"):
    lines = f"HTTP/1.1 {status} Page", f"Content-Length: {len(body)}", "Connection: close", *headers
    return "\r\n".join([*lines, "", body]).encode()


@asynccontextmanager
async def relay_to(url):
    relay = Relay(int(url.rpartition(":")[2]))
    server = await asyncio.start_server(relay._serve, "127.0.0.1", 0)
    relay.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    try:
        yield relay
    finally:
        server.close()
        relay.cut()
        await asyncio.gather(*relay._tasks)
