"""A screen as a PNG. Each character is set in its own cell, as a terminal does it."""

import subprocess
from html import escape

from rich.cells import cell_len

_WIDTH, _HEIGHT = 12, 24
# The parts of a cell that a block fills: left, top, right and bottom, in eighths.
_BLOCKS = {
    "▀": (0, 0, 8, 4),
    "▌": (0, 0, 4, 8),
    "▐": (4, 0, 8, 8),
    "▏": (0, 0, 1, 8),
    "▊": (0, 0, 6, 8),
    "▝": (4, 0, 8, 4),
    "▘": (0, 0, 4, 4),
} | {block: (0, 7 - n, 8, 8) for n, block in enumerate("▁▂▃▄▅▆▇█")}


def photograph(strips, path):
    shapes, letters = [], []
    for y, strip in enumerate(strips):
        x = 0
        for text, style, _ in strip:
            ink, paper = (
                c.get_truecolor().hex if c else "#000" for c in (style.color, style.bgcolor)
            )
            if style.reverse:
                ink, paper = paper, ink
            shapes.append(_box(x, y, (0, 0, 8 * cell_len(text), 8), paper))
            for character in text:
                if character in _BLOCKS:
                    shapes.append(_box(x, y, _BLOCKS[character], ink))
                elif character != " ":
                    letters.append(_letter(x, y, character, ink, style.bold))
                x += cell_len(character)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH * strips[0].cell_length}" '
        f'height="{_HEIGHT * len(strips)}" font-size="20" text-anchor="middle" '
        'font-family="DejaVu Sans Mono, Noto Sans Mono CJK SC" shape-rendering="crispEdges">'
        f"{''.join(shapes + letters)}</svg>"
    )
    subprocess.run(["rsvg-convert", "--output", path], input=svg.encode(), check=True)


def _box(x, y, eighths, colour):
    left, top, right, bottom = (each / 8 for each in eighths)
    return (
        f'<rect x="{(x + left) * _WIDTH}" y="{(y + top) * _HEIGHT}" fill="{colour}" '
        f'width="{(right - left) * _WIDTH}" height="{(bottom - top) * _HEIGHT}"/>'
    )


def _letter(x, y, character, colour, bold):
    return (
        f'<text x="{(x + cell_len(character) / 2) * _WIDTH}" y="{y * _HEIGHT + 19}" '
        f'fill="{colour}" font-weight="{"bold" if bold else "normal"}">{escape(character)}</text>'
    )
