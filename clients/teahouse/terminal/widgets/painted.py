"""A widget whose content is drawn on a canvas."""

from collections.abc import Callable

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from teahouse.terminal.drawing.canvas import Canvas


class Painted(Widget):
    class Acted(Message):
        """A click has done something."""

    def __init__(
        self, draw: Callable[[Canvas], None], style: str, id: str, classes: str = ""
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.drags = False
        self._draw, self._style = draw, style
        self._canvas = Canvas(0, 0, style)
        self._strips: list[Strip] = []
        self._pressed: Region | None = None

    def repaint(self) -> None:
        if not self.size:
            return
        self._canvas = Canvas(*self.size, self._style)
        self._draw(self._canvas)
        before, self._strips = self._strips, self._canvas.strips()
        for y, strip in enumerate(self._strips):
            if before[y : y + 1] != [strip]:
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def on_resize(self) -> None:
        self.repaint()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = None
        if event.button == 1:
            self._pressed = self._act_at(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self.drags and self._pressed and not self._pressed.contains_point(event.offset):
            self._act_at(event)
        self._pressed = None

    def _act_at(self, event: events.MouseEvent) -> Region | None:
        if not (target := self._canvas.target_at(event.x, event.y)):
            return None
        area, act = target
        act()
        self.post_message(self.Acted())
        return area
