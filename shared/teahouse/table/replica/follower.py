"""A replica's copy of one table, kept in step with the log."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from teahouse.internal.v1.log_pb2 import Entry, Lost
from teahouse.platform.base.clock import steady_ms
from teahouse.platform.base.errors import Unavailable
from teahouse.rules.game import Family
from teahouse.rules.parsing.errors import Refusal
from teahouse.rules.round import Told
from teahouse.table.clock.table_clock import TableClock
from teahouse.table.faults import fold, log_fault, log_noted_fault, next_job_or_void
from teahouse.table.model import schedule
from teahouse.table.model.savepoint import Savepoint
from teahouse.table.model.state import TableState, UnknownFormat, is_checkpoint
from teahouse.table.replica.table_log import LogLost, Stored, TableLog
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.table_pb2 import StandUpReason

# Looks at the table, and gives the entry to append, or None for nothing. It may be called again.
Decide = Callable[[TableState], Entry | None]
_MOST_CONFLICTS = 50
# The replica's other tables wait while this many entries are folded.
FOLDED_AT_ONCE = 200


class Brake(Protocol):
    @property
    def is_on(self) -> bool: ...

    async def end(self) -> None: ...


class TableFollower:
    """An entry is checked by folding it in, so while it is being appended the state is ahead of
    the log. Read the state only under the lock, or from `on_stored`.
    """

    pause: Brake | None = None

    def __init__(
        self,
        log: TableLog,
        family: Family,
        replica_id: str,
        on_stored: Callable[[Entry, Sequence[Told]], None],
        clock: TableClock | None = None,
    ) -> None:
        self.clock = clock or TableClock()
        self.lock = asyncio.Lock()
        self.state = TableState(family)
        # These follow the log alone, so they may be read at any time.
        self.sequence = 0
        self.checkpoint_sequence = 0
        self.due_ms = 0  # as the last entry gives it
        self.job: schedule.Job | None = None
        self.wrote_last = False
        self.in_step_ms = steady_ms()  # when the log was last heard from
        self._log = log
        self._replica_id = replica_id
        self._on_stored = on_stored
        self._savepoint = Savepoint(family)
        self._last: Stored | None = None

    @property
    def disturbed_ms(self) -> int:
        return self._log.disturbed_ms

    async def submit(self, decide: Decide) -> None:
        """Returns once the entry is stored. A Refusal is always against the log's latest state."""
        while not await self._submit(decide, self.pause):
            assert self.pause
            await self.pause.end()

    async def submit_while_paused(self, decide: Decide) -> None:
        await self._submit(decide, None)

    async def verify(self) -> None:
        """Catches up, with a log that may have gone back and then on past this copy."""
        async with self.lock:
            if self._last is None or await self._log.still_has(self._last):
                await self._catch_up()
            else:
                newest = await self._log.last()
                await self._end_as_lost(newest.sequence if newest else 0)

    async def _submit(self, decide: Decide, pause: Brake | None) -> bool:
        """False if the table is paused."""
        async with self.lock:
            for _ in range(_MOST_CONFLICTS):
                if pause and pause.is_on:
                    return False
                try:
                    checked = self._check(decide)
                except Refusal:
                    if await self._catch_up():
                        continue
                    raise
                if checked is None or await self._append(*checked):
                    return True
                if not await self._catch_up():
                    await asyncio.sleep(0.02)  # the winner is still being replicated
        raise Unavailable("other replicas keep writing first")

    async def refresh(self) -> None:
        async with self.lock:
            await self._catch_up()

    async def follow(self, sequence: int, data: bytes) -> None:
        """Takes an entry that the stream has republished."""
        if sequence <= self.sequence or self._log.take_own_echo(sequence, data):
            return
        async with self.lock:
            if sequence <= self.sequence:
                return
            entry = Entry.FromString(data)
            if entry.previous_sequence == self.sequence:
                self._replay(Stored(sequence, entry))
                self._savepoint.move_up(self.state)
            else:
                await self._catch_up()

    def _check(self, decide: Decide) -> tuple[Entry, list[Told], schedule.Job | None] | None:
        try:
            if (entry := decide(self.state)) is None:
                return None
            entry.previous_sequence = self.sequence
            entry.checkpoint_sequence = self.checkpoint_sequence
            entry.time_ms = self.clock.now_ms()
            entry.wall_ahead_ms = self.clock.wall_ahead_ms()
            entry.writer = self._replica_id
            told = fold(self.state, entry, stored=False)
            job = next_job_or_void(self.state)
            entry.due_ms = schedule.due_ms(self.state, job)
        except (Refusal, Unavailable):
            raise
        except Exception as error:
            where = self.state.round.id if self.state.round else self.state.seating.table_id
            log_fault("checking an entry failed", where, error)
            self._roll_back()
            message = "the server failed while checking this, and did not play it"
            raise Refusal(Reason.REASON_RULES_FAULT, message) from None
        return entry, told, job

    async def _append(self, entry: Entry, told: list[Told], job: schedule.Job | None) -> bool:
        sequence = None
        try:
            sequence = await self._log.append(entry)
        finally:
            # An echo proves it stored even if the call is cancelled, and will not come again.
            if (sequence := sequence or self._log.echoed_sequence) is None:
                self._roll_back()
            else:
                self._accept(Stored(sequence, entry), told, job)
                self._savepoint.move_up(self.state)
        return sequence is not None

    async def _catch_up(self) -> bool:
        loading = not self.sequence
        try:
            missed = await self._log.since(self.sequence)
        except LogLost as lost:
            return await self._end_as_lost(lost.last_sequence)
        self.in_step_ms = steady_ms()
        if loading and missed:
            await self.clock.resume(missed[-1].entry)
        for start in range(0, len(missed), FOLDED_AT_ONCE):
            if start:
                await asyncio.sleep(0)
            *earlier, last = missed[start : start + FOLDED_AT_ONCE]
            for stored in earlier:
                if loading:  # nobody is there yet to be shown each entry
                    self._fold(stored)
                    self._note(stored)
                else:
                    self._replay(stored)
            self._replay(last)
        self._savepoint.move_up(self.state)
        return bool(missed)

    async def _end_as_lost(self, last_sequence: int) -> bool:
        """Players have seen what the log no longer has, so the table can't go on."""
        if self.sequence and not self.due_ms:  # it has closed, and its log has been trimmed
            return False
        await self._log.end_as_lost(last_sequence)
        last = await self._log.last()
        lost = Lost(reason=StandUpReason.STAND_UP_REASON_TABLE_LOST)
        ended = last.entry if last and last.entry.HasField("lost") else Entry(lost=lost)
        self._replay(Stored(last.sequence if last else self.sequence, ended))
        return True

    def _replay(self, stored: Stored) -> None:
        told = self._fold(stored)
        self._accept(stored, told, next_job_or_void(self.state))

    def _fold(self, stored: Stored) -> list[Told]:
        try:
            return fold(self.state, stored.entry, stored=True)
        except UnknownFormat as error:
            raise Unavailable(f"this release can't read {error}") from error

    def _accept(self, stored: Stored, told: list[Told], job: schedule.Job | None) -> None:
        self._note(stored)
        self.due_ms, self.job = stored.entry.due_ms, job
        self.wrote_last = stored.entry.writer == self._replica_id
        self.in_step_ms = steady_ms()
        self._on_stored(stored.entry, told)

    def _note(self, stored: Stored) -> None:
        self.sequence, self._last = stored.sequence, stored
        self.clock.reach(stored.entry.time_ms)
        if is_checkpoint(stored.entry):
            self.checkpoint_sequence = stored.sequence
        self._savepoint.add(stored.entry)

    def _roll_back(self) -> None:
        self.state = self._savepoint.restored()
        log_noted_fault(self.state)
