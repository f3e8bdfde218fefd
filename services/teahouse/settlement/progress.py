"""How far each table's notices have been applied.

A table has a row only while it is open. Its closing is an operation, and so is remembered for good.
"""

from sqlalchemy import Connection, delete, insert, select, update

from teahouse.settlement import ledger
from teahouse.settlement.schema.ledger import table_progress
from teahouse.v1.studio_pb2 import OperationKind


def last_notice(sql: Connection, table_id: str) -> int:
    """It locks the table's row, if there is one."""
    last = select(table_progress.c.last_notice).filter_by(table_id=table_id)
    return sql.scalar(last.with_for_update()) or 0


def advance(sql: Connection, table_id: str, number: int) -> None:
    if number == 1:  # of two replicas that race to insert it, one fails and tries again
        sql.execute(insert(table_progress), {"table_id": table_id, "last_notice": number})
    else:
        sql.execute(update(table_progress).filter_by(table_id=table_id).values(last_notice=number))


def close(sql: Connection, table_id: str) -> None:
    sql.execute(delete(table_progress).filter_by(table_id=table_id))
    closing = ledger.Operation(_closing_id(table_id), OperationKind.OPERATION_KIND_UNSPECIFIED)
    ledger.once(sql, closing, lambda: ledger.Posting({}))


def has_closed(sql: Connection, table_id: str) -> bool:
    return ledger.has_happened(sql, _closing_id(table_id))


def _closing_id(table_id: str) -> str:
    return f"close:{table_id}"
