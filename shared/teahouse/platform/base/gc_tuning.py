"""Keeps Python's cycle collector from stalling a busy service.

The collector then runs seldom, so a long-lived object in a cycle is freed long after its last use.
"""

import gc
from collections.abc import Callable
from typing import ParamSpec
from weakref import WeakMethod

P = ParamSpec("P")

# Python's default of 700 would scan the tables' objects hundreds of times a second.
_NEW_OBJECTS_BETWEEN_PASSES = 7_000
# The middle generation is kept small, since a pass over it pauses every table. A pass over all
# objects then comes only after some two million more.
_YOUNG_PASSES_TO_A_MIDDLE, _MIDDLE_PASSES_TO_A_FULL = 1, 100


def tune_gc() -> None:
    """Call this once a server has started. Objects that exist by then are never collected."""
    gc.freeze()
    gc.set_threshold(
        _NEW_OBJECTS_BETWEEN_PASSES, _YOUNG_PASSES_TO_A_MIDDLE, _MIDDLE_PASSES_TO_A_FULL
    )


def weakly(method: Callable[P, None]) -> Callable[P, None]:
    """Wraps a method without keeping its object alive. Once that is freed, calls do nothing."""
    weak_method = WeakMethod(method)

    def call(*arguments: P.args, **keywords: P.kwargs) -> None:
        if (alive := weak_method()) is not None:
            alive(*arguments, **keywords)

    return call
