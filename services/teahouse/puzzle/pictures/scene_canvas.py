"""A surface to paint scenes on. A point is x + yj, in cells from the top left."""

import cmath
from collections.abc import Iterable, Sequence
from random import Random

from PIL import Image, ImageDraw

from teahouse.puzzle.grid import Grid
from teahouse.puzzle.pictures.cutting import side_pixels

Colour = tuple[int, int, int]
_OVERSAMPLING = 2  # Pillow's shapes have hard edges


class SceneCanvas:
    """An image that a scene is painted on, with the random numbers that vary the scene."""

    def __init__(self, grid: Grid, rng: Random) -> None:
        self.height, self.width = grid
        self.rng = rng
        self._scale = side_pixels(grid) * _OVERSAMPLING
        self._image = Image.new("RGB", (self.width * self._scale, self.height * self._scale))
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def finished(self) -> Image.Image:
        return self._image.reduce(_OVERSAMPLING)

    def spots(self, stray: float) -> list[complex]:
        """One point near the middle of each cell, in random order."""
        spots = [
            complex(column + 0.5, row + 0.5) + self.offset(stray)
            for row in range(self.height)
            for column in range(self.width)
        ]
        self.rng.shuffle(spots)
        return spots

    def offset(self, most: float) -> complex:
        return complex(self.rng.uniform(-most, most), self.rng.uniform(-most, most))

    def heading(self) -> complex:
        return cmath.rect(1, self.rng.uniform(0, cmath.tau))

    def wash(self, rows: Sequence[Sequence[Colour]]) -> None:
        """Covers everything, blending smoothly between a lattice of colours."""
        levels = bytes(level for row in rows for colour in row for level in colour)
        lattice = Image.frombytes("RGB", (len(rows[0]), len(rows)), levels)
        smooth = lattice.resize((self.width * 64, self.height * 64), Image.Resampling.BICUBIC)
        self._image.paste(smooth.resize(self._image.size, Image.Resampling.NEAREST))

    def shape(self, outline: Iterable[complex], colour: Colour, opacity: float = 1) -> None:
        self._draw.polygon(self._pixels(outline), (*colour, round(255 * opacity)))

    def disc(self, centre: complex, radius: float, colour: Colour, opacity: float = 1) -> None:
        [pixel] = self._pixels([centre])
        self._draw.circle(pixel, radius * self._scale, (*colour, round(255 * opacity)))

    def stroke(
        self, points: Iterable[complex], width: float, colour: Colour, opacity: float = 1
    ) -> None:
        ink = (*colour, round(255 * opacity))
        self._draw.line(self._pixels(points), ink, round(width * self._scale))

    def _pixels(self, points: Iterable[complex]) -> list[tuple[float, float]]:
        return [(point.real * self._scale, point.imag * self._scale) for point in points]


def oval(centre: complex, across: complex, down: complex, turn: float = 1) -> list[complex]:
    """The outline with these half-axes, or a part of it that starts from the first."""
    angles = (cmath.rect(1, cmath.tau * turn * step / 40) for step in range(41))
    return [centre + across * angle.real + down * angle.imag for angle in angles]


def petal(root: complex, tip: complex, plumpness: float) -> list[complex]:
    steps = [step / 10 for step in range(11)]
    side = [complex(along, plumpness * 4 * along * (1 - along)) for along in steps]
    outline = side + [point.conjugate() for point in reversed(side)]
    return [root + (tip - root) * point for point in outline]


def mix(first: Colour, second: Colour, share_of_second: float) -> Colour:
    red, green, blue = (
        round(a + (b - a) * share_of_second) for a, b in zip(first, second, strict=True)
    )
    return red, green, blue
