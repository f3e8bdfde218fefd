"""The process's limit on open files, of which every connection takes one."""

import asyncio
import errno
import os
import resource
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import structlog

from teahouse.platform.base.tasks import Tasks

# macOS reports no hard limit, but refuses more than a figure of its own.
_LIMITS_TO_TRY = (1_048_576, 245_760, 61_440, 24_576, 10_240)
_NEARLY_FULL_SHARE = 0.9
_LOOK_SECONDS = 1
_REPEAT_SECONDS = 60

log = structlog.get_logger()


def raise_open_files_limit() -> None:
    """Shells and systemd start a process with as few as 256 or 1,024, and let it ask for more."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _LIMITS_TO_TRY:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or limit <= soft:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return


@asynccontextmanager
async def watching_open_files() -> AsyncIterator[None]:
    """gRPC stops taking connections when files run out, and tells nobody."""
    tasks = Tasks()
    tasks.repeat(_report_shortage)
    try:
        yield
    finally:
        await tasks.close()


async def _report_shortage() -> None:
    await asyncio.sleep(_LOOK_SECONDS)
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if limit != resource.RLIM_INFINITY and _lowest_free(limit) >= _NEARLY_FULL_SHARE * limit:
        log.error(
            "open files are running out, and new connections will wait: raise `ulimit -Hn`",
            limit=limit,
        )
        await asyncio.sleep(_REPEAT_SECONDS)


def _lowest_free(limit: int) -> int:
    """The system gives out the lowest free number, so at least that many files are open."""
    try:
        number = os.open(os.devnull, os.O_RDONLY)
    except OSError as error:
        if error.errno in (errno.EMFILE, errno.ENFILE):
            return limit
        raise
    os.close(number)
    return number
