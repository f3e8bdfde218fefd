"""Sends a table's notices: its results, its freed seats and its closing."""

import asyncio
import time
from typing import TypeVar

from teahouse.internal.v1.notices_pb2 import ArchivePart, Notice
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.platform.nats.notices import message_id, part_notice
from teahouse.platform.telemetry.tracing import span, trace_headers
from teahouse.table.model.dealt_round import DealtRound
from teahouse.table.model.state import TableState
from teahouse.table.replay.archive import Pausing, at_once
from teahouse.table.replay.archive_parts import Packed, pack

T = TypeVar("T")
# A round of more entries is archived a slice at a time, between other tables' moves.
MAX_ENTRIES_AT_ONCE = 1000
SLICE_SECONDS = 0.005


class Unsent(list[Notice]):
    """A table's notices, and the round that is still to be archived for the result among them."""

    long_round: DealtRound | None = None


def notices_to_send(state: TableState) -> list[Notice]:
    """A result gets its archive only here, so that following a table does not pay for it."""
    notices = Unsent(Notice.FromString(each.SerializeToString()) for each in state.seating.outbox)
    if result := _result_among(notices):
        # No round is dealt until the last one's notice has gone.
        assert state.round and state.round.id == result.round_ended.round_id
        if len(state.round.entries) > MAX_ENTRIES_AT_ONCE:
            notices.long_round = state.round
        else:
            notices[:0] = _attach(result, at_once(pack(state.round)))
    return notices


async def send_notices(bus: Bus, notices: list[Notice]) -> None:
    """Parts go before their result. The log says that any has gone only once all have."""
    parts: list[Notice] = []
    if isinstance(notices, Unsent) and notices.long_round and (result := _result_among(notices)):
        parts = _attach(result, await _in_slices(pack(notices.long_round)))
    for notice in *parts, *notices:
        with span("send a notice", table=notices[-1].table_id), reaching_nats("send a notice"):
            headers = {"Nats-Msg-Id": message_id(notice), **trace_headers()}
            data = notice.SerializeToString()
            await bus.jetstream.publish(subjects.NOTICES, data, headers=headers)


def _result_among(notices: list[Notice]) -> Notice | None:
    return next((notice for notice in notices if notice.HasField("round_ended")), None)


def _attach(result: Notice, packed: Packed) -> list[Notice]:
    """Gives the notices that carry the rest of the archive."""
    ended = result.round_ended
    ended.archive = packed.archive
    whose = ArchivePart(round_id=ended.round_id, digest=packed.digest, ended_ms=ended.ended_ms)
    notices = [part_notice(whose) for _ in packed.parts]
    for position, (notice, data) in enumerate(zip(notices, packed.parts, strict=True)):
        notice.archive_part.position, notice.archive_part.archive = position, data
    return notices


async def _in_slices(work: Pausing[T]) -> T:
    while True:
        until = time.monotonic() + SLICE_SECONDS
        try:
            next(work)
            while time.monotonic() < until:
                next(work)
        except StopIteration as done:
            result: T = done.value
            return result
        await asyncio.sleep(0)
