"""Keeps matching the queues, and asks each table until it has answered for its players."""

import asyncio
from collections.abc import Mapping

import structlog
from sqlalchemy import Connection

from teahouse.internal.v1.calls_pb2 import SeatAnswer, SeatRequest
from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking import closures, jobs, places, private_tables, queues, seats
from teahouse.matchmaking.rooms import Rooms
from teahouse.platform import metrics, subjects
from teahouse.platform.clock import now_ms
from teahouse.platform.database import Database
from teahouse.platform.errors import Unavailable
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process

_RETRY_SECONDS = 1
# While anybody is queued, since time alone widens ratings and brings bots.
_BUSY_PASS_SECONDS = 0.25

log = structlog.get_logger()


class Matcher:
    def __init__(self, process: Process, database: Database, rooms: Rooms, nudges: Nudges) -> None:
        self._process = process
        self._database = database
        self._rooms = rooms
        self._nudges = nudges
        self._started_ms = now_ms()
        self._asking: set[str] = set()

    async def make_pass(self) -> None:
        stale_ms = now_ms() - round(self._process.settings.ticket_seconds * 1000)
        if stale_ms <= self._started_ms:  # nobody could wait on a ticket while this was down
            stale_ms = 0
        made, requests = await self._database.transact(one_pass, self._rooms.by_id, stale_ms)
        await self._nudges.send(made.ticketless)
        for request in requests:
            if request.table_id not in self._asking:
                self._asking.add(request.table_id)
                self._process.tasks.spawn(self._ask_table(request))
        seconds = _BUSY_PASS_SECONDS if made.any_waiting or requests else jobs.IDLE_SECONDS
        await self._database.rest(jobs.MATCHER, seconds)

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
        except Unavailable as error:
            log.warning("seating must wait", table=request.table_id, cause=str(error))
            await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._asking.remove(request.table_id)


def one_pass(
    sql: Connection, rooms: Mapping[str, RoomSettings], stale_ms: int
) -> tuple[queues.Pass, list[SeatRequest]]:
    """Tickets that nobody has waited on since `stale_ms` expire."""
    offered = closures.enforce(sql).open_among(rooms)
    if not places.any_waiting(sql):
        return queues.Pass(), []
    ticketless = private_tables.disband_outside(sql, offered.keys())
    ticketless += places.expire_tickets(sql, stale_ms)
    made = queues.match(sql, offered)
    made.ticketless += ticketless
    return made, seats.unanswered_requests(sql)
