"""A lotus pond with koi, from above."""

import cmath
import math
from itertools import cycle

from teahouse.puzzle.pictures.scene_canvas import SceneCanvas, mix, oval, petal

_WHITE, _INK = (252, 248, 240), (16, 34, 48)
_WATERS = [(16, 78, 112), (24, 120, 140), (70, 170, 170), (36, 84, 148), (30, 122, 108)]
_LEAVES = [(70, 150, 70), (124, 182, 76), (44, 124, 84), (164, 196, 88)]
_BLOOMS = [(236, 96, 148), (250, 176, 196), (176, 120, 216), (250, 208, 92), (226, 70, 96)]
_KOI = [
    (_WHITE, (222, 56, 36)),
    ((246, 128, 32), _WHITE),
    ((250, 196, 56), (236, 120, 28)),
    ((216, 52, 40), _INK),
    (_WHITE, _INK),
]
_SHADOW = 0.03 + 0.05j


def paint_pond(canvas: SceneCanvas) -> None:
    rng = canvas.rng
    canvas.wash([rng.choices(_WATERS, k=4) for _ in range(3)])
    for spot in canvas.spots(0.5)[::2]:
        for radius in 0.2, 0.36, 0.56:
            canvas.stroke(oval(spot, radius, radius * 1j), 0.012, _WHITE, 0.34 - radius / 2.2)
    spots = canvas.spots(0.2)
    for spot in spots[::2]:
        _koi(canvas, spot)
    for spot, blooms in zip(spots[1::2], cycle([True, False, True])):
        _leaf(canvas, spot + canvas.offset(0.12), rng.uniform(0.3, 0.46))
        if blooms:
            _lotus(canvas, spot + canvas.offset(0.16), rng.uniform(0.24, 0.34))
        else:
            _leaf(canvas, spot + 0.42 * canvas.heading(), rng.uniform(0.14, 0.22))
    for spot in canvas.spots(0.5):
        canvas.shape(petal(spot, spot + 0.12 * canvas.heading(), 0.3), rng.choice(_BLOOMS))


def _leaf(canvas: SceneCanvas, centre: complex, radius: float) -> None:
    green, notch = canvas.rng.choice(_LEAVES), radius * canvas.heading()
    outline = [centre, *oval(centre, notch, notch * 1j, turn=0.93)]
    canvas.shape([point + _SHADOW for point in outline], _INK, 0.3)
    canvas.shape(outline, green)
    for rim in outline[3::4]:
        canvas.stroke([centre, centre + 0.88 * (rim - centre)], 0.012, mix(green, _WHITE, 0.3))
    canvas.stroke([*outline, centre], 0.012, mix(green, _INK, 0.3))


def _lotus(canvas: SceneCanvas, centre: complex, radius: float) -> None:
    colour, heading = canvas.rng.choice(_BLOOMS), canvas.heading()
    for ring, (length, petals) in enumerate([(1, 9), (0.78, 7), (0.52, 5)]):
        for number in range(petals):
            tip = centre + heading * cmath.rect(radius * length, math.tau * number / petals + ring)
            outline = petal(centre, tip, 0.26)
            canvas.shape(outline, mix(colour, _WHITE, 0.3 * ring))
            canvas.stroke(outline, 0.006, mix(colour, _INK, 0.2))
    canvas.disc(centre, radius * 0.17, (248, 196, 48))


def _koi(canvas: SceneCanvas, centre: complex) -> None:
    rng = canvas.rng
    skin, marks = rng.choice(_KOI)
    ahead, bend = rng.uniform(0.75, 1) * canvas.heading(), rng.uniform(-0.6, 0.6)

    def at(along: float, aside: float = 0) -> complex:
        """From the nose, at 0, to the root of the tail, at 1; aside, the flanks are at ±1."""
        girth = 0.02 * along + 0.29 * math.sqrt(along) * (1 - along) ** 1.1
        return centre + ahead * complex(0.55 - along, bend * (along - 0.3) ** 2 + aside * girth)

    steps = [(step / 24) ** 1.5 for step in range(25)]
    body = [at(along, 1) for along in steps] + [at(along, -1) for along in reversed(steps)]
    canvas.shape([point + _SHADOW for point in body], _INK, 0.3)
    fin = mix(skin, _WHITE, 0.4)
    for side in 1, -1:
        canvas.shape(petal(at(0.24, side * 0.7), at(0.4, side * 2.4), 0.26), fin, 0.8)
        canvas.shape(petal(at(0.6, side * 0.6), at(0.73, side * 2.2), 0.2), fin, 0.8)
        tail_tip = at(1) + (at(1) - at(0.75)) * cmath.rect(1, side * 0.5)
        canvas.shape(petal(at(0.94), tail_tip, 0.2), fin, 0.85)
    canvas.shape(body, skin)
    for along in rng.sample([0.2, 0.32, 0.44, 0.56, 0.68], 3):
        lean = rng.uniform(-0.25, 0.25)
        middle = at(along, lean)
        canvas.shape(oval(middle, 0.085 * ahead, at(along, lean + 0.68) - middle), marks)
    for side in 1, -1:
        canvas.disc(at(0.08, side * 0.62), 0.014, _INK)
