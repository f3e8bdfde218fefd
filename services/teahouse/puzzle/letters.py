"""Lianliankan's boards as records write them: a letter for each tile."""

import string
from collections import Counter
from collections.abc import Sequence

from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import quoted

_LETTERS = "." + string.ascii_uppercase + string.ascii_lowercase
MAX_PICTURES = len(_LETTERS) - 1


def read_tiles(rows: Sequence[str]) -> tuple[int, ...]:
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise Unreadable(
                f"row {number} of the board has {len(row)} cells, but row 0 has {len(rows[0])}"
            )
    cells = "".join(rows)
    counts = Counter(cells.replace(".", ""))
    if not counts:
        raise Unreadable("the board has no tiles")
    for letter, count in counts.items():
        if letter not in _LETTERS:
            raise Unreadable(f"the board has {quoted(letter)}: a cell is A to Z, a to z, or a dot")
        if count % 2:
            raise Unreadable(f"the board has an odd number of {letter}, so it can't be cleared")
    return tuple(map(_LETTERS.index, cells))


def write_tiles(tiles: Sequence[int], columns: int) -> list[str]:
    cells = "".join(_LETTERS[tile] for tile in tiles)
    return [cells[start : start + columns] for start in range(0, len(cells), columns)]
