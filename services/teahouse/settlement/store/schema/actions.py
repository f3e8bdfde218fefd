"""What operators have done."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from teahouse.settlement.store.schema.base import metadata

operator_actions = Table(
    "operator_actions",
    metadata,
    Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("target", Text, nullable=False),
    Column("action", LargeBinary, nullable=False),  # an OperatorAction
    Index("operator_actions_by_target", "target", "number"),
)
