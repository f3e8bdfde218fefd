"""Voids the tables whose logs disagree with the ledger, and returns their holds."""

import structlog
from sqlalchemy import Connection

from teahouse.internal.v1 import checks_pb2
from teahouse.internal.v1.checks_pb2 import (
    CheckTableAnswer,
    CheckTableRequest,
    TableReport,
    Verdict,
)
from teahouse.platform.auth.tokens import HALL, Verifier
from teahouse.platform.base.errors import checked_id
from teahouse.platform.input.operator_action import check_reason, operator_action
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.recovery.catch_up import CatchUp
from teahouse.platform.recovery.reconciler import Faults, Reconciler
from teahouse.platform.recovery.table_reports import end_log, end_log_after, table_report
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.settlement.recovery import hold_faults
from teahouse.settlement.recovery.hold_faults import LedgerView
from teahouse.settlement.rounds import lost_tables
from teahouse.settlement.rounds.settler import report_voided
from teahouse.v1.action_log_pb2 import OperatorAction
from teahouse.v1.recovery_pb2 import ReturnLostHoldsRequest, ReturnLostHoldsResponse

log = structlog.get_logger()


class HoldReconciler(Reconciler[LedgerView]):
    def __init__(self, bus: Bus, database: Database, catch_up: CatchUp, wakeups: Wakeups) -> None:
        super().__init__(bus, database, catch_up)
        self._wakeups = wakeups

    def open_tables(self, sql: Connection) -> list[str]:
        return hold_faults.open_tables(sql)

    def view(self, sql: Connection, table_id: str) -> LedgerView:
        return hold_faults.ledger_view(sql, table_id)

    def compare(self, view: LedgerView, report: TableReport, all_taken: bool) -> Faults:
        return hold_faults.hold_faults(view, report, all_taken)

    async def mend(
        self, table_id: str, view: LedgerView, report: TableReport, faults: list[str]
    ) -> Verdict.ValueType:
        """The log is ended first, so that the table shows no result that would go unpaid."""
        if view.closed:
            await end_log(self._bus, table_id)
        elif not await end_log_after(self._bus, table_id, report):
            return checks_pb2.VERDICT_UNSPECIFIED
        await self._void(lost_tables.voiding(table_id, faults[0]))
        return checks_pb2.VERDICT_VOIDED

    async def answer(self, request: CheckTableRequest) -> CheckTableAnswer:
        return CheckTableAnswer(verdict=await self.check(checked_id("table_id", request.table_id)))

    async def void_lost(self, operator: str, reason: str) -> ReturnLostHoldsResponse:
        """Those whose logs have ended, without waiting for the next pass."""
        response = ReturnLostHoldsResponse()
        for table_id in sorted(await self.with_ended_logs()):
            report = await table_report(self._bus, table_id)
            if report.log != checks_pb2.LOG_STATE_OPEN and await end_log_after(
                self._bus, table_id, report
            ):
                action = operator_action(operator, "return_holds", table_id, reason)
                if (player_ids := await self._void(action)) is not None:
                    response.table_ids.append(table_id)
                    response.player_count += len(player_ids)
        return response

    async def _void(self, action: OperatorAction) -> list[str] | None:
        await self._catch_up.take_all_notices()
        player_ids = await self._database.transact(lost_tables.void_table, action)
        if player_ids is not None:
            report_voided(action.target, action.reason)
            await self._wakeups.send(player_ids)
        return player_ids


class HoldRecoveryServicer:
    def __init__(self, verifier: Verifier, reconciler: HoldReconciler) -> None:
        self._verifier = verifier
        self._reconciler = reconciler

    async def ReturnLostHolds(
        self, request: ReturnLostHoldsRequest, context: Context
    ) -> ReturnLostHoldsResponse:
        operator = self._verifier.caller(context, HALL)
        return await self._reconciler.void_lost(operator, check_reason(request.reason))
