"""One table's log in JetStream."""

import asyncio
from collections.abc import Awaitable
from itertools import dropwhile
from typing import NamedTuple

import structlog

from teahouse.internal.v1.checks_pb2 import TableReport
from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform.base.clock import steady_ms
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import NATS_ERRORS, Bus, unreachable
from teahouse.platform.nats.log_client import Logged
from teahouse.platform.nats.log_scan import scan
from teahouse.platform.recovery.table_reports import end_log_after
from teahouse.table.model.state import is_checkpoint

_APPEND_TRIES = 3
# A consumer reads far faster, but a cluster must agree on each, and most rounds are short.
MOST_READ_SINGLY = 150

log = structlog.get_logger()


class Stored(NamedTuple):
    sequence: int
    entry: Entry


class LogLost(Exception):
    """The log lacks an entry that it once had, if its last really is the one at this sequence."""

    def __init__(self, last_sequence: int) -> None:
        self.last_sequence = last_sequence


class TableLog:
    def __init__(self, bus: Bus, family: str, table_id: str) -> None:
        # The sequence of the latest entry given to `append`, if its echo came during that call.
        self.echoed_sequence: int | None = None
        # When a request for this log last failed, on this replica or another, by the steady clock.
        self.disturbed_ms = 0
        self.disturbed_subject = subjects.table_live(family, table_id, "disturbed")
        self._appending: bytes | None = None
        self._bus = bus
        self._family = family
        self._table_id = table_id
        self._subject = subjects.table_log(family, table_id)

    async def append(self, entry: Entry) -> int | None:
        """Gives the entry's sequence, or None if its predecessor is no longer the last.

        A try that timed out may have landed, so after None the entry may be in the log, and after
        Unavailable it may yet get there.
        """
        data, tries, self.echoed_sequence = entry.SerializeToString(), 1, None
        while True:
            self._appending = data
            try:
                return await self._bus.log.append(self._subject, data, entry.previous_sequence)
            except NATS_ERRORS as error:
                failure = await self._disturbed("append to", error)
                if self.echoed_sequence:
                    return self.echoed_sequence
                if tries == _APPEND_TRIES:
                    raise failure from error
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
        return await self._read(self._bus.log.read_last(self._subject))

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
            if len(found) % MOST_READ_SINGLY == 0:
                await asyncio.sleep(0)  # other tables get a turn
                first = sequence + 1 if sequence else stored.entry.checkpoint_sequence or 1
                scanned = scanned or await self._scan(first, previous)
            if (data := scanned.pop(previous, None)) is not None:
                stored = Stored(previous, Entry.FromString(data))
            else:
                stored = await self._read(self._bus.log.read(previous)) if previous else None
        kept = list(dropwhile(lambda each: not is_checkpoint(each.entry), reversed(found)))
        if stored is None and kept and found[-1].entry.previous_sequence:
            return kept  # what came before has been trimmed
        if last_sequence != sequence:
            raise LogLost(last_sequence)
        return []

    async def still_has(self, stored: Stored) -> bool:
        """Trimming may have taken it, but only a rollback puts another entry in its place."""
        return await self._read(self._bus.log.read(stored.sequence)) in (None, stored)

    async def end_as_lost(self, last_sequence: int) -> None:
        """Does nothing unless that is still its last entry, so a stale read loses no table."""
        if (last := await self.last()) and not last.entry.due_ms:
            return
        report = TableReport(family=self._family, sequence=last_sequence)
        if not await end_log_after(self._bus, self._table_id, report):
            raise Unavailable(f"{self._subject} seemed to have lost entries")
        log.error("a table's log has lost entries", table=self._table_id)

    async def _scan(self, first: int, last: int) -> dict[int, bytes]:
        """After a failure it gives nothing, and more are read singly before the next try."""
        try:
            return await scan(self._bus, self._subject, first, last)
        except NATS_ERRORS as error:
            log.warning("a long log is being read slowly", subject=self._subject, cause=repr(error))
            return {}

    async def _read(self, reading: Awaitable[Logged | None]) -> Stored | None:
        try:
            logged = await reading
        except NATS_ERRORS as error:
            raise await self._disturbed("read", error) from error
        return None if logged is None else Stored(logged.sequence, Entry.FromString(logged.data))

    def note_disturbance(self) -> None:
        self.disturbed_ms = steady_ms()

    async def _disturbed(self, action: str, error: Exception) -> Unavailable:
        self.note_disturbance()
        await self._bus.hint(self.disturbed_subject)  # another replica may be running the clock
        return unreachable(f"{action} {self._subject}", error)
