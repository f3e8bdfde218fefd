"""The owner of a process's background tasks."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import structlog

from teahouse.platform.base.errors import Misconfigured, Unavailable

T = TypeVar("T")
log = structlog.get_logger()


class Tasks:
    """Keeps each task alive, reports its failure, and cancels what is left at the end."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._closed = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        if self._closed:
            work.close()
            return
        # An empty context keeps the task out of its caller's trace.
        task = asyncio.create_task(work, context=contextvars.Context())
        self._running.add(task)
        task.add_done_callback(self._finished)

    def repeat(self, work: Callable[[], Awaitable[None]], retry_seconds: float = 1) -> None:
        """Calls `work` over and over, with a pause after each failure."""

        async def forever() -> None:
            while not self._closed:
                try:
                    await work()
                except Unavailable as error:
                    log.warning("will retry", task=work.__qualname__, cause=str(error))
                    await asyncio.sleep(retry_seconds)
                except Exception:
                    log.exception("will retry", task=work.__qualname__)
                    await asyncio.sleep(5 * retry_seconds)

        self.spawn(forever())

    async def close(self) -> None:
        self._closed = True
        # Python 3.11's wait_for can swallow a cancellation, so it is repeated.
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("a background task failed", exc_info=error)


async def patiently(work: Callable[[], Awaitable[T]]) -> T:
    """Retries `work` for as long as a dependency is unavailable. It is meant for start-up."""
    while True:
        try:
            return await work()
        except Misconfigured:
            raise
        except Unavailable as error:
            log.warning("waiting to start", cause=str(error))
            await asyncio.sleep(1)


async def wait_at_most(event: asyncio.Event, seconds: float) -> bool:
    """Waits for the event or the time, and clears the event. Returns whether it was set."""
    try:
        async with asyncio.timeout(seconds):
            await event.wait()
    except TimeoutError:
        pass
    was_set = event.is_set()
    event.clear()
    return was_set
