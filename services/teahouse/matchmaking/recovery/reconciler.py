"""Keeps the seats in step with the tables' logs, and frees the players of those that are lost."""

import structlog
from sqlalchemy import Connection

from teahouse.internal.v1 import checks_pb2
from teahouse.internal.v1.checks_pb2 import KnownTable, TableReport, Verdict
from teahouse.matchmaking.recovery import seat_repair
from teahouse.matchmaking.recovery.seat_repair import CannotSeat
from teahouse.platform.input.operator_action import own_action
from teahouse.platform.recovery.reconciler import Faults, Reconciler
from teahouse.platform.recovery.seat_faults import seat_faults
from teahouse.platform.recovery.table_reports import end_log_after
from teahouse.v1.action_log_pb2 import OperatorAction
from teahouse.v1.table_pb2 import STAND_UP_REASON_TABLE_LOST

log = structlog.get_logger()


class SeatReconciler(Reconciler[KnownTable]):
    """Repairs a table's seats from its log, or voids the table if that can't be done."""

    void_action = "free_seats"

    def open_tables(self, sql: Connection) -> list[str]:
        return seat_repair.answered_tables(sql)

    def view(self, sql: Connection, table_id: str) -> KnownTable:
        return seat_repair.known_table(sql, table_id)

    def compare(self, view: KnownTable, report: TableReport, all_taken: bool) -> Faults:
        return seat_faults(view, report, all_taken)

    async def mend(
        self, table_id: str, view: KnownTable, report: TableReport, faults: list[str]
    ) -> Verdict.ValueType:
        fault = faults[0]
        if report.log == checks_pb2.LOG_STATE_OPEN:
            try:
                moved = await self._database.transact(seat_repair.repair, table_id, view, report)
            except CannotSeat as error:
                if report.last_notice_sent < report.last_notice:
                    # The unsent notice may be a result that the players have already seen.
                    return checks_pb2.VERDICT_UNSPECIFIED
                fault = str(error)
            else:
                log.warning("took a table's seats from its log", table=table_id, cause=fault)
                await self._wakeups.send(moved)
                return checks_pb2.VERDICT_UNSPECIFIED  # The table is then compared again.
        if not await end_log_after(self._bus, table_id, report):
            return checks_pb2.VERDICT_UNSPECIFIED
        await self._void(report, own_action(self.void_action, table_id, fault))
        return checks_pb2.VERDICT_VOIDED

    def release(
        self, sql: Connection, report: TableReport, action: OperatorAction
    ) -> list[str] | None:
        return seat_repair.free_all(sql, action, report.reason or STAND_UP_REASON_TABLE_LOST)

    def report_voided(self, action: OperatorAction) -> None:
        log.error("freed a lost table's players", table=action.target, cause=action.reason)
