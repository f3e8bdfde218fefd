"""Frees the players of tables whose logs are gone."""

from sqlalchemy import Connection, select

from teahouse.internal.v1.notices_pb2 import SeatFreed
from teahouse.matchmaking import outbox, seats
from teahouse.matchmaking.places import SEATED
from teahouse.matchmaking.schema.lobby import places
from teahouse.platform.actions import check_reason, operator_action
from teahouse.platform.database import Database
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.platform.serving import Context
from teahouse.platform.table_logs import without_a_log
from teahouse.platform.tokens import HALL
from teahouse.v1.recovery_pb2 import FreeLostSeatsRequest, FreeLostSeatsResponse
from teahouse.v1.table_pb2 import STAND_UP_REASON_TABLE_LOST


class SeatRecoveryServicer:
    def __init__(self, process: Process, database: Database, nudges: Nudges) -> None:
        self._process = process
        self._database = database
        self._nudges = nudges

    async def FreeLostSeats(
        self, request: FreeLostSeatsRequest, context: Context
    ) -> FreeLostSeatsResponse:
        operator = self._process.verifier.caller(context, HALL)
        check_reason(request.reason)
        lost = await without_a_log(self._process.bus, await self._database.transact(_opened))
        response = FreeLostSeatsResponse(table_ids=lost)
        for table_id in lost:
            player_ids = await self._database.transact(_free, table_id, operator, request.reason)
            response.player_count += len(player_ids)
            await self._nudges.send(player_ids)
        return response


def _opened(sql: Connection) -> list[str]:
    """Only a table that has answered has had a log. Any other is still being opened."""
    return sorted(sql.scalars(select(places.c.table_id).filter_by(status=SEATED).distinct()))


def _free(sql: Connection, table_id: str, operator: str, reason: str) -> list[str]:
    """A player who is still on its way there is turned away by the table, and queues again."""
    seated = sql.execute(select(places).filter_by(table_id=table_id, status=SEATED)).all()
    seats.send_no_more(sql, table_id)
    for row in seated:
        seats.free(sql, table_id, SeatFreed(arrival=row.arrival, reason=STAND_UP_REASON_TABLE_LOST))
    action = operator_action(operator, "free_seats", table_id, reason, players=len(seated))
    outbox.tell(sql, action=action)
    return [row.player_id for row in seated]
