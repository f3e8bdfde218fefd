"""Gets settlement's answer to each hold that a table has logged."""

import asyncio
from collections.abc import Callable

import structlog

from teahouse.internal.v1.calls_pb2 import HoldRequest
from teahouse.internal.v1.log_pb2 import Entry, Held
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.base.tasks import Tasks
from teahouse.table.model.schedule import pending_holds
from teahouse.table.model.state import TableState
from teahouse.table.ports import Effects
from teahouse.table.replica.follower import TableFollower
from teahouse.table.replica.scheduler import STEP_IN_MS

_ASK_AGAIN_SECONDS = 0.1
_LONGEST_ASK_AGAIN_SECONDS = 2
_RETRY_SECONDS = 1
_RETRY_AFTER_FAULT_SECONDS = 5

log = structlog.get_logger()


class Holds:
    """Asks settlement for each pending hold until it answers, and logs the answer.

    This runs beside the scheduler, so that a table plays on while settlement is down.
    """

    def __init__(
        self, effects: Effects, tasks: Tasks, follower: TableFollower, done: Callable[[], None]
    ) -> None:
        self.asking: set[tuple[int, int]] = set()  # each is an arrival and its hold's number
        self._effects = effects
        self._tasks = tasks
        self._follower = follower
        self._done = done

    def ask_for_new(self, state: TableState) -> None:
        for pending in pending_holds(state):
            if (key := (pending.arrival, pending.number)) not in self.asking:
                self.asking.add(key)
                step_in_ms = 0 if self._follower.wrote_last else STEP_IN_MS
                wait_ms = state.time_ms + step_in_ms - self._follower.clock.now_ms()
                request = HoldRequest.FromString(pending.SerializeToString())
                self._tasks.spawn(self._see_through(request, max(0, wait_ms) / 1000))

    async def _see_through(self, request: HoldRequest, wait_seconds: float) -> None:
        again_seconds = _ASK_AGAIN_SECONDS
        try:
            while True:
                await asyncio.sleep(wait_seconds)
                if not await self._follower.read(lambda state: request in pending_holds(state)):
                    return
                wait_seconds = await self._ask(request, again_seconds)
                # Settlement puts a hold off when it is behind, and each question slows it further.
                again_seconds = min(2 * again_seconds, _LONGEST_ASK_AGAIN_SECONDS)
        finally:
            self.asking.remove((request.arrival, request.number))
            self._done()

    async def _ask(self, request: HoldRequest, again_seconds: float) -> float:
        """Asks once, and gives the seconds to wait before checking if the hold is still pending."""
        try:
            answer = await self._effects.hold(request)
            if answer.ask_again:
                return again_seconds
            await self._follower.submit(
                lambda state: (
                    Entry(arrival=request.arrival, held=Held(held_gold=answer.held_gold))
                    if request in pending_holds(state)
                    else None
                )
            )
        except Unavailable as error:
            log.warning("a hold must wait", table=request.table_id, cause=str(error))
            return _RETRY_SECONDS
        except Exception:
            # The gold may have been held already, and only a logged answer puts it on the stack.
            log.exception("a hold failed, and will be asked for again", table=request.table_id)
            return _RETRY_AFTER_FAULT_SECONDS
        return 0
