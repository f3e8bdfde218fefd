"""Passes on what a replica hears about one table."""

from teahouse.internal.v1 import calls_pb2
from teahouse.platform.base.errors import Unavailable
from teahouse.table.replica.chat import Chat
from teahouse.table.replica.follower import TableFollower
from teahouse.table.replica.presence import Presence
from teahouse.table.replica.scheduler import Scheduler


class Listener:
    """Hands each message from the peers to the part of a loaded table that it is for."""

    def __init__(
        self, follower: TableFollower, scheduler: Scheduler, chat: Chat, presence: Presence
    ) -> None:
        self._follower = follower
        self._scheduler = scheduler
        self._chat = chat
        self._presence = presence

    async def hear_entry(self, sequence: int, data: bytes) -> None:
        try:
            await self._follower.follow(sequence, data)
        except Unavailable:
            self._scheduler.suspect_gap()

    async def hear_chat(self, said: calls_pb2.Said) -> None:
        await self._chat.hear(said)

    def hear_log_failure(self) -> None:
        self._scheduler.note_log_failure()

    def hear_stream_opened(self, stream: calls_pb2.Presence) -> None:
        self._presence.end_older_than(stream)

    def has_stream(self, arrival: int) -> bool:
        return self._presence.is_here(arrival)
