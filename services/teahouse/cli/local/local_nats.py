"""A private nats-server on loopback, with a password."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from teahouse.cli.base.errors import CommandError
from teahouse.cli.local.children import child
from teahouse.cli.local.data_folder import wait_for_lock, write_private
from teahouse.platform.nats.storage_watch import MONITOR_SUFFIX, REPORT_SUBJECT

_START_SECONDS = 60


class LocalNats(NamedTuple):
    """A nats-server that this process has started."""

    url: str
    process: subprocess.Popen[bytes]
    log_path: Path


@contextmanager
def local_nats(binary: Path, folder: Path, password: str, **more: object) -> Iterator[LocalNats]:
    """Runs a nats-server, on a free port unless the settings in `more` say otherwise."""
    folder.mkdir(mode=0o700, exist_ok=True)
    log_path = folder / "nats.log"
    monitor = {
        "user": f"teahouse{MONITOR_SUFFIX}",
        "password": password,
        "permissions": {"publish": REPORT_SUBJECT, "subscribe": "_INBOX.>"},
    }
    config = {
        "host": "127.0.0.1",
        "port": -1,
        "ports_file_dir": ".",
        # Each append is on the disk before it is acknowledged, so a power cut loses none.
        "jetstream": {"store_dir": ".", "sync_interval": "always"},
        "authorization": {"users": [{"user": "teahouse", "password": password}]},
        "accounts": {"$SYS": {"users": [monitor]}},
        **more,
    }
    write_private(folder / "nats.conf", json.dumps(config, indent=2))
    with (folder / "nats.lock").open("a+") as lock:
        _stop_leftover(lock)
        for stale in folder.glob("*.ports"):
            stale.unlink()
        command = [str(binary), "--config", "nats.conf"]
        # The server inherits the lock, so the lock shows whether it is still alive.
        with (
            log_path.open("wb") as log,
            child(command, cwd=folder, stdout=log, stderr=log, pass_fds=[lock.fileno()]) as process,
        ):
            lock.truncate(0)
            print(process.pid, file=lock, flush=True)
            yield LocalNats(_wait_for_url(process, folder, password, log_path), process, log_path)


def running_url(folder: Path, password: str) -> str | None:
    for ports in folder.glob("*.ports"):
        with suppress(ValueError):  # still being written
            scheme, address = json.loads(ports.read_bytes())["nats"][0].split("://")
            return f"{scheme}://teahouse:{password}@{address}"
    return None


def _stop_leftover(lock: IO[str]) -> None:
    """Stops the server of an `up` that was killed, which outside Linux is still running."""
    if wait_for_lock(lock, seconds=0.5):
        return
    lock.seek(0)
    with suppress(ValueError, ProcessLookupError):
        os.kill(int(lock.read()), signal.SIGTERM)
    if not wait_for_lock(lock, seconds=15):
        raise CommandError(f"an earlier nats-server still holds {lock.name}")


def _wait_for_url(
    process: subprocess.Popen[bytes], folder: Path, password: str, log_path: Path
) -> str:
    give_up = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < give_up:
        if url := running_url(folder, password):
            return url
        time.sleep(0.01)
    last_lines = log_path.read_text(errors="replace").strip().splitlines()[-1:]
    raise CommandError(f"nats-server did not start: {''.join(last_lines)} (see {log_path})")
