"""Dice."""

from rich.text import Text

from teahouse.terminal.drawing import palette
from teahouse.terminal.drawing.canvas import Canvas

DIE_COLUMNS = 7

_PIPS = {
    1: ("     ", "  ●  ", "     "),
    2: ("●    ", "     ", "    ●"),
    3: ("●    ", "  ●  ", "    ●"),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}


def chip(face: int, paper: str = palette.IVORY) -> Text:
    return Text(f" {face} ", _style(face, paper))


def draw_die(canvas: Canvas, x: int, y: int, face: int, paper: str) -> None:
    for line, pips in enumerate(_PIPS[face]):
        canvas.put(x, y + line, f" {pips} ", _style(face, paper))


def _style(face: int, paper: str) -> str:
    return f"bold {palette.RED if face in (1, 4) else palette.BLUE} on {paper}"
