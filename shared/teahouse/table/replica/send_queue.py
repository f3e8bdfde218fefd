"""The sending side of one Play stream."""

from collections.abc import Callable
from typing import Protocol

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.internal.v1.play_pb2 import EncodedResponse
from teahouse.platform.base.clock import heartbeat
from teahouse.platform.base.idle import IdleWatch
from teahouse.rules.parsing.errors import Refusal
from teahouse.table.views.updates import SPECTATOR, Drawing, Feed
from teahouse.v1.table_pb2 import (
    ChatMessage,
    Reply,
    ScoreSheet,
    ShuffleProof,
    StandUpReason,
    StreamEnd,
    StreamEndReason,
)

MAX_QUEUED = 256
_FINAL = (
    StreamEndReason.STREAM_END_REASON_STOOD_UP,
    StreamEndReason.STREAM_END_REASON_REPLACED,
    StreamEndReason.STREAM_END_REASON_TABLE_CLOSED,
)


class Outlet(Protocol):
    """Where a stream's messages go: its call."""

    unsent: list[bytes]

    def send(self, data: bytes) -> None:
        """Never waits. What the client can't take yet is kept in `unsent`."""

    def end(self) -> None: ...


class SendQueue:
    """What one client has yet to be sent. Adding never waits, so a slow client delays nobody."""

    def __init__(
        self,
        feed: Feed,
        outlet: Outlet,
        heartbeats: IdleWatch["SendQueue"],
        opened_ns: int,
        server_ms: Callable[[], int],
    ) -> None:
        self.arrival = feed.arrival
        self.opened_ns = opened_ns  # by the table's clock, so that replicas can compare them
        self.ended = False
        self.unanswered_request_id: str | None = None
        self.unanswered_digest = 0
        self._feed = feed
        self._outlet = outlet
        self._heartbeats = heartbeats
        self._server_ms = server_ms
        # The first message carries a heartbeat, from which the client learns the interval.
        self._owes_heartbeat = True

    def is_waiting_for(self, entry: Entry) -> bool:
        """Whether the entry is that of the request which this stream has yet to answer."""
        waiting_id = self.unanswered_request_id
        if not waiting_id or entry.request_id != waiting_id or entry.arrival != self.arrival:
            return False
        return entry.request_digest in (self.unanswered_digest, 0)

    def show(self, drawing: Drawing, acknowledge: bool = False) -> None:
        """Queues the update, if anything has changed. A mover's reply goes in the same message."""
        update = self._feed.next_update(drawing)
        reply = self._take_reply() if acknowledge else None
        if update is not None or reply is not None:
            self._send(EncodedResponse(update=update, reply=reply))
        seating = drawing.state.seating
        if reason := seating.departed.get(self.arrival):
            self.end(StreamEndReason.STREAM_END_REASON_STOOD_UP, reason, seating.score_sheet())
        elif self.arrival == SPECTATOR and seating.closed:
            closed = StreamEndReason.STREAM_END_REASON_TABLE_CLOSED
            self.end(closed, seating.last_person_left, seating.score_sheet())

    def acknowledge_ahead(self, prompt_id: int) -> None:
        """Replies before the update is drawn, with the prompt that the next move must answer."""
        reply = self._take_reply()
        reply.prompt_id = prompt_id
        self._send(EncodedResponse(reply=reply))

    def send_proof(self, proof: ShuffleProof) -> None:
        self._send(EncodedResponse(proof=proof))

    def send_chat(self, message: ChatMessage) -> None:
        self._send(EncodedResponse(chat=message))

    def answer(self, refusal: Refusal | None = None) -> None:
        if self.unanswered_request_id is not None:
            self._send(EncodedResponse(reply=self._take_reply(refusal)))

    def beat(self) -> None:
        self.tell_time_with_next()
        self._send(EncodedResponse())

    def tell_time_with_next(self) -> None:
        self._owes_heartbeat = True

    def end(
        self,
        reason: StreamEndReason.ValueType,
        stand_up_reason: StandUpReason.ValueType = StandUpReason.STAND_UP_REASON_UNSPECIFIED,
        score_sheet: ScoreSheet | None = None,
    ) -> None:
        if not self.ended:
            end = StreamEnd(
                reason=reason,
                reconnect=reason not in _FINAL,
                stand_up_reason=stand_up_reason,
                score_sheet=score_sheet,
            )
            self._outlet.send(EncodedResponse(end=end).SerializeToString())
            self.ended = True
            self._heartbeats.forget(self)
            self._outlet.end()

    def end_as_lost(self, reason: StandUpReason.ValueType) -> None:
        if self.arrival == SPECTATOR:
            self.end(StreamEndReason.STREAM_END_REASON_TABLE_CLOSED, reason)
        else:
            self.end(StreamEndReason.STREAM_END_REASON_STOOD_UP, reason)

    def end_as_silent(self) -> None:
        self.end(StreamEndReason.STREAM_END_REASON_SILENT)

    def _take_reply(self, refusal: Refusal | None = None) -> Reply:
        request_id, self.unanswered_request_id = self.unanswered_request_id or "", None
        return Reply(request_id=request_id, refusal=refusal.to_message() if refusal else None)

    def _send(self, response: EncodedResponse) -> None:
        if self.ended:
            return
        if len(self._outlet.unsent) >= MAX_QUEUED:
            self._outlet.unsent.clear()
            self.end(StreamEndReason.STREAM_END_REASON_TOO_SLOW)
            return
        if self._owes_heartbeat:
            self._owes_heartbeat = False
            response.heartbeat.CopyFrom(heartbeat(self._heartbeats.seconds, self._server_ms()))
        self._outlet.send(response.SerializeToString())
        self._heartbeats.touch(self)
