"""How often two players have been seated together today, in the rooms that count it."""

from collections import defaultdict
from collections.abc import Collection
from itertools import permutations

from sqlalchemy import Connection, delete, insert, select, update

from teahouse.matchmaking.store.schema.lobby import companions
from teahouse.platform.base.clock import DAY_MS, now_ms


def count(sql: Connection, newcomers: Collection[str], at_table: Collection[str]) -> None:
    """`at_table` includes the newcomers."""
    day, one, other = _today(), companions.c.player_id, companions.c.other_id
    counted = sql.execute(
        update(companions)
        .where(companions.c.day == day, one.in_(at_table), other.in_(at_table))
        .where(one.in_(newcomers) | other.in_(newcomers))
        .values(times=companions.c.times + 1)
        .returning(one, other)
    )
    pairs = {(a, b) for a, b in permutations(at_table, 2) if a in newcomers or b in newcomers}
    if first_time := sorted(pairs - {(a, b) for a, b in counted}):
        rows = [{"day": day, "player_id": a, "other_id": b, "times": 1} for a, b in first_time]
        sql.execute(insert(companions), rows)


def too_often_with(
    sql: Connection, player_ids: Collection[str], times: int
) -> dict[str, frozenset[str]]:
    """For each of these players, whom it has sat with that often. With 0, nobody."""
    if not times:
        return {}
    others: defaultdict[str, set[str]] = defaultdict(set)
    for row in sql.execute(
        select(companions)
        .where(companions.c.day == _today(), companions.c.player_id.in_(player_ids))
        .where(companions.c.times >= times)
    ):
        others[row.player_id].add(row.other_id)
    return {player_id: frozenset(found) for player_id, found in others.items()}


def forget_some(sql: Connection, most_rows: int = 1000) -> bool:
    """Deletes counts of earlier days. Gives whether there were any."""
    earlier = companions.c.day < _today()
    some = select(companions.c.day, companions.c.player_id).where(earlier)
    found = sql.execute(some.order_by(companions.c.day).limit(most_rows)).all()
    if found:
        of_them = companions.c.player_id.in_({row.player_id for row in found})
        sql.execute(delete(companions).where(companions.c.day == found[0].day, of_them))
    return bool(found)


def _today() -> int:
    return now_ms() // DAY_MS
