"""Writes down all that passes on a client's Play streams."""

import copy
import time
from dataclasses import dataclass, field, replace

import grpc

from teahouse.sdk._table.last_parts import LastParts


@dataclass
class StreamSeen:
    player_id: str
    table_id: str
    family: str
    on_the_web: bool
    ended_at: float | None = None
    requests: dict = field(default_factory=dict)  # by id
    round_ids: dict = field(default_factory=dict)  # by request: the round shown as it was answered
    replies: list = field(default_factory=list)  # each with when it came
    updates: list = field(default_factory=list)  # as bytes, which take far less room
    greeted_at: float | None = None


def witnessed(family, player_id, streams):
    """The SDK's family, with a stub that adds each stream that it opens to `streams`."""

    class Stub(family.stub_type):
        def __init__(self, channel):
            super().__init__(channel)
            play = self.Play

            def play_witnessed(metadata):
                table_id = dict(metadata)["teahouse-table"]
                call = play(metadata=metadata)
                on_the_web = not isinstance(call, grpc.aio.Call)
                streams.append(StreamSeen(player_id, table_id, family.name, on_the_web))
                return _Call(call, streams[-1])

            self.Play = play_witnessed

    return replace(family, stub_type=Stub)


class _Call:
    def __init__(self, call, seen):
        self._call = call
        self._seen = seen
        self._round_id = ""
        self._last_parts = LastParts()

    async def write(self, request):
        if request.request_id:
            self._seen.requests[request.request_id] = request
        await self._call.write(request)

    async def read(self):
        response, seen = await self._call.read(), self._seen
        if response and response.HasField("update"):
            # The checker must see what the player sees, with the parts that were left out.
            update = copy.deepcopy(response.update)
            self._last_parts.make_whole(update)
            self._round_id = update.table.round_id
            seen.greeted_at = seen.greeted_at or time.monotonic()
            seen.updates.append(update.SerializeToString())
        if response and response.HasField("reply"):
            reply = type(response.reply).FromString(response.reply.SerializeToString())
            seen.round_ids[reply.request_id] = self._round_id
            seen.replies.append((time.monotonic(), reply))
        return response

    def cancel(self):
        self._seen.ended_at = time.monotonic()
        self._call.cancel()
