"""Replicas ask each other a table's time, since their wall clocks may differ."""

from collections.abc import Callable
from contextlib import suppress

from nats.aio.msg import Msg

from teahouse.internal.v1.log_pb2 import TableTime
from teahouse.platform.nats.bus import NATS_ERRORS, Bus, reaching_nats

# For a replica that is frozen or cut off. That one has gone is known at once.
_ANSWER_SECONDS = 0.4


class TimeCalls:
    def __init__(self, bus: Bus, replica_id: str, time_of: Callable[[str], int | None]) -> None:
        self._bus = bus
        self._replica_id = replica_id
        self._time_of = time_of
        self._answering = False

    async def start_answering(self) -> None:
        if self._answering:
            return
        self._answering = True
        try:
            with reaching_nats("listen for other replicas"):
                await self._bus.client.subscribe(_subject(self._replica_id), cb=self._answer)
        except BaseException:
            self._answering = False
            raise

    async def ask(self, table_id: str, replica_id: str) -> int | None:
        with suppress(*NATS_ERRORS):
            client, subject = self._bus.client, _subject(replica_id)
            if answer := (await client.request(subject, table_id.encode(), _ANSWER_SECONDS)).data:
                return TableTime.FromString(answer).time_ms
        return None

    async def _answer(self, message: Msg) -> None:
        answer = TableTime(time_ms=self._time_of(message.data.decode()) or 0)
        await self._bus.hint(message.reply, answer.SerializeToString())


def _subject(replica_id: str) -> str:
    return f"teahouse.call.table_time.{replica_id}"
