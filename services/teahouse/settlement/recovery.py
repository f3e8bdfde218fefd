"""Returns the gold held at tables whose logs are gone."""

from sqlalchemy import Connection, false, select, union

from teahouse.platform.actions import check_reason, operator_action
from teahouse.platform.database import Database
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.platform.serving import Context
from teahouse.platform.table_logs import without_a_log
from teahouse.platform.tokens import HALL
from teahouse.settlement import actions
from teahouse.settlement.notices import close_table
from teahouse.settlement.schema.ledger import accounts, table_progress
from teahouse.v1.recovery_pb2 import ReturnLostHoldsRequest, ReturnLostHoldsResponse


class HoldRecoveryServicer:
    def __init__(self, process: Process, database: Database, nudges: Nudges) -> None:
        self._process = process
        self._database = database
        self._nudges = nudges

    async def ReturnLostHolds(
        self, request: ReturnLostHoldsRequest, context: Context
    ) -> ReturnLostHoldsResponse:
        operator = self._process.verifier.caller(context, HALL)
        check_reason(request.reason)
        lost = await without_a_log(self._process.bus, await self._database.transact(_open_tables))
        response = ReturnLostHoldsResponse(table_ids=lost)
        for table_id in lost:
            player_ids = await self._database.transact(_close, table_id, operator, request.reason)
            response.player_count += len(player_ids)
            await self._nudges.send(player_ids)
        return response


def _open_tables(sql: Connection) -> list[str]:
    """A table has no progress before its first notice, and a private one has no holds."""
    holding = select(accounts.c.table_id).where(
        accounts.c.kind.in_(["hold", "bot"]), accounts.c.closed == false()
    )
    return sorted(sql.scalars(union(holding, select(table_progress.c.table_id))))


def _close(sql: Connection, table_id: str, operator: str, reason: str) -> list[str]:
    player_ids = close_table(sql, table_id)
    count = len(player_ids)
    actions.log(sql, operator_action(operator, "return_holds", table_id, reason, players=count))
    return player_ids
