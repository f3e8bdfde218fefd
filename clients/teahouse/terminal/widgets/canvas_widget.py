"""A widget whose content is drawn on a canvas."""

from collections.abc import Callable

from textual import events
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from teahouse.terminal.drawing.canvas import Canvas


class CanvasWidget(Widget):
    """Shows whatever a function draws on a canvas, and passes clicks on to that canvas."""

    class Acted(Message):
        """A click may have changed something."""

    def __init__(
        self, draw: Callable[[Canvas], None], style: str, id: str, classes: str = ""
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._draw, self._style = draw, style
        self._canvas = Canvas(0, 0, style)
        self._strips: list[Strip] = []
        self._pressed_at: Offset | None = None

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
        self._pressed_at = event.offset if event.button == 1 else None

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._pressed_at is not None:
            self._canvas.release(self._pressed_at, event.offset)
            self._pressed_at = None
            self.post_message(self.Acted())
