import asyncio
import gc
import os
import random
import struct
import zlib
from collections import Counter
from contextlib import closing
from functools import cache
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageOps, ImageStat
from structlog.testing import capture_logs

from teahouse.cli.base.catalog import find_game
from teahouse.cli.player.jigsaw_solver import match_pieces
from teahouse.puzzle.grid import Grid
from teahouse.puzzle.pictures import image_cache
from teahouse.puzzle.pictures.cutting import cut_up, lookalikes, picture_size
from teahouse.puzzle.pictures.drawing import SCENES, draw_picture
from teahouse.puzzle.pictures.folder import PictureFolder
from teahouse.puzzle.pictures.image_cache import ImageCache, ImageSpec
from teahouse.puzzle.pictures.photos import read_photo
from teahouse.puzzle.pictures.scene_canvas import SceneCanvas
from teahouse.rules.game import Carry
from teahouse.rules.options import read_options
from teahouse.rules.round import Setup
from teahouse.rules.shuffle import Chance

GAME = find_game("jigsaw")
GRID = Grid(4, 6)
SMALL = Grid(1, 2)


def order(seed, grid=GRID):
    chance = Chance(seed.to_bytes(32, "big"), [b""])
    setup = Setup(1, [1], read_options(GAME, grid._asdict()), chance)
    return ImageSpec.of(GAME.start(setup, GAME.deal(setup, Carry())), chance)


@cache
def photo(seed=0):
    """Blotches of colour, 300 by 200."""
    blotches = Image.frombytes("RGB", (18, 12), random.Random(seed).randbytes(18 * 12 * 3))
    return blotches.resize((300, 200), Image.Resampling.BICUBIC)


def difference(first, second):
    """The mean, out of 255."""
    return max(ImageStat.Stat(ImageChops.difference(first, second.resize(first.size))).mean)


def solution(order):
    cut = order.cut
    cells = [divmod(cell, order.grid.columns) for cell in cut.cells]
    return [(*cell, turns) for cell, turns in zip(cells, cut.turns, strict=True)]


def test_a_piece_turned_clockwise_as_the_rules_say_is_its_cell_of_the_picture():
    wanted = order(1)
    images = cut_up(photo().resize(picture_size(GRID)), GRID, wanted.cut)
    picture, side = Image.open(BytesIO(images.picture)), images.side_pixels
    assert picture.size == (6 * side, 4 * side)
    for data, (row, column, turns) in zip(images.pieces, solution(wanted), strict=True):
        piece = Image.open(BytesIO(data))
        for _ in range(turns):
            piece = piece.transpose(Image.Transpose.ROTATE_270)
        cell = picture.crop((column * side, row * side, (column + 1) * side, (row + 1) * side))
        assert difference(piece, cell) < 3


def test_a_pieces_id_which_is_its_place_in_the_list_says_nothing_of_its_cell_or_turn():
    grid, rounds = Grid(2, 3), 2400
    cuts = [order(seed, grid).cut for seed in range(rounds)]
    seen = Counter((p, cut.cells[p], cut.turns[p]) for cut in cuts for p in range(6))
    assert len(seen) == 6 * 6 * 4
    chi_squared = sum((count - rounds / 24) ** 2 / (rounds / 24) for count in seen.values())
    assert chi_squared < 200  # 138 is expected by chance, and 200 once in over a thousand


async def test_every_piece_has_the_same_length_shape_and_header(tmp_path):
    uneven = photo().copy()
    uneven.paste(Image.effect_noise((100, 100), 60))
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "private"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    uneven.save(
        tmp_path / "a.jpg", exif=exif, comment="private", xmp=b"private", icc_profile=profile
    )
    for folder in tmp_path, None:
        headers = set()
        for seed in 1, 2:
            images = await ImageCache(folder).images(order(seed))
            assert len({len(piece) for piece in images.pieces}) == 1
            assert {Image.open(BytesIO(piece)).size for piece in images.pieces} == {(192, 192)}
            headers |= {piece[: piece.index(b"\xff\xda")] for piece in images.pieces}
            assert b"private" not in images.SerializeToString()
            assert b"ICC_PROFILE" not in images.SerializeToString()
        assert len(headers) == 1


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("grid", [Grid(1, 1), Grid(12, 1), GRID, Grid(12, 12)], ids=str)
def test_each_scene_makes_a_jigsaw_that_matching_solves_with_no_miss(scene, grid):
    canvas = SceneCanvas(grid, random.Random(0))
    scene(canvas)
    picture, wanted = canvas.finished(), order(0, grid)
    assert not list(lookalikes(picture, grid))
    images = cut_up(picture, grid, wanted.cut)
    assert [guesses[0] for guesses in match_pieces(images)] == solution(wanted)


def test_a_drawing_depends_on_its_seed_alone():
    assert draw_picture(b"a", SMALL) == draw_picture(b"a", SMALL) != draw_picture(b"b", SMALL)


def test_the_busiest_picture_fits_in_a_grpc_message():
    grid, rng = Grid(12, 12), random.Random(0)
    width, height = picture_size(grid)
    static = Image.frombytes("RGB", (width, height), rng.randbytes(3 * width * height))
    static = static.point(lambda level: 255 * (level > 127))
    assert cut_up(static, grid, order(0, grid).cut).ByteSize() < 4 * 2**20


@pytest.mark.parametrize("turns", range(4))
def test_two_pieces_that_look_the_same_are_noticed_however_they_are_turned(turns):
    picture = photo().resize(picture_size(GRID))
    twin = picture.crop((0, 0, 192, 192)).rotate(90 * turns).point(lambda level: level + 5)
    picture.paste(twin, (192, 192))
    assert list(lookalikes(picture, GRID)) == [(0, 7)]


def test_a_piece_that_looks_the_same_upside_down_is_noticed():
    picture = photo().resize(picture_size(GRID))
    picture.paste(picture.crop((0, 0, 192, 96)).rotate(180), (0, 96))
    assert list(lookalikes(picture, GRID)) == [(0, 0)]


# How a camera stores an upright scene, for each value of the EXIF tag.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.mark.parametrize(
    ("orientation", "suffix"),
    [*((tag, "jpg") for tag in STORED), *((6, kind) for kind in ("png", "webp", "avif", "tiff"))],
)
def test_a_phones_photo_comes_out_the_right_way_up(tmp_path, orientation, suffix):
    exif, path = Image.Exif(), tmp_path / f"a.{suffix}"
    exif[ExifTags.Base.Orientation] = orientation
    photo().transpose(STORED[orientation]).save(path, exif=exif)
    assert difference(read_photo(path, Grid(2, 3)), photo()) < 8


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [("L", "jpg"), ("CMYK", "jpg"), ("P", "gif"), ("RGBA", "png"), ("RGB", "bmp")],
)
def test_a_picture_of_any_colour_mode_keeps_its_look(tmp_path, mode, suffix):
    photo().convert(mode).save(path := tmp_path / f"a.{suffix}")
    assert difference(read_photo(path, Grid(2, 3)), photo().convert(mode).convert("RGB")) < 8


def test_sixteen_bit_greys_are_not_clipped(tmp_path):
    grey = photo().convert("L")
    grey.convert("I").point(lambda level: level * 257).convert("I;16").save(tmp_path / "a.png")
    assert difference(read_photo(tmp_path / "a.png", Grid(2, 3)), grey.convert("RGB")) < 3


def test_colours_are_read_through_the_files_profile(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = (
        srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    )
    stored = Image.merge("RGB", photo().split()[::-1])
    stored.save(tmp_path / "a.png", icc_profile=red_for_blue)
    assert difference(read_photo(tmp_path / "a.png", Grid(2, 3)), photo()) < 3


def icc_profile(space, connection, tags):
    offset, table = 132 + 12 * len(tags), b""
    for name, data in tags.items():
        table += struct.pack(">4sII", name, offset, len(data))
        offset += len(data)
    header = struct.pack(
        ">I4xI4s4s4s12x4s", offset, 0x02100000, b"prtr", space, connection, b"acsp"
    )
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + b"".join(tags.values())


@pytest.mark.parametrize("name", ["a.jpg", "a.tiff"])
def test_inks_are_read_through_the_files_profile(tmp_path, name):
    # On this press, cyan prints as black and the other inks print nothing.
    ramp, corners = bytes(range(256)), bytes([255, 128, 128] * 8 + [0, 128, 128] * 8)
    matrix = struct.pack(">9i", 65536, 0, 0, 0, 65536, 0, 0, 0, 65536)
    table = b"mft1\0\0\0\0\4\3\2\0" + matrix + ramp * 4 + corners + ramp * 3
    inks = photo().convert("CMYK")
    inks.save(tmp_path / name, icc_profile=icc_profile(b"CMYK", b"Lab ", {b"A2B0": table}))
    grey = ImageOps.invert(inks.getchannel("C")).convert("RGB")
    assert difference(read_photo(tmp_path / name, Grid(2, 3)), grey) < 10


@pytest.mark.parametrize("mode", ["L", "LA"])
def test_greys_are_read_through_the_files_profile(tmp_path, mode):
    linear = icc_profile(b"GRAY", b"XYZ ", {b"kTRC": b"curv" + bytes(8)})
    grey = photo().convert("L")
    stored = grey.point(lambda level: round(255 * (level / 255) ** 2.2))
    stored.convert(mode).save(tmp_path / "a.png", icc_profile=linear)
    assert difference(read_photo(tmp_path / "a.png", Grid(2, 3)), grey.convert("RGB")) < 4


def test_what_is_transparent_is_white(tmp_path):
    holed = photo().convert("RGBA")
    holed.paste((0, 0, 0, 0), (0, 0, 20, 20))
    holed.save(tmp_path / "a.png")
    assert read_photo(tmp_path / "a.png", GRID).getpixel((5, 5)) == (255, 255, 255)


def test_a_picture_of_another_shape_is_cropped_and_not_stretched(tmp_path):
    ImageOps.expand(photo(), (0, 150)).save(tmp_path / "a.png", icc_profile=b"damaged")
    assert difference(read_photo(tmp_path / "a.png", GRID), photo()) < 3


def png_claiming(width, height):
    photo().save(data := BytesIO(), "PNG")
    png = data.getvalue()
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def half_a_jpeg():
    photo().save(data := BytesIO(), "JPEG")
    return data.getvalue()[: data.tell() // 2]


def too_long(path):
    path.touch()
    os.truncate(path, 40_000_001)


BAD_FILES = {
    "notes.txt": (lambda path: path.write_text("hello"), "unreadable"),
    "empty.jpg": (lambda path: path.touch(), "unreadable"),
    "cut short.jpg": (lambda path: path.write_bytes(half_a_jpeg()), "unreadable"),
    "script.eps": (lambda path: photo().save(path), "unreadable"),
    "pipe.png": (os.mkfifo, "unreadable"),
    "broken link.png": (lambda path: path.symlink_to("nothing"), "unreadable"),
    "long.png": (too_long, "huge"),
    "wide.png": (lambda path: path.write_bytes(png_claiming(6_000, 5_000)), "huge"),
    "bomb.png": (lambda path: path.write_bytes(png_claiming(90_000, 90_000)), "huge"),
    "白.png": (lambda path: Image.new("RGB", (600, 400), "white").save(path), "too plain"),
    "fade.png": (lambda path: Image.linear_gradient("L").save(path), "too plain"),
    "dot.png": (lambda path: photo().resize((1, 1)).save(path), "too plain"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_skipped_with_one_warning_that_names_it(tmp_path, name):
    make, cause = BAD_FILES[name]
    make(tmp_path / name)
    photo().save(tmp_path / "good.png")
    folder = PictureFolder(tmp_path)
    with capture_logs() as logs:
        for seed in range(6):
            assert difference(folder.choose(bytes([seed]), Grid(2, 3)), photo()) < 3
    [warning] = logs
    assert (warning["log_level"], warning["path"]) == ("warning", str(tmp_path / name))
    assert warning["cause"].startswith(cause)


def test_the_survey_warns_before_any_round_and_passes_over_hidden_files(tmp_path):
    for name in ".DS_Store", ".cache/a.png", "trip/notes.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("hello")
    # The capture takes every line of the process, so nothing that other tests left may run in it.
    gc.collect()
    with closing(asyncio.new_event_loop()) as loop, capture_logs() as logs:
        loop.run_until_complete(ImageCache(tmp_path).survey())
    assert [warning["path"] for warning in logs] == [str(tmp_path / "trip/notes.txt")]


def test_a_file_that_is_put_right_is_used(tmp_path):
    folder = PictureFolder(tmp_path)
    (tmp_path / "a.jpg").write_bytes(half_a_jpeg())
    assert folder.choose(b"", SMALL) is None
    photo().save(tmp_path / "a.jpg")
    assert folder.choose(b"", SMALL) is not None


@pytest.mark.parametrize("name", ["", "gone"])
async def test_with_no_usable_picture_the_program_draws_one_and_says_so(tmp_path, name):
    with capture_logs() as logs:
        images = await ImageCache(tmp_path / name).images(order(0, SMALL))
    assert images == await ImageCache(None).images(order(0, SMALL))
    assert "the program draws them" in logs[-1]["event"]


def test_a_new_file_changes_only_the_rounds_that_choose_it(tmp_path):
    def chosen():
        return [PictureFolder(tmp_path).choose(bytes([n]), SMALL).tobytes() for n in range(24)]

    for seed in range(3):
        photo(seed).save(tmp_path / f"{seed}.bmp")
    before = chosen()
    assert len(set(before)) == 3
    photo(3).save(tmp_path / "00.bmp")
    new = read_photo(tmp_path / "00.bmp", SMALL).tobytes()
    assert {after for old, after in zip(before, chosen(), strict=True) if after != old} == {new}


async def test_a_round_whose_picture_is_replaced_keeps_its_solution(tmp_path):
    wanted, replica = order(0), ImageCache(tmp_path)
    photo(0).save(tmp_path / "a.png")
    first = await replica.images(wanted)
    photo(1).save(tmp_path / "a.png")
    second = await ImageCache(tmp_path).images(wanted)
    assert await replica.images(wanted) == first != second
    for images in first, second:
        assert [guesses[0] for guesses in match_pieces(images)] == solution(wanted)


async def test_a_rounds_images_are_made_once_and_only_the_latest_are_kept(monkeypatch):
    monkeypatch.setattr(image_cache, "ROUNDS_KEPT", 2)
    replica, orders = ImageCache(None), [order(seed, SMALL) for seed in range(3)]
    first, again = await asyncio.gather(replica.images(orders[0]), replica.images(orders[0]))
    assert again is first
    for later in orders[1:]:
        await replica.images(later)
    remade = await replica.images(orders[0])
    assert remade is not first
    assert remade == first


async def test_a_caller_that_gives_up_does_not_fail_the_others():
    replica = ImageCache(None)
    impatient, patient = (asyncio.create_task(replica.images(order(0, SMALL))) for _ in range(2))
    await asyncio.sleep(0)
    impatient.cancel()
    assert len((await patient).pieces) == 2
