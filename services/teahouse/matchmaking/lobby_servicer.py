"""LobbyService."""

from teahouse.internal.v1.calls_pb2 import WalletAnswer, WalletRequest
from teahouse.matchmaking import places
from teahouse.matchmaking.matcher import Matcher
from teahouse.matchmaking.rooms import Rooms, check_entry
from teahouse.platform import paging, subjects
from teahouse.platform.clock import heartbeat
from teahouse.platform.database import Database
from teahouse.platform.errors import checked_id
from teahouse.platform.nudges import Nudges
from teahouse.platform.process import Process
from teahouse.platform.serving import Context
from teahouse.platform.tasks import wait_at_most
from teahouse.v1 import lobby_pb2 as pb


class LobbyServicer:
    def __init__(
        self, process: Process, database: Database, rooms: Rooms, matcher: Matcher, nudges: Nudges
    ) -> None:
        self._process = process
        self._caller = process.verifier.caller
        self._database = database
        self._rooms = rooms
        self._matcher = matcher
        self._nudges = nudges

    async def ListRooms(
        self, request: pb.ListRoomsRequest, context: Context
    ) -> pb.ListRoomsResponse:
        self._caller(context)
        rooms, query = self._rooms.listed(request.game_id), f"rooms {request.game_id}"
        start = paging.page_position(query, request.page_token) or 0
        stop = start + paging.page_size(request.page_size)
        token = paging.page_token(query, stop) if stop < len(rooms) else ""
        return pb.ListRoomsResponse(rooms=rooms[start:stop], next_page_token=token)

    async def JoinQueue(
        self, request: pb.JoinQueueRequest, context: Context
    ) -> pb.JoinQueueResponse:
        player_id = self._caller(context)
        request_id = checked_id("request_id", request.request_id)
        place = await self._database.transact(places.repeated_join, player_id, request_id)
        if place is None:
            room = self._rooms.find(request.room_id)
            check_entry(room, await self._gold_of(player_id), request.buy_in_gold)
            place = await self._database.transact(places.join_queue, player_id, request)
            self._matcher.wanted.set()
        return pb.JoinQueueResponse(place=place)

    async def LeaveQueue(
        self, request: pb.LeaveQueueRequest, context: Context
    ) -> pb.LeaveQueueResponse:
        player_id = self._caller(context)
        place = await self._database.transact(places.leave_queue, player_id, request.ticket_id)
        await self._nudges.send([player_id])
        return pb.LeaveQueueResponse(place=place)

    async def WaitForSeat(self, _: pb.WaitForSeatRequest, context: Context) -> None:
        player_id, settings = self._caller(context), self._process.settings
        renew_seconds = settings.ticket_seconds / 4
        interval_seconds = min(settings.heartbeat_seconds, renew_seconds)
        with self._nudges.watching(player_id) as nudged:
            while True:
                place = await self._database.transact(
                    places.wait_on_ticket, player_id, round(renew_seconds * 1000)
                )
                beat = heartbeat(settings.heartbeat_seconds)
                await context.write(pb.WaitForSeatResponse(place=place, heartbeat=beat))
                if not place.HasField("ticket"):
                    return
                await wait_at_most(nudged, interval_seconds)

    async def GetPlace(self, _: pb.GetPlaceRequest, context: Context) -> pb.GetPlaceResponse:
        place = await self._database.transact(places.place_of, self._caller(context))
        return pb.GetPlaceResponse(place=place)

    async def _gold_of(self, player_id: str) -> int:
        """Held gold counts: a player with no seat is about to get it back."""
        request = WalletRequest(player_id=player_id)
        wallet = (await self._process.bus.call(subjects.WALLET, request, WalletAnswer)).wallet
        return wallet.available_gold + wallet.held_gold
