"""What settlement knows of each player, apart from its gold."""

from sqlalchemy import BigInteger, Boolean, Column, Table, Text

from teahouse.settlement.schema.base import metadata

# A copy of matchmaking's, which may lag the first use of a wallet.
profiles = Table(
    "profiles",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("name", Text, nullable=False),
    Column("linked", Boolean, nullable=False),
    Column("banned_until_ms", BigInteger, nullable=False),
    Column("deleted", Boolean, nullable=False),
)

points = Table(
    "points",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("game_id", Text, primary_key=True),
    Column("points", BigInteger, nullable=False),
)
