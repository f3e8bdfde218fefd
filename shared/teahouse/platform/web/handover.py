"""Moves a connection from aiohttp, which has read its request to upgrade, to picows.

picows speaks no HTTP beyond the handshake. But it writes without being awaited and keeps little for
a connection, which together are a large part of what a move and a table cost.
"""

import asyncio
import logging
import socket

import picows.picows
from aiohttp import web
from picows import WSAutoPingStrategy, WSListener

from teahouse.platform.rpc.call import MAX_REQUEST_BYTES

# Up to here, a frame that is too large is read, so that its sender gets a status and not a reset.
_MAX_FRAME_BYTES = 2 * MAX_REQUEST_BYTES
_READ_BUFFER_BYTES = 2048
# Left to itself, the kernel would keep megabytes for a client that does not read.
_SEND_BUFFER_BYTES = 64 * 1024
_HANDSHAKE_HEADERS = "Host", "Upgrade", "Connection", "Sec-WebSocket-Key", "Sec-WebSocket-Version"
_MAX_VALUE_CHARACTERS = 200

# Both libraries log what a client does wrong as an error of the server's.
SILENT = logging.Logger(__name__, logging.CRITICAL + 1)
# Given a plain logger, picows would make another for each connection.
_SHARED = logging.LoggerAdapter(SILENT)
_NOBODY = asyncio.Protocol()


def hand_over(request: web.BaseRequest, listener: WSListener) -> None:
    """picows checks the handshake and answers it. aiohttp must not touch the connection again."""
    if (transport := request.transport) is None or transport.is_closing():
        return
    # A client that has left earlier answers unread is already stalled, and picows would not know.
    if transport.get_write_buffer_size():
        transport.abort()
        return
    protocol = picows.picows.WSProtocol(  # type: ignore[attr-defined]
        host_port=None,
        ws_path=None,
        is_client_side=False,
        ws_listener_factory=lambda _: listener,
        logger=_SHARED,
        disconnect_on_exception=True,
        websocket_handshake_timeout=None,
        enable_auto_ping=False,
        auto_ping_idle_timeout=None,
        auto_ping_reply_timeout=None,
        auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
        enable_auto_pong=False,
        max_frame_size=_MAX_FRAME_BYTES,
        extra_headers=None,
        read_buffer_init_size=_READ_BUFFER_BYTES,
    )
    request.protocol.transport = None
    request.protocol.connection_lost(None)
    transport.get_extra_info("socket").setsockopt(
        socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES
    )
    transport.set_write_buffer_limits(high=1, low=0)
    # uvloop chooses how to read for a protocol only when reading starts.
    transport.pause_reading()
    transport.set_protocol(_NOBODY)  # Or uvloop would keep aiohttp's, for its `data_received`.
    transport.set_protocol(protocol)
    protocol.connection_made(transport)
    transport.resume_reading()
    handshake = _handshake(request)
    protocol.get_buffer(len(handshake))[: len(handshake)] = handshake
    protocol.buffer_updated(len(handshake))
    for kept in protocol.transport.request, protocol.transport.response:
        if kept:  # picows would keep these headers for as long as the connection.
            del kept.headers


def _handshake(request: web.BaseRequest) -> bytes:
    """Only what picows checks, so that it fits the buffer."""
    lines = [
        f"{name}: {request.headers[name][:_MAX_VALUE_CHARACTERS]}"
        for name in _HANDSHAKE_HEADERS
        if name in request.headers
    ]
    return "\r\n".join(["GET / HTTP/1.1", *lines, "", ""]).encode("ascii", "replace")
