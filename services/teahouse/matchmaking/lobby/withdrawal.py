"""Takes players who are banned or deleted out of queues and private tables."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from teahouse.matchmaking.private_tables import private_tables
from teahouse.matchmaking.seating import places
from teahouse.matchmaking.store.schema import lobby
from teahouse.matchmaking.store.schema.accounts import players
from teahouse.platform.base.clock import now_ms
from teahouse.v1.lobby_pb2 import TicketEnd


def withdraw(sql: Connection, player_id: str) -> None:
    """A seat stays the player's until its table frees it."""
    private_tables.leave_unless_started(sql, player_id, TicketEnd.TICKET_END_BARRED)
    places.end_tickets(sql, TicketEnd.TICKET_END_BARRED, lobby.places.c.player_id == player_id)


def withdraw_barred(sql: Connection, player_ids: Collection[str]) -> list[str]:
    """Withdraws any who are banned or deleted, as when a request raced the ban. Returns them."""
    may_not_play = players.c.deleted | (players.c.banned_until_ms > now_ms())
    barred = list(
        sql.scalars(select(players.c.id).where(players.c.id.in_(player_ids), may_not_play))
    )
    for player_id in barred:
        withdraw(sql, player_id)
    return barred
