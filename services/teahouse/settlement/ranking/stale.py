"""The queue of players whose scores have changed, which keeps the boards out of a round's way."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert, select

from teahouse.platform.clock import now_ms
from teahouse.settlement import by_key
from teahouse.settlement.schema.players import stale_scores

_marks = stale_scores.c


def mark(sql: Connection, player_id: str, due_ms: int = 0) -> None:
    sql.execute(insert(stale_scores), {"player_id": player_id, "due_ms": due_ms})


def take(sql: Connection, count: int) -> Sequence[str]:
    """If it gives any, no other transaction takes any until this one ends."""
    due = select(stale_scores).where(_marks.due_ms <= now_ms()).order_by(_marks.due_ms)
    if sql.execute(due.limit(1)).first() is None:
        return []
    by_key.take_turn(sql, "rank")
    rows = sql.execute(due.limit(count)).all()
    sql.execute(delete(stale_scores).where(_marks.id.in_([row.id for row in rows])))
    return [row.player_id for row in rows]
