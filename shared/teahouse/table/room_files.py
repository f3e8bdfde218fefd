"""Which room file a family is served from."""

from pathlib import Path

import structlog

from teahouse.rules.text import nearest

_MISNAMED = 0.75  # how alike a file's name must be to the family's to have been meant for it

log = structlog.get_logger()


def room_file(folder: Path | None, family: str, shipped: Path) -> Path:
    """The operator's own, if the folder has one."""
    if folder is None:
        return shipped
    if (path := folder / f"{family}.toml").exists():
        return path
    names = {
        file.name.lower().partition(".")[0]: file.name
        for file in folder.glob("*.[tT][oO][mM][lL]*")
    }
    if alike := nearest(family, names, _MISNAMED):
        log.warning("serving the shipped rooms", missing=str(path), passed_over=names[alike])
    return shipped
