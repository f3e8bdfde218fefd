"""Finds the families of games without importing them."""

from functools import cache
from pathlib import Path

import teahouse


@cache
def family_names() -> list[str]:
    """A family is any package of `teahouse` with a games.py."""
    lists = (path for root in teahouse.__path__ for path in Path(root).glob("*/games.py"))
    return sorted({path.parent.name for path in lists})
