"""Puts back the parts that an update leaves out."""

from typing import Any

_WHOLE_PARTS = "view", "prompt", "choices"


class LastParts:
    """Keeps its own copy of the last update, since a caller may change the one that it is given."""

    def __init__(self) -> None:
        self._last: Any = None

    def make_whole(self, update: Any) -> None:
        if update.HasField("unchanged"):
            if update.unchanged.table:
                self._last.table.ClearField("deadline")
                update.table.MergeFrom(self._last.table)
            for part in _WHOLE_PARTS:
                if getattr(update.unchanged, part):
                    getattr(update, part).CopyFrom(getattr(self._last, part))
            update.ClearField("unchanged")
        self._last = type(update)()
        self._last.CopyFrom(update)
