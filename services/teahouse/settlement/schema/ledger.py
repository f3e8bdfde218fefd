"""Gold."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from teahouse.settlement.schema.base import metadata

accounts = Table(
    "accounts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),  # wallet, hold or house
    Column("player_id", Text),
    Column("gold", BigInteger, nullable=False),
    Column("closed", Boolean, nullable=False),  # a hold that has been released
    Column("revision", BigInteger, nullable=False),  # a wallet's, which counts its hold's changes
    CheckConstraint("kind = 'house' OR gold >= 0", name="no_debt"),
    Index("accounts_by_player", "player_id", "closed"),
)

operations = Table(
    "operations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("contents_hash", LargeBinary, nullable=False),
    Column("answer_gold", BigInteger, nullable=False),
    Column("time_ms", BigInteger, nullable=False),
)

entries = Table(
    "ledger_entries",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("operation_id", Text, ForeignKey("operations.id"), nullable=False),
    Column("account_id", Text, ForeignKey("accounts.id"), nullable=False),
    Column("change_gold", BigInteger, nullable=False),
)

statement_lines = Table(
    "statement_lines",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("time_ms", BigInteger, nullable=False),
    Column("kind", Integer, nullable=False),  # a StatementKind
    Column("change_gold", BigInteger, nullable=False),
    Column("balance_gold", BigInteger, nullable=False),
    Column("round_id", Text, nullable=False),
    Column("game_id", Text, nullable=False),
    Column("points", BigInteger, nullable=False),
    Column("prize_cut_gold", BigInteger, nullable=False),
)

daily_prizes = Table(
    "daily_prizes",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("room_id", Text, primary_key=True),
    Column("day", Integer, primary_key=True),  # in UTC, from 1970
    Column("paid_gold", BigInteger, nullable=False),
)

table_progress = Table(
    "table_progress",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("last_notice", Integer, nullable=False),
)
