"""Answers settlement's calls to read a round's archive."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import DecodeError

from teahouse.internal.v1.log_pb2 import RoundArchive
from teahouse.internal.v1.replays_pb2 import ReplayAnswer, ReplayRequest
from teahouse.rules.errors import Refusal
from teahouse.rules.game import Family
from teahouse.table.archive import ARCHIVE_FORMAT_VERSION
from teahouse.table.dealt_round import log_fault
from teahouse.table.replay_moments import CannotReplay
from teahouse.table.replay_steps import all_hands_steps, seat_steps
from teahouse.v1.errors_pb2 import Reason

# A page ends at either, so that it fits one NATS message and is back before the call times out.
PAGE_BYTES = 600_000
PAGE_SECONDS = 0.7
_MOST_PAUSED = 32


@dataclass
class _Reading:
    """A replay that has been drawn as far as a step."""

    steps: Iterator[Any]
    position: int = 0
    step: Any = None  # the one at that position, if it has been drawn


class Replays:
    def __init__(self, family: Family) -> None:
        self._family = family
        # Only a cache, so that the next page need not be drawn from the deal.
        self._paused: OrderedDict[tuple[str, int | None], _Reading] = OrderedDict()
        self._turn = asyncio.Lock()

    async def answer(self, request: ReplayRequest) -> ReplayAnswer:
        try:
            archive = _read(request.archive, request.new_names)
            if request.HasField("steps"):
                return await self._page(request, archive)
            return _record(archive)
        except CannotReplay as error:
            why = str(error)
        except Exception as error:
            log_fault("could not replay a round", request.round_id, error)
            why = "the rules fail on it"
        message = f"round {request.round_id} can't be replayed: {why}"
        refusal = Refusal(Reason.REASON_ROUND_NOT_REPLAYABLE, message, round_id=request.round_id)
        return ReplayAnswer(refusal=refusal.to_message())

    async def _page(self, request: ReplayRequest, archive: RoundArchive) -> ReplayAnswer:
        wanted = request.steps
        arrival = wanted.arrival if wanted.HasField("arrival") else None
        reading = self._paused.pop((request.round_id, arrival), None)
        if reading is None or reading.position > wanted.start:
            reading = _Reading(self._steps(archive, arrival))
        answer = ReplayAnswer()
        page: Any = answer.all_hands_steps if arrival is None else answer.steps
        room_bytes, until = PAGE_BYTES, time.monotonic() + PAGE_SECONDS
        while True:
            if reading.step is None:
                try:
                    reading.step = next(reading.steps)
                except StopIteration:
                    return answer
            if reading.step is not None:
                if len(page) == wanted.most or room_bytes <= 0:
                    break
                if reading.position >= wanted.start:
                    page.append(reading.step)
                    room_bytes -= reading.step.ByteSize()
                reading.position, reading.step = reading.position + 1, None
            if time.monotonic() > until:
                break
            async with self._turn:  # however many are reading, live tables wait for one step
                await asyncio.sleep(0)
        self._paused[request.round_id, arrival] = reading
        if len(self._paused) > _MOST_PAUSED:
            self._paused.popitem(last=False)
        answer.more = True
        return answer

    def _steps(self, archive: RoundArchive, arrival: int | None) -> Iterator[Any]:
        if not archive.entries:
            raise CannotReplay("it was too long to keep whole")
        if arrival is None:
            return all_hands_steps(self._family, archive.entries)
        return seat_steps(self._family, archive.entries, arrival)


def _read(data: bytes, new_names: Mapping[str, str]) -> RoundArchive:
    try:
        archive = RoundArchive.FromString(data)
    except DecodeError as error:
        raise CannotReplay("its archive is damaged") from error
    if (version := archive.format_version) != ARCHIVE_FORMAT_VERSION:
        known = ARCHIVE_FORMAT_VERSION
        raise CannotReplay(f"its archive has format_version {version}; this release reads {known}")
    if new_names:
        _rename(archive, new_names)
    return archive


def _rename(archive: RoundArchive, new_names: Mapping[str, str]) -> None:
    seated: list[Any] = []
    for entry in archive.entries:
        table = entry.dealt.snapshot
        seated += [*table.sitters, *table.score_sheet.lines, *entry.arrived.arrivals]
    for player in (*archive.players, *(each.player for each in seated)):
        player.name = new_names.get(player.id, player.name)


def _record(archive: RoundArchive) -> ReplayAnswer:
    if not archive.record:
        raise CannotReplay(
            "it was too long to keep" if archive.cut_short else "the rules failed in it"
        )
    return ReplayAnswer(record=archive.record, proof=archive.proof, players=archive.players)
