"""Stand-ins for the bots of games whose players need more than their updates to play well.

A folded table has no other RPCs, so these read from the position what a client would fetch.
"""

from teahouse.cli.base.catalog import find_game


def _place_a_piece(position, view):
    piece = min(set(range(view.goal)) - {placed.piece for placed in view.jigsaw.placed})
    row, column = divmod(position.cells[piece], view.columns)
    return find_game("jigsaw").read_move("place", f"{piece} {row},{column} {position.turns[piece]}")


INFORMED_MOVES = {"jigsaw": _place_a_piece}
