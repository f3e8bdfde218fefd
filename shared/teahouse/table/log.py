"""One table's log in JetStream."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nats.js import api
from nats.js.errors import APIError

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform import subjects
from teahouse.platform.bus import Bus, reaching_nats
from teahouse.platform.clock import now_ms
from teahouse.platform.errors import Unavailable
from teahouse.platform.table_logs import read_entry
from teahouse.table.state import is_checkpoint

_CONFLICTS = (10071, 10164)
_APPEND_TRIES = 3


class Stored(NamedTuple):
    sequence: int
    entry: Entry


class TableLog:
    def __init__(self, bus: Bus, family: str, table_id: str) -> None:
        self._bus = bus
        self._subject = subjects.table_log(family, table_id)

    async def append(self, entry: Entry) -> int | None:
        """Gives the entry's sequence, or None if its predecessor is no longer the last.

        A try that timed out may have landed, so after None the entry may be in the log, and after
        Unavailable it may yet get there.
        """
        data = entry.SerializeToString()
        for _ in range(_APPEND_TRIES - 1):
            try:
                return await self._append_once(data, entry.previous_sequence)
            except Unavailable:
                await asyncio.sleep(0.1)
        return await self._append_once(data, entry.previous_sequence)

    async def last(self) -> Stored | None:
        return await self._get(subject=self._subject)

    async def since(self, sequence: int) -> list[Stored]:
        """The entries after this one, oldest first; with 0, those from the last checkpoint."""
        found: list[Stored] = []
        stored = await self.last()
        while stored and stored.sequence > sequence:
            found.append(stored)
            previous = stored.entry.previous_sequence
            if previous == sequence or (not sequence and is_checkpoint(stored.entry)):
                break
            if (stored := await self._get(sequence=previous)) is None:
                raise Unavailable(f"entry {previous} of {self._subject} is missing")
        return found[::-1]

    async def _append_once(self, data: bytes, previous: int) -> int | None:
        expected = {api.Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(previous)}
        with self._reaching("append to"):
            try:
                stored = await self._bus.jetstream.publish(self._subject, data, headers=expected)
            except APIError as error:
                if error.err_code in _CONFLICTS:
                    return None
                raise
        return stored.seq

    async def _get(self, sequence: int | None = None, subject: str | None = None) -> Stored | None:
        with self._reaching("read"):
            message = await read_entry(self._bus, sequence, subject)
        if message is None:
            return None
        assert message.seq and message.data
        return Stored(message.seq, Entry.FromString(message.data))

    @contextmanager
    def _reaching(self, action: str) -> Iterator[None]:
        try:
            with reaching_nats(f"{action} {self._subject}"):
                yield
        except Unavailable:
            self._bus.disturbed_ms = now_ms()
            raise
