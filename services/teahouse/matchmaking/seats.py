"""Gives queued players seats, and takes them back when the table says so."""

import secrets
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, delete, exists, false, insert, select, update

from teahouse.internal.v1.calls_pb2 import Arrival, SeatAnswer, SeatRequest
from teahouse.internal.v1.notices_pb2 import SeatFreed
from teahouse.internal.v1.rooms_pb2 import RoomSettings
from teahouse.matchmaking.places import ARRIVING, LOBBY, QUEUED, SEATED
from teahouse.matchmaking.schema.accounts import players
from teahouse.matchmaking.schema.lobby import open_tables, places
from teahouse.v1.accounts_pb2 import Player
from teahouse.v1.lobby_pb2 import LastSeat

# So that one pass never keeps the database for long.
_MOST_IN_A_PASS = 300


def match(sql: Connection, rooms: Mapping[str, RoomSettings]) -> None:
    """Longest wait first: into the fullest tables that have a chair, and then into new ones."""
    waited_for = select(places.c.room_id).where(places.c.status == QUEUED).distinct()
    for room_id in sql.scalars(waited_for).all():
        if room_id in rooms:
            _match_room(sql, rooms[room_id])


def _match_room(sql: Connection, settings: RoomSettings) -> None:
    room = settings.room
    queue = sql.scalars(
        select(places.c.player_id)
        .where(places.c.status == QUEUED, places.c.room_id == room.id)
        .order_by(places.c.queued_ms)
        .limit(_MOST_IN_A_PASS)
        .with_for_update()
    ).all()
    with_chairs = sql.execute(
        select(open_tables)
        .where(open_tables.c.room_id == room.id, open_tables.c.free_chairs > 0)
        .where(open_tables.c.closed == false())
        .order_by(open_tables.c.free_chairs)
        .limit(len(queue))
        .with_for_update()
    ).all()
    for row in with_chairs:
        if RoomSettings.FromString(row.settings) == settings:
            _send(sql, queue[: row.free_chairs], row.id, row.last_arrival)
            queue = queue[row.free_chairs :]
        else:  # it still plays for the room's old stakes, which these players have not seen
            _close(sql, row.id)
    while len(queue) >= room.min_seats:
        table_id = secrets.token_hex(8)
        table = {"id": table_id, "room_id": room.id, "settings": settings.SerializeToString()}
        table_state = {"last_arrival": 0, "free_chairs": room.max_seats, "closed": False}
        sql.execute(insert(open_tables), table | table_state)
        _send(sql, queue[: room.max_seats], table_id, 0)
        queue = queue[room.max_seats :]


def _send(sql: Connection, player_ids: Sequence[str], table_id: str, last_arrival: int) -> None:
    for arrival, player_id in enumerate(player_ids, start=last_arrival + 1):
        place = update(places).where(places.c.player_id == player_id)
        sql.execute(place.values(status=ARRIVING, table_id=table_id, arrival=arrival))
    sql.execute(
        update(open_tables)
        .where(open_tables.c.id == table_id)
        .values(
            last_arrival=last_arrival + len(player_ids),
            free_chairs=open_tables.c.free_chairs - len(player_ids),
        )
    )


def unanswered_requests(sql: Connection) -> list[SeatRequest]:
    rows = sql.execute(
        select(places, players.c.name, open_tables.c.settings)
        .join_from(places, players)
        .join_from(places, open_tables)
        .where(places.c.status == ARRIVING)
        .order_by(places.c.arrival)
    )
    requests: dict[str, SeatRequest] = {}
    for row in rows:
        if row.table_id not in requests:
            settings = RoomSettings.FromString(row.settings)
            requests[row.table_id] = SeatRequest(table_id=row.table_id, settings=settings)
        player = Player(id=row.player_id, name=row.name)
        arrival = Arrival(number=row.arrival, player=player, buy_in_gold=row.buy_in_gold)
        requests[row.table_id].arrivals.append(arrival)
    return list(requests.values())


def take_answer(sql: Connection, request: SeatRequest, answer: SeatAnswer) -> dict[str, int]:
    """Gives when each player now seated joined the queue. One turned away keeps its place in it."""
    table_id = request.table_id
    arriving = update(places).where(places.c.table_id == table_id, places.c.status == ARRIVING)
    taken = arriving.where(places.c.arrival <= answer.last_arrival).values(status=SEATED)
    seated = sql.execute(taken.returning(places.c.player_id, places.c.queued_ms)).all()
    if answer.last_arrival < request.arrivals[-1].number:
        sql.execute(arriving.values(status=QUEUED, table_id=None, arrival=None))
        _close(sql, table_id)
        _forget_if_empty(sql, table_id)
    return {row.player_id: row.queued_ms for row in seated}


def free(sql: Connection, table_id: str, freed: SeatFreed) -> None:
    """Names the seat, not just the player, so a repeat can't free a later one."""
    last_round = freed.last_round if freed.HasField("last_round") else None
    last_seat = LastSeat(table_id=table_id, reason=freed.reason, last_round=last_round)
    stood_up = sql.execute(
        update(places)
        .where(places.c.table_id == table_id, places.c.arrival == freed.arrival)
        .values(status=LOBBY, table_id=None, arrival=None, last_seat=last_seat.SerializeToString())
    )
    if stood_up.rowcount:
        table = update(open_tables).where(open_tables.c.id == table_id)
        sql.execute(table.values(free_chairs=open_tables.c.free_chairs + 1))
        _forget_if_empty(sql, table_id)


def _close(sql: Connection, table_id: str) -> None:
    sql.execute(update(open_tables).where(open_tables.c.id == table_id).values(closed=True))


def _forget_if_empty(sql: Connection, table_id: str) -> None:
    anybody = exists().where(places.c.table_id == table_id)
    sql.execute(delete(open_tables).where(open_tables.c.id == table_id, ~anybody))
