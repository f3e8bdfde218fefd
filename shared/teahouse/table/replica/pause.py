"""Holds a table still from when NATS may have gone back in time until it has been checked."""

import asyncio
import time
import weakref

from teahouse.internal.v1 import checks_pb2
from teahouse.internal.v1.checks_pb2 import CheckTableAnswer, CheckTableRequest
from teahouse.internal.v1.log_pb2 import Entry, Notified, Resumed
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import TIMEOUT_SECONDS, Bus
from teahouse.platform.recovery.epoch import Epoch
from teahouse.table.model.state import TableState
from teahouse.table.replica.follower import TableFollower
from teahouse.table.replica.outbox import notices_to_send, send_notices

_ASK_AGAIN_SECONDS = 0.1


class Pause:
    """It ends at once if the epoch is the table's own. Otherwise settlement gives a verdict."""

    def __init__(self, bus: Bus, epoch: Epoch, follower: TableFollower) -> None:
        self._bus = bus
        self._epoch = epoch
        self._follower: TableFollower = weakref.proxy(follower)  # which holds this in turn
        self._verified_on = bus.connection_number
        self._ending = asyncio.Lock()

    @property
    def is_on(self) -> bool:
        if self._verified_on != self._bus.connection_number:
            return True
        return (epoch := self._epoch.current) is None or is_in_doubt(self._follower.state, epoch)

    @property
    def is_ending(self) -> bool:
        return self._ending.locked()

    async def end(self) -> None:
        """Raises Unavailable if that can't be done soon."""
        give_up = time.monotonic() + TIMEOUT_SECONDS
        async with self._ending:
            while self.is_on:
                if time.monotonic() > give_up:
                    raise Unavailable("the table has yet to be compared with the ledger")
                await self._try_to_end()

    async def _try_to_end(self) -> None:
        follower, connection = self._follower, self._bus.connection_number
        await follower.verify()
        self._verified_on = connection
        epoch = await self._epoch.known()
        if not is_in_doubt(follower.state, epoch):
            return
        await self._send_notices()
        request = CheckTableRequest(table_id=follower.state.seating.table_id)
        answer = await self._bus.call(subjects.CHECK_TABLE, request, CheckTableAnswer)
        if answer.verdict == checks_pb2.VERDICT_AGREES:
            resumed = Resumed(epoch=epoch)
            await follower.submit_while_paused(
                lambda state: Entry(resumed=resumed) if is_in_doubt(state, epoch) else None
            )
        elif answer.verdict != checks_pb2.VERDICT_VOIDED:
            await asyncio.sleep(_ASK_AGAIN_SECONDS)

    async def _send_notices(self) -> None:
        """They are in what is left of the log, so they are the ones that players were shown."""
        async with self._follower.lock:
            notices = notices_to_send(self._follower.state)
        if notices:
            await send_notices(self._bus, notices)
            notified = Notified(last_notice=notices[-1].number)
            await self._follower.submit_while_paused(
                lambda state: Entry(notified=notified) if state.seating.outbox else None
            )


def is_in_doubt(state: TableState, epoch: int) -> bool:
    return state.seating.epoch < epoch and bool(state.seating.occupants)
