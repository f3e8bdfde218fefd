"""Counts the players above a score, in a time that does not grow with their number.

A board's players are counted in a tree of buckets: at level 0 by their score, and at each level
above by a byte less of it. Those above a score are in the higher buckets beside its own, at each
level: at most 255 rows of each of eight.
"""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, union_all

from teahouse.settlement import by_key
from teahouse.settlement.schema.players import board_counts

SCORE_BIAS = 2**62  # makes any score positive
_LEVELS = range(8)
_KEYS = [column.name for column in board_counts.primary_key]
_counts = board_counts.c
_ABOVE = union_all(
    *(
        select(func.sum(_counts.players)).where(
            _counts.week == bindparam("week"),
            _counts.board == bindparam("name"),
            _counts.level == level,
            _counts.bucket > bindparam(f"own_{level}"),
            _counts.bucket <= bindparam(f"last_{level}"),
        )
        for level in _LEVELS
    )
)
_DROP_IF_EMPTY = delete(board_counts).where(
    *(_counts[key] == bindparam(key) for key in _KEYS), _counts.players == 0
)


class Board(NamedTuple):
    week: int
    name: str


def above(sql: Connection, board: Board, score: int) -> int:
    bounds = board._asdict()
    for level, bucket in _buckets(score):
        bounds |= {f"own_{level}": bucket, f"last_{level}": bucket | 0xFF}
    return sum(players or 0 for players in sql.scalars(_ABOVE, bounds))


def change(sql: Connection, players: Counter[tuple[Board, int]]) -> None:
    """By board and score: how many more players have it, or how many fewer."""
    changes: Counter[tuple[int, str, int, int]] = Counter()
    for (board, score), more in players.items():
        for level, bucket in _buckets(score):
            changes[board.week, board.name, level, bucket] += more
    rows = [(dict(zip(_KEYS, key, strict=True)), more) for key, more in changes.items() if more]
    by_key.add(sql, board_counts, [{**key, "players": more} for key, more in rows])
    if left := [key for key, more in rows if more < 0]:
        sql.execute(_DROP_IF_EMPTY, left)


def _buckets(score: int) -> list[tuple[int, int]]:
    return [(level, (score + SCORE_BIAS) >> (8 * level)) for level in _LEVELS]
