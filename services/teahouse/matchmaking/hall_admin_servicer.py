"""HallAdminService."""

from sqlalchemy import Connection

from teahouse.matchmaking import closures, orders, queues, table_views
from teahouse.matchmaking.closures import WHOLE_HALL
from teahouse.matchmaking.rooms import Rooms
from teahouse.platform import paging
from teahouse.platform.actions import operator_action
from teahouse.platform.database import Database
from teahouse.platform.errors import checked_id, invalid_field
from teahouse.platform.process import Process
from teahouse.platform.serving import Context
from teahouse.platform.tokens import HALL, READ
from teahouse.v1 import hall_admin_pb2 as pb


class HallAdminServicer:
    def __init__(self, process: Process, database: Database, rooms: Rooms) -> None:
        self._caller = process.verifier.caller
        self._transact = database.transact
        self._rooms = rooms

    async def GetHall(self, _: pb.GetHallRequest, context: Context) -> pb.GetHallResponse:
        self._caller(context, READ)
        return pb.GetHallResponse(hall=await self._transact(self._status))

    async def ListTables(
        self, request: pb.ListTablesRequest, context: Context
    ) -> pb.ListTablesResponse:
        self._caller(context, READ)
        room_id = request.room_id and checked_id("room_id", request.room_id)
        player_id = request.player_id and checked_id("player_id", request.player_id)
        query, size = f"all tables {room_id} {player_id}", paging.page_size(request.page_size)
        after = paging.page_position(query, request.page_token) or 0
        tables, last = await self._transact(
            table_views.operators_page, room_id, player_id, after, size
        )
        if room_id and not (tables or after):  # a withdrawn room's tables play on
            self._rooms.find(room_id)
        token = paging.page_token(query, last) if last else ""
        return pb.ListTablesResponse(tables=tables, next_page_token=token)

    async def VoidTable(
        self, request: pb.VoidTableRequest, context: Context
    ) -> pb.VoidTableResponse:
        operator, table_id = self._caller(context, HALL), checked_id("table_id", request.table_id)
        action = operator_action(operator, "void", table_id, request.reason)
        return pb.VoidTableResponse(table=await self._transact(orders.void, action))

    async def Close(self, request: pb.CloseRequest, context: Context) -> pb.CloseResponse:
        operator, target = self._caller(context, HALL), _target(request)
        action = operator_action(operator, "close", target, request.reason)
        if target != WHOLE_HALL:
            self._rooms.find(target)
        await self._transact(closures.close, action)
        return pb.CloseResponse(hall=await self._transact(self._status))

    async def Reopen(self, request: pb.ReopenRequest, context: Context) -> pb.ReopenResponse:
        operator, target = self._caller(context, HALL), _target(request)
        action = operator_action(operator, "reopen", target, request.reason)
        if not await self._transact(closures.reopen, action) and target != WHOLE_HALL:
            self._rooms.find(target)
        return pb.ReopenResponse(hall=await self._transact(self._status))

    def _status(self, sql: Connection) -> pb.HallStatus:
        closed, people = closures.read(sql), table_views.people_by_room(sql)
        tables, queued = table_views.tables_by_room(sql), queues.queued_by_room(sql)
        rooms = [
            pb.RoomStatus(
                room=closed.shown(room, people),
                table_count=tables.get(room.id, 0),
                queued_count=queued.get(room.id, 0),
            )
            for room in self._rooms.listed("")
        ]
        return pb.HallStatus(closed=WHOLE_HALL in closed, rooms=rooms)


def _target(request: pb.CloseRequest | pb.ReopenRequest) -> str:
    if not (request.whole_hall or request.room_id):
        raise invalid_field("room_id", "be given, unless whole_hall is true")
    return WHOLE_HALL if request.whole_hall else checked_id("room_id", request.room_id)
