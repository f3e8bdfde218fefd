"""Counts the players above a score, in a time that does not grow with their number.

A board's players are counted in a tree of buckets: at level 0 by their score, and at each level
above by a byte less of it. Those above a score are in the higher buckets beside its own, at each
level: at most 255 rows of each of eight.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, literal_column, select, union_all

from teahouse.platform.sql import bulk
from teahouse.settlement.store import by_key
from teahouse.settlement.store.schema.players import board_counts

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
    *(_counts[key] == bindparam(key) for key in _KEYS), _counts.players == literal_column("0")
)

Bucket = tuple[int, str, int]  # a week, a board's name, and a biased score less some bytes


class Leaderboard(NamedTuple):
    """Names one leaderboard: a week, or all time, and a measure with its game."""

    week: int
    name: str


def above(sql: Connection, board: Leaderboard, score: int) -> int:
    bounds = board._asdict()
    for level, bucket in _buckets(score):
        bounds |= {f"own_{level}": bucket, f"last_{level}": bucket | 0xFF}
    return sum(players or 0 for players in sql.scalars(_ABOVE, bounds))


def change(sql: Connection, players: Mapping[Bucket, int]) -> None:
    """For buckets of level 0: how many more players each has, or how many fewer."""
    rows: list[bulk.Row] = []
    for level in _LEVELS:
        next_level: defaultdict[Bucket, int] = defaultdict(int)
        for (week, board, bucket), more in players.items():
            if more:
                key = {"week": week, "board": board, "level": level, "bucket": bucket}
                rows.append({**key, "players": more})
                next_level[week, board, bucket >> 8] += more
        players = next_level
    by_key.add(sql, board_counts, rows)
    bulk.write(sql, _DROP_IF_EMPTY, [row for row in rows if row["players"] < 0])


def _buckets(score: int) -> list[tuple[int, int]]:
    return [(level, (score + SCORE_BIAS) >> (8 * level)) for level in _LEVELS]
