"""One stream of the web transport, with as little as a client can do for it."""

import time

from picows import WSListener, WSMsgType, ws_connect

from teahouse.v1.web_pb2 import StreamStart


class LightSocket(WSListener):
    """Calls `take` with each message, and `fail` with whatever goes wrong."""

    def __init__(self, take, fail):
        self.sent_at = time.monotonic()
        self._take = take
        self._fail = fail
        self._transport = None

    async def open(self, url, path, metadata=()):
        url = url.replace("http", "ws", 1) + path
        self._transport, _ = await ws_connect(lambda: self, url, websocket_handshake_timeout=30)
        self.send(StreamStart(metadata=dict(metadata)).SerializeToString())

    def send(self, message):
        self.sent_at = time.monotonic()
        self._transport.send(WSMsgType.BINARY, message)

    def close(self):
        self._fail = lambda _: None
        if self._transport:
            self._transport.disconnect(graceful=False)

    def on_ws_frame(self, _, frame):
        try:
            assert frame.msg_type == WSMsgType.BINARY, frame.get_payload_as_bytes()
            self._take(frame.get_payload_as_bytes())
        except Exception as error:
            self._fail(error)

    def on_ws_disconnected(self, _):
        self._fail(ConnectionError("the server has closed a connection"))
