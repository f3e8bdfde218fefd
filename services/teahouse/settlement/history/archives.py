"""Has a round's archive read by its game service, the only one that can."""

from typing import Protocol

from teahouse.internal.v1.replays_pb2 import ReplayAnswer, ReplayRequest, StepRange
from teahouse.platform import paging, subjects
from teahouse.platform.bus import Bus
from teahouse.platform.database import Database
from teahouse.rules.errors import Refusal
from teahouse.settlement.history import rounds
from teahouse.v1.errors_pb2 import Reason


class PageOfSteps(Protocol):
    round_id: str
    page_size: int
    page_token: str


class Archives:
    """Each call is for one of the round's players or, with None, for an operator."""

    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus = bus
        self._database = database

    async def record(self, round_id: str, player_id: str | None) -> ReplayAnswer:
        kept = await self._database.transact(rounds.with_archive, round_id, player_id)
        if kept.round.sealed and player_id is not None:
            message = f"round {round_id} would show folded hands: wait until its table has closed"
            raise Refusal(Reason.REASON_ROUND_SEALED, message, round_id=round_id)
        return await self._ask(kept, None)

    async def steps(self, asked: PageOfSteps, player_id: str | None) -> tuple[ReplayAnswer, str]:
        """Gives the next page's token too."""
        most, query_name = paging.page_size(asked.page_size), f"{asked.round_id} {player_id or ''}"
        start = paging.page_position(query_name, asked.page_token) or 0
        kept = await self._database.transact(rounds.with_archive, asked.round_id, player_id)
        answer = await self._ask(kept, StepRange(arrival=kept.arrival, start=start, most=most))
        end = start + len(answer.steps) + len(answer.all_hands_steps)
        return answer, paging.page_token(query_name, end) if answer.more else ""

    async def _ask(self, kept: rounds.KeptRound, steps: StepRange | None) -> ReplayAnswer:
        request = ReplayRequest(
            round_id=kept.round.id, archive=kept.archive, new_names=kept.new_names, steps=steps
        )
        answer = await self._bus.call(subjects.replay(kept.round.family), request, ReplayAnswer)
        if answer.HasField("refusal"):
            refusal = answer.refusal
            raise Refusal(refusal.reason, refusal.message, **refusal.parameters)
        return answer
