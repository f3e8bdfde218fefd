"""A way to play a seat, as a bot or a baseline does."""

from collections.abc import Callable
from typing import Any, TypeAlias

from teahouse.rules.shuffle import RandomStream

# It takes the seat's view, its choices and its own random stream, and gives a move.
Strategy: TypeAlias = Callable[[Any, Any, RandomStream], Any]
