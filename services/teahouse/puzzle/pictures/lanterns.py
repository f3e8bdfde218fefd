"""Strings of lanterns before the hills, at dusk."""

import math

from teahouse.puzzle.pictures.scene_canvas import Colour, SceneCanvas, mix, oval, petal

_GLOW, _GOLD, _NIGHT = (255, 238, 190), (240, 192, 84), (26, 24, 56)
_SKIES = [
    [(34, 36, 100), (132, 76, 150), (250, 150, 110), (255, 210, 140)],
    [(18, 56, 104), (48, 128, 164), (180, 214, 196), (255, 226, 170)],
    [(70, 30, 92), (186, 72, 120), (252, 164, 96), (255, 216, 150)],
]
_PAPERS = [
    (222, 44, 44),
    (222, 44, 44),
    (244, 124, 36),
    (248, 190, 56),
    (236, 96, 148),
    (52, 168, 136),
    (76, 140, 220),
    (160, 100, 208),
]


def paint_lanterns(canvas: SceneCanvas) -> None:
    rng = canvas.rng
    sky = rng.choice(_SKIES)
    canvas.wash([[colour, mix(colour, sky[0], 0.3)] for colour in sky])
    for spot in canvas.spots(0.5) + canvas.spots(0.5) + canvas.spots(0.5):
        canvas.disc(spot, rng.uniform(0.006, 0.016), _GLOW, 0.8)
    moon = complex(canvas.width * rng.uniform(0.15, 0.85), canvas.height * 0.24)
    for size, opacity in (1.7, 0.08), (1.3, 0.12), (1, 0.95):
        canvas.disc(moon, size * min(canvas.width, canvas.height) * 0.16, _GLOW, opacity)
    for ridge in range(4):
        _hills(
            canvas, 0.5 + 0.13 * ridge, mix(mix(sky[1], sky[2], 0.4), _NIGHT, 0.25 * ridge + 0.1)
        )
    for row in range(canvas.height):
        _string_of_lanterns(canvas, row)


def _hills(canvas: SceneCanvas, level: float, colour: Colour) -> None:
    waves = [(speed, canvas.rng.uniform(0, math.tau)) for speed in (5, 11, 23, 47)]

    def skyline(across: float) -> complex:
        rise = sum(0.4 / speed * math.sin(speed * across + phase) for speed, phase in waves)
        return complex(canvas.width * across, canvas.height * (level + rise))

    bottom = canvas.height * 1j
    canvas.shape([bottom, *(skyline(s / 120) for s in range(121)), bottom + canvas.width], colour)


def _string_of_lanterns(canvas: SceneCanvas, row: int) -> None:
    rng = canvas.rng
    speed, phase = rng.uniform(0.7, 1.3), rng.uniform(0, math.tau)

    def string(across: float) -> complex:
        return complex(across, row + 0.08 + 0.13 * math.sin(speed * across + phase))

    canvas.stroke([string(step / 8) for step in range(8 * canvas.width + 1)], 0.012, _GOLD)
    for column in range(canvas.width):
        flag = column + rng.uniform(-0.12, 0.02)
        corners = [string(flag), string(flag + 0.14), string(flag + 0.07) + 0.17j]
        canvas.shape(corners, rng.choice(_PAPERS))
        _lantern(canvas, string(column + rng.uniform(0.28, 0.72)))


def _lantern(canvas: SceneCanvas, hook: complex) -> None:
    rng = canvas.rng
    paper = rng.choice(_PAPERS)
    wide, tall = rng.choice([(0.27, 0.19), (0.22, 0.21), (0.15, 0.25), (0.19, 0.14)])
    down = complex(rng.uniform(-0.16, 0.16), 1)
    right = down * -1j
    centre = hook + down * (tall + rng.uniform(0.08, 0.24))
    foot = centre + down * (tall + 0.07)
    for halo in 0.12, 0.06:
        canvas.shape(oval(centre, right * (wide + halo), down * (tall + halo)), _GLOW, 0.1)
    canvas.stroke([hook, foot], 0.012, _GOLD)
    canvas.shape(petal(foot - down * 0.02, foot + down * 0.18, 0.16), mix(paper, _GLOW, 0.2))
    reach = down * (tall + 0.03)
    canvas.stroke([centre - reach, centre + reach], wide * 0.8, _GOLD)
    for share, light in (1, 0), (0.72, 0.2), (0.36, 0.45):
        rib = oval(centre, right * wide * share, down * tall)
        canvas.shape(rib, mix(paper, _GLOW, light))
        canvas.stroke(rib, 0.007, mix(paper, _NIGHT, 0.25))
