"""SeatRecoveryService."""

from teahouse.matchmaking.recovery.reconciler import SeatReconciler
from teahouse.platform.auth.tokens import HALL, Verifier
from teahouse.platform.input.operator_action import check_reason
from teahouse.platform.rpc.server import Context
from teahouse.v1.recovery_pb2 import FreeLostSeatsRequest, FreeLostSeatsResponse


class SeatRecoveryServicer:
    """Lets an operator free the seats of lost tables without waiting for the next pass."""

    def __init__(self, verifier: Verifier, reconciler: SeatReconciler) -> None:
        self._verifier = verifier
        self._reconciler = reconciler

    async def FreeLostSeats(
        self, request: FreeLostSeatsRequest, context: Context
    ) -> FreeLostSeatsResponse:
        operator = self._verifier.caller(context, HALL)
        voided = await self._reconciler.void_lost(operator, check_reason(request.reason))
        return FreeLostSeatsResponse(
            table_ids=[table_id for table_id, freed in voided.items() if freed],
            player_count=sum(map(len, voided.values())),
        )
