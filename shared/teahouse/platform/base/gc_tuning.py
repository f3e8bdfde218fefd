"""Keeps Python's cycle collector from stalling a busy service.

It runs seldom, and so what lives long must not be in a cycle, or it stays long after its end.
"""

import gc
from collections.abc import Callable
from typing import ParamSpec
from weakref import WeakMethod

P = ParamSpec("P")

# Python's own 700 has it search the tables' objects hundreds of times a second.
_NEW_OBJECTS_BETWEEN_PASSES = 20_000


def tune_gc() -> None:
    """Call it once a process that only serves has started: what it has now, it keeps for good."""
    gc.freeze()
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_PASSES)


def weakly(method: Callable[P, None]) -> Callable[P, None]:
    """For a part to call its owner without a cycle. Once the owner has gone, it does nothing."""
    weak_method = WeakMethod(method)

    def call(*arguments: P.args, **keywords: P.kwargs) -> None:
        if (alive := weak_method()) is not None:
            alive(*arguments, **keywords)

    return call
