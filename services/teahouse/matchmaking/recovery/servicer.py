"""SeatRecoveryService."""

from teahouse.matchmaking.recovery.reconciler import SeatReconciler
from teahouse.platform.input.operator_action import check_reason
from teahouse.platform.rpc.call import Call
from teahouse.v1.recovery_pb2 import FreeLostSeatsRequest, FreeLostSeatsResponse


class SeatRecoveryServicer:
    """Lets an operator free the seats of lost tables without waiting for the next pass."""

    def __init__(self, reconciler: SeatReconciler) -> None:
        self._reconciler = reconciler

    async def FreeLostSeats(
        self, request: FreeLostSeatsRequest, call: Call
    ) -> FreeLostSeatsResponse:
        operator = call.caller
        voided = await self._reconciler.void_lost(operator, check_reason(request.reason))
        return FreeLostSeatsResponse(
            table_ids=[table_id for table_id, freed in voided.items() if freed],
            player_count=sum(map(len, voided.values())),
        )
