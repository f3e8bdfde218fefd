"""Holds a table still from when NATS may have gone back in time until it has been checked."""

import asyncio

from teahouse.internal.v1 import checks_pb2
from teahouse.internal.v1.log_pb2 import Entry, Notified, Resumed
from teahouse.platform.base.errors import Unavailable
from teahouse.table.model.state import TableState
from teahouse.table.ports import Ports
from teahouse.table.replica.follower import TableFollower
from teahouse.table.replica.outbox import notices_to_send, send_notices

_ASK_AGAIN_SECONDS = 0.1
_GIVE_UP_MS = 2000


class Pause:
    """Stops a table after a reconnect or a change of epoch, until its log has been checked.

    If the table is of the present epoch, reading its log again is enough. Otherwise settlement
    must compare it with the ledger.
    """

    def __init__(self, ports: Ports) -> None:
        self._ports = ports
        self._verified_on = ports.connection.connection_number
        self._ending = asyncio.Lock()

    def is_on(self, state: TableState) -> bool:
        if self._verified_on != self._ports.connection.connection_number:
            return True
        return (epoch := self._ports.epoch.current) is None or is_in_doubt(state, epoch)

    @property
    def is_ending(self) -> bool:
        return self._ending.locked()

    async def end(self, follower: TableFollower) -> None:
        """Returns once the table may go on, or raises Unavailable if that takes too long."""
        give_up_ms = self._ports.clock.steady_ms() + _GIVE_UP_MS
        async with self._ending:
            while self.is_on(follower.state):
                if self._ports.clock.steady_ms() > give_up_ms:
                    raise Unavailable("the table has yet to be compared with the ledger")
                await self._try_to_end(follower)

    async def _try_to_end(self, follower: TableFollower) -> None:
        connection = self._ports.connection.connection_number
        await follower.verify()
        self._verified_on = connection
        epoch = await self._ports.epoch.known()
        if not is_in_doubt(follower.state, epoch):
            return
        await self._send_notices(follower)
        answer = await self._ports.effects.check_table(follower.state.seating.table_id)
        if answer.verdict == checks_pb2.VERDICT_AGREES:
            resumed = Resumed(epoch=epoch)
            await follower.submit_while_paused(
                lambda state: Entry(resumed=resumed) if is_in_doubt(state, epoch) else None
            )
        elif answer.verdict != checks_pb2.VERDICT_VOIDED:
            await asyncio.sleep(_ASK_AGAIN_SECONDS)

    async def _send_notices(self, follower: TableFollower) -> None:
        """Unsent notices survived in the log, so players were shown them, and they must stand."""
        if notices := await follower.read(notices_to_send):
            await send_notices(self._ports.effects, self._ports.clock, notices)
            notified = Notified(last_notice=notices[-1].number)
            await follower.submit_while_paused(
                lambda state: Entry(notified=notified) if state.seating.outbox else None
            )


def is_in_doubt(state: TableState, epoch: int) -> bool:
    return state.seating.epoch < epoch and bool(state.seating.occupants)
