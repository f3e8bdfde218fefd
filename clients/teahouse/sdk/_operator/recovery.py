"""Recovering from the loss of NATS's data."""

from typing import NamedTuple

from teahouse.sdk._operator.base import OperatorBase
from teahouse.v1.recovery_pb2 import FreeLostSeatsRequest, ReturnLostHoldsRequest
from teahouse.v1.recovery_pb2_grpc import HoldRecoveryServiceStub, SeatRecoveryServiceStub

_RECOVERY_SECONDS = 3600


class Recovered(NamedTuple):
    """The tables that `void_lost_tables` voided, and how much it gave back."""

    table_ids: list[str]
    holds_returned: int
    seats_freed: int


class RecoveryCalls(OperatorBase):
    async def void_lost_tables(self, reason: str) -> Recovered:
        """Voids the tables whose logs are gone, and leaves every other table alone."""
        holds = await self._ask_settlement(
            HoldRecoveryServiceStub(self._settlement.transport).ReturnLostHolds,
            ReturnLostHoldsRequest(reason=reason),
            _RECOVERY_SECONDS,
        )
        seats = await self._ask_matchmaking(
            SeatRecoveryServiceStub(self._matchmaking.transport).FreeLostSeats,
            FreeLostSeatsRequest(reason=reason),
            _RECOVERY_SECONDS,
        )
        table_ids = sorted({*holds.table_ids, *seats.table_ids})
        return Recovered(table_ids, holds.player_count, seats.player_count)
