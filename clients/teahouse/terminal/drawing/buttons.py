"""A line of actions, each with its key."""

from collections.abc import Iterable

from rich.text import Text
from textual.geometry import Region

from teahouse.terminal.action import Action
from teahouse.terminal.drawing import palette
from teahouse.terminal.drawing.canvas import Canvas, aligned

_KEY_NAMES = {
    "enter": "Enter",
    "escape": "Esc",
    "tab": "Tab",
    "space": "Space",
    "question_mark": "?",
    "left": "←",
    "right": "→",
    "plus": "+",
    "minus": "-",
    "f2": "F2",
    "home": "Home",
    "end": "End",
}


def draw_buttons(canvas: Canvas, area: Region, actions: Iterable[Action], *, bold: bool) -> None:
    buttons = [(action, _button(action, bold)) for action in actions]
    if sum(text.cell_len for _, text in buttons) > area.width:  # the plain ones are narrower
        buttons = [(action, _button(action, bold=False)) for action, _ in buttons]
    width = sum(text.cell_len for _, text in buttons)
    gap = int(width + len(buttons) <= area.width)
    x = aligned(area, width + gap * (len(buttons) - 1), "center" if bold else "left")
    for action, text in buttons:
        spot = canvas.write(Region(x, area.y, text.cell_len, 1), text)
        canvas.on_click(spot, action.act)
        x = spot.right + gap


def _button(action: Action, bold: bool) -> Text:
    key = _KEY_NAMES.get(action.key, action.key)
    if bold:
        return Text.assemble((f" {key} ", palette.KEY), (f" {action.label} ", palette.BUTTON))
    return Text.assemble((f" {key}", f"bold {palette.GOLD}"), f" {action.label}")
