"""Where the seats go around a table."""

from typing import NamedTuple

from textual.geometry import Region

from teahouse.terminal.drawing.canvas import Align

_MIDDLE_COLUMNS = 14


class Spot(NamedTuple):
    area: Region
    align: Align


class Ring(NamedTuple):
    """A table's area, divided among its seats and its middle."""

    others: dict[int, Spot]  # by seat
    top: Region  # free unless the count of seats is even
    middle: Region
    near: Region  # the near seat's, at the bottom


def ring(area: Region, seat_count: int, near_seat: int, near_lines: int) -> Ring:
    """Lays the seats out. Play goes anticlockwise, so the next seat is on the right."""
    far, near = area.shrink((0, 1, 0, 1)).split_horizontal(-near_lines)
    each_side, at_top = divmod(seat_count - 1, 2)
    top, sides = far.split_horizontal(4 if each_side <= 1 else 3)
    side_columns = (sides.width - _MIDDLE_COLUMNS) // 2
    left, rest = sides.split_vertical(side_columns)
    middle, right = rest.split_vertical(-side_columns)
    spots = [
        *(Spot(part, "right") for part in reversed(_stacked(right, each_side))),
        *[Spot(top, "center")] * at_top,
        *(Spot(part, "left") for part in _stacked(left, each_side)),
    ]
    others = {(near_seat + step) % seat_count: spot for step, spot in enumerate(spots, start=1)}
    return Ring(others, top, middle, near)


def _stacked(area: Region, count: int) -> list[Region]:
    if count == 1:
        return [area.shrink((1, 0, 0, 0))]
    lines = area.height // max(1, count)
    return [Region(area.x, area.y + lines * n, area.width, lines) for n in range(count)]
