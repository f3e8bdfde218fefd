"""Keeps the seats in step with the tables' logs, and frees the players of those that are lost."""

import structlog
from sqlalchemy import Connection

from teahouse.internal.v1 import checks_pb2
from teahouse.internal.v1.checks_pb2 import KnownTable, TableReport, Verdict
from teahouse.matchmaking.recovery import seat_repair
from teahouse.matchmaking.recovery.seat_repair import CannotSeat
from teahouse.platform.auth.tokens import HALL, Verifier
from teahouse.platform.input.operator_action import check_reason, operator_action, own_action
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.wakeups import Wakeups
from teahouse.platform.recovery.catch_up import CatchUp
from teahouse.platform.recovery.reconciler import Faults, Reconciler
from teahouse.platform.recovery.seat_faults import seat_faults
from teahouse.platform.recovery.table_reports import end_log_after, table_report
from teahouse.platform.rpc.server import Context
from teahouse.platform.sql.database import Database
from teahouse.v1.action_log_pb2 import OperatorAction
from teahouse.v1.recovery_pb2 import FreeLostSeatsRequest, FreeLostSeatsResponse
from teahouse.v1.table_pb2 import STAND_UP_REASON_TABLE_LOST

log = structlog.get_logger()


class SeatReconciler(Reconciler[KnownTable]):
    def __init__(self, bus: Bus, database: Database, catch_up: CatchUp, wakeups: Wakeups) -> None:
        super().__init__(bus, database, catch_up)
        self._wakeups = wakeups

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
                    return checks_pb2.VERDICT_UNSPECIFIED  # it may be a result that has been shown
                fault = str(error)
            else:
                log.warning("took a table's seats from its log", table=table_id, cause=fault)
                await self._wakeups.send(moved)
                return checks_pb2.VERDICT_UNSPECIFIED  # so that it is compared again
        if await self._free(report, own_action("free_seats", table_id, fault)) is None:
            return checks_pb2.VERDICT_UNSPECIFIED
        return checks_pb2.VERDICT_VOIDED

    async def void_lost(self, operator: str, reason: str) -> FreeLostSeatsResponse:
        """Those whose logs have ended, without waiting for the next pass."""
        response = FreeLostSeatsResponse()
        for table_id in sorted(await self.with_ended_logs()):
            report = await table_report(self._bus, table_id)
            action = operator_action(operator, "free_seats", table_id, reason)
            if report.log != checks_pb2.LOG_STATE_OPEN and (
                freed := await self._free(report, action)
            ):
                response.table_ids.append(table_id)
                response.player_count += len(freed)
        return response

    async def _free(self, report: TableReport, action: OperatorAction) -> list[str] | None:
        """None if the table has moved on since the report."""
        if not await end_log_after(self._bus, action.target, report):
            return None
        await self._catch_up.take_all_notices()
        reason = report.reason or STAND_UP_REASON_TABLE_LOST
        player_ids = await self._database.transact(seat_repair.free_all, action, reason)
        await self._wakeups.send(player_ids)
        log.error("freed a lost table's players", table=action.target, cause=action.reason)
        return player_ids


class SeatRecoveryServicer:
    def __init__(self, verifier: Verifier, reconciler: SeatReconciler) -> None:
        self._verifier = verifier
        self._reconciler = reconciler

    async def FreeLostSeats(
        self, request: FreeLostSeatsRequest, context: Context
    ) -> FreeLostSeatsResponse:
        operator = self._verifier.caller(context, HALL)
        return await self._reconciler.void_lost(operator, check_reason(request.reason))
