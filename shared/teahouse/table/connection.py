"""The sending side of one Play stream."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from google.protobuf.message_factory import GetMessageClass

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform.clock import heartbeat
from teahouse.platform.serving import Context
from teahouse.rules.errors import Refusal
from teahouse.rules.round import Told
from teahouse.table.state import TableState
from teahouse.table.updates import SPECTATOR, Feed
from teahouse.v1.table_pb2 import (
    ChatMessage,
    Reply,
    ScoreSheet,
    ShuffleProof,
    StandUpReason,
    StreamEnd,
    StreamEndReason,
    TableView,
)

MOST_QUEUED = 256
_FINAL = (
    StreamEndReason.STREAM_END_REASON_STOOD_UP,
    StreamEndReason.STREAM_END_REASON_REPLACED,
    StreamEndReason.STREAM_END_REASON_TABLE_CLOSED,
)


class Connection:
    """Queues without ever waiting, so a client that doesn't read delays nobody."""

    def __init__(self, response_type: Any, arrival: int, heartbeat_seconds: float) -> None:
        update_field = response_type.DESCRIPTOR.fields_by_name["update"]
        self.arrival = arrival
        self.opened_ns = time.time_ns()
        self.ended = asyncio.Event()
        self.unanswered_request_id: str | None = None
        self._feed = Feed(arrival, GetMessageClass(update_field.message_type))
        self._response_type = response_type
        self._heartbeat_seconds = heartbeat_seconds
        self._queue: deque[Any] = deque()
        self._queued = asyncio.Event()
        self._has_sent = False

    def greet(self, state: TableState, table: TableView, frame: int | None) -> None:
        self._send(update=self._feed.next_update(state, table, [], frame))

    def is_waiting_for(self, entry: Entry) -> bool:
        own = entry.arrival == self.arrival and entry.request_id == self.unanswered_request_id
        return own and bool(entry.request_id)

    def show(
        self,
        state: TableState,
        table: TableView,
        told: Sequence[Told],
        frame: int | None,
        acknowledge: bool,
    ) -> None:
        """A mover gets its update and its reply in one message."""
        update = self._feed.next_update(state, table, told, frame)
        reply = self._take_reply() if acknowledge else None
        if update is not None or reply is not None:
            self._send(update=update, reply=reply)
        seating = state.seating
        if reason := seating.departed.get(self.arrival):
            self.end(StreamEndReason.STREAM_END_REASON_STOOD_UP, reason, seating.score_sheet())
        elif self.arrival == SPECTATOR and seating.closed:
            closed = StreamEndReason.STREAM_END_REASON_TABLE_CLOSED
            self.end(closed, seating.last_person_left, seating.score_sheet())

    def acknowledge_ahead(self, prompt_id: int) -> None:
        reply = self._take_reply()
        reply.prompt_id = prompt_id
        self._send(reply=reply)

    def send_proof(self, proof: ShuffleProof) -> None:
        self._send(proof=proof)

    def send_chat(self, message: ChatMessage) -> None:
        self._send(chat=message)

    def answer(self, refusal: Refusal | None = None) -> None:
        if self.unanswered_request_id is not None:
            self._send(reply=self._take_reply(refusal))

    def beat(self) -> None:
        self._send(heartbeat=heartbeat(self._heartbeat_seconds))

    def end(
        self,
        reason: StreamEndReason.ValueType,
        stand_up_reason: StandUpReason.ValueType = StandUpReason.STAND_UP_REASON_UNSPECIFIED,
        score_sheet: ScoreSheet | None = None,
    ) -> None:
        if not self.ended.is_set():
            end = StreamEnd(
                reason=reason,
                reconnect=reason not in _FINAL,
                stand_up_reason=stand_up_reason,
                score_sheet=score_sheet,
            )
            self._queue.append(self._response_type(end=end))
            self._queued.set()
            self.ended.set()

    async def write_until_ended(self, context: Context) -> None:
        while self._queue or not self.ended.is_set():
            await self._queued.wait()
            self._queued.clear()
            while self._queue:
                await context.write(self._queue.popleft())

    def _take_reply(self, refusal: Refusal | None = None) -> Reply:
        request_id, self.unanswered_request_id = self.unanswered_request_id or "", None
        return Reply(request_id=request_id, refusal=refusal.to_message() if refusal else None)

    def _send(self, **parts: Any) -> None:
        if self.ended.is_set():
            return
        if len(self._queue) >= MOST_QUEUED:
            self._queue.clear()
            self.end(StreamEndReason.STREAM_END_REASON_TOO_SLOW)
            return
        if not self._has_sent:  # whatever comes first, since the client needs the interval
            self._has_sent, parts["heartbeat"] = True, heartbeat(self._heartbeat_seconds)
        self._queue.append(self._response_type(**parts))
        self._queued.set()
