"""Deletes the rounds that have been kept long enough. The ledger refers to none of these rows."""

from sqlalchemy import Connection, delete, exists, select

from teahouse.settlement.schema.history import round_archives, round_reports, round_shares, rounds

ROUNDS_AT_A_TIME = 100


def delete_some(sql: Connection, ended_before_ms: int) -> int:
    """Gives how many. Each call is short, so that no round waits long to be settled."""
    in_dispute = exists().where(
        round_reports.c.round_id == rounds.c.id, round_reports.c.resolved_ms == 0
    )
    old = select(rounds.c.number).where(rounds.c.ended_ms < ended_before_ms, ~in_dispute)
    some = old.order_by(rounds.c.ended_ms).limit(ROUNDS_AT_A_TIME)
    locked = sql.scalars(some.with_for_update(skip_locked=True)).all()
    # Asked again, to see a report that was committed while the locks were being taken.
    numbers = sql.scalars(old.where(rounds.c.number.in_(locked))).all()
    if numbers:
        ids = select(rounds.c.id).where(rounds.c.number.in_(numbers))
        sql.execute(delete(round_reports).where(round_reports.c.round_id.in_(ids)))
        for table in round_shares, round_archives:
            sql.execute(delete(table).where(table.c.round_number.in_(numbers)))
        sql.execute(delete(rounds).where(rounds.c.number.in_(numbers)))
    return len(numbers)
