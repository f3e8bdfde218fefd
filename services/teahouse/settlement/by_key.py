"""Writes rows by their primary keys, whether or not they are there yet, on either database."""

from collections.abc import Mapping, Sequence
from functools import cache

from sqlalchemy import Connection, Insert, Table, bindparam, delete
from sqlalchemy.dialects import postgresql, sqlite

from teahouse.settlement.schema.ledger import turns

Rows = Sequence[Mapping[str, object]]


def put(sql: Connection, table: Table, rows: Rows) -> None:
    """Each replaces the row that has its key."""
    if rows:
        sql.execute(_upsert(sql.dialect.name, table, adding=False), rows)


def add(sql: Connection, table: Table, rows: Rows) -> None:
    """Each adds its numbers to those of the row that has its key."""
    if rows:
        # In one order, so that two transactions can't deadlock.
        in_order = sorted(rows, key=lambda row: [row[key.name] for key in table.primary_key])
        sql.execute(_upsert(sql.dialect.name, table, adding=True), in_order)


def drop(sql: Connection, table: Table, keys: Rows) -> None:
    if keys:
        sql.execute(delete(table).where(*(k == bindparam(k.name) for k in table.primary_key)), keys)


def take_turn(sql: Connection, job: str) -> None:
    """Waits for any other transaction that has taken this job's turn."""
    add(sql, turns, [{"job": job, "taken": 1}])


@cache
def _upsert(dialect: str, table: Table, adding: bool) -> Insert:
    insert = postgresql.insert(table) if dialect == "postgresql" else sqlite.insert(table)
    changes = {
        column.name: column + new if adding else new
        for column, new in zip(table.columns, insert.excluded, strict=True)
        if not column.primary_key
    }
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
