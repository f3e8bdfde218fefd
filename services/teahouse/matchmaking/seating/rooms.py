"""The rooms that the game services have announced."""

import asyncio
from collections.abc import Sequence

import structlog
from google.protobuf.message import DecodeError
from nats.aio.msg import Msg
from nats.js.errors import KeyNotFoundError
from nats.js.kv import KeyValue

from teahouse.internal.v1.rooms_pb2 import RoomAnnouncement, RoomSettings
from teahouse.platform.base.errors import invalid_field
from teahouse.platform.base.tasks import Tasks, patiently, wait_at_most
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.rules.parsing.errors import Refusal
from teahouse.rules.parsing.text import quoted
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.lobby_pb2 import Room

_REREAD_SECONDS = 10

log = structlog.get_logger()


class Rooms:
    """This replica's cache of every family's rooms."""

    def __init__(self, bus: Bus, bucket: KeyValue) -> None:
        self.by_id: dict[str, RoomSettings] = {}
        self._bus = bus
        self._bucket = bucket
        self._changed = asyncio.Event()

    async def start(self, tasks: Tasks) -> None:
        await self._bus.client.subscribe(subjects.ROOMS_CHANGED, cb=self._hear)
        await patiently(self._read)
        tasks.repeat(self._read_again)

    def listed(self, game_id: str) -> list[Room]:
        rooms = [s.room for s in self.by_id.values() if game_id in ("", s.room.game_id)]
        return sorted(rooms, key=lambda room: (room.game_id, room.rate_gold, room.id))

    def find(self, room_id: str) -> Room:
        if room_id not in self.by_id:
            message = f"there is no room {quoted(room_id)}"
            raise Refusal(Reason.REASON_ROOM_NOT_FOUND, message, room_id=room_id[:64])
        return self.by_id[room_id].room

    def among(self, game_id: str, room_ids: Sequence[str] = ()) -> list[Room]:
        """The rooms that match the game and the ids, where given. It refuses if none does."""
        if not (game_id or room_ids):
            raise invalid_field("game_id", "be given, unless rooms are named")
        if not (rooms := self.listed(game_id)) and game_id:
            message = f"the hall offers no game {quoted(game_id)}"
            raise Refusal(Reason.REASON_GAME_NOT_FOUND, message, game_id=game_id[:64])
        if named := {self.find(room_id).id for room_id in room_ids}:
            rooms = [room for room in rooms if room.id in named]
        if not rooms:
            raise invalid_field("room_ids", f"name a room of {game_id}")
        return rooms

    async def _hear(self, _: Msg) -> None:
        self._changed.set()

    async def _read_again(self) -> None:
        await wait_at_most(self._changed, _REREAD_SECONDS)
        await self._read()

    async def _read(self) -> None:
        by_id: dict[str, RoomSettings] = {}
        with reaching_nats("read the rooms"):
            # Listing the bucket's subjects needs no consumer, which listing its keys would.
            stream = await self._bus.jetstream.stream_info(f"KV_{subjects.ROOMS_BUCKET}", ">")
            for subject in sorted(stream.state.subjects or ()):
                for settings in await self._read_family(subject.rpartition(".")[2]):
                    if by_id.setdefault(settings.room.id, settings) is not settings:
                        log.error("two families have a room with one id", room=settings.room.id)
        self.by_id = by_id

    async def _read_family(self, family: str) -> Sequence[RoomSettings]:
        try:
            return RoomAnnouncement.FromString((await self._bucket.get(family)).value or b"").rooms
        except KeyNotFoundError:  # An operator has removed the family.
            return []
        except DecodeError:
            log.error("a family's rooms can't be read, and stay as they were", family=family)
            return [settings for settings in self.by_id.values() if settings.room.family == family]
