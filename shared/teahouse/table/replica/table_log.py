"""One table's log."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import dropwhile
from typing import NamedTuple

import structlog

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform.base.errors import Unavailable
from teahouse.table.model.state import is_checkpoint
from teahouse.table.ports import LogStore, RawEntry

_APPEND_TRIES = 3
# A scan reads far faster, but costs a round of agreement in a cluster, and most rounds are short.
MAX_READ_SINGLY = 150

log = structlog.get_logger()


class Stored(NamedTuple):
    """An entry that is in the log, and its place there."""

    sequence: int
    entry: Entry


class LogLost(Exception):
    """The log seems to have lost entries. It has, if `last_sequence` is truly its last."""

    def __init__(self, last_sequence: int) -> None:
        self.last_sequence = last_sequence


class TableLog:
    """Appends to one table's log, and reads back the entries that a replica lacks.

    An entry's echo is the copy of it that the store sends to every listener, its writer included.
    """

    def __init__(
        self, store: LogStore, table_id: str, on_failure: Callable[[], None] = lambda: None
    ) -> None:
        # The sequence of the latest entry given to `append`, if its echo came during that call.
        self.echoed_sequence: int | None = None
        self._appending: bytes | None = None
        self._store = store
        self._table_id = table_id
        self._on_failure = on_failure

    async def append(self, entry: Entry) -> int | None:
        """Gives the entry's sequence, or None if its predecessor is no longer the last.

        A try that timed out may have landed, so after None the entry may be in the log, and after
        Unavailable it may yet get there.
        """
        data, tries, self.echoed_sequence = entry.SerializeToString(), 1, None
        while True:
            self._appending = data
            try:
                return await self._store.append(self._table_id, data, entry.previous_sequence)
            except Unavailable:
                self._on_failure()
                if self.echoed_sequence:
                    return self.echoed_sequence
                if tries == _APPEND_TRIES:
                    raise
            finally:
                self._appending = None
            tries += 1
            await asyncio.sleep(0.1)

    def take_own_echo(self, sequence: int, data: bytes) -> bool:
        """Whether this republished entry is the one being appended, and so is left to `append`."""
        if data != self._appending:
            return False
        self.echoed_sequence = sequence
        return True

    async def last(self) -> Stored | None:
        return await self._read(self._store.read_last(self._table_id))

    async def since(self, sequence: int) -> list[Stored]:
        """The entries after this one, oldest first; with 0, those from the last checkpoint."""
        found: list[Stored] = []
        scanned: dict[int, bytes] = {}
        stored = await self.last()
        last_sequence = stored.sequence if stored else 0
        while stored and stored.sequence > sequence:
            found.append(stored)
            previous = stored.entry.previous_sequence
            starts_here = stored.entry.HasField("lost") if sequence else is_checkpoint(stored.entry)
            if starts_here or previous == sequence:
                return found[::-1]
            if len(found) % MAX_READ_SINGLY == 0:
                await asyncio.sleep(0)  # Other tables get a turn.
                first = sequence + 1 if sequence else stored.entry.checkpoint_sequence or 1
                scanned = scanned or await self._store.scan(self._table_id, first, previous)
            if (data := scanned.pop(previous, None)) is not None:
                stored = Stored(previous, Entry.FromString(data))
            else:
                stored = await self._entry_at(previous) if previous else None
        kept = list(dropwhile(lambda each: not is_checkpoint(each.entry), reversed(found)))
        if stored is None and kept and found[-1].entry.previous_sequence:
            return kept  # The entries before these have been trimmed.
        if last_sequence != sequence:
            raise LogLost(last_sequence)
        return []

    async def still_has(self, stored: Stored) -> bool:
        """False only if another entry is in its place. A missing one may have been trimmed."""
        return await self._entry_at(stored.sequence) in (None, stored)

    async def end_as_lost(self, last_sequence: int) -> None:
        """Ends the log only if that sequence is still its last, so a stale read loses no table."""
        if (last := await self.last()) and not last.entry.due_ms:
            return
        await self._store.end_as_lost(self._table_id, last_sequence)
        log.error("a table's log has lost entries", table=self._table_id)

    async def _entry_at(self, sequence: int) -> Stored | None:
        return await self._read(self._store.read(self._table_id, sequence))

    async def _read(self, reading: Awaitable[RawEntry | None]) -> Stored | None:
        try:
            raw = await reading
        except Unavailable:
            self._on_failure()
            raise
        if raw is None:
            return None
        sequence, data = raw
        return Stored(sequence, Entry.FromString(data))
