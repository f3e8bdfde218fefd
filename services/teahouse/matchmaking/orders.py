"""Operators' orders to tables: stored, then sent until the table has taken them."""

import asyncio
from collections.abc import Collection

import structlog
from sqlalchemy import Connection, select, true, update

from teahouse.internal.v1.calls_pb2 import TableCommand, TableCommandAnswer
from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking import jobs, outbox, table_views
from teahouse.matchmaking.places import AnyRow
from teahouse.matchmaking.schema.lobby import open_tables
from teahouse.platform import subjects
from teahouse.platform.bus import Bus
from teahouse.platform.database import Database, wake
from teahouse.platform.errors import Unavailable
from teahouse.rules.errors import Refusal
from teahouse.v1.action_log_pb2 import OperatorAction
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.hall_admin_pb2 import TableState, TableStatus

_AT_ONCE = 25
_RETRY_SECONDS = 1
_DUE = select(open_tables).where(open_tables.c.order_due == true(), open_tables.c.answered)

log = structlog.get_logger()


def void(sql: Connection, action: OperatorAction) -> TableStatus:
    named = open_tables.c.id == action.target
    ordered = sql.execute(
        update(open_tables)
        .where(named, open_tables.c.state != TableState.TABLE_STATE_VOIDING)
        .values(state=TableState.TABLE_STATE_VOIDING, order_due=True, closed=True)
    )
    if not (rows := sql.execute(select(open_tables).where(named)).all()):
        message = f"no table in play has the id {action.target}"
        raise Refusal(Reason.REASON_TABLE_NOT_FOUND, message, table_id=action.target)
    if ordered.rowcount:
        outbox.tell(sql, action=action)
        wake(sql, jobs.COURIER)
    return table_views.statuses(sql, rows)[0]


def close_after_round(sql: Connection, room_ids: Collection[str] | None) -> None:
    """The tables of these rooms, or with None every table."""
    ordered = sql.execute(
        update(open_tables)
        .where(open_tables.c.state == TableState.TABLE_STATE_OPEN)
        .where(true() if room_ids is None else open_tables.c.room_id.in_(room_ids))
        .values(state=TableState.TABLE_STATE_CLOSING, order_due=True, closed=True)
    )
    if ordered.rowcount:
        wake(sql, jobs.COURIER)


class Courier:
    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._database = database

    async def deliver_all(self) -> None:
        tables = await self._database.transact(due)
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
            await self._database.transact(take_answer, table, answer)
        except Unavailable as error:
            log.warning("an order must wait", table=table.id, cause=str(error))
        else:
            if answer.no_log:
                log.error("a table has no log", table=table.id)


def due(sql: Connection) -> list[AnyRow]:
    """An order waits until its table has a log, or the table could open after missing it."""
    return list(sql.execute(_DUE))


def take_answer(sql: Connection, table: AnyRow, answer: TableCommandAnswer) -> None:
    state = TableState.TABLE_STATE_LOST if answer.no_log else table.state
    unchanged = update(open_tables).filter_by(id=table.id, state=table.state)
    sql.execute(unchanged.values(order_due=False, state=state))
