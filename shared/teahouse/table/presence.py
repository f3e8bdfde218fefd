"""Which players have a stream open to a table, on this replica or any other."""

import asyncio
from collections.abc import Sequence

from nats.aio.msg import Msg

from teahouse.internal.v1 import calls_pb2
from teahouse.platform import subjects
from teahouse.platform.bus import Bus, reaching_nats
from teahouse.table.audience import Audience
from teahouse.table.connection import Connection
from teahouse.v1.table_pb2 import StreamEndReason

_ANSWER_SECONDS = 0.4


class Presence:
    """Connections are not in the log, so a reconnect costs no append and changes nothing."""

    def __init__(self, bus: Bus, family: str, table_id: str, audience: Audience) -> None:
        self._bus = bus
        self._audience = audience
        self._opened_subject = subjects.table_live(family, table_id, "opened")
        self._present_subject = subjects.table_live(family, table_id, "present")

    async def announce(self, connection: Connection) -> None:
        presence = calls_pb2.Presence(arrival=connection.arrival, opened_ns=connection.opened_ns)
        await self._bus.hint(self._opened_subject, presence.SerializeToString())

    async def absent_among(self, arrivals: Sequence[int]) -> list[int]:
        elsewhere = [arrival for arrival in arrivals if not self._open_connection(arrival)]
        answers = await asyncio.gather(*map(self._is_present, elsewhere))
        return [arrival for arrival, present in zip(elsewhere, answers, strict=True) if not present]

    async def hear(self, message: Msg) -> None:
        presence = calls_pb2.Presence.FromString(message.data)
        if (connection := self._open_connection(presence.arrival)) is None:
            return
        if message.subject == self._present_subject:
            await self._bus.hint(message.reply)
        elif connection.opened_ns < presence.opened_ns:
            connection.end(StreamEndReason.STREAM_END_REASON_REPLACED)

    async def _is_present(self, arrival: int) -> bool:
        question = calls_pb2.Presence(arrival=arrival).SerializeToString()
        with reaching_nats("ask who is connected"):
            try:
                await self._bus.client.request(self._present_subject, question, _ANSWER_SECONDS)
            except TimeoutError:
                return self._open_connection(arrival) is not None
        return True

    def _open_connection(self, arrival: int) -> Connection | None:
        connection = self._audience.connections.get(arrival)
        return None if connection is None or connection.ended else connection
