"""Puzzle moves as records write them."""

import re

from teahouse.puzzle.grid import write_cell
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import enum_word, plain, quoted, unknown
from teahouse.v1.puzzle_pb2 import (
    PUZZLE_VERB_LEAVE,
    PUZZLE_VERB_LINK,
    PUZZLE_VERB_PLACE,
    PiecePlacement,
    PuzzleCell,
    PuzzleMove,
    PuzzleVerb,
    TilePair,
)

_FORMS = {
    "link": "link ROW,COLUMN ROW,COLUMN",
    "place": "place PIECE ROW,COLUMN TURNS",
    "leave": "leave",
}


def read_move(verb: str, arguments: str) -> PuzzleMove:
    if verb not in _FORMS:
        raise unknown("verb", verb, _FORMS)
    numbers = _read_numbers(_FORMS[verb], f"{verb} {plain(arguments)}".strip())
    if verb == "link":
        link = TilePair(first=_cell(*numbers[:2]), second=_cell(*numbers[2:]))
        return PuzzleMove(verb=PUZZLE_VERB_LINK, link=link)
    if verb == "place":
        piece, row, column, turns = numbers
        placement = PiecePlacement(piece=piece, cell=_cell(row, column), turns=turns)
        return PuzzleMove(verb=PUZZLE_VERB_PLACE, placement=placement)
    return PuzzleMove(verb=PUZZLE_VERB_LEAVE)


def write_move(move: PuzzleMove) -> str:
    verb = enum_word(PuzzleVerb.DESCRIPTOR, move.verb)
    if verb == "link":
        return f"link {write_cell(move.link.first)} {write_cell(move.link.second)}"
    if verb == "place":
        placement = move.placement
        return f"place {placement.piece} {write_cell(placement.cell)} {placement.turns}"
    return verb


def _read_numbers(form: str, text: str) -> list[int]:
    """Those that stand where the form has capitals."""
    pattern = re.sub("[A-Z]+", "([0-9]{1,9})", form.replace(" ", r"\s+").replace(",", r"\s*,\s*"))
    if not (match := re.fullmatch(pattern, text)):
        raise Unreadable(f"{quoted(text)} is no move: write {form}")
    return [int(number) for number in match.groups()]


def _cell(row: int, column: int) -> PuzzleCell:
    return PuzzleCell(row=row, column=column)
