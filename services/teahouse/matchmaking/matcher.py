"""Keeps matching the queues, and asks each table until it has answered for its players."""

import asyncio
from collections.abc import Mapping

import structlog
from nats.aio.msg import Msg
from sqlalchemy import Connection

from teahouse.internal.v1.calls_pb2 import SeatAnswer, SeatRequest
from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking import closures, places, private_tables, queues, seats
from teahouse.matchmaking.rooms import Rooms
from teahouse.platform import metrics, subjects
from teahouse.platform.clock import now_ms
from teahouse.platform.database import Database
from teahouse.platform.errors import Unavailable
from teahouse.platform.notices import read_notice
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.platform.tasks import wait_at_most

_PASS_SECONDS = 1
# While anybody is queued, since time alone widens ratings and brings bots.
_BUSY_PASS_SECONDS = 0.25

log = structlog.get_logger()


class Matcher:
    def __init__(self, process: Process, database: Database, rooms: Rooms, nudges: Nudges) -> None:
        self.wanted = asyncio.Event()
        self._process = process
        self._database = database
        self._rooms = rooms
        self._nudges = nudges
        self._started_ms = now_ms()
        self._asking: set[str] = set()
        self._any_waiting = False

    async def make_pass(self) -> None:
        await wait_at_most(self.wanted, _BUSY_PASS_SECONDS if self._any_waiting else _PASS_SECONDS)
        stale_ms = now_ms() - round(self._process.settings.ticket_seconds * 1000)
        if stale_ms <= self._started_ms:  # nobody could wait on a ticket while this was down
            stale_ms = 0
        made, requests = await self._database.transact(one_pass, self._rooms.by_id, stale_ms)
        self._any_waiting = made.any_waiting
        await self._nudges.send(made.ticketless)
        for request in requests:
            if request.table_id not in self._asking:
                self._asking.add(request.table_id)
                self._process.tasks.spawn(self._ask_table(request))

    async def take_notice(self, message: Msg) -> None:
        notice = read_notice(message.data)
        if notice.HasField("round_ended"):
            ended_ms = notice.round_ended.ended_ms
            await self._database.transact(seats.note_round, notice.table_id, ended_ms)
        elif notice.HasField("seat_freed") and not notice.seat_freed.bot:
            await self._database.transact(seats.free, notice.table_id, notice.seat_freed)
            await self._nudges.send([notice.seat_freed.player_id])
            self.wanted.set()

    async def _ask_table(self, request: SeatRequest) -> None:
        subject = subjects.seat(request.settings.room.family)
        try:
            answer = await self._process.bus.call(subject, request, SeatAnswer)
            seated = await self._database.transact(seats.take_answer, request, answer)
            for player_id, queued_ms in seated.items():
                room_id = request.settings.room.id
                if not request.settings.HasField("private"):
                    waited_seconds = (now_ms() - queued_ms) / 1000
                    metrics.QUEUE_WAIT_SECONDS.labels(room_id).observe(waited_seconds)
                log.info("seated a player", table=request.table_id, player=player_id, room=room_id)
            await self._nudges.send(arrival.player.id for arrival in request.arrivals)
            self.wanted.set()
        except Unavailable as error:
            log.warning("seating must wait", table=request.table_id, cause=str(error))
            await asyncio.sleep(_PASS_SECONDS)
        finally:
            self._asking.remove(request.table_id)


def one_pass(
    sql: Connection, rooms: Mapping[str, RoomSettings], stale_ms: int
) -> tuple[queues.Pass, list[SeatRequest]]:
    """Tickets that nobody has waited on since `stale_ms` expire."""
    offered = closures.enforce(sql).open_among(rooms)
    ticketless = private_tables.disband_outside(sql, offered.keys())
    ticketless += places.expire_tickets(sql, stale_ms)
    made = queues.match(sql, offered)
    made.ticketless += ticketless
    return made, seats.unanswered_requests(sql)
