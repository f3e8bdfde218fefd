"""What every call passes before its servicer: the limits on calls and streams."""

import asyncio
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from google.protobuf.message import Message
from grpc.aio import ServicerContext

from teahouse.platform.auth.revoked import Holder, Token
from teahouse.platform.auth.tokens import Verifier, key_retired
from teahouse.platform.base.addresses import Addresses
from teahouse.platform.base.rate_limit import RateLimit, rate_limited
from teahouse.platform.base.settings import CallSettings
from teahouse.platform.rpc.streaming_call import StreamingCall
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

BURST_SECONDS = 4
MAX_BLOCKED_HEARTBEATS = 10
_STREAM_RETRY_MS = 5_000
_CALL_RETRY_MS = 1_000


class CallLimits:
    """Counts each caller's calls and open streams, and ends streams that must not go on."""

    def __init__(self, settings: CallSettings, verifier: Verifier, addresses: Addresses) -> None:
        self._settings = settings
        self._verifier = verifier
        self._addresses = addresses
        self._burst = BURST_SECONDS * settings.calls_per_second
        self._calls = RateLimit("calls", settings.calls_per_second, self._burst)
        self._open_calls: Counter[Hashable] = Counter()
        self._streams: dict[StreamingCall, bytes | None] = {}  # each with its token's key
        self._streams_of: dict[Holder, list[StreamingCall]] = {}
        self._count_at: Counter[Hashable] = Counter()
        verifier.revoked.on_added.append(self._end_revoked)
        verifier.key_ring.on_rotated.append(lambda _: self._end_retired())

    def admit(self, context: ServicerContext[Any, Any]) -> Token | None:
        """Counts a call. One with a bad token counts against its address, but is not refused."""
        token, caller = self._identify(context)
        if caller:
            self._calls.take(caller)
        return token

    def open_call(self, context: ServicerContext[Any, Any]) -> None:
        """Admits a unary call. It stays open until its client has read the answer."""
        _, caller = self._identify(context)
        if not caller:
            return
        if self._open_calls[caller] >= self._burst:
            raise rate_limited("calls at once", _CALL_RETRY_MS)
        self._calls.take(caller)
        self._open_calls[caller] += 1
        _when_call_ends(lambda: _count_down(self._open_calls, caller))

    def open_stream(
        self, context: ServicerContext[Any, Any], request_type: type[Message]
    ) -> StreamingCall:
        token, address = self.admit(context), self._addresses.limited(context)
        own = self._streams_of.get(("player_id", token.subject), ()) if token else ()
        if len(own) >= self._settings.streams_per_player:
            raise rate_limited("streams of a player", _STREAM_RETRY_MS)
        if address and self._count_at[address] >= self._settings.streams_per_address:
            raise rate_limited("streams from an address", _STREAM_RETRY_MS)
        stream = StreamingCall(context, request_type, token)
        self._streams[stream] = self._verifier.bearer_and_key(context)[1] if token else None
        self._count_at[address] += 1
        for holder in token.holders if token else ():
            self._streams_of.setdefault(holder, []).append(stream)
        # A stream counts even after its servicer returns, until its client has read the last write.
        _when_call_ends(lambda: self._forget(stream, address))
        return stream

    async def drop_stalled_streams(self) -> None:
        """Ends unread streams. It counts heartbeats, so a pause of this process harms none."""
        await asyncio.sleep(self._settings.heartbeat_seconds)
        self._end_retired()
        for stream in self._streams:
            if stream.blocked_beats is not None:
                stream.blocked_beats += 1
                if stream.blocked_beats > MAX_BLOCKED_HEARTBEATS:
                    message = "the stream was not being read: open it again"
                    stream.end(Refusal(Reason.REASON_UNAVAILABLE, message))

    def _identify(self, context: ServicerContext[Any, Any]) -> tuple[Token | None, Hashable]:
        """The token if it is good, and whom the call counts against, if anybody."""
        try:
            token = self._verifier.bearer(context)
        except Refusal:
            address = self._addresses.limited(context)
            return None, ("address", address) if address else None
        return token, token.subject if token.is_players else None

    def _end_revoked(self, holder: Holder) -> None:
        for stream in self._streams_of.get(holder, ()):
            if stream.token and (refusal := self._verifier.revoked.refusal(stream.token)):
                stream.end(refusal)

    def _end_retired(self) -> None:
        """A stream outlives its token's expiry, but not its key, which may have leaked."""
        for stream, key in self._streams.items():
            if key and not self._verifier.key_ring.is_in_force(key):
                stream.end(key_retired())

    def _forget(self, stream: StreamingCall, address: str) -> None:
        del self._streams[stream]
        _count_down(self._count_at, address)
        for holder in stream.token.holders if stream.token else ():
            self._streams_of[holder].remove(stream)
            if not self._streams_of[holder]:
                del self._streams_of[holder]


def _when_call_ends(callback: Callable[[], None]) -> None:
    """Works like the context's `add_done_callback`, which would put the call in a cycle."""
    call_task = asyncio.current_task()
    assert call_task
    call_task.add_done_callback(lambda _: callback())


def _count_down(counts: Counter[Hashable], key: Hashable) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]
