"""The operator's folder of pictures."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

import structlog
from PIL.Image import Image

from teahouse.puzzle.grid import Grid
from teahouse.puzzle.pictures.photos import Unusable, read_photo

log = structlog.get_logger()


class Version(NamedTuple):
    """A file's size and time of change, which show whether it is worth trying again."""

    size_bytes: int
    changed_ns: int


class PictureFolder:
    """Chooses each round's picture from the operator's files.

    The folder is listed afresh for each round, so replicas agree whenever they were started.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unusable: dict[tuple[str, Grid], Version] = {}
        self._warned: set[tuple[str, str]] = set()

    def files(self) -> list[str]:
        """Paths within the folder, leaving out hidden files and folders."""
        found: list[str] = []
        for parent, folders, names in os.walk(self._path, onerror=self._warn_of_folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            within = Path(parent).relative_to(self._path)
            found += [(within / name).as_posix() for name in names if not name.startswith(".")]
        return sorted(found)

    def choose(self, seed: bytes, grid: Grid) -> Image | None:
        """The seed ranks each file by its name alone, and the first that is usable is taken.

        So adding or removing a file changes the choice only if that file is the one chosen.
        """

        def rank(file: str) -> bytes:
            return hashlib.sha256(seed + os.fsencode(file)).digest()

        for file in sorted(self.files(), key=rank):
            if picture := self.load(file, grid):
                return picture
        self._warn(f"no picture suits {grid.rows} x {grid.columns}, so the program draws them", "")
        return None

    def load(self, file: str, grid: Grid) -> Image | None:
        """Reads a file as a picture. If it can't be used, gives None, and warns only once."""
        path = self._path / file
        try:
            status = path.stat()
            version = Version(status.st_size, status.st_ctime_ns)
            if self._unusable.get((file, grid)) != version:
                return read_photo(path, grid)
        except Unusable as error:
            self._unusable[file, grid] = version
            self._warn("a picture is skipped", file, cause=str(error))
        # Such an error may pass, so the file is tried again next time.
        except OSError as error:
            self._warn("a picture is skipped", file, cause=f"unreadable: {error.strerror}")
        return None

    def _warn_of_folder(self, error: OSError) -> None:
        file = os.path.relpath(error.filename, self._path)
        self._warn("a folder of pictures is skipped", file, cause=f"unreadable: {error.strerror}")

    def _warn(self, event: str, file: str, **details: str) -> None:
        if (key := (file, f"{event} {details}")) not in self._warned:
            self._warned.add(key)
            log.warning(event, path=str(self._path / file), **details)
