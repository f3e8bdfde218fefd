"""Reads one of the operator's files as a picture to cut."""

import stat
import warnings
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from teahouse.puzzle.grid import Grid, write_cell
from teahouse.puzzle.pictures.cutting import lookalikes, picture_size

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
MAX_MEGABYTES = 40
MAX_MEGAPIXELS = 25
MAX_JPEG_MEGAPIXELS = 65  # a JPEG is shrunk as it is decoded

# The limits above are tighter than Pillow's own, and their warning names the file.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class Unusable(Exception):
    """What a file holds makes no jigsaw. The message says why."""


def read_photo(path: Path, grid: Grid) -> Image.Image:
    """Reads a photo upright, and cropped about its centre. Raises Unusable or OSError."""
    data, size = _read_bytes(path), picture_size(grid)
    try:
        picture = _decode(data, size)
    except Unusable:
        raise
    except UnidentifiedImageError as error:
        raise Unusable(f"unreadable: it is none of {', '.join(FORMATS)}") from error
    except Image.DecompressionBombError as error:
        raise Unusable(f"huge: far over {MAX_JPEG_MEGAPIXELS} megapixels") from error
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise Unusable(f"unreadable: {error}") from error
    for cells in lookalikes(picture, grid):
        first, second = (write_cell(grid.cell(cell)) for cell in cells)
        other = "itself turned" if first == second else f"that at {second}"
        raise Unusable(
            f"too plain for {grid.rows} x {grid.columns}: the piece at {first} looks like {other}"
        )
    return picture


def _read_bytes(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unusable("unreadable: it is not a regular file")
    if status.st_size > MAX_MEGABYTES * 10**6:
        raise Unusable(f"huge: {status.st_size:,} bytes is over {MAX_MEGABYTES} MB")
    return path.read_bytes()


def _decode(data: bytes, size: tuple[int, int]) -> Image.Image:
    with Image.open(BytesIO(data), formats=FORMATS) as photo:
        most = MAX_JPEG_MEGAPIXELS if photo.format in ("JPEG", "MPO") else MAX_MEGAPIXELS
        if photo.width * photo.height > most * 10**6:
            raise Unusable(f"huge: {photo.width} x {photo.height} is over {most} megapixels")
        photo.draft(None, (max(size), max(size)))  # it may yet be turned on its side
        ImageOps.exif_transpose(photo, in_place=True)
        fitted = ImageOps.fit(_opaque(photo), size, Image.Resampling.LANCZOS)
        return _in_srgb(fitted, photo.info.get("icc_profile"))


def _opaque(photo: Image.Image) -> Image.Image:
    """Converts to RGB over white, except from CMYK, whose colour profile needs all four inks."""
    if photo.mode == "CMYK":
        return photo
    if photo.mode.startswith("I;16"):  # converting would clip it to white
        photo = photo.convert("I").point(lambda level: level / 257)
    if not photo.has_transparency_data:
        return photo.convert("RGB")
    layer, paper = photo.convert("RGBA"), Image.new("RGB", photo.size, "white")
    paper.paste(layer, mask=layer)
    return paper


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """A profile that is damaged, or is for other channels than the picture has, is ignored."""
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            embedded = ImageCms.ImageCmsProfile(BytesIO(profile))
            if embedded.profile.xcolor_space == "GRAY" and _is_grey(picture):
                picture = picture.convert("L")
            srgb = ImageCms.createProfile("sRGB")
            transform = ImageCms.buildTransform(embedded, srgb, picture.mode, "RGB")
            picture = transform.apply(picture)
    return picture.convert("RGB")


def _is_grey(picture: Image.Image) -> bool:
    return len({band.tobytes() for band in picture.split()}) == 1
