"""A grid of terminal cells that knows what a click on each one does."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Offset, Region
from textual.strip import Strip

Align = Literal["left", "center", "right"]
_Spot = tuple[Region, Callable[[], object]]

_CONSOLE = Console()
_COVERED = ""  # the second cell of a wide character


class Canvas:
    """The cells that a widget draws text into, and the areas that answer clicks and drags."""

    def __init__(self, width: int, height: int, style: str) -> None:
        self.area = Region(0, 0, width, height)
        self._style = Style.parse(style)
        self._rows = [[(" ", self._style)] * width for _ in range(height)]
        self._targets: list[_Spot] = []
        self._sources: list[_Spot] = []

    def put(self, x: int, y: int, text: str, style: str | Style = "") -> Region:
        """Draws whatever of the text fits the canvas, and gives the cells that it took."""
        start = x
        if 0 <= y < self.area.height:
            row = self._rows[y]
            full_style = self._style + (Style.parse(style) if isinstance(style, str) else style)
            for character in text:
                width = cell_len(character)
                if width and 0 <= x <= len(row) - width:
                    _blank_cut_halves(row, x, x + width)
                    row[x : x + width] = [(character, full_style), (_COVERED, full_style)][:width]
                elif not width and character.isprintable() and max(start, 0) < x <= len(row):
                    base = x - 1 if row[x - 1][0] else x - 2
                    row[base] = row[base][0] + character, full_style  # a combining mark
                x += width
        return Region(start, y, cell_len(text), 1)

    def write(self, area: Region, text: Text | str, align: Align = "center") -> Region:
        """Draws text on the area's first line, cut short if need be."""
        line = Text.assemble(text)
        line.truncate(max(1, area.width), overflow="ellipsis")
        x = start = aligned(area, line.cell_len, align)
        for segment in line.render(_CONSOLE):
            x = self.put(x, area.y, segment.text, segment.style or "").right
        return Region(start, area.y, x - start, 1)

    def flow(self, area: Region, pieces: Sequence[Text], align: Align, gap: str = " ") -> None:
        """Wraps the pieces onto the area's lines. If they overflow, the last are the ones shown."""
        lines: list[Text] = []
        for piece in pieces:
            if lines and lines[-1].cell_len + len(gap) + piece.cell_len <= area.width:
                lines[-1] = Text.assemble(lines[-1], gap, piece)
            else:
                lines.append(piece)
        for number, line in enumerate(lines[max(0, len(lines) - area.height) :]):
            self.write(below(area, number), line, align)

    def on_click(self, area: Region, act: Callable[[], object]) -> None:
        self._targets.append((area, act))

    def on_drag(self, area: Region, pick_up: Callable[[], object]) -> None:
        """A drag from here picks something up, and then clicks where it ends."""
        self._sources.append((area, pick_up))

    def release(self, pressed_at: Offset, released_at: Offset) -> None:
        source, target = _at(self._sources, pressed_at), _at(self._targets, released_at)
        if target and target[0].contains_point(pressed_at):
            target[1]()
        elif target and source:
            source[1]()
            target[1]()

    def strips(self) -> list[Strip]:
        return [Strip(_segments(row), self.area.width) for row in self._rows]


def below(area: Region, lines: int, height: int | None = None) -> Region:
    """What is left of the area under its first lines."""
    left = max(0, area.height - lines)
    return Region(area.x, area.y + lines, area.width, left if height is None else height)


def aligned(area: Region, width: int, align: Align) -> int:
    spare = max(0, area.width - width)
    return area.x + {"left": 0, "center": spare // 2, "right": spare}[align]


def _at(spots: list[_Spot], point: Offset) -> _Spot | None:
    return next((spot for spot in reversed(spots) if spot[0].contains_point(point)), None)


def _blank_cut_halves(row: list[tuple[str, Style]], start: int, end: int) -> None:
    if row[start][0] == _COVERED:
        row[start - 1] = " ", row[start - 1][1]
    if end < len(row) and row[end][0] == _COVERED:
        row[end] = " ", row[end][1]


def _segments(row: list[tuple[str, Style]]) -> list[Segment]:
    runs = groupby(row, key=lambda cell: cell[1])
    return [Segment("".join(text for text, _ in cells), style) for style, cells in runs]
