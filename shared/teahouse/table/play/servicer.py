"""The Play call, which is the same for every family."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import grpc

from teahouse.platform.auth.tokens import Verifier
from teahouse.platform.base.errors import checked_id, invalid_field
from teahouse.platform.rpc.server import Context
from teahouse.rules.parsing.errors import Refusal
from teahouse.rules.round import round_over
from teahouse.table.model.dealt_round import DealtRound
from teahouse.table.model.requests import check_playable, not_seated
from teahouse.table.play.stream import PlayStream
from teahouse.table.play.stream_policy import StreamPolicy
from teahouse.table.replica.live_table import LiveTable
from teahouse.table.replica.registry import TableRegistry
from teahouse.table.replica.send_queue import SendQueue
from teahouse.table.views.updates import SPECTATOR
from teahouse.v1.errors_pb2 import Reason

TABLE_METADATA = "teahouse-table"


class Join(NamedTuple):
    table_id: str
    spectate: bool


class PlayServicer:
    """A family with more RPCs than Play extends it."""

    def __init__(self, verifier: Verifier, registry: TableRegistry, policy: StreamPolicy) -> None:
        self._registry = registry
        self._verifier = verifier
        self._policy = policy

    @asynccontextmanager
    async def round_at(self, table_id: str, context: Context) -> AsyncIterator[DealtRound]:
        """The current or last round of the caller's table. The table waits, so be quick."""
        player_id = self._verifier.caller(context)
        async with (
            self._registry.table(checked_id("table_id", table_id)) as table,
            table.follower.lock,
        ):
            state = table.follower.state
            if state.seating.find(player_id) is None:
                raise not_seated()
            check_playable(state)
            if state.round is None or state.round.rules is None:
                raise round_over()
            yield state.round

    async def Play(self, _: object, context: Context) -> None:
        player_id = self._verifier.caller(context)
        join = await self._read_join(context)
        async with self._registry.table(join.table_id) as table:
            if table.follower.sequence:
                await table.pause.end()  # so that nobody is shown a round that must be voided
            async with table.follower.lock:
                queue = self._connect(table, player_id, join)
            try:
                table.review()
                if not join.spectate:
                    await table.presence.announce(queue)
                await PlayStream(context, table, player_id, queue, self._policy).run()
            finally:
                table.broadcast.remove(player_id, queue)
                self._policy.heartbeats.forget(queue)

    def _connect(self, table: LiveTable, player_id: str, join: Join) -> SendQueue:
        state = table.follower.state
        if join.spectate and not state.seating.occupants:
            message = f"no table {join.table_id} is open"
            raise Refusal(Reason.REASON_TABLE_NOT_FOUND, message, table_id=join.table_id)
        if join.spectate:
            arrival = SPECTATOR
        elif occupant := state.seating.find(player_id):
            arrival = occupant.arrival
        else:
            raise not_seated(state.seating.lost)
        check_playable(state)
        table.broadcast.follow_wall_clock()
        opened_ns, server_ms = table.follower.clock.now_ns(), table.broadcast.server_ms
        queue = SendQueue(arrival, self._policy.heartbeats, opened_ns, server_ms)
        if join.spectate:
            table.broadcast.add_spectator(player_id, queue)
        else:
            table.broadcast.add(queue)
        return queue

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
