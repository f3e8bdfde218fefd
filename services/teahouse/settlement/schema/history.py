"""Finished rounds."""

from sqlalchemy import BigInteger, Boolean, Column, Index, LargeBinary, Table, Text

from teahouse.settlement.schema.base import metadata

rounds = Table(
    "rounds",
    metadata,
    Column("id", Text, primary_key=True),
    Column("table_id", Text, nullable=False),
    Column("family", Text, nullable=False),
    Column("game_id", Text, nullable=False),
    Column("room_id", Text, nullable=False),
    Column("ended_ms", BigInteger, nullable=False),
    Column("void", Boolean, nullable=False),
    Column("sealed", Boolean, nullable=False),
    Column("archive", LargeBinary, nullable=False),
    Index("rounds_by_table", "table_id"),
)
