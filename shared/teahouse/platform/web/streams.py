"""A stream: one WebSocket, whose first message says what a gRPC call's metadata would."""

import asyncio

from teahouse.platform.base.errors import invalid_field
from teahouse.platform.rpc.call import TABLE_METADATA, StreamCall, parsed
from teahouse.platform.rpc.dispatcher import Dispatcher, Method
from teahouse.platform.rpc.status import refused, too_large
from teahouse.platform.web.socket_wire import SocketWire
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.web_pb2 import StreamStart

START_SECONDS = 10
# Its metadata is kept for as long as the stream. gRPC's has the same limit.
MAX_START_BYTES = 8 * 1024


async def serve(
    dispatcher: Dispatcher, method: Method, address: str, table_id: str | None, wire: SocketWire
) -> None:
    """`address` comes from the connection alone, so no metadata can claim another."""
    call = StreamCall(address, await _metadata(wire, table_id), wire, method.request_type)
    await dispatcher.stream(method, call)


async def _metadata(wire: SocketWire, table_id: str | None) -> dict[str, str]:
    try:
        async with asyncio.timeout(START_SECONDS):
            data = await wire.read()
        if len(data) > MAX_START_BYTES:
            raise too_large("a StreamStart", MAX_START_BYTES)
        start = parsed(StreamStart, data)
    except TimeoutError:
        message = f"a socket must send its StreamStart within {START_SECONDS} seconds"
        raise refused(Refusal(Reason.REASON_TOKEN_MISSING, message)) from None
    except Refusal:
        raise refused(invalid_field("frame", "first be a teahouse.v1.StreamStart")) from None
    metadata = {name.lower(): value for name, value in start.metadata.items()}
    if start.token:
        metadata["authorization"] = f"Bearer {start.token}"
    if table_id is not None:
        metadata[TABLE_METADATA] = table_id
    return metadata
