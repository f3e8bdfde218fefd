"""Takes players who are banned or deleted out of queues and private tables."""

from collections.abc import Collection

from sqlalchemy import Connection

from teahouse.matchmaking import places, private_tables
from teahouse.matchmaking.schema import lobby
from teahouse.v1.lobby_pb2 import TicketEnd


def withdraw(sql: Connection, player_id: str) -> None:
    """A seat stays the player's until its table frees it."""
    private_tables.leave_unless_started(sql, player_id, TicketEnd.TICKET_END_BARRED)
    places.end_tickets(sql, TicketEnd.TICKET_END_BARRED, lobby.places.c.player_id == player_id)


def withdraw_barred(sql: Connection, player_ids: Collection[str]) -> list[str]:
    """For one whose request raced its ban, or whom a table turned back into the queue."""
    barred: list[str] = []
    for player_id in barred:
        withdraw(sql, player_id)
    return barred
