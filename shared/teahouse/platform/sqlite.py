"""Transactions on SQLite."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, exc

from teahouse.platform.errors import Misconfigured, Unavailable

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
_MOST_IN_A_COMMIT = 50


class Sqlite:
    """SQLite has one writer at a time, so one thread runs each transaction from start to end.

    An async driver would return to the event loop for every statement, and a busy loop then
    stretches each transaction, and the queue behind it, many times over. Those that are waiting
    share one commit, and so one wait for the disk. No caller hears anything before it.
    """

    def __init__(self, url: URL) -> None:
        self._engine = create_engine(url.set(drivername="sqlite"), hide_parameters=True)
        self._thread = ThreadPoolExecutor(1, "sql")
        self._waiting: deque[tuple[Work, Future[Any]]] = deque()
        event.listen(self._engine, "connect", _prepare)

    async def run(self, work: Callable[[Connection], T], at_length: bool = False) -> T:
        done: Future[T] = Future()
        self._waiting.append((work, done))
        self._thread.submit(self._run_those_waiting)
        return await asyncio.wrap_future(done)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._engine.dispose)
        self._thread.shutdown()

    def _run_those_waiting(self) -> None:
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_IN_A_COMMIT))]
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
                return [_apart(sql, work) for work in works]
        except Exception as error:
            return [(None, _classified(error)) for _ in works]


def _apart(sql: Connection, work: Work) -> Outcome:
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
