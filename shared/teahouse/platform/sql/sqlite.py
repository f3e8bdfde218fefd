"""Transactions on SQLite."""

import asyncio
import shutil
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, NullPool, create_engine, event, exc

from teahouse.platform.base.errors import Misconfigured, Unavailable

T = TypeVar("T")
Work = Callable[[Connection], Any]
Outcome = tuple[Any, Exception | None]  # what the work gave, or else what it raised
_PRAGMAS = (
    "busy_timeout=10000",
    "fullfsync=ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
)
_MAX_IN_A_COMMIT = 50
_MAX_LONG_READS = 4
_STEPS_BETWEEN_LOOKS = 1_000_000  # of SQLite's virtual machine: some tens of milliseconds
_MIN_FREE_BYTES = 2**20


class _MustWrite(Exception):
    """Work that was begun as a long read has tried to write."""


class Sqlite:
    """SQLite has one writer at a time, so one thread runs each transaction from start to end.

    An async driver would return to the event loop for every statement, and a busy loop then
    stretches each transaction, and the queue behind it, many times over. Those that are waiting
    share one commit, and so one wait for the disk. No caller hears anything before it.
    """

    def __init__(self, url: URL) -> None:
        url = url.set(drivername="sqlite")
        self._folder = Path(url.database or "").absolute().parent
        self._engine = create_engine(url, hide_parameters=True)
        self._thread = ThreadPoolExecutor(1, "sql")
        self._waiting: deque[tuple[Work, Future[Any]]] = deque()
        self._reading_engine = create_engine(url, poolclass=NullPool, hide_parameters=True)
        self._readers = ThreadPoolExecutor(_MAX_LONG_READS, "sql-read")
        self._closed = False
        for engine in self._engine, self._reading_engine:
            event.listen(engine, "connect", _prepare)

    async def run(self, work: Callable[[Connection], T], at_length: bool = False) -> T:
        if at_length:
            with suppress(_MustWrite):
                return await self._read(work)
        done: Future[T] = Future()
        self._waiting.append((work, done))
        self._thread.submit(self._run_those_waiting)
        return await asyncio.wrap_future(done)

    def ping(self, sql: Connection) -> None:
        """The transaction already has the write lock, so only free disk space needs checking."""
        if shutil.disk_usage(self._folder).free < _MIN_FREE_BYTES:
            raise Unavailable("the database's disk is full")

    def try_writing(self, sql: Connection) -> None:
        self.ping(sql)  # one page may still fit in the write-ahead log of a full disk
        version = sql.exec_driver_sql("PRAGMA user_version").scalar_one()
        sql.exec_driver_sql(f"PRAGMA user_version={version}")

    async def close(self) -> None:
        self._closed = True
        await asyncio.to_thread(self._readers.shutdown)
        await asyncio.get_running_loop().run_in_executor(self._thread, self._engine.dispose)
        self._thread.shutdown()

    async def _read(self, work: Callable[[Connection], T]) -> T:
        """Reads a snapshot without blocking the writer. It stops once nobody waits for it."""
        abandoned = threading.Event()

        def read() -> T:
            try:
                with self._reading_engine.begin() as sql:
                    driver: Any = sql.connection.driver_connection
                    driver.set_progress_handler(
                        lambda: self._closed or abandoned.is_set(), _STEPS_BETWEEN_LOOKS
                    )
                    sql.exec_driver_sql("PRAGMA query_only=ON")
                    sql.exec_driver_sql("BEGIN")
                    return work(sql)
            except exc.OperationalError as error:
                if _code(error) == "SQLITE_READONLY":
                    raise _MustWrite from None
                raise _classified(error) from None

        try:
            return await asyncio.wrap_future(self._readers.submit(read))
        finally:
            abandoned.set()

    def _run_those_waiting(self) -> None:
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), _MAX_IN_A_COMMIT))]
        if group := [(work, done) for work, done in taken if done.set_running_or_notify_cancel()]:
            outcomes = self._commit_together([work for work, _ in group])
            for (_, done), (result, error) in zip(group, outcomes, strict=True):
                if error is None:
                    done.set_result(result)
                else:
                    done.set_exception(error)

    def _commit_together(self, works: list[Work]) -> list[Outcome]:
        try:
            with self._engine.begin() as sql:
                # Lock at once, or two processes that both read before writing would deadlock.
                sql.exec_driver_sql("BEGIN IMMEDIATE")
                if len(works) == 1:
                    return [(works[0](sql), None)]
                return [_in_savepoint(sql, work) for work in works]
        except Exception as error:
            return [(None, _classified(error)) for _ in works]


def _in_savepoint(sql: Connection, work: Work) -> Outcome:
    """An exception undoes this work alone, unless it is the database itself that has failed."""
    sql.exec_driver_sql("SAVEPOINT work")
    try:
        outcome: Outcome = work(sql), None
    except Exception as error:
        if isinstance(error, exc.OperationalError) and not _code(error).startswith("SQLITE_ERROR"):
            raise
        sql.exec_driver_sql("ROLLBACK TO work")
        outcome = None, _classified(error)
    sql.exec_driver_sql("RELEASE work")
    return outcome


def _classified(error: Exception) -> Exception:
    if not isinstance(error, exc.OperationalError):
        return error
    if _code(error).startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_ERROR")):
        return Misconfigured(str(error.orig))
    return Unavailable(f"the database failed: {error.orig}")


def _code(error: exc.OperationalError) -> str:
    return getattr(error.orig, "sqlite_errorname", "")


def _prepare(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
