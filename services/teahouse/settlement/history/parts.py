"""Keeps the parts of archives that are too long for one message."""

from collections.abc import Sequence

from sqlalchemy import Connection
from sqlalchemy.dialects import postgresql, sqlite

from teahouse.internal.v1.notices_pb2 import ArchivePart
from teahouse.settlement.schema.history import archive_parts

_COLUMNS = ("round_id", "digest", "position", "ended_ms", "archive")


def keep(sql: Connection, parts: Sequence[ArchivePart]) -> None:
    """Before or after their round. A repeat changes nothing, so it brings no erased name back."""
    if rows := [{name: getattr(part, name) for name in _COLUMNS} for part in parts]:
        dialect = postgresql if sql.dialect.name == "postgresql" else sqlite
        sql.execute(dialect.insert(archive_parts).on_conflict_do_nothing(), rows)
