"""Prints what a command found: as a table, or as JSON with one object a line."""

import json
import unicodedata
from collections.abc import Mapping, Sequence

from google.protobuf.timestamp_pb2 import Timestamp
from rich.cells import cell_len

Figures = Mapping[str, object]
# Control characters, line breaks, and the marks that reorder text.
_ACTIVE = ("Cc", "Cf", "Zl", "Zp")
_JOINERS = "\u200c\u200d"


def print_figures(figures: Figures, as_json: bool) -> None:
    """Prints one thing, with a line for each of its figures."""
    if as_json:
        print(json.dumps(figures, default=_time))
        return
    width = max(map(len, figures))
    for name, value in figures.items():
        print(f"{name.replace('_', ' '):<{width}}  {_shown(value)}")


def print_rows(rows: Sequence[Figures], as_json: bool) -> None:
    """Prints several things that have the same figures, with a line for each thing."""
    if as_json:
        for row in rows:
            print_figures(row, as_json)
        return
    if not rows:
        print("none")
        return
    columns = [_column(name, [row.get(name) for row in rows]) for name in rows[0]]
    for cells in zip(*columns, strict=True):
        print("  ".join(cells).rstrip())


def inert(text: str) -> str:
    """Users' text, with nothing left that a terminal would act on."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in _ACTIVE and character not in _JOINERS
        else character
        for character in text
    )


def _column(name: str, values: list[object]) -> list[str]:
    cells = [name.replace("_", " "), *map(_shown, values)]
    width = max(map(cell_len, cells))
    if all(value is None or type(value) in (int, float) for value in values):
        return [cell.rjust(width) for cell in cells]
    return [cell + " " * (width - cell_len(cell)) for cell in cells]


def _shown(value: object) -> str:
    match value:
        case None | "":
            return "-"
        case bool():
            return "yes" if value else "no"
        case Timestamp():
            return f"{value.ToDatetime():%Y-%m-%dT%H:%M:%SZ}"
        case Mapping():
            return " ".join(f"{_shown(key)}={_shown(item)}" for key, item in value.items()) or "-"
        case list() | tuple():
            return ", ".join(map(_shown, value)) or "-"
    return inert(str(value))


def _time(value: object) -> str:
    if not isinstance(value, Timestamp):
        raise TypeError(f"{type(value).__name__} is not a figure")
    return value.ToJsonString()
