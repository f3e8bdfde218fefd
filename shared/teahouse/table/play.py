"""The Play call, which is the same for every family."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import grpc

from teahouse.platform.errors import checked_id, invalid_field
from teahouse.platform.process import Process
from teahouse.platform.serving import Context
from teahouse.rules.errors import Refusal
from teahouse.rules.round import round_over
from teahouse.table.conduct import Conduct
from teahouse.table.connection import Connection
from teahouse.table.dealt_round import DealtRound
from teahouse.table.host import Host
from teahouse.table.live_table import LiveTable
from teahouse.table.requests import check_playable, not_seated
from teahouse.table.stream import PlayStream
from teahouse.table.updates import SPECTATOR
from teahouse.v1.errors_pb2 import Reason

TABLE_METADATA = "teahouse-table"


class Join(NamedTuple):
    table_id: str
    spectate: bool


class PlayServicer:
    """A family with more RPCs than Play extends it."""

    def __init__(self, process: Process, host: Host) -> None:
        self._host = host
        self._verifier = process.verifier
        self._conduct = Conduct(process, host.family.name)

    @asynccontextmanager
    async def round_at(self, table_id: str, context: Context) -> AsyncIterator[DealtRound]:
        """The current or last round of the caller's table. The table waits, so be quick."""
        player_id = self._verifier.caller(context)
        async with self._host.table(checked_id("table_id", table_id)) as table, table.copy.lock:
            state = table.copy.state
            if state.seating.find(player_id) is None:
                raise not_seated()
            check_playable(state)
            if state.round is None or state.round.rules is None:
                raise round_over()
            yield state.round

    async def Play(self, _: object, context: Context) -> None:
        player_id = self._verifier.caller(context)
        join = await self._read_join(context)
        async with self._host.table(join.table_id) as table:
            if table.copy.sequence:
                await table.pause.end()  # so that nobody is shown a round that must be voided
            async with table.copy.lock:
                connection = self._connect(table, player_id, join)
            try:
                table.review()
                if not join.spectate:
                    await table.presence.announce(connection)
                await PlayStream(context, table, player_id, connection, self._conduct).run()
            finally:
                table.audience.remove(player_id, connection)
                self._conduct.heartbeats.forget(connection)

    def _connect(self, table: LiveTable, player_id: str, join: Join) -> Connection:
        state = table.copy.state
        if join.spectate and not state.seating.sitters:
            message = f"no table {join.table_id} is open"
            raise Refusal(Reason.REASON_TABLE_NOT_FOUND, message, table_id=join.table_id)
        if join.spectate:
            arrival = SPECTATOR
        elif sitter := state.seating.find(player_id):
            arrival = sitter.arrival
        else:
            raise not_seated(state.seating.lost)
        check_playable(state)
        table.audience.follow_wall_clock()
        opened_ns, server_ms = table.copy.clock.now_ns(), table.audience.server_ms
        connection = Connection(arrival, self._conduct.heartbeats, opened_ns, server_ms)
        if join.spectate:
            table.audience.add_spectator(player_id, connection)
        else:
            table.audience.add(connection)
        return connection

    async def _read_join(self, context: Context) -> Join:
        try:
            async with asyncio.timeout(self._conduct.silence.seconds + 5):
                first = await context.read()
        except TimeoutError:
            first = grpc.aio.EOF
        if first is grpc.aio.EOF or not first.table.HasField("join"):
            raise invalid_field("join", "be the stream's first message")
        table_id = checked_id("table_id", first.table.join.table_id)
        if dict(context.invocation_metadata() or ()).get(TABLE_METADATA, table_id) != table_id:
            raise invalid_field(TABLE_METADATA, "name the table that is joined")
        return Join(table_id=table_id, spectate=first.table.join.spectate)
