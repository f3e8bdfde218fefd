"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    accounts = op.create_table(
        "accounts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=True),
        sa.Column("table_id", sa.Text(), nullable=True),
        sa.Column("gold", sa.BigInteger(), nullable=False),
        sa.Column("closed", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("kind = 'house' OR gold >= 0", name="no_debt"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_with_rowid=False,
    )
    op.create_index("accounts_by_kind", "accounts", ["kind", "closed", "table_id"], unique=False)
    op.create_index("accounts_by_player", "accounts", ["player_id", "closed"], unique=False)
    op.create_table(
        "announcements",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("sent_ms", sa.BigInteger(), nullable=False),
        sa.Column("expires_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("announcements_by_expiry", "announcements", ["expires_ms"], unique=False)
    op.create_table(
        "board_counts",
        sa.Column("week", sa.Integer(), nullable=False),
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("bucket", sa.BigInteger(), nullable=False),
        sa.Column("players", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("week", "board", "level", "bucket"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "board_scores",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("week", sa.Integer(), nullable=False),
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("score", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "week", "board"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "board_scores_in_order",
        "board_scores",
        ["week", "board", "score", "player_id"],
        unique=False,
    )
    op.create_table(
        "daily_prizes",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("room_id", sa.Text(), nullable=False),
        sa.Column("paid_gold", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "player_id", "room_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_reliefs",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("day", "player_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "feed_events",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=True),
        sa.Column("event", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("feed_events_by_position", "feed_events", ["position", "id"], unique=False)
    op.create_table(
        "game_records",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("week", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("rounds", sa.BigInteger(), nullable=False),
        sa.Column("wins", sa.BigInteger(), nullable=False),
        sa.Column("losses", sa.BigInteger(), nullable=False),
        sa.Column("net_gold", sa.BigInteger(), nullable=False),
        sa.Column("best_win_gold", sa.BigInteger(), nullable=False),
        sa.Column("points", sa.BigInteger(), nullable=False),
        sa.Column("streak", sa.BigInteger(), nullable=False),
        sa.Column("best_streak", sa.BigInteger(), nullable=False),
        sa.Column("mu", sa.Double(), nullable=True),
        sa.Column("sigma", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("player_id", "week", "game_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("game_records_by_week", "game_records", ["week"], unique=False)
    op.create_table(
        "house_flows",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("source", sa.Integer(), nullable=False),
        sa.Column("room_id", sa.Text(), nullable=False),
        sa.Column("to_players_gold", sa.BigInteger(), nullable=False),
        sa.Column("from_players_gold", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "source", "room_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "operations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Integer(), nullable=False),
        sa.Column("contents_hash", sa.LargeBinary(), nullable=False),
        sa.Column("answer", sa.BigInteger(), nullable=False),
        sa.Column("time_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "operator_actions",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("action", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
    )
    op.create_index(
        "operator_actions_by_target", "operator_actions", ["target", "number"], unique=False
    )
    op.create_table(
        "pair_flows",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text(), nullable=False),
        sa.Column("gold", sa.BigInteger(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("back_gold", sa.BigInteger(), nullable=False),
        sa.Column("back_rounds", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("day", "player_id", "other_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "profiles",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("linked", sa.Boolean(), nullable=False),
        sa.Column("studio_account_id", sa.Text(), nullable=False),
        sa.Column("banned_until_ms", sa.BigInteger(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("player_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rounds",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("table_id", sa.Text(), nullable=False),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("room_id", sa.Text(), nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.Column("void", sa.Boolean(), nullable=False),
        sa.Column("for_score", sa.Boolean(), nullable=False),
        sa.Column("sealed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id", name="one_round_an_id"),
    )
    op.create_index("rounds_by_end", "rounds", ["ended_ms"], unique=False)
    op.create_index("rounds_by_table", "rounds", ["table_id"], unique=False)
    op.create_table(
        "settlement_turns",
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("taken", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("job"),
    )
    op.create_table(
        "stale_scores",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("due_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("stale_scores_by_time", "stale_scores", ["due_ms"], unique=False)
    op.create_table(
        "statement_lines",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("time_ms", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Integer(), nullable=False),
        sa.Column("change_gold", sa.BigInteger(), nullable=False),
        sa.Column("balance_gold", sa.BigInteger(), nullable=False),
        sa.Column("round_id", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("points", sa.BigInteger(), nullable=False),
        sa.Column("prize_cut_gold", sa.BigInteger(), nullable=False),
        sa.Column("prize_cut", sa.Integer(), nullable=False),
        sa.Column("fee_gold", sa.BigInteger(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "table_progress",
        sa.Column("table_id", sa.Text(), nullable=False),
        sa.Column("last_notice", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("table_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "ledger_entries",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("operation_id", sa.Text(), nullable=False),
        sa.Column("account_id", sa.Text(), nullable=False),
        sa.Column("change_gold", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"],
            ["accounts.id"],
        ),
        sa.ForeignKeyConstraint(
            ["operation_id"],
            ["operations.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "round_archives",
        sa.Column(
            "round_number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False
        ),
        sa.Column("archive", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["round_number"],
            ["rounds.number"],
        ),
        sa.PrimaryKeyConstraint("round_number"),
    )
    op.create_table(
        "round_reports",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("round_id", sa.Text(), nullable=False),
        sa.Column("time_ms", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("resolved_ms", sa.BigInteger(), nullable=False),
        sa.Column("resolved_by", sa.Text(), nullable=False),
        sa.Column("resolution", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["round_id"],
            ["rounds.id"],
        ),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id", name="one_report_an_id"),
        sa.UniqueConstraint("player_id", "request_id", name="one_report_a_request"),
    )
    op.create_index("round_reports_by_round", "round_reports", ["round_id"], unique=False)
    op.create_index(
        "round_reports_by_state", "round_reports", ["resolved_ms", "number"], unique=False
    )
    op.create_table(
        "round_shares",
        sa.Column("round_number", sa.BigInteger(), nullable=False),
        sa.Column("arrival", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("gold", sa.BigInteger(), nullable=False),
        sa.Column("points", sa.BigInteger(), nullable=False),
        sa.Column("fee_gold", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["round_number"],
            ["rounds.number"],
        ),
        sa.PrimaryKeyConstraint("round_number", "arrival"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "round_shares_by_player", "round_shares", ["player_id", "round_number"], unique=False
    )
    empty = {"kind": "house", "gold": 0, "closed": False, "revision": 0}
    houses = (
        "house:starting",
        "house:relief",
        "house:prizes",
        "house:games",
        "house:bots",
        "house:fees",
        "house:operators",
        "house:studio",
    )
    op.bulk_insert(accounts, [{"id": name, **empty} for name in houses])
