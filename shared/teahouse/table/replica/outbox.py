"""Sends a table's notices: its results, its freed seats and its closing."""

import asyncio
from typing import TypeVar

from teahouse.internal.v1.notices_pb2 import Notice
from teahouse.table.model.dealt_round import DealtRound
from teahouse.table.model.state import TableState
from teahouse.table.ports import Clock, Effects
from teahouse.table.replay.archive import Pausing, at_once
from teahouse.table.replay.archive_parts import attach, pack

T = TypeVar("T")
# A round of more entries is archived a slice at a time, between other tables' moves.
MAX_ENTRIES_AT_ONCE = 1000
SLICE_SECONDS = 0.005


class Unsent(list[Notice]):
    """A table's notices, and the round that is still to be archived for the result among them."""

    long_round: DealtRound | None = None


def notices_to_send(state: TableState) -> list[Notice]:
    """Copies the unsent notices. Only their sender pays for archiving a result's round."""
    notices = Unsent(Notice.FromString(each.SerializeToString()) for each in state.seating.outbox)
    if result := _result_among(notices):
        # No round is dealt until the last one's notice has gone.
        assert state.round and state.round.id == result.round_ended.round_id
        if len(state.round.entries) > MAX_ENTRIES_AT_ONCE:
            notices.long_round = state.round
        else:
            notices[:0] = attach(result, at_once(pack(state.round)))
    return notices


async def send_notices(effects: Effects, clock: Clock, notices: list[Notice]) -> None:
    """Sends them in order, an archive's parts first. After a failure, all are sent again."""
    parts: list[Notice] = []
    if isinstance(notices, Unsent) and notices.long_round and (result := _result_among(notices)):
        parts = attach(result, await _in_slices(pack(notices.long_round), clock))
    for notice in *parts, *notices:
        await effects.send_notice(notices[-1].table_id, notice)


def _result_among(notices: list[Notice]) -> Notice | None:
    return next((notice for notice in notices if notice.HasField("round_ended")), None)


async def _in_slices(work: Pausing[T], clock: Clock) -> T:
    while True:
        until_ns = clock.steady_ns() + SLICE_SECONDS * 1e9
        try:
            next(work)
            while clock.steady_ns() < until_ns:
                next(work)
        except StopIteration as done:
            result: T = done.value
            return result
        await asyncio.sleep(0)
