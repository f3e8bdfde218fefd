"""The limits on calls and streams."""

import asyncio
from collections import Counter
from collections.abc import Callable, Hashable

from teahouse.platform.auth.revoked import Holder, Token
from teahouse.platform.auth.tokens import Verifier, key_retired
from teahouse.platform.base.rate_limit import RateLimit, rate_limited
from teahouse.platform.base.settings import CallSettings
from teahouse.platform.rpc.call import Call, StreamCall
from teahouse.platform.rpc.terms import Rate
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

BURST_SECONDS = 4
MAX_BLOCKED_HEARTBEATS = 10
_STREAM_RETRY_MS = 5_000
_CALL_RETRY_MS = 1_000


class CallLimits:
    """Counts each caller's calls and open streams, and ends streams that must not go on.

    A call with a good token counts against its player, and any other against its address.
    """

    def __init__(self, settings: CallSettings, verifier: Verifier) -> None:
        self._settings = settings
        self._verifier = verifier
        self._burst = BURST_SECONDS * settings.calls_per_second
        self._calls = RateLimit("calls", settings.calls_per_second, self._burst)
        self._by_rate: dict[Rate, RateLimit] = {}
        self._open_calls: Counter[Hashable] = Counter()
        self._streams: dict[StreamCall, Token | None] = {}
        self._streams_of: dict[Holder, list[StreamCall]] = {}
        self._count_at: Counter[Hashable] = Counter()
        verifier.revoked.on_added.append(self._end_revoked)
        verifier.key_ring.on_rotated.append(lambda _: self._end_retired())

    def of(self, rate: Rate) -> RateLimit:
        if rate not in self._by_rate:
            self._by_rate[rate] = RateLimit(*rate)
        return self._by_rate[rate]

    def open_call(self, call: Call, token: Token | None) -> None:
        """Admits a unary call. It stays open until its client has read the answer."""
        if not (caller := _counted_as(call, token)):
            return
        if self._open_calls[caller] >= self._burst:
            raise rate_limited("calls at once", _CALL_RETRY_MS)
        self._calls.take(caller)
        self._open_calls[caller] += 1
        _when_call_ends(lambda _: _count_down(self._open_calls, caller))

    def open_stream(self, stream: StreamCall, token: Token | None) -> None:
        self._count(stream, token)
        own = self._streams_of.get(("player_id", token.subject), ()) if token else ()
        if len(own) >= self._settings.streams_per_player:
            raise rate_limited("streams of a player", _STREAM_RETRY_MS)
        if stream.address and self._count_at[stream.address] >= self._settings.streams_per_address:
            raise rate_limited("streams from an address", _STREAM_RETRY_MS)
        self._streams[stream] = token
        self._count_at[stream.address] += 1
        for holder in token.holders if token else ():
            self._streams_of.setdefault(holder, []).append(stream)
        # A stream counts even after its servicer returns, until its client has read the last write.
        _when_call_ends(lambda _: self._forget(stream))

    def count_as_a_call(self, stream: StreamCall) -> None:
        """For a request on an open stream that costs as much as a call."""
        self._count(stream, self._streams[stream])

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

    def _count(self, call: Call, token: Token | None) -> None:
        if caller := _counted_as(call, token):
            self._calls.take(caller)

    def _end_revoked(self, holder: Holder) -> None:
        for stream in self._streams_of.get(holder, ()):
            token = self._streams[stream]
            if token and (refusal := self._verifier.revoked.refusal(token)):
                stream.end(refusal)

    def _end_retired(self) -> None:
        """A stream outlives its token's expiry, but not its key, which may have leaked."""
        keys = {token.key for token in self._streams.values() if token}
        if retired := {key for key in keys if not self._verifier.key_ring.is_in_force(key)}:
            for stream, token in self._streams.items():
                if token and token.key in retired:
                    stream.end(key_retired())

    def _forget(self, stream: StreamCall) -> None:
        token = self._streams.pop(stream)
        _count_down(self._count_at, stream.address)
        for holder in token.holders if token else ():
            self._streams_of[holder].remove(stream)
            if not self._streams_of[holder]:
                del self._streams_of[holder]


def _counted_as(call: Call, token: Token | None) -> Hashable:
    """Whom the call counts against, if anybody."""
    if token:
        return token.subject if token.is_players else None
    return ("address", call.address) if call.address else None


def _when_call_ends(callback: Callable[[object], None]) -> None:
    """Each transport gives a call a task, which lasts until the client has taken the last of it."""
    call_task = asyncio.current_task()
    assert call_task
    call_task.add_done_callback(callback)


def _count_down(counts: Counter[Hashable], key: Hashable) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]
