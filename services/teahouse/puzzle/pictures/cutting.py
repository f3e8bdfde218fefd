"""Cuts a picture into pieces that give nothing away but how they look."""

from collections.abc import Iterator
from io import BytesIO
from itertools import combinations

from PIL.Image import Image

from teahouse.puzzle.grid import Grid
from teahouse.puzzle.jigsaw.cut import QUARTER_TURNS, Cut
from teahouse.v1.puzzle_pb2 import GetJigsawImagesResponse

_LONGEST_PIECE_PIXELS = 192
_LONGEST_PICTURE_PIXELS = 1152
_JPEG_BLOCK_PIXELS = 16
_JPEG_QUALITY = 85
# Two pieces look different if, in some patch, their mean red, green or blue is this far apart.
_PATCHES_ACROSS = 8
_VISIBLE_DIFFERENCE = 16


def side_pixels(grid: Grid) -> int:
    """A piece's side, in whole JPEG blocks, since a part block would mark two of its edges."""
    side = min(_LONGEST_PIECE_PIXELS, _LONGEST_PICTURE_PIXELS // max(grid))
    return side - side % _JPEG_BLOCK_PIXELS


def picture_size(grid: Grid) -> tuple[int, int]:
    return grid.columns * side_pixels(grid), grid.rows * side_pixels(grid)


def lookalikes(picture: Image, grid: Grid) -> Iterator[tuple[int, int]]:
    """The cells that a player could mix up. One that looks the same when turned is given twice."""
    patches = picture.reduce(side_pixels(grid) // _PATCHES_ACROSS)
    looks = [
        [_piece(patches, grid, cell, turns).tobytes() for turns in range(QUARTER_TURNS)]
        for cell in range(grid.size)
    ]
    for cell, (upright, *turned) in enumerate(looks):
        if any(_look_alike(upright, other) for other in turned):
            yield cell, cell
    for first, second in combinations(range(grid.size), 2):
        if any(_look_alike(looks[first][0], other) for other in looks[second]):
            yield first, second


def cut_up(picture: Image, grid: Grid, cut: Cut) -> GetJigsawImagesResponse:
    pieces = [
        _jpeg(_piece(picture, grid, cell, turns))
        for cell, turns in zip(cut.cells, cut.turns, strict=True)
    ]
    # Pieces are padded to one length. Otherwise a client could compress each cell of the picture,
    # and match it to a piece by its size.
    longest = max(map(len, pieces))
    return GetJigsawImagesResponse(
        picture=_jpeg(picture),
        pieces=[_padded(piece, longest) for piece in pieces],
        side_pixels=side_pixels(grid),
    )


def _piece(picture: Image, grid: Grid, cell: int, turns_needed: int) -> Image:
    side = picture.width // grid.columns
    top, left = (side * index for index in divmod(cell, grid.columns))
    return picture.crop((left, top, left + side, top + side)).rotate(90 * turns_needed)


def _look_alike(first: bytes, second: bytes) -> bool:
    return all(abs(a - b) < _VISIBLE_DIFFERENCE for a, b in zip(first, second, strict=True))


def _jpeg(image: Image) -> bytes:
    """Encodes with the standard tables and no metadata, so that every image has the same header."""
    bare, data = image.copy(), BytesIO()
    bare.info = {}
    bare.save(data, "JPEG", quality=_JPEG_QUALITY)
    return data.getvalue()


def _padded(jpeg: bytes, length: int) -> bytes:
    """JPEG allows any number of 0xFF bytes before a marker, here the closing one."""
    return jpeg[:-2].ljust(length - 2, b"\xff") + jpeg[-2:]
