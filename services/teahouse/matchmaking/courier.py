"""Sends each of the operators' orders until its table has taken it."""

import asyncio

import structlog

from teahouse.internal.v1.calls_pb2 import TableCommand, TableCommandAnswer
from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking import jobs, orders
from teahouse.matchmaking.places import AnyRow
from teahouse.platform import subjects
from teahouse.platform.bus import Bus
from teahouse.platform.database import Database
from teahouse.platform.errors import Unavailable
from teahouse.v1.hall_admin_pb2 import TableState

_AT_ONCE = 25
_RETRY_SECONDS = 1

log = structlog.get_logger()


class Courier:
    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._database = database

    async def deliver_all(self) -> None:
        tables = await self._database.transact(orders.due)
        for start in range(0, len(tables), _AT_ONCE):
            await asyncio.gather(*map(self._deliver, tables[start : start + _AT_ONCE]))
        await self._database.rest(jobs.COURIER, _RETRY_SECONDS if tables else jobs.IDLE_SECONDS)

    async def _deliver(self, table: AnyRow) -> None:
        subject = subjects.table_command(RoomSettings.FromString(table.settings).room.family)
        command = TableCommand(
            table_id=table.id, void=table.state == TableState.TABLE_STATE_VOIDING
        )
        try:
            answer = await self._bus.call(subject, command, TableCommandAnswer)
            await self._database.transact(orders.take_answer, table, answer)
        except Unavailable as error:
            log.warning("an order must wait", table=table.id, cause=str(error))
        else:
            if answer.no_log:
                log.error("a table has no log", table=table.id)
