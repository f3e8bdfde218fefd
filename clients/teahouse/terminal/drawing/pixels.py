"""Images in half-block colour: each cell is two pixels, one above the other."""

from PIL import Image
from rich.color import Color
from rich.style import Style
from textual.geometry import Region

from teahouse.terminal.drawing.canvas import Canvas


def draw_image(canvas: Canvas, x: int, y: int, image: Image.Image) -> Region:
    """The image is RGB or RGBA, and its height is even. The table shows through a clear pixel."""
    data = image.convert("RGBA").tobytes()

    def colour(column: int, row: int) -> Color | None:
        start = 4 * (row * image.width + column)
        red, green, blue, opacity = data[start : start + 4]
        return Color.from_rgb(red, green, blue) if opacity else None

    for line in range(image.height // 2):
        for column in range(image.width):
            upper, lower = colour(column, 2 * line), colour(column, 2 * line + 1)
            if upper:
                canvas.put(x + column, y + line, "▀", Style.from_color(upper, lower))
            elif lower:
                canvas.put(x + column, y + line, "▄", Style.from_color(lower))
    return Region(x, y, image.width, image.height // 2)
