"""The dogs' run: for show only, since the finishing order is drawn before it."""

import math
from collections.abc import Sequence
from itertools import pairwise

from teahouse.dice.dog_race.odds import DOGS
from teahouse.rules.shuffle import RandomStream

LENGTH = 10_000
FRAMES = 24
# Up to this frame, the run has nothing to do with the result.
LAST_FREE_FRAME = 15
_PACE = LENGTH / (FRAMES + 1)
_SURGE = 0.3


def run(finish: Sequence[int], stream: RandomStream) -> list[list[int]]:
    """Each frame's positions by dog, from the start to the winner's crossing the line."""
    free_runs = [_free_run(stream) for _ in DOGS]
    ends = {finish[0]: LENGTH}
    for ahead, dog in pairwise(finish):
        ends[dog] = ends[ahead] - 30 - stream.below(140)
    runs = [_bent_to(free, ends[dog]) for dog, free in zip(DOGS, free_runs, strict=True)]
    return [[round(dog_run[frame]) for dog_run in runs] for frame in range(FRAMES + 1)]


def _free_run(stream: RandomStream) -> list[float]:
    """A pace that swells and fades in two waves, so that the lead keeps changing."""
    waves = [(5 + stream.below(9), stream.below(360)) for _ in range(2)]
    positions = [0.0]
    for frame in range(FRAMES):
        surge = sum(math.sin(math.radians(360 * frame / length + phase)) for length, phase in waves)
        positions.append(positions[-1] + _PACE * (1 + _SURGE * surge / 2))
    return positions


def _bent_to(free: list[float], end: int) -> list[float]:
    """Stretches the last part to reach `end`: gently at first, so that the pace never jumps."""
    last_part = range(LAST_FREE_FRAME + 1, FRAMES + 1)
    strides = [free[frame] - free[frame - 1] for frame in last_part]
    shares = [stride * min(index, 4) for index, stride in enumerate(strides, start=1)]
    stretch = (end - free[-1]) / sum(shares)
    positions = free[: LAST_FREE_FRAME + 1]
    for stride, share in zip(strides, shares, strict=True):
        positions.append(positions[-1] + stride + stretch * share)
    return positions
