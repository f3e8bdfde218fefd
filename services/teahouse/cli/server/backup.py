"""`teahouse backup`: a copy of a data folder, made while its hall plays on."""

import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from teahouse.cli.base.errors import CommandError
from teahouse.cli.local.data_folder import DataFolder

_LOCK_SECONDS = 30


def run_backup(data: Path | None, to: Path) -> None:
    folder = DataFolder(data)
    folder.keys()
    if to.exists():
        raise CommandError(f"{to} exists already: name a new folder")
    try:
        # Under another name until it is whole.
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=to.parent) as draft:
            copy = Path(draft) / "hall"
            copy.mkdir(mode=0o700)
            shutil.copy2(folder.path / "hall.json", copy)
            _copy_databases(sorted(folder.path.glob("*.db")), copy)
            copy.rename(to)
    except OSError as error:
        raise CommandError(f"can't back up to {to}: {error.strerror}") from error
    except sqlite3.Error as error:
        raise CommandError(f"can't back up {folder.path} to {to}: {error}") from error
    print(f"backed up {folder.path} to {to}")


def _copy_databases(paths: list[Path], to: Path) -> None:
    """All as they were at one instant. Writers wait only while that instant is fixed."""
    with ExitStack() as reading:
        readers = [_connect(reading, path) for path in paths]
        with ExitStack() as pausing:
            for path in paths:
                _connect(pausing, path).execute("BEGIN IMMEDIATE")
            for reader in readers:
                reader.execute("BEGIN")
                reader.execute("SELECT count(*) FROM sqlite_master").fetchall()
        for path, reader in zip(paths, readers, strict=True):
            reader.backup(_connect(reading, to / path.name))


def _connect(stack: ExitStack, path: Path) -> sqlite3.Connection:
    return stack.enter_context(closing(sqlite3.connect(path, _LOCK_SECONDS, isolation_level=None)))
