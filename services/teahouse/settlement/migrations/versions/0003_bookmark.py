"""How far the ledger has followed NATS."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    table = op.create_table(
        "settlement_bookmark",
        sa.Column("revision", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("bookmark", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("revision"),
    )
    op.bulk_insert(table, [{"revision": 0, "bookmark": b""}])
