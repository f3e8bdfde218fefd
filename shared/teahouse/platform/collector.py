"""Keeps Python's cycle collector from stalling a busy service."""

import gc

# Python's own 700 has it search the tables' objects hundreds of times a second.
_NEW_OBJECTS_BETWEEN_PASSES = 20_000


def calm_collector() -> None:
    """Call it once a process that only serves has started: what it has now, it keeps for good."""
    gc.freeze()
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_PASSES)
