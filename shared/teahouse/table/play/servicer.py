"""The Play call, which is the same for every family."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import grpc

from teahouse.platform.auth.tokens import Verifier
from teahouse.platform.base.errors import checked_id, invalid_field
from teahouse.platform.rpc.server import Context
from teahouse.rules.round import round_over
from teahouse.table.model.dealt_round import DealtRound
from teahouse.table.model.requests import check_playable, not_seated
from teahouse.table.model.state import TableState
from teahouse.table.play.stream import PlayStream
from teahouse.table.play.stream_policy import StreamPolicy
from teahouse.table.replica.registry import TableRegistry

T = TypeVar("T")
TABLE_METADATA = "teahouse-table"


class Join(NamedTuple):
    table_id: str
    spectate: bool


class PlayServicer:
    """Joins each Play call to its table. A family that has more RPCs extends this class."""

    def __init__(self, verifier: Verifier, registry: TableRegistry, policy: StreamPolicy) -> None:
        self._registry = registry
        self._verifier = verifier
        self._policy = policy

    async def read_round(
        self, table_id: str, context: Context, look: Callable[[DealtRound], T]
    ) -> T:
        """Calls `look` with the current or last round of the caller's table."""
        player_id = self._verifier.caller(context)

        def look_at_round(state: TableState) -> T:
            if state.seating.find(player_id) is None:
                raise not_seated()
            check_playable(state)
            if state.round is None or state.round.rules is None:
                raise round_over()
            return look(state.round)

        async with self._registry.table(checked_id("table_id", table_id)) as table:
            return await table.read(look_at_round)

    async def Play(self, _: object, context: Context) -> None:
        player_id = self._verifier.caller(context)
        join = await self._read_join(context)
        async with (
            self._registry.table(join.table_id) as table,
            table.stream(player_id, join.spectate, self._policy.heartbeats) as queue,
        ):
            await PlayStream(context, table, player_id, queue, self._policy).run()

    async def _read_join(self, context: Context) -> Join:
        try:
            async with asyncio.timeout(self._policy.silence.seconds + 5):
                first = await context.read()
        except TimeoutError:
            first = grpc.aio.EOF
        if first is grpc.aio.EOF or not first.table.HasField("join"):
            raise invalid_field("join", "be the stream's first message")
        table_id = checked_id("table_id", first.table.join.table_id)
        if dict(context.invocation_metadata() or ()).get(TABLE_METADATA, table_id) != table_id:
            raise invalid_field(TABLE_METADATA, "name the table that is joined")
        return Join(table_id=table_id, spectate=first.table.join.spectate)
