"""The hall of a player who names no server."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.system import check_can_run_a_hall
from teahouse.cli.local.children import ANY_PORT, child_up
from teahouse.cli.local.data_folder import DataFolder, wait_for_lock

_LOOK_SECONDS = 0.5


class LocalHall:
    """The `up` that is running in the folder, or else one that lasts as long as this command.

    The command that started a hall holds a lock, which passes to a second player's when it quits.
    """

    def __init__(self, folder: DataFolder, lock: IO[str], until_exit: ExitStack) -> None:
        self._folder, self._lock = folder, lock
        # Anything that the hall printed would land on the table.
        self._log_path = folder.path / "play.log"
        self._running = until_exit.enter_context(ExitStack())
        self._process: subprocess.Popen[bytes] | None = None
        self.address = self._of_another_command() or self._of_the_user() or self._start()
        self.web_url = folder.web_url()

    async def keep_running(self) -> None:
        """Restarts the hall when it stops, at the same ports, so that every client reconnects."""
        while not self._lock.closed:
            await asyncio.sleep(_LOOK_SECONDS)
            stopped = self._process is None or self._process.poll() is not None
            if stopped and wait_for_lock(self._lock, seconds=0):
                web = urlsplit(self.web_url).netloc if self.web_url else ANY_PORT
                self._launch(self.address, web)

    def _of_another_command(self) -> str | None:
        while not wait_for_lock(self._lock, seconds=0.1):
            with suppress(CommandError):  # it is still starting
                if address := self._folder.running_address():
                    return address
        return None

    def _of_the_user(self) -> str | None:
        if address := self._folder.running_address():
            self._lock.close()  # whoever ran that `up` decides when it runs
        return address

    def _start(self) -> str:
        print(f"Starting a hall in {self._folder.path} …", file=sys.stderr)
        hall = self._launch(ANY_PORT, ANY_PORT)
        assert hall.stdout is not None
        if not hall.stdout.readline() or not (address := self._folder.running_address()):
            cause = self._log_path.read_text(errors="replace").strip().removeprefix("teahouse: ")
            raise CommandError(f"the hall did not start: {cause}")
        return address

    def _launch(self, address: str, web: str) -> subprocess.Popen[bytes]:
        self._running.close()
        with _opened(self._log_path) as log:
            starting = child_up(self._folder.path, address, web, stderr=log)
            self._process = self._running.enter_context(starting)
        return self._process


@contextmanager
def local_hall(data: Path | None) -> Iterator[LocalHall]:
    check_can_run_a_hall()
    folder = DataFolder(data)
    with _opened(folder.path / "play.lock") as lock, ExitStack() as until_exit:
        yield LocalHall(folder, lock, until_exit)


def _opened(path: Path) -> AbstractContextManager[IO[str]]:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path.open("w")
    except OSError as error:
        raise CommandError(f"can't use {path.parent} for data: {error.strerror}") from error
