"""Which players have a stream open to a table, on this replica or any other."""

import asyncio
from collections.abc import Sequence

from nats.aio.msg import Msg

from teahouse.internal.v1 import calls_pb2
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.table.replica.broadcast import Broadcast
from teahouse.table.replica.send_queue import SendQueue
from teahouse.v1.table_pb2 import StreamEndReason

_ANSWER_SECONDS = 0.4


class Presence:
    """Connections are not in the log, so a reconnect costs no append and changes nothing."""

    def __init__(self, bus: Bus, family: str, table_id: str, broadcast: Broadcast) -> None:
        self._bus = bus
        self._broadcast = broadcast
        self._opened_subject = subjects.table_live(family, table_id, "opened")
        self._present_subject = subjects.table_live(family, table_id, "present")

    async def announce(self, queue: SendQueue) -> None:
        presence = calls_pb2.Presence(arrival=queue.arrival, opened_ns=queue.opened_ns)
        await self._bus.hint(self._opened_subject, presence.SerializeToString())

    async def absent_among(self, arrivals: Sequence[int]) -> list[int]:
        elsewhere = [arrival for arrival in arrivals if not self._open_queue(arrival)]
        answers = await asyncio.gather(*map(self._is_present, elsewhere))
        return [arrival for arrival, present in zip(elsewhere, answers, strict=True) if not present]

    async def hear(self, message: Msg) -> None:
        presence = calls_pb2.Presence.FromString(message.data)
        if (queue := self._open_queue(presence.arrival)) is None:
            return
        if message.subject == self._present_subject:
            await self._bus.hint(message.reply)
        elif queue.opened_ns < presence.opened_ns:
            queue.end(StreamEndReason.STREAM_END_REASON_REPLACED)

    async def _is_present(self, arrival: int) -> bool:
        question = calls_pb2.Presence(arrival=arrival).SerializeToString()
        with reaching_nats("ask who is connected"):
            try:
                await self._bus.client.request(self._present_subject, question, _ANSWER_SECONDS)
            except TimeoutError:
                return self._open_queue(arrival) is not None
        return True

    def _open_queue(self, arrival: int) -> SendQueue | None:
        queue = self._broadcast.queues.get(arrival)
        return None if queue is None or queue.ended else queue
