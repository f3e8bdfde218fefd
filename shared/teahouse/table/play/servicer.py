"""The Play call, which is the same for every family."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from teahouse.platform.base.errors import checked_id, invalid_field
from teahouse.platform.rpc.call import TABLE_METADATA, Call, StreamCall
from teahouse.rules.round import round_over
from teahouse.table.model.dealt_round import DealtRound
from teahouse.table.model.requests import check_playable, not_seated
from teahouse.table.model.state import TableState
from teahouse.table.play.stream import PlayStream
from teahouse.table.play.stream_policy import StreamPolicy
from teahouse.table.replica.live_table import Wishes
from teahouse.table.replica.registry import TableRegistry

T = TypeVar("T")


class PlayServicer:
    """Joins each Play call to its table. A family that has more RPCs extends this class."""

    def __init__(self, registry: TableRegistry, policy: StreamPolicy) -> None:
        self._registry = registry
        self._policy = policy

    async def read_round(self, table_id: str, call: Call, look: Callable[[DealtRound], T]) -> T:
        """Calls `look` with the current or last round of the caller's table."""

        def look_at_round(state: TableState) -> T:
            if state.seating.find(call.caller) is None:
                raise not_seated()
            check_playable(state)
            if state.round is None or state.round.rules is None:
                raise round_over()
            return look(state.round)

        async with self._registry.table(checked_id("table_id", table_id)) as table:
            return await table.read(look_at_round)

    async def Play(self, _: object, call: StreamCall) -> None:
        table_id, wishes = await self._read_join(call)
        async with (
            self._registry.table(table_id) as table,
            table.stream(call.caller, wishes, call, self._policy.heartbeats) as queue,
        ):
            await PlayStream(call, table, queue, self._policy).run()

    async def _read_join(self, call: StreamCall) -> tuple[str, Wishes]:
        try:
            async with asyncio.timeout(self._policy.silence.seconds + 5):
                first = await call.read()
        except TimeoutError:
            first = None
        if first is None or not first.table.HasField("join"):
            raise invalid_field("join", "be the stream's first message")
        join = first.table.join
        table_id = checked_id("table_id", join.table_id)
        if call.metadata.get(TABLE_METADATA, table_id) != table_id:
            raise invalid_field(TABLE_METADATA, "name the table that is joined")
        return table_id, Wishes(join.spectate, join.omit_unchanged)
