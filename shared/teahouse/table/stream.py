"""One open Play stream: its heartbeats, and the requests that come in on it."""

import asyncio
from typing import Any, NamedTuple

import grpc
import structlog

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform import metrics
from teahouse.platform.errors import Unavailable
from teahouse.platform.serving import Context
from teahouse.platform.tracing import span
from teahouse.rules.errors import Refusal
from teahouse.table.chat import ChatRules
from teahouse.table.connection import Connection
from teahouse.table.live_table import LiveTable
from teahouse.table.pace import Pace
from teahouse.table.requests import player_entry
from teahouse.table.state import TableState
from teahouse.table.updates import SPECTATOR
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import StreamEndReason

SILENT_INTERVALS = 2.5
_LAST_WRITE_SECONDS = 2

log = structlog.get_logger()


class Conduct(NamedTuple):
    """What every stream of a replica is held to."""

    heartbeat_seconds: float
    pace: Pace
    chat: ChatRules


def check_playable(state: TableState) -> None:
    if state.game is None:
        raise Unavailable(f"this release lacks the rules of table {state.seating.table_id}")


class PlayStream:
    def __init__(
        self,
        context: Context,
        table: LiveTable,
        player_id: str,
        connection: Connection,
        conduct: Conduct,
    ) -> None:
        self._context = context
        self._table = table
        self._player_id = player_id
        self._connection = connection
        self._conduct = conduct
        self._heartbeat_seconds = conduct.heartbeat_seconds
        self._has_asked = False
        self._loop = asyncio.get_running_loop()
        self._listening_since: float | None = self._loop.time()

    async def run(self) -> None:
        reader = asyncio.create_task(self._read())
        writer = asyncio.create_task(self._connection.write_until_ended(self._context))
        try:
            while not self._connection.ended.is_set() and not writer.done():
                await self._beat_once()
            await asyncio.wait([writer], timeout=_LAST_WRITE_SECONDS)
        finally:
            reader.cancel()
            writer.cancel()
            # Both fail only when the client has gone, which ends the call anyway.
            await asyncio.gather(reader, writer, return_exceptions=True)

    async def _beat_once(self) -> None:
        try:
            async with asyncio.timeout(self._heartbeat_seconds):
                await self._connection.ended.wait()
        except TimeoutError:
            since = self._listening_since
            if since and self._loop.time() > since + SILENT_INTERVALS * self._heartbeat_seconds:
                self._connection.end(StreamEndReason.STREAM_END_REASON_SILENT)
            self._connection.beat()

    async def _read(self) -> None:
        try:
            while (request := await self._context.read()) is not grpc.aio.EOF:
                self._listening_since = None  # the client's heartbeats wait behind this
                await self._conduct.pace.wait_to_read(self._player_id)
                if not request.table.HasField("heartbeat"):
                    await self._handle(request)
                self._listening_since = self._loop.time()
        finally:
            self._connection.end(StreamEndReason.STREAM_END_REASON_SILENT)

    async def _handle(self, request: Any) -> None:
        connection = self._connection

        request_id = connection.unanswered_request_id = request.request_id[:64]
        state, started = self._table.copy.state, self._loop.time()
        ids = {
            "table": state.seating.table_id,
            "round": state.round.id if state.round else "",
            "player": self._player_id,
            "request": request_id,
        }
        try:
            with span("play a request", None, **ids):
                await self._carry_out(request)
        except Refusal as refusal:
            connection.answer(refusal)
            metrics.REFUSALS.labels(refusal.reason_name).inc()
            # Its reason alone, since its message can name cards.
            log.info("refused a request", reason=refusal.reason_name, **ids)
        except Exception as error:
            # It may yet be stored, so it is not refused: the client reconnects and asks again.
            unexpected = None if isinstance(error, Unavailable) else error
            log.warning(
                "a request must be sent again", cause=str(error), exc_info=unexpected, **ids
            )
            metrics.REFUSALS.labels("UNAVAILABLE").inc()
            connection.end(StreamEndReason.STREAM_END_REASON_UNAVAILABLE)
        else:
            connection.answer()
            if request.HasField("move"):
                metrics.MOVE_SECONDS.labels(state.family.name).observe(self._loop.time() - started)
            log.debug("took a request", **ids)

    async def _carry_out(self, request: Any) -> None:
        connection, table = self._connection, self._table

        def decide(state: TableState) -> Entry | None:
            check_playable(state)
            if connection.ended.is_set():  # a replaced stream plays no more
                return None
            return player_entry(state, connection.arrival, request)

        is_first, self._has_asked = not self._has_asked, True
        await self._conduct.pace.take_request(self._player_id, request, may_be_repeat=is_first)
        if connection.arrival == SPECTATOR:
            raise Refusal(Reason.REASON_NOT_SEATED, "a spectator only watches")
        if request.table.HasField("say"):
            say, rules = request.table.say, self._conduct.chat
            await table.chat.say(connection.arrival, request.request_id, say, rules)
        else:
            await table.copy.submit(decide)
