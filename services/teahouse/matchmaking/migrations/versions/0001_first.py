"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "attempts",
        sa.Column("key_hash", sa.LargeBinary(), nullable=False),
        sa.Column("taken", sa.Integer(), nullable=False),
        sa.Column("expires_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key_hash"),
    )
    op.create_index("attempts_by_expiry", "attempts", ["expires_ms"], unique=False)
    op.create_table(
        "closures",
        sa.Column("room_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("room_id"),
    )
    op.create_table(
        "companions",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text(), nullable=False),
        sa.Column("times", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("day", "player_id", "other_id"),
    )
    op.create_table(
        "done_requests",
        sa.Column("key_hash", sa.LargeBinary(), nullable=False),
        sa.Column("contents_hash", sa.LargeBinary(), nullable=False),
        sa.Column("expires_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key_hash"),
    )
    op.create_index("done_requests_by_expiry", "done_requests", ["expires_ms"], unique=False)
    op.create_table(
        "open_tables",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("room_id", sa.Text(), nullable=False),
        sa.Column("settings", sa.LargeBinary(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("opened_ms", sa.BigInteger(), nullable=False),
        sa.Column("last_round_ms", sa.BigInteger(), nullable=False),
        sa.Column("last_arrival", sa.Integer(), nullable=False),
        sa.Column("people", sa.Integer(), nullable=False),
        sa.Column("free_chairs", sa.Integer(), nullable=False),
        sa.Column("closed", sa.Boolean(), nullable=False),
        sa.Column("answered", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Integer(), nullable=False),
        sa.Column("order_due", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("open_tables_by_room", "open_tables", ["room_id", "number"], unique=False)
    op.create_index(
        "open_tables_with_chairs", "open_tables", ["room_id", "closed", "free_chairs"], unique=False
    )
    op.create_index("open_tables_with_orders", "open_tables", ["order_due"], unique=False)
    op.create_table(
        "outbox",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("news", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "players",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), server_default="", nullable=False),
        sa.Column("created_ms", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), server_default="1", nullable=False),
        sa.Column("login_name", sa.Text(), nullable=True),
        sa.Column("folded_login_name", sa.Text(), nullable=True),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("studio_account_id", sa.Text(), nullable=True),
        sa.Column("seen_ms", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("access_expires_ms", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("banned_until_ms", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("ban_reason", sa.Text(), nullable=True),
        sa.Column("deleted", sa.Boolean(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("players_by_login_name", "players", ["folded_login_name"], unique=True)
    op.create_index("players_by_studio_account", "players", ["studio_account_id"], unique=True)
    op.create_table(
        "revocations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("revocation", sa.LargeBinary(), nullable=False),
        sa.Column("sent", sa.Boolean(), nullable=False),
        sa.Column("keep_until_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("revocations_by_expiry", "revocations", ["keep_until_ms"], unique=False)
    op.create_index("revocations_by_sent", "revocations", ["sent"], unique=False)
    op.create_table(
        "devices",
        sa.Column("secret_hash", sa.LargeBinary(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("spent", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["players.id"],
        ),
        sa.PrimaryKeyConstraint("secret_hash"),
    )
    op.create_index("devices_by_player", "devices", ["player_id"], unique=False)
    op.create_table(
        "known_addresses",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("expires_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["players.id"],
        ),
        sa.PrimaryKeyConstraint("player_id", "address"),
    )
    op.create_index("known_addresses_by_expiry", "known_addresses", ["expires_ms"], unique=False)
    op.create_table(
        "private_tables",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("room_id", sa.Text(), nullable=False),
        sa.Column("settings", sa.LargeBinary(), nullable=False),
        sa.Column("removed", sa.Text(), nullable=False),
        sa.Column("waited_on_ms", sa.BigInteger(), nullable=False),
        sa.Column("table_id", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["table_id"], ["open_tables.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("code"),
    )
    op.create_index(
        "private_tables_by_table", "private_tables", ["table_id", "waited_on_ms"], unique=False
    )
    op.create_table(
        "refresh_tokens",
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("by_device", sa.Boolean(), nullable=False),
        sa.Column("parent_hash", sa.LargeBinary(), nullable=True),
        sa.Column("expires_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["players.id"],
        ),
        sa.PrimaryKeyConstraint("token_hash"),
    )
    op.create_index("refresh_tokens_by_expiry", "refresh_tokens", ["expires_ms"], unique=False)
    op.create_index("refresh_tokens_by_player", "refresh_tokens", ["player_id"], unique=False)
    op.create_table(
        "places",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=True),
        sa.Column("room_id", sa.Text(), nullable=True),
        sa.Column("buy_in_gold", sa.BigInteger(), nullable=True),
        sa.Column("rating", sa.BigInteger(), nullable=True),
        sa.Column("address", sa.Text(), nullable=True),
        sa.Column("avoid_table_id", sa.Text(), nullable=True),
        sa.Column("queued_ms", sa.BigInteger(), nullable=True),
        sa.Column("waited_on_ms", sa.BigInteger(), nullable=True),
        sa.Column("ticket_end", sa.Integer(), nullable=True),
        sa.Column("code", sa.Text(), nullable=True),
        sa.Column("table_id", sa.Text(), nullable=True),
        sa.Column("arrival", sa.Integer(), nullable=True),
        sa.Column("last_seat", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["code"],
            ["private_tables.code"],
        ),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["players.id"],
        ),
        sa.ForeignKeyConstraint(
            ["table_id"],
            ["open_tables.id"],
        ),
        sa.PrimaryKeyConstraint("player_id"),
    )
    op.create_index("places_by_code", "places", ["code"], unique=False)
    op.create_index("places_by_last_wait", "places", ["status", "waited_on_ms"], unique=False)
    op.create_index("places_by_status", "places", ["status", "room_id", "queued_ms"], unique=False)
    op.create_index("places_by_table", "places", ["table_id"], unique=False)
