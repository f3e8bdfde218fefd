"""The hall of a player who names no server."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from teahouse.cli.children import child
from teahouse.cli.data_folder import DataFolder
from teahouse.cli.errors import CommandError


@contextmanager
def local_hall(data: Path | None) -> Iterator[str]:
    """The `up` that is running in the folder, or else one that lasts as long as this command."""
    folder = DataFolder(data)
    if address := folder.running_address():
        yield address
        return
    print(f"Starting a hall in {folder.path} …", file=sys.stderr)
    log_path = folder.path / "play.log"  # anything that it printed would land on the table
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        log = log_path.open("w")
    except OSError as error:
        raise CommandError(f"can't use {folder.path} for data: {error.strerror}") from error
    up = [sys.executable, "-P", "-m", "teahouse.cli", "up", "--data", str(folder.path)]
    with log, child([*up, "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE, stderr=log) as hall:
        assert hall.stdout is not None
        if not hall.stdout.readline() or not (address := folder.running_address()):
            cause = log_path.read_text(errors="replace").strip().removeprefix("teahouse: ")
            raise CommandError(f"the hall did not start: {cause}")
        yield address
