"""Voids the tables whose logs disagree with the ledger, and returns their holds."""

from sqlalchemy import Connection

from teahouse.internal.v1 import checks_pb2
from teahouse.internal.v1.checks_pb2 import (
    CheckTableAnswer,
    CheckTableRequest,
    TableReport,
    Verdict,
)
from teahouse.platform.base.errors import checked_id
from teahouse.platform.recovery.reconciler import Faults, Reconciler
from teahouse.platform.recovery.table_reports import end_log, end_log_after
from teahouse.settlement.recovery import hold_faults
from teahouse.settlement.recovery.hold_faults import LedgerView
from teahouse.settlement.rounds import table_endings
from teahouse.settlement.rounds.settler import report_voided
from teahouse.v1.action_log_pb2 import OperatorAction


class HoldReconciler(Reconciler[LedgerView]):
    """Compares the ledger's holds with each table's log. A table that differs is voided."""

    void_action = "return_holds"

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
        await self._void(report, table_endings.voiding(table_id, faults[0]))
        return checks_pb2.VERDICT_VOIDED

    async def answer(self, request: CheckTableRequest) -> CheckTableAnswer:
        return CheckTableAnswer(verdict=await self.check(checked_id("table_id", request.table_id)))

    def release(
        self, sql: Connection, report: TableReport, action: OperatorAction
    ) -> list[str] | None:
        return table_endings.void_table(sql, action)

    def report_voided(self, action: OperatorAction) -> None:
        report_voided(action.target, action.reason)
