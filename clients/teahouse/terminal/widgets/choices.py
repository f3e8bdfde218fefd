"""Filling a list with text that is never markup."""

from collections.abc import Iterable

from rich.text import Text
from textual.widgets import OptionList


def set_choices(choices: OptionList, labels: Iterable[str]) -> None:
    """Replaces a list's choices, and leaves the highlight where it was."""
    highlighted = choices.highlighted or 0
    choices.set_options(map(Text, labels))
    choices.highlighted = highlighted
