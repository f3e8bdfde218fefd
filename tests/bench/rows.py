"""A line of the benchmark's table."""

from typing import NamedTuple

_NOTABLY_STOLEN = 0.02


class Row(NamedTuple):
    measure: str
    value: float
    unit: str
    target: float | None
    detail: str = ""
    more_is_better: bool = False

    @property
    def is_met(self):
        if self.target is None:
            return True
        return self.value >= self.target if self.more_is_better else self.value <= self.target

    def __str__(self):
        target = "" if self.target is None else _figure(self.target)
        missed = "" if self.is_met else ": **missed**"
        value = f"{_figure(self.value)} {self.unit}".strip()
        return f"| {self.measure} | {value} | {target}{missed} | {self.detail} |"


def _figure(number):
    return f"{number:.3g}" if number < 100 else f"{number:,.0f}"


def cpu_detail(tally):
    parts = ", ".join(f"{name} {micros:.0f}" for name, micros in tally.micros_a_move.items())
    rounds = f", {tally.moves / tally.rounds:.0f} a round" if tally.rounds else ""
    detail = f"{tally.moves / tally.seconds:,.0f} moves a second{rounds}; µs: {parts}"
    stolen = tally.stolen_seconds / tally.seconds
    return (
        f"{detail}; the host took {stolen:.0%} of the time" if stolen >= _NOTABLY_STOLEN else detail
    )
