"""Where each player is, and its tickets."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, select, update

from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking.schema.lobby import open_tables, places
from teahouse.platform.clock import now_ms
from teahouse.rules.errors import Refusal
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.lobby_pb2 import JoinQueueRequest, LastSeat, Place, Seat, Ticket, TicketEnd

LOBBY = "lobby"
QUEUED = "queued"
ARRIVING = "arriving"  # matched, and the table has yet to answer
SEATED = "seated"


def place_of(sql: Connection, player_id: str) -> Place:
    row = _row(sql, player_id)
    place = Place(ticket_end=row.ticket_end)
    if row.last_seat is not None:
        place.last_seat.CopyFrom(LastSeat.FromString(row.last_seat))
    if row.status == SEATED:
        settings = select(open_tables.c.settings).where(open_tables.c.id == row.table_id)
        room = RoomSettings.FromString(sql.execute(settings).scalar_one()).room
        seat = Seat(
            table_id=row.table_id, room_id=room.id, game_id=room.game_id, family=room.family
        )
        place.seat.CopyFrom(seat)
    elif row.status != LOBBY:
        place.ticket.CopyFrom(Ticket(id=row.ticket_id, room_id=row.room_id))
    return place


def repeated_join(sql: Connection, player_id: str, request_id: str) -> Place | None:
    """The place, if this request has been made before. Refuses a player who is not free."""
    row = _row(sql, player_id)
    if row.ticket_id == request_id:
        return place_of(sql, player_id)
    if row.status == QUEUED:
        message = f"you are already in the queue of {row.room_id}"
        raise Refusal(Reason.REASON_ALREADY_QUEUED, message, room_id=row.room_id)
    if row.status != LOBBY:
        raise _already_seated(row.room_id)
    return None


def join_queue(sql: Connection, player_id: str, request: JoinQueueRequest) -> Place:
    if repeated_join(sql, player_id, request.request_id) is None:
        sql.execute(
            update(places)
            .where(places.c.player_id == player_id)
            .values(
                status=QUEUED,
                ticket_id=request.request_id,
                room_id=request.room_id,
                buy_in_gold=request.buy_in_gold,
                queued_ms=now_ms(),
                waited_on_ms=now_ms(),
                ticket_end=None,
            )
        )
    return place_of(sql, player_id)


def leave_queue(sql: Connection, player_id: str, ticket_id: str) -> Place:
    row = _row(sql, player_id)
    if row.status != LOBBY and ticket_id in ("", row.ticket_id):
        if row.status != QUEUED:
            raise _already_seated(row.room_id)
        _end_tickets(sql, places.c.player_id == player_id, TicketEnd.TICKET_END_CANCELLED)
    return place_of(sql, player_id)


def wait_on_ticket(sql: Connection, player_id: str, renew_after_ms: int) -> Place:
    sql.execute(
        update(places)
        .where(places.c.player_id == player_id, places.c.status == QUEUED)
        .where(places.c.waited_on_ms < now_ms() - renew_after_ms)
        .values(waited_on_ms=now_ms())
    )
    return place_of(sql, player_id)


def expire_tickets(sql: Connection, before_ms: int) -> list[str]:
    return _end_tickets(sql, places.c.waited_on_ms < before_ms, TicketEnd.TICKET_END_EXPIRED)


def end_tickets_outside(sql: Connection, room_ids: Collection[str]) -> list[str]:
    return _end_tickets(sql, places.c.room_id.not_in(room_ids), TicketEnd.TICKET_END_ROOM_CLOSED)


def _end_tickets(
    sql: Connection, which: ColumnElement[bool], end: TicketEnd.ValueType
) -> list[str]:
    ended = update(places).where(places.c.status == QUEUED, which)
    return list(
        sql.scalars(ended.values(status=LOBBY, ticket_end=end).returning(places.c.player_id))
    )


def _row(sql: Connection, player_id: str) -> Row[*tuple[Any, ...]]:
    own = select(places).where(places.c.player_id == player_id)
    if (row := sql.execute(own.with_for_update()).first()) is None:
        raise Refusal(Reason.REASON_TOKEN_INVALID, "the token is for no player of this hall")
    return row


def _already_seated(room_id: str) -> Refusal:
    message = f"you already have a seat in {room_id}"
    return Refusal(Reason.REASON_ALREADY_SEATED, message, room_id=room_id)
