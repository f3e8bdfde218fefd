"""Puzzle events as sentences."""

from teahouse.puzzle.grid import write_cell
from teahouse.puzzle.letters import write_tiles
from teahouse.rules.payments import narrate_transfer
from teahouse.v1.puzzle_pb2 import PieceDropped, PuzzleEvent, PuzzleSolved, TilesLinked

_TURNS = ["as it is", "turned right", "turned round", "turned left"]


def narrate(event: PuzzleEvent) -> str:
    match event.WhichOneof("event"):
        case "tiles_dealt":
            rows = write_tiles(event.tiles_dealt.tiles, event.tiles_dealt.columns)
            return f"The board is {' / '.join(rows)}"
        case "linked":
            return _linked(event.linked)
        case "reshuffled":
            return f"Seat {event.reshuffled.seat} has no link, and its tiles are reshuffled"
        case "pieces_dealt":
            return f"The picture is cut into {event.pieces_dealt.pieces} pieces"
        case "snapped":
            return f"{_dropped(event.snapped)}, and it snaps in"
        case "missed":
            return f"{_dropped(event.missed)}, and misses"
        case "left":
            return f"Seat {event.left.seat} leaves the race"
        case "solved":
            return _solved(event.solved)
        case "expired":
            return "Every seat has left" if event.expired.abandoned else "Time is up"
        case _:
            return narrate_transfer(event.paid)


def _linked(link: TilesLinked) -> str:
    first, *corners, second = map(write_cell, link.path)
    way = f" by way of {' and '.join(corners)}" if corners else ""
    combo = f" (combo of {link.combo})" if link.combo > 1 else ""
    return f"Seat {link.seat} links {first} to {second}{way}{combo}"


def _dropped(drop: PieceDropped) -> str:
    piece, cell, turns = drop.placement.piece, drop.placement.cell, drop.placement.turns
    return f"Seat {drop.seat} drops piece {piece} on {write_cell(cell)} {_TURNS[turns]}"


def _solved(solved: PuzzleSolved) -> str:
    team = " and ".join(map(str, solved.winners))
    for_team = f", and wins for seats {team}" if len(solved.winners) > 1 else ""
    return f"Seat {solved.seat} finishes first{for_team}"
