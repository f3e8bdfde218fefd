"""The pictures that the program draws when the operator has none."""

from random import Random

from PIL.Image import Image

from teahouse.puzzle.grid import Grid
from teahouse.puzzle.pictures.cutting import lookalikes
from teahouse.puzzle.pictures.lanterns import paint_lanterns
from teahouse.puzzle.pictures.pond import paint_pond
from teahouse.puzzle.pictures.scene_canvas import SceneCanvas

SCENES = paint_pond, paint_lanterns


def draw_picture(seed: bytes, grid: Grid) -> Image:
    """Paints a scene, and again in the rare case that two of its pieces look alike."""
    rng = Random(seed)
    while True:
        canvas = SceneCanvas(grid, rng)
        rng.choice(SCENES)(canvas)
        picture = canvas.finished()
        if not any(lookalikes(picture, grid)):
            return picture
