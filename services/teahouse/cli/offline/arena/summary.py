"""The figures of a match."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence

_CONFIDENCE = 0.95
_NEARLY_NORMAL = 10_000  # degrees of freedom beyond which t changes by less than 0.0003


def summarise(deals: Sequence[Sequence[float | None]]) -> dict[str, object]:
    """Works out the figures from each deal's gains, in which None stands for a void round."""
    decided = [gain for gains in deals for gain in gains if gain is not None]
    # The rounds of one deal share their cards, so only whole deals are independent samples.
    means = [statistics.fmean(gain or 0 for gain in gains) for gains in deals]
    return {
        "win_rate": _rounded(sum(gain > 0 for gain in decided) / max(1, len(decided))),
        "gold_per_round": _rounded(statistics.fmean(means)),
        "interval": [_rounded(end) for end in interval(means)],
    }


def interval(samples: Sequence[float]) -> tuple[float, float]:
    """Student's confidence interval for the mean of two or more independent samples."""
    mean, error = statistics.fmean(samples), statistics.stdev(samples) / math.sqrt(len(samples))
    margin = critical_t(len(samples) - 1) * error
    return mean - margin, mean + margin


def critical_t(freedom: int) -> float:
    freedom = min(freedom, _NEARLY_NORMAL)
    low, high = 0.0, math.pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < _CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """P(|t| < √freedom × tan(angle)), which is a finite series for whole degrees of freedom."""
    odd, cosine = freedom % 2, math.cos(angle)
    total, term = 0.0, cosine**odd
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def p99_ms(counts_by_microseconds: Counter[int]) -> float:
    slower_allowed = counts_by_microseconds.total() // 100
    for microseconds in sorted(counts_by_microseconds, reverse=True):
        slower_allowed -= counts_by_microseconds[microseconds]
        if slower_allowed < 0:
            return microseconds / 1000
    return 0.0


def _rounded(figure: float) -> float:
    return round(figure, 4) + 0.0  # never -0.0
