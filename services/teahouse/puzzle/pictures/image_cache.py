"""Makes each round's images once, away from the event loop."""

import asyncio
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Self

from teahouse.puzzle.grid import Grid
from teahouse.puzzle.jigsaw.cut import Cut
from teahouse.puzzle.jigsaw.game import USUAL_GRID
from teahouse.puzzle.jigsaw.round import JigsawRound
from teahouse.puzzle.pictures.cutting import cut_up
from teahouse.puzzle.pictures.drawing import draw_picture
from teahouse.puzzle.pictures.folder import PictureFolder
from teahouse.rules.shuffle import Chance
from teahouse.v1.puzzle_pb2 import GetJigsawImagesResponse

ROUNDS_KEPT = 64
_THREADS = 2  # each may hold one decoded photo


class ImageSpec(NamedTuple):
    """All that a round's images depend on, apart from the contents of the operator's folder."""

    grid: Grid
    cut: Cut
    # The seed has a random stream of its own, so that the picture says nothing of the cut.
    picture_seed: bytes

    @classmethod
    def of(cls, round_: JigsawRound, chance: Chance) -> Self:
        stream = chance.stream("picture")
        seed = b"".join(stream.word().to_bytes(4, "big") for _ in range(4))
        return cls(round_.grid, round_.cut, seed)


class ImageCache:
    """Makes jigsaws' images in threads, and keeps those of the latest rounds."""

    def __init__(self, pictures_dir: Path | None) -> None:
        self._folder = PictureFolder(pictures_dir) if pictures_dir else None
        self._threads = ThreadPoolExecutor(_THREADS, "pictures")
        self._kept: OrderedDict[ImageSpec, asyncio.Future[GetJigsawImagesResponse]] = OrderedDict()

    async def images(self, spec: ImageSpec) -> GetJigsawImagesResponse:
        """A round's images. Seats that ask at the same time share one piece of work."""
        making = self._kept.pop(spec, None)
        if making is None or (making.done() and making.exception()):
            making = asyncio.wrap_future(self._threads.submit(self._make, spec))
        self._kept[spec] = making
        if len(self._kept) > ROUNDS_KEPT:
            self._kept.popitem(last=False)
        return await asyncio.shield(making)

    async def survey(self) -> None:
        """Tries each file once, so that the operator hears of bad ones now. No round waits."""
        if self._folder is not None:
            for file in await asyncio.wrap_future(self._threads.submit(self._folder.files)):
                await asyncio.wrap_future(self._threads.submit(self._folder.load, file, USUAL_GRID))

    def _make(self, spec: ImageSpec) -> GetJigsawImagesResponse:
        grid, cut, seed = spec
        picture = self._folder.choose(seed, grid) if self._folder else None
        return cut_up(picture or draw_picture(seed, grid), grid, cut)
