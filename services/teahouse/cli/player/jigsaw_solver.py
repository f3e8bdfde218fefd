"""Solves a jigsaw as a client must: by comparing the pieces with the picture."""

import asyncio
import math
from io import BytesIO

from PIL import Image

from teahouse.sdk import Client
from teahouse.sdk.puzzle import jigsaw_images
from teahouse.v1.puzzle_pb2 import (
    PUZZLE_VERB_PLACE,
    GetJigsawImagesResponse,
    PiecePlacement,
    PuzzleCell,
    PuzzleMove,
    PuzzleUpdate,
)

_PATCHES_ACROSS = 8
Guess = tuple[int, int, int]  # a row, a column, and clockwise quarter turns


class Solver:
    """Makes a client's jigsaw moves, trying each piece's likeliest place first."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._round_id = ""
        self._guesses: list[list[Guess]] = []

    async def next_move(self, update: PuzzleUpdate) -> PuzzleMove:
        if update.table.round_id != self._round_id:
            images = await jigsaw_images(self._client, update.table)
            self._guesses = await asyncio.to_thread(match_pieces, images)
            self._round_id = update.table.round_id
        board = update.view.jigsaw
        if board.HasField("last_miss"):
            miss = board.last_miss
            wrong = miss.cell.row, miss.cell.column, miss.turns
            self._guesses[miss.piece] = [g for g in self._guesses[miss.piece] if g != wrong]
            await asyncio.sleep((board.miss_delay_ms + 1) / 1000)
        filled = {(placed.cell.row, placed.cell.column) for placed in board.placed}
        piece = update.choices.pieces[0]
        row, column, turns = next(g for g in self._guesses[piece] if g[:2] not in filled)
        placement = PiecePlacement(
            piece=piece, cell=PuzzleCell(row=row, column=column), turns=turns
        )
        return PuzzleMove(verb=PUZZLE_VERB_PLACE, placement=placement)


def match_pieces(images: GetJigsawImagesResponse) -> list[list[Guess]]:
    """For each piece, every way to place it, the likeliest first."""
    patch_pixels = images.side_pixels // _PATCHES_ACROSS
    picture = Image.open(BytesIO(images.picture)).reduce(patch_pixels)
    looks: dict[Guess, tuple[float, ...]] = {}
    for row in range(picture.height // _PATCHES_ACROSS):
        for column in range(picture.width // _PATCHES_ACROSS):
            left, top = column * _PATCHES_ACROSS, row * _PATCHES_ACROSS
            cell = picture.crop((left, top, left + _PATCHES_ACROSS, top + _PATCHES_ACROSS))
            for turns in range(4):
                # Pillow turns anticlockwise, giving the piece that would need these turns.
                looks[row, column, turns] = _levels(cell.rotate(90 * turns))

    def guesses(piece: bytes) -> list[Guess]:
        look = _levels(Image.open(BytesIO(piece)).reduce(patch_pixels))
        return sorted(looks, key=lambda guess: math.dist(look, looks[guess]))

    return [guesses(piece) for piece in images.pieces]


def _levels(image: Image.Image) -> tuple[float, ...]:
    return tuple(map(float, image.tobytes()))
