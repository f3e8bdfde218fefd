"""Tables, and where each player is."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from teahouse.matchmaking.schema.base import metadata

open_tables = Table(
    "open_tables",
    metadata,
    Column("id", Text, primary_key=True),
    Column("room_id", Text, nullable=False),
    Column("settings", LargeBinary, nullable=False),  # the RoomSettings that it opened with
    Column("last_arrival", Integer, nullable=False),
    Column("free_chairs", Integer, nullable=False),
    Column("closed", Boolean, nullable=False),  # to newcomers
    Index("open_tables_by_room", "room_id", "free_chairs"),
)

# One row for each player, which is why it can't have two tickets or seats.
places = Table(
    "places",
    metadata,
    Column("player_id", Text, ForeignKey("players.id"), primary_key=True),
    Column("status", Text, nullable=False),  # lobby, queued, arriving or seated
    Column("ticket_id", Text),
    Column("room_id", Text),
    Column("buy_in_gold", BigInteger),
    Column("queued_ms", BigInteger),
    Column("waited_on_ms", BigInteger),
    Column("ticket_end", Integer),  # a TicketEnd
    Column("table_id", Text, ForeignKey("open_tables.id")),
    Column("arrival", Integer),
    Column("last_seat", LargeBinary),  # a LastSeat
    Index("places_by_status", "status", "room_id", "queued_ms"),
    Index("places_by_table", "table_id"),
)
