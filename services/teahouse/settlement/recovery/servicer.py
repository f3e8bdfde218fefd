"""HoldRecoveryService."""

from teahouse.platform.input.operator_action import check_reason
from teahouse.platform.rpc.call import Call
from teahouse.settlement.recovery.reconciler import HoldReconciler
from teahouse.v1.recovery_pb2 import ReturnLostHoldsRequest, ReturnLostHoldsResponse


class HoldRecoveryServicer:
    """Lets an operator return the holds of lost tables without waiting for the next pass."""

    def __init__(self, reconciler: HoldReconciler) -> None:
        self._reconciler = reconciler

    async def ReturnLostHolds(
        self, request: ReturnLostHoldsRequest, call: Call
    ) -> ReturnLostHoldsResponse:
        operator = call.caller
        voided = await self._reconciler.void_lost(operator, check_reason(request.reason))
        return ReturnLostHoldsResponse(
            table_ids=list(voided), player_count=sum(map(len, voided.values()))
        )
