"""Notices when NATS or a service's database has gone back in time, and mends what can be mended."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

import structlog
from google.protobuf.message import DecodeError
from nats.js import api
from sqlalchemy import Connection, Table

from teahouse.internal.v1.journal_pb2 import Bookmark, JournalRecord
from teahouse.internal.v1.notices_pb2 import Notice
from teahouse.platform.base.clock import now_ms
from teahouse.platform.base.errors import Unavailable
from teahouse.platform.base.tasks import Tasks, patiently
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus
from teahouse.platform.nats.notices import read_notice
from teahouse.platform.nats.set_aside import list_set_aside
from teahouse.platform.nats.stream_reads import batches_between, stream_info, taken_up_to
from teahouse.platform.recovery import bookmarks
from teahouse.platform.recovery.journal import JournalWriter, read_page
from teahouse.platform.recovery.journaled_database import JournaledDatabase
from teahouse.platform.recovery.table_reports import write_probe
from teahouse.platform.telemetry import metrics

# A log that loses less than this much play may go unnoticed, unless the ledger had seen some of it.
CHECK_SECONDS = 0.25
_IDLE_CHECK_SECONDS = 5
# A rollback takes the revision to the next multiple, so that every replica sees there was one.
_REVISIONS_TO_A_ROLLBACK = 2**40

log = structlog.get_logger()

Item = Notice | JournalRecord


class Rollback(NamedTuple):
    """What has gone back in time."""

    log: bool
    database: bool
    # The database is older than the notices that are kept, or there is no telling.
    beyond_journal: bool

    @property
    def restored(self) -> bool:
        """With all of NATS new, the database may be a backup, and nothing could show it."""
        return self.database or self.beyond_journal


class Applier(Protocol):
    """A service's part in catching up."""

    name: str
    bookmark_table: Table
    # Any other only makes sure that there is a later epoch than the last that it knew.
    starts_epochs: bool

    def seal(self, record: JournalRecord) -> None:
        """Encrypts what other services must not read."""

    async def redo(self, items: Sequence[Item]) -> None:
        """Applies them in order. Most will have been applied already."""

    def after_rollback(self, sql: Connection, rollback: Rollback) -> None: ...

    def has_data_before(self, sql: Connection, time_ms: int) -> bool: ...


class CatchUp:
    """Keeps the service's bookmark, and reads the notices' stream again from it when in doubt."""

    def __init__(
        self, bus: Bus, tasks: Tasks, database: JournaledDatabase, applier: Applier
    ) -> None:
        # Called after each check with the epoch, and the NATS connection on which it began.
        self.on_checked: Callable[[int, int], Awaitable[None]] | None = None
        # Called once the database has caught up, with whether a store was seen to have gone back.
        self.on_caught_up: list[Callable[[bool], None]] = []
        self._bus = bus
        self._tasks = tasks
        self._database = database
        self._applier = applier
        self._checking = asyncio.Lock()
        self._started_count = 0
        self._failure: Unavailable | None = None
        # The connection and the streams' last sequences, if the bookmark has all of them.
        self._seen: tuple[int, int, int] | None = None
        self._seen_at = 0.0
        self._revision = 0
        self._rollback_count: int | None = None
        database.writer = JournalWriter(bus, applier.name, applier.seal)
        database.catch_up = self.check

    async def start(self) -> None:
        self._tasks.repeat(self._database.writer.send_page)
        await patiently(self.check)
        self._tasks.repeat(self._check_if_anything_moved)

    async def check(self) -> None:
        """Returns after a check that began after this call. Callers that wait together share it."""
        count = self._started_count
        async with self._checking:
            if count >= self._started_count:
                self._started_count += 1
                self._failure = Unavailable("the database has not been compared with NATS")
                try:
                    while not await self._check():
                        pass
                except Unavailable as error:
                    self._failure = error
                except asyncio.CancelledError:
                    self._started_count -= 1  # so that the next in line makes it
                    raise
                else:
                    self._failure = None
            if self._failure:
                raise Unavailable(str(self._failure))

    async def check_if_in_doubt(self) -> None:
        if self._database.in_doubt:
            await self.check()

    async def take_all_notices(self) -> set[str]:
        """Takes all sent so far, but for those that can't be. Gives the tables of those."""
        own = await self._database.transact(bookmarks.read, self._applier.bookmark_table)
        notices = await stream_info(self._bus, subjects.NOTICE_STREAM)
        return await self._redo_after(own, notices) | await self.tables_set_aside()

    async def tables_set_aside(self) -> set[str]:
        table_ids = set()
        for message in await list_set_aside(self._bus):
            if message.consumer == self._applier.name:
                with suppress(DecodeError):
                    table_ids.add(Notice.FromString(message.data).table_id)
        return table_ids

    async def _check_if_anything_moved(self) -> None:
        await asyncio.sleep(CHECK_SECONDS)
        if self._seen and time.monotonic() < self._seen_at + _IDLE_CHECK_SECONDS:
            logs, notices = await self._streams()
            now = self._bus.connection_number, logs.state.last_seq, notices.state.last_seq
            if self._seen == now and not self._database.in_doubt:
                return
        await self.check()

    async def _check(self) -> bool:
        """False if it must be done again."""
        bus, database, applier = self._bus, self._database, self._applier
        failure_count, connection = database.failure_count, bus.connection_number
        copy = await bookmarks.read_copy(bus, applier.name)
        own = await database.transact_in_doubt(bookmarks.read, applier.bookmark_table)
        if self._rollback_count is None:
            self._rollback_count = own.revision // _REVISIONS_TO_A_ROLLBACK
        logs, notices = await self._streams()
        rollback = await self._find_rollback(own, copy, logs, notices)
        if rollback.database or own.revision < self._revision:
            database.in_doubt = True
        in_doubt = database.in_doubt
        if in_doubt:
            await self._redo_after(Bookmark() if bookmarks.log_is_new(own, logs) else own, notices)
        new = await self._advanced(own, copy, logs, notices, rollback)
        if new != own or any(rollback):
            new.revision = max(own.revision, copy.revision) + 1
            if any(rollback):
                new.revision += -new.revision % _REVISIONS_TO_A_ROLLBACK
            if await database.transact_in_doubt(self._store, own, new, rollback):
                self._report(rollback)
                with suppress(Unavailable):  # NATS may be full, and the next one will do
                    await bookmarks.write_copy(bus, applier.name, new)
            elif any(rollback):
                return False
            else:
                new = own
        self._revision = new.revision
        rollback_count = new.revision // _REVISIONS_TO_A_ROLLBACK
        went_back, self._rollback_count = rollback_count > self._rollback_count, rollback_count
        if in_doubt or went_back or any(rollback):
            for callback in self.on_caught_up:
                callback(went_back or any(rollback))
        all_noted = new.notice_sequence == notices.state.last_seq
        self._seen = (connection, new.log_sequence, new.notice_sequence) if all_noted else None
        self._seen_at = time.monotonic()
        if (database.failure_count, bus.connection_number) != (failure_count, connection):
            return False
        database.in_doubt = False
        if self.on_checked:
            await self.on_checked(new.epoch, connection)
        return True

    async def _streams(self) -> tuple[api.StreamInfo, api.StreamInfo]:
        return await asyncio.gather(
            stream_info(self._bus, subjects.LOG_STREAM),
            stream_info(self._bus, subjects.NOTICE_STREAM),
        )

    async def _find_rollback(
        self, own: Bookmark, copy: Bookmark, logs: api.StreamInfo, notices: api.StreamInfo
    ) -> Rollback:
        is_new = bookmarks.log_is_new(own, logs)
        if not (own.revision or copy.revision or logs.state.last_seq):  # from before bookmarks
            made_ms = round(logs.created.timestamp() * 1000) if logs.created else now_ms()
            is_new = await self._database.transact_in_doubt(self._applier.has_data_before, made_ms)
        if is_new:
            return Rollback(log=True, database=False, beyond_journal=True)
        if (last_sequence := logs.state.last_seq) < own.log_sequence:
            # A cluster's deposed leader can answer with an old state, but it can't append.
            last_sequence = await write_probe(self._bus) - 1
        log_behind = await bookmarks.log_is_behind(self._bus, own, last_sequence)
        database_behind = copy.revision > own.revision
        trimmed = own.notice_sequence + 1 < notices.state.first_seq
        return Rollback(log_behind, database_behind, database_behind and trimmed)

    async def _advanced(
        self,
        own: Bookmark,
        copy: Bookmark,
        logs: api.StreamInfo,
        notices: api.StreamInfo,
        rollback: Rollback,
    ) -> Bookmark:
        epoch = await self._epoch(own, copy, rollback)
        new = Bookmark(revision=own.revision, log_id=logs.config.description or "", epoch=epoch)
        new.log_sequence, new.log_digest = own.log_sequence, own.log_digest
        if rollback.log or logs.state.last_seq > own.log_sequence:
            new.log_sequence = logs.state.last_seq
            new.log_digest = await bookmarks.log_digest(self._bus, new.log_sequence)
        last_notice = notices.state.last_seq
        new.notice_sequence = await taken_up_to(self._bus, self._applier.name, last_notice)
        if not rollback.log and own.notice_sequence <= last_notice:
            new.notice_sequence = max(new.notice_sequence, own.notice_sequence)
        return new

    async def _epoch(self, own: Bookmark, copy: Bookmark, rollback: Rollback) -> int:
        """Either service may be alone in seeing a loss. If both do, it makes only one epoch."""
        others = [name for name in subjects.NOTICE_READERS if name != self._applier.name]
        copies = [copy, *[await bookmarks.read_copy(self._bus, name) for name in others]]
        epoch = max(each.epoch for each in (own, *copies))
        if self._applier.starts_epochs and (rollback.log or rollback.beyond_journal):
            return max(epoch + 1, now_ms())
        return max(epoch, own.epoch + 1) if rollback.log else epoch

    def _store(self, sql: Connection, own: Bookmark, new: Bookmark, rollback: Rollback) -> bool:
        if not bookmarks.replace(sql, self._applier.bookmark_table, own, new):
            return False
        if any(rollback):
            self._applier.after_rollback(sql, rollback)
        return True

    def _report(self, rollback: Rollback) -> None:
        name = self._applier.name
        for store, went_back in ("log", rollback.log), (name, rollback.database):
            if went_back:
                metrics.ROLLBACKS.labels(store).inc()
                caught_up = store == name and not rollback.beyond_journal
                log.error(
                    "a store has gone back in time", store=store, by=name, caught_up=caught_up
                )

    async def _redo_after(self, own: Bookmark, notices: api.StreamInfo) -> set[str]:
        """Gives the tables that have a notice that could not be applied."""
        first = max(own.notice_sequence + 1, notices.state.first_seq)
        stuck: set[str] = set()
        stream, last = subjects.NOTICE_STREAM, notices.state.last_seq
        async for batch in batches_between(self._bus, stream, first, last):
            await self._redo([item for each in batch for item in self._items(each, stuck)], stuck)
        return stuck

    def _items(self, message: api.RawStreamMsg, stuck: set[str]) -> Sequence[Item]:
        data = message.data or b""
        try:
            if message.subject == subjects.NOTICES:
                return [read_notice(data)]
            if message.subject == subjects.journal(self._applier.name):
                return read_page(data)
        except (DecodeError, ValueError) as error:
            log.warning("could not read a message again", number=message.seq, cause=str(error))
            with suppress(DecodeError):
                stuck.add(Notice.FromString(data).table_id)
        return []

    async def _redo(self, items: Sequence[Item], stuck: set[str]) -> None:
        """A batch that fails is done singly, so that a bad item fails alone."""
        try:
            await self._applier.redo(items)
        except Unavailable:
            raise
        except Exception as error:
            if len(items) > 1:
                for item in items:
                    await self._redo([item], stuck)
                return
            stuck.update(item.table_id for item in items if isinstance(item, Notice))
            log.warning("could not apply a message again", cause=type(error).__name__)
