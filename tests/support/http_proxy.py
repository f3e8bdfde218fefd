"""A user's HTTP proxy, on loopback. It reaches only the names that it is given."""

import asyncio
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace


@asynccontextmanager
async def http_proxy(routes=None):
    """`routes` leads from a HOST:PORT to a loopback port. It has `asked`, and `env` to use it."""
    asked = []

    async def serve(reader, writer):
        target = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
        asked.append(target)
        if port := (routes or {}).get(target):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await asyncio.gather(_pass_on(reader, far_writer), _pass_on(far_reader, writer))
        else:
            writer.write(b"HTTP/1.1 502 Bad Gateway\r\n\r\n")
            writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    env = dict.fromkeys(("grpc_proxy", "https_proxy", "http_proxy"), url)
    try:
        yield SimpleNamespace(asked=asked, env=env | {"no_proxy": "", "no_grpc_proxy": ""})
    finally:
        server.close()


async def _pass_on(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()
