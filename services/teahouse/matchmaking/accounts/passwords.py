"""Hashes passwords with Argon2id, off the event loop and only a few at a time."""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from teahouse.platform.base.errors import Unavailable, invalid_field

T = TypeVar("T")
MIN_CHARACTERS = 8
MAX_CHARACTERS = 256
THREADS = 2
MAX_WAITING = 64
# OWASP's choice for a server with little memory: 19 MiB for each thread.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def check_new_password(field: str, password: str) -> None:
    if not MIN_CHARACTERS <= len(password) <= MAX_CHARACTERS:
        raise invalid_field(field, f"be {MIN_CHARACTERS} to {MAX_CHARACTERS} characters long")


class Passwords:
    """Hashes and checks passwords on a small pool of threads."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, "passwords")
        self._waiting = 0

    def check_not_busy(self) -> None:
        """Call this before counting a guess, so that an overload uses up nobody's guesses."""
        if self._waiting >= MAX_WAITING:
            raise Unavailable("too many passwords are waiting to be hashed")

    async def hash(self, password: str) -> str:
        return await self._run(lambda: _HASHER.hash(_normal(password)))

    async def matches(self, password: str, password_hash: str | None) -> bool:
        """It takes as long with no hash, so that timing does not show whether a name exists."""
        return await self._run(lambda: _matches(password, password_hash))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _run(self, work: Callable[[], T]) -> T:
        self.check_not_busy()
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1


def _matches(password: str, password_hash: str | None) -> bool:
    if password_hash is None:
        _HASHER.hash(_normal(password))
        return False
    try:
        return _HASHER.verify(password_hash, _normal(password))
    except VerifyMismatchError:
        return False


def _normal(password: str) -> str:
    """Normalises the password, so that it is the same on every keyboard."""
    return unicodedata.normalize("NFKC", password)
