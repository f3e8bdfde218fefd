"""Something that the player can do, by its key or by a click on its button."""

from collections.abc import Callable
from typing import NamedTuple


class Action(NamedTuple):
    """A key, its label on the button, and what it does."""

    key: str  # as Textual names it, such as "p" or "enter"
    label: str
    act: Callable[[], object]
