"""Something that the player can do, by its key or by a click on its button."""

from collections.abc import Callable
from typing import NamedTuple


class Action(NamedTuple):
    key: str  # as Textual names it, such as "p" or "enter"
    label: str
    act: Callable[[], object]
