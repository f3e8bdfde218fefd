"""The folder in which `teahouse up` keeps everything."""

import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import quote

import platformdirs

from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.system import check_can_run_a_hall
from teahouse.platform.auth.key_ring import read_verifying_keys
from teahouse.platform.auth.tokens import Signer, new_signing_key
from teahouse.platform.base.errors import StartupError

FORMAT_VERSION = 1


class Keys(NamedTuple):
    """The secrets that `up` makes for a data folder, and keeps in it."""

    signing_key: str
    nats_password: str
    old_verifying_keys: str = ""  # as in TEAHOUSE_VERIFYING_KEY, each with its time

    @property
    def verifying_keys(self) -> str:
        own = Signer(self.signing_key).verifying_key
        return ",".join(filter(None, (own, self.old_verifying_keys)))


class DataFolder:
    """A data folder's files and keys, and the lock that lets only one `up` use it."""

    def __init__(self, path: Path | None) -> None:
        path = path or platformdirs.user_data_path("teahouse")
        try:
            self.path = path.expanduser().absolute()
        except RuntimeError as error:
            raise CommandError(f"{path} starts with the home folder of no user") from error
        self._hall = self.path / "hall.json"
        self._lock = self.path / "up.lock"  # holds the address while `up` is serving
        self._web = self.path / "up.web"  # holds its web URL meanwhile
        self._in_use = self.path / "up.keys"  # the verifying keys that `up` last took

    @property
    def database_url(self) -> str:
        return f"sqlite:///{quote(str(self.path))}/{{service}}.db"

    @contextmanager
    def owned(self) -> Iterator[None]:
        """Makes the folder and its keys if need be, and keeps any other `up` out of it."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = self._lock.open("a")
        except OSError as error:
            raise CommandError(f"can't use {self.path} for data: {error.strerror}") from error
        with lock:
            # A few tries, since a command that is only looking holds the lock for an instant.
            if not wait_for_lock(lock, seconds=0.3):
                raise CommandError(
                    f"the data folder {self.path} is in use by another `teahouse up`"
                )
            lock.truncate(0)
            self._web.unlink(missing_ok=True)
            if not self._hall.exists():
                self.write_keys(Keys(new_signing_key(), secrets.token_hex(24)))
            try:
                yield
            finally:
                self._web.unlink(missing_ok=True)

    def keys(self) -> Keys:
        try:
            hall = json.loads(self._hall.read_bytes())
            if hall["format_version"] != FORMAT_VERSION:
                raise CommandError(f"{self.path} was written by a later release of Teahouse")
            old_keys = hall.get("old_verifying_keys", "")
            keys = Keys(hall["signing_key"], hall["nats_password"], old_keys)
            read_verifying_keys(keys.verifying_keys)
            return keys
        except (FileNotFoundError, NotADirectoryError):
            raise CommandError(f"{self.path} is not a data folder of `teahouse up`") from None
        except OSError as error:
            raise CommandError(f"{self._hall}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, AttributeError, StartupError) as error:
            raise CommandError(f"{self._hall} is damaged") from error

    def write_keys(self, keys: Keys) -> None:
        write_private(self._hall, json.dumps({"format_version": FORMAT_VERSION, **keys._asdict()}))

    def publish_keys_in_use(self, keys: Keys) -> None:
        self._in_use.write_text(keys.verifying_keys)

    def is_using(self, keys: Keys) -> bool:
        return self._in_use.exists() and self._in_use.read_text() == keys.verifying_keys

    def publish_address(self, address: str, web_url: str | None = None) -> None:
        # The URL goes first, so that whoever has read the address finds it.
        if web_url:
            self._web.write_text(web_url)
        self._lock.write_text(address)

    def web_url(self) -> str | None:
        """Of the `up` that `running_address` has found. That of an earlier release has none."""
        try:
            return self._web.read_text()
        except FileNotFoundError:
            return None

    def running_address(self) -> str | None:
        if not self._lock.exists():
            return None
        with self._lock.open() as lock:
            if wait_for_lock(lock, seconds=0):
                return None
            if address := lock.read():
                return address
        raise CommandError(f"`teahouse up` is still starting in {self.path}")


def wait_for_lock(file: IO[str], seconds: float) -> bool:
    """Waits to lock a file. The system drops the lock when its last holder dies."""
    check_can_run_a_hall()
    import fcntl

    give_up = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= give_up:
                return False
            time.sleep(0.02)
        else:
            return True


def write_private(path: Path, text: str) -> None:
    """Writes a file whole or not at all, so that only its owner can read it."""
    draft = path.with_suffix(".draft")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        # Without this, a power cut could bring back the file that was replaced.
        os.fsync(folder)
    finally:
        os.close(folder)
